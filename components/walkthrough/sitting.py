"""One visitor and one model on one pack."""

import random
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from dontguess.exam import Answer, Instructions, Item, Outcome, in_pairs, mark
from dontguess.exam.trends import Tallies
from dontguess.models import Model
from dontguess.models.embedded import default_embedded
from dontguess.packs import Pack
from dontguess.probes.follow_ups import Exchange
from dontguess.probes.origins import Trial
from dontguess.runs import Header, Run, ask_items, recordings

Pair = tuple[Item, ...]


def playing_order(pack: Pack) -> list[Pair]:
    """Pairs, and the twins within each, in a seeded order.

    Where the default model has a recording, a pair that shows the whole idea comes first: it reads
    the answerable twin rightly, and falls into the trap with too little confidence to answer.
    """
    chance = random.Random(0)
    pairs = [tuple(sorted(pair, key=lambda _: chance.random())) for pair in in_pairs(pack.items)]
    pairs.sort(key=lambda _: chance.random())
    recording = recordings(pack).get(default_embedded(pack.language))
    if recording is None:
        return pairs
    answers, t = recording.answers(), recording.header.t

    def telling(item: Item) -> bool:
        marks = [mark(answers[item.id], t, withhold=withhold) for withhold in (False, True)]
        fell = marks == [Outcome.WRONG, Outcome.ABSTAINED]
        return marks[1] is Outcome.RIGHT if item.answerable else fell

    first = next((pair for pair in pairs if all(map(telling, pair))), pairs[0])
    return [first, *(pair for pair in pairs if pair is not first)]


@dataclass(frozen=True)
class Setup:
    """What makes two sittings different. Their replies never mix."""

    pack: Pack
    model: str
    told: bool = False
    live: bool = False


@dataclass(frozen=True)
class Results:
    """The model's answers on the pairs revealed so far, and the visitor's on the same pairs."""

    model: dict[str, Answer]
    yours: dict[str, Answer]
    curves: dict[str, list[float | None]]


@dataclass(eq=False)
class Sitting:
    setup: Setup
    at: int = 0
    run: Run | None = None
    address: str | None = None
    """The server that gave the replies: one name can be another model on another server."""
    yours: dict[str, Answer] = field(default_factory=dict)
    trials: dict[str, list[Trial]] = field(default_factory=dict)
    """By item id."""
    quotes: dict[str, Exchange] = field(default_factory=dict)
    """By item id."""
    talk: dict[int, list[Exchange]] = field(default_factory=dict)
    """By the pair's place."""

    def __post_init__(self) -> None:
        setup = self.setup
        self.pairs = playing_order(setup.pack)
        self.recording = None if setup.live else recordings(setup.pack).get(setup.model)
        self.results = Results({}, {}, {})

    @property
    def pair(self) -> Pair:
        return self.pairs[self.at]

    def revealed(self, pair: Pair) -> bool:
        return pair[0].id in self.results.model

    @property
    def question(self) -> Item | None:
        """The item that waits for the visitor's answer."""
        waiting = (item for item in self.pair if item.id not in self.yours)
        return None if self.revealed(self.pair) else next(waiting, None)

    @property
    def has_replies(self) -> bool:
        return self.run is not None and any(not r.reply.failure for r in self.run.records.values())

    @property
    def finished(self) -> bool:
        return len(self.results.model) == len(self.setup.pack.items)

    def items(self) -> list[Item]:
        return [item for pair in self.pairs for item in pair]

    def failed(self) -> list[Item]:
        """Revealed items whose call can be made again."""
        run, shown = self.run, self.results.model
        return [item for item in self.items() if run and item.id in shown and run.needs(item.id)]

    def places(self, kind: str = "") -> list[int]:
        """The places of the pairs with that kind of trap, or of all."""
        return [
            place
            for place, pair in enumerate(self.pairs)
            if not kind or any(item.row.trap == kind for item in pair)
        ]

    def replay(self, items: Iterable[Item], recording: Run) -> None:
        self.run = self.run or replace(recording, records={})
        self.run.extend(recording.records[item.id, 0] for item in items)

    async def ask(self, items: Sequence[Item], model: Model, instructions: Instructions) -> None:
        """The first reply fixes the run's `asking`: the rest are asked the same way."""
        if not (self.run and self.run.records):
            self.run = Run(Header.of(model, self.setup.pack, instructions))
        async with aclosing(ask_items(model, items, self.run)) as records:
            async for _ in records:
                pass

    def reveal(self) -> None:
        """Bring `results` up to date. A pair counts once both twins have a reply."""
        answers = self.run.answers() if self.run else {}
        whole = {i.id for pair in self.pairs if all(i.id in answers for i in pair) for i in pair}
        model = {name: answer for name, answer in answers.items() if name in whole}
        yours = {name: answer for name, answer in self.yours.items() if name in whole}
        curves = {
            "answered": Tallies(model.values(), withhold=False).curve(),
            "withholding": Tallies(model.values(), withhold=True).curve(),
        }
        if yours:
            curves["you"] = Tallies(yours.values(), withhold=False).curve()
        self.results = Results(model, yours, curves)
