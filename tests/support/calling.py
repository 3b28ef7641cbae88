"""Calling a model from a test."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from dontguess.exam import Instructions, Query

QUERY = Query("It sails at nine.", "When?", ("At nine", "At ten", "The text does not say"), "C")
GOOD = "ANSWER: A\nCONFIDENCE: 0.8"


def wait(coroutine):
    with ThreadPoolExecutor() as thread:  # Playwright may have an event loop in this thread.
        return thread.submit(asyncio.run, coroutine).result()


def ask(model, query=QUERY):
    return wait(model.answer(query, Instructions()))
