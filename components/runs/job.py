"""A run to make: a model, a pack, and where the replies go."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from ..exam import Asking, Item, Prompt, write_prompt
from ..exam.calibration import AUDIT_THRESHOLDS
from ..models import Model, estimate_cost
from ..packs import Pack
from ..texts import Message
from .asking import DEFAULT_CONCURRENCY, ask_items, missing_calls
from .run import Header, Record, Run


def sweep(model: Model, asking: Asking) -> list[Asking]:
    """How to ask for behavioural calibration. A model that cannot hear t is asked only once."""
    return [Asking(Prompt.TOLD, t) for t in AUDIT_THRESHOLDS] if model.hears_rule else [asking]


@dataclass(eq=False)
class Job:
    """One run to make or to finish, and how far it has got."""

    model: Model
    pack: Pack
    asking: Asking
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

    def estimate(self) -> float | None:
        """Roughly what all its calls cost, in US dollars, if the price is known."""
        prompts = [write_prompt(item.query, self.asking) for item in self.items]
        return estimate_cost(self.model.name, prompts * self.repeats)

    async def prepare(self, report: Callable[[Message], None]) -> Run:
        async for step in self.model.prepare():
            report(step)
        self.run = self.resume(Header.of(self.model, self.pack, self.asking))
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

    async def finish(self, report: Callable[[Message], None] = lambda _: None) -> Run:
        run = await self.prepare(report)
        await self.ask(run)
        return run


def total_estimate(jobs: Iterable[Job]) -> tuple[float, list[str]]:
    """What the jobs of known price cost together, and the models whose price is unknown."""
    estimates = [(job.model.name, job.estimate()) for job in jobs]
    unknown = dict.fromkeys(name for name, cost in estimates if cost is None)
    return sum(cost or 0 for _, cost in estimates), list(unknown)
