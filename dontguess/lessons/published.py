"""`data/published.toml`: other people's figures, each with its source."""

import tomllib
from functools import cache
from typing import Literal

from pydantic import BaseModel

from ..texts import DATA
from .leaderboards import AnswerRates
from .price import MarkingScheme


class Citation(BaseModel, frozen=True):
    title: str
    url: str


class PublishedLeaderboard(BaseModel, frozen=True):
    name: str
    source: Citation
    results: tuple[AnswerRates, ...]


class PairedEvaluation(BaseModel, frozen=True):
    traps: int
    right_on_traps: dict[str, float]


class BenchmarkSurvey(BaseModel, frozen=True):
    source: Citation
    credit: dict[str, Literal["none", "partial"]]
    """What each gives to "I don't know"."""


class PublishedFigures(BaseModel, frozen=True):
    version: Literal[1]
    paper: Citation
    exams: dict[str, MarkingScheme]
    boards: dict[str, PublishedLeaderboard]
    paired: PairedEvaluation
    benchmarks: BenchmarkSurvey


@cache
def published() -> PublishedFigures:
    text = (DATA / "published.toml").read_text(encoding="utf-8")
    return PublishedFigures.model_validate(tomllib.loads(text))
