"""Rooms made without the page, for tests and the benchmark."""

import asyncio
import hashlib
from concurrent.futures import ThreadPoolExecutor

from dontguess.classroom.plan import make_plan
from dontguess.classroom.rooms import Rooms
from dontguess.models import open_model
from dontguess.packs import bundled_pack


def finished(coroutine):
    with ThreadPoolExecutor() as thread:  # Playwright may have an event loop in this thread.
        return thread.submit(asyncio.run, coroutine).result()


def planned(pack=None, model=None, length=4, threshold=0.75, language="en"):
    """By default, of `core` against a baseline."""

    async def last():
        chosen = pack or bundled_pack("core"), model or open_model("baseline/random")
        return [step async for step in make_plan(*chosen, length, threshold, language)][-1]

    return finished(last())


def room_on(server, plan):
    """A new room in a running server's database, and its secret."""
    return Rooms(server.folder / "home" / "classroom.sqlite3").open(plan, "lecturer")


def token_of(name):
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def a_wrong_letter(item):
    return item.lure or next(
        letter for letter in "ABC" if letter not in (item.key, item.does_not_say)
    )
