"""Several models on one pack: the calls that they need, and what those would cost."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ..exam import Instructions, Item, Prompt, write_prompt
from ..models import Model, estimate_cost
from ..models.costs import is_built_in
from ..models.embedded.names import EMBEDDED, resolve
from ..packs import Pack
from .asking import DEFAULT_CONCURRENCY
from .job import SWEEP, Job

# Each embedded call fills a core, and other visitors' questions wait behind those in the queue.
_BUILT_IN_CONCURRENCY = 2


@dataclass(frozen=True)
class Plan:
    """It opens no model, so it can be priced before any key is given."""

    models: Sequence[str]
    pack: Pack
    instructions: Instructions
    sweep: bool = False
    limit: int | None = None
    repeats: int = 1

    @property
    def _items(self) -> Sequence[Item]:
        return self.pack.items[: self.limit]

    def _orders(self) -> Iterator[tuple[str, Sequence[Instructions], int]]:
        for name in dict.fromkeys(resolve(name, self.pack.language) for name in self.models):
            if is_built_in(name):  # It says the same whenever and however it is asked.
                yield name, [Instructions(Prompt.PLAIN)], 1
            else:
                yield name, SWEEP if self.sweep else [self.instructions], self.repeats

    @property
    def runs(self) -> int:
        return sum(len(askings) for _, askings, _ in self._orders())

    @property
    def calls(self) -> int:
        return len(self._items) * sum(len(askings) * n for _, askings, n in self._orders())

    @property
    def embedded_calls(self) -> int:
        return len(self._items) * sum(name in EMBEDDED for name, _, _ in self._orders())

    def estimate(self) -> tuple[float, list[str]]:
        """Roughly what the models of known price cost together, and the names of the others."""
        total, unknown = 0.0, []
        for name, askings, repeats in self._orders():
            prompts = [write_prompt(item.query, each) for each in askings for item in self._items]
            cost = estimate_cost(name, prompts)
            if cost is None:
                unknown.append(name)
            total += (cost or 0) * repeats
        return total, unknown

    def jobs(self, open_model: Callable[[str, str], Model]) -> list[Job]:
        jobs = []
        for name, askings, repeats in self._orders():
            model = open_model(name, self.pack.language)
            at_once = _BUILT_IN_CONCURRENCY if is_built_in(name) else DEFAULT_CONCURRENCY
            share = at_once // len(askings)
            jobs += [
                Job(model, self.pack, each, limit=self.limit, repeats=repeats, concurrency=share)
                for each in askings
            ]
        return jobs
