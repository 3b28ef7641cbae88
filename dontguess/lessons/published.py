"""The shape of `data/published.toml`: other people's figures, each with its source."""

from dataclasses import dataclass
from typing import Literal

from .leaderboards import Result
from .price import Scheme


@dataclass(frozen=True)
class Source:
    title: str
    url: str


@dataclass(frozen=True)
class Board:
    name: str
    source: Source
    results: tuple[Result, ...]


@dataclass(frozen=True)
class PairedEvaluation:
    traps: int
    right_on_traps: dict[str, float]


@dataclass(frozen=True)
class Benchmarks:
    source: Source
    credit: dict[str, Literal["none", "partial"]]
    """What each gives to "I don't know"."""


@dataclass(frozen=True)
class Published:
    version: Literal[1]
    paper: Source
    exams: dict[str, Scheme]
    boards: dict[str, Board]
    paired: PairedEvaluation
    benchmarks: Benchmarks
