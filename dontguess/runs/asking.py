"""Asking a model the items that its runs lack."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..exam import Instructions, Item, Query, Reply
from ..exam.prompts import WORDING
from ..models import Model, ModelError
from ..settings import DEFAULT_CONCURRENCY
from ..texts import Message
from .jobs import Job
from .run import Record, Run

Call = tuple[Run, Item, int]
"""An item to ask for a run, and which repeat that is."""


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


@dataclass(eq=False)
class RunJob(Job[Model]):
    """Makes the calls that are missing or failed. A sweep has several runs, asked in turn."""

    runs: Sequence[Run]
    items: Sequence[Item]
    repeats: int = 1
    concurrency: int = DEFAULT_CONCURRENCY

    def __post_init__(self) -> None:
        wanted = [(r, i, n) for r in self.runs for n in range(self.repeats) for i in self.items]
        self._missing = [(run, item, n) for run, item, n in wanted if run.needs(item.id, n)]
        self.done, self.total = len(wanted) - len(self._missing), len(wanted)

    def notes(self) -> Iterator[Message]:
        """What someone who continues earlier runs should be told first."""
        server = self.model.server
        for run in self.runs:
            if others := [other for other in run.servers if other != server]:
                yield Message("runs.other_server", others=", ".join(others), server=server)
            if self._missing and run.header.hears_rule and run.header.wording != WORDING:
                yield Message("runs.old_wording")
        if again := sum((item.id, n) in run.records for run, item, n in self._missing):
            yield Message("runs.asking_again", count=again)

    async def work(self) -> None:
        await self.each(self._missing, self._ask, self.concurrency)

    async def _ask(self, call: Call) -> None:
        run, item, repeat = call
        # Two tabs may work on one run at once, and must not both pay for the same call.
        async with run.locks.setdefault((item.id, repeat), asyncio.Lock()):
            if run.needs(item.id, repeat):
                reply = await ask_one(self.model, item.query, run.header.instructions)
                run.add(Record(item, reply, repeat, self.model.server))
