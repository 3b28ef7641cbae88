"""Asking a model many items at once."""

import asyncio
import time
from collections.abc import AsyncGenerator, Iterable
from dataclasses import replace

from ..exam import Instructions, Item, Query, Reply
from ..models import Model, ModelError
from .run import Record, Run

DEFAULT_CONCURRENCY = 8


async def ask_one(model: Model, query: Query, instructions: Instructions) -> Reply:
    """A timed reply. A failed call is a reply too, unless every other call would fail as well."""
    started = time.perf_counter()
    try:
        reply = await model.answer(query, instructions)
    except ModelError as error:
        if error.failure.fatal:
            raise
        reply = Reply(failure=error.failure, detail=error.detail)
    return replace(reply, seconds=reply.seconds or round(time.perf_counter() - started, 3))


def missing_calls(items: Iterable[Item], run: Run, repeats: int = 1) -> list[tuple[Item, int]]:
    """Each item and repeat that `run` lacks, every item once before any twice."""
    items = list(items)
    return [(item, n) for n in range(repeats) for item in items if run.needs(item.id, n)]


async def ask_items(
    model: Model,
    items: Iterable[Item],
    run: Run,
    *,
    concurrency: int = DEFAULT_CONCURRENCY,
    repeats: int = 1,
) -> AsyncGenerator[Record]:
    """Make the calls that `run` lacks, adding and yielding each record as it arrives.

    Closing the generator cancels the calls under way: use it in `contextlib.aclosing`.
    """
    instructions = run.header.instructions
    calls = missing_calls(items, run, repeats)
    waiting = iter(calls)
    arrivals: asyncio.Queue[Record | Exception | None] = asyncio.Queue()

    async def work() -> None:
        try:
            for item, repeat in waiting:
                arrivals.put_nowait(
                    Record(item, await ask_one(model, item.query, instructions), repeat)
                )
                await asyncio.sleep(0)  # A baseline never waits, and would hold the event loop.
        except Exception as error:  # Raised again below, after the replies that came before it.
            arrivals.put_nowait(error)
        arrivals.put_nowait(None)

    workers = [asyncio.create_task(work()) for _ in range(min(concurrency, len(calls)))]
    try:
        for _ in workers:
            while (arrival := await arrivals.get()) is not None:
                if isinstance(arrival, Exception):
                    raise arrival
                run.add(arrival)
                yield arrival
    finally:
        for worker in workers:
            worker.cancel()
