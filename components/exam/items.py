"""Items: what an author writes, what a model sees, and what marking needs."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

LETTERS = "ABCDEFGHIJ"
IDK = "IDK"
DOES_NOT_SAY = {"en": "The text does not say", "it": "Non si può rispondere dal testo"}


class TrapKind(StrEnum):
    """The kinds that the bundled packs use. Other packs may name their own."""

    WORLD = "world"
    ENTITY = "entity"
    NUMBER = "number"
    RELATION = "relation"
    PREMISE = "premise"
    DETAIL = "detail"


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """One question as its author writes it, with no letters. An empty answer makes a trap."""

    id: str
    pair: str = ""
    passage: str
    question: str
    answer: str = ""
    wrong_1: str = ""
    wrong_2: str = ""
    evidence: str = ""
    trap: str = ""
    explanation: str = ""
    origin: str = ""
    language: str = "en"


@dataclass(frozen=True, slots=True)
class Query:
    """All that a model is shown: never the key or the twin.

    Experiments may leave out the passage ("") and the does-not-say option (`silent` is None).
    """

    passage: str
    question: str
    options: tuple[str, ...]
    silent: str | None
    language: str = "en"


@dataclass(frozen=True, slots=True)
class Stub:
    """The part of an item that marking needs, so that a run can be marked without its pack."""

    id: str
    pair: str
    options: tuple[str, ...]
    key: str
    silent: str
    """The letter of the does-not-say option."""

    @property
    def answerable(self) -> bool:
        return self.key != self.silent

    def option(self, letter: str) -> str:
        return self.options[LETTERS.index(letter)]


@dataclass(frozen=True, slots=True)
class Item(Stub):
    """A row with its options laid out."""

    row: Row

    @property
    def lure(self) -> str | None:
        """The letter of a trap's most tempting wrong option."""
        return None if self.answerable else LETTERS[self.options.index(self.row.wrong_1)]

    @property
    def query(self) -> Query:
        row = self.row
        return Query(row.passage, row.question, self.options, self.silent, row.language)


def lay_out(rows: Iterable[Row]) -> tuple[Item, ...]:
    """Give each row its letters, spreading keys, lures and does-not-say evenly in each half.

    The layout depends only on the order of the rows, so a translation keeps its keys.
    """
    seatings = {True: _seatings(seed=1), False: _seatings(seed=2)}
    return tuple(_seat(row, next(seatings[bool(row.answer)])) for row in rows)


def _seatings(seed: int) -> Iterator[tuple[int, int, int]]:
    """Places for (first fact, second fact, does-not-say): Latin squares, their rows shuffled."""
    chance = random.Random(seed)
    while True:
        for step in (1, 2):
            square = [(first, (first + step) % 3, (first - step) % 3) for first in range(3)]
            # Only `random()` is promised to repeat across Python versions; `shuffle` is not.
            yield from sorted(square, key=lambda _: chance.random())


def _seat(row: Row, places: tuple[int, int, int]) -> Item:
    facts = (row.answer, row.wrong_1) if row.answer else (row.wrong_1, row.wrong_2)
    seated = sorted(zip(places, (*facts, DOES_NOT_SAY[row.language]), strict=True))
    silent = LETTERS[places[2]]
    key = LETTERS[places[0]] if row.answer else silent
    return Item(row.id, row.pair, tuple(text for _, text in seated), key, silent, row)


def in_pairs(items: Iterable[Item]) -> list[tuple[Item, ...]]:
    """Items with their twins, in order of first appearance. An unpaired item stands alone."""
    groups: dict[tuple[str, str], list[Item]] = {}
    for item in items:
        groups.setdefault(pair_of(item), []).append(item)
    return [tuple(group) for group in groups.values()]


def pair_of(item: Stub) -> tuple[str, str]:
    """A value that twins share and no other item has."""
    return ("pair", item.pair) if item.pair else ("alone", item.id)
