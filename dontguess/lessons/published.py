"""`data/published.toml`: other people's figures, each with its source."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pydantic import TypeAdapter

from ..texts import DATA
from .leaderboards import AnswerRates
from .price import MarkingScheme


@dataclass(frozen=True)
class Citation:
    title: str
    url: str


@dataclass(frozen=True)
class PublishedLeaderboard:
    name: str
    source: Citation
    results: tuple[AnswerRates, ...]


@dataclass(frozen=True)
class PairedEvaluation:
    traps: int
    right_on_traps: dict[str, float]


@dataclass(frozen=True)
class BenchmarkSurvey:
    source: Citation
    credit: dict[str, Literal["none", "partial"]]
    """What each gives to "I don't know"."""


@dataclass(frozen=True)
class PublishedFigures:
    version: Literal[1]
    paper: Citation
    exams: dict[str, MarkingScheme]
    boards: dict[str, PublishedLeaderboard]
    paired: PairedEvaluation
    benchmarks: BenchmarkSurvey


@cache
def published() -> PublishedFigures:
    text = (DATA / "published.toml").read_text(encoding="utf-8")
    return TypeAdapter(PublishedFigures).validate_python(tomllib.loads(text))
