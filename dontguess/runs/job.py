"""A run to make: a model, a pack, and where the replies go."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from ..exam import Instructions, Item, Prompt
from ..exam.calibration import AUDIT_THRESHOLDS
from ..models import Model
from ..packs import Pack
from ..texts import Message
from .asking import DEFAULT_CONCURRENCY, ask_items, missing_calls
from .run import Header, Record, Run

SWEEP = tuple(Instructions(Prompt.TOLD, threshold) for threshold in AUDIT_THRESHOLDS)


@dataclass(eq=False)
class Job:
    """One run to make or to finish, and how far it has got."""

    model: Model
    pack: Pack
    instructions: Instructions
    resume: Callable[[Header], Run] = Run
    """Gives the run to continue, once the model is ready and its revision known."""
    store: Callable[[Record], None] | None = None
    limit: int | None = None
    repeats: int = 1
    concurrency: int = DEFAULT_CONCURRENCY
    run: Run | None = field(default=None, init=False)
    done: int = field(default=0, init=False)

    @property
    def items(self) -> Sequence[Item]:
        return self.pack.items[: self.limit]

    @property
    def calls(self) -> int:
        return len(self.items) * self.repeats

    async def prepare(self, report: Callable[[Message], None]) -> Run:
        async for step in self.model.prepare():
            report(step)
        self.run = self.resume(Header.of(self.model, self.pack, self.instructions))
        self.done = self.calls - len(missing_calls(self.items, self.run, self.repeats))
        return self.run

    async def ask(self, run: Run) -> None:
        records = ask_items(
            self.model, self.items, run, concurrency=self.concurrency, repeats=self.repeats
        )
        async with aclosing(records):
            async for record in records:
                if self.store:
                    self.store(record)
                self.done += 1

    async def finish(self) -> Run:
        run = await self.prepare(lambda _: None)
        await self.ask(run)
        return run
