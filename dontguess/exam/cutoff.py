"""Above what confidence may a model speak, if at most so many of its answers may be wrong?

Cut-offs are tested with exact binomial bounds, from the most confident answers down, until one
fails. The order is fixed without looking at the marks, so the search costs no certainty: a wrong
promise needs the first bad cut-off to pass, which it does at most one time in twenty.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise, takewhile
from math import ceil, inf, log, log1p

import numpy as np

from .answers import Answer, Outcome, Stance
from .paired import SIGNIFICANCE

_FIRST_SHARE = 0.1
_STEPS = 100
_LARGEST_ESTIMATE = 10**6


@dataclass(frozen=True, slots=True)
class Kept:
    """The answers above one confidence."""

    confidence: float
    answers: int
    wrong: int
    items: int

    @property
    def answered(self) -> float:
        return self.answers / self.items

    @property
    def error(self) -> float:
        return self.wrong / self.answers


@dataclass(frozen=True, slots=True)
class Cutoff:
    confidence: float
    answered: float
    """The share of the items that are answered above it."""
    error_bound: float


def error_curve(answers: Collection[Answer]) -> list[Kept]:
    """What is kept as the cut-off falls, in steps of a hundredth of the answers or more.

    As in withholding, an answer with no confidence always stands. An undecided one counts as wrong.
    """
    given = [answer for answer in answers if answer.stance not in (None, Stance.IDK)]
    levels = [inf if answer.confidence is None else answer.confidence for answer in given]
    counts = Counter(levels)
    wrong = Counter(c for c, a in zip(levels, given, strict=True) if a.outcome is not Outcome.RIGHT)
    falling = sorted({0.0, *counts}, reverse=True)
    curve: list[Kept] = []
    kept = errors = drawn = 0
    for level, below in pairwise(falling):
        kept, errors = kept + counts[level], errors + wrong[level]
        if kept - drawn >= len(given) / _STEPS or below == 0:
            curve.append(Kept(below, kept, errors, len(answers)))
            drawn = kept
    return curve


def find_cutoff(curve: list[Kept], max_error: float) -> Cutoff | None:
    """It starts at the most confident tenth or, if so few could never pass, where enough could."""
    if not curve:
        return None
    first = max(surest(curve).answers, fewest_answers(max_error))
    tested = (kept for kept in curve if kept.answers >= first)
    passed = list(takewhile(lambda kept: _passes(kept.wrong, kept.answers, max_error), tested))
    if not passed:
        return None
    last = passed[-1]
    return Cutoff(last.confidence, last.answered, error_bound(last.wrong, last.answers))


def surest(curve: list[Kept]) -> Kept:
    """The most confident tenth of the answers, with any that tie."""
    return next(kept for kept in curve if kept.answers >= _FIRST_SHARE * curve[-1].answers)


def fewest_answers(max_error: float) -> int:
    """How many answers it takes, if none is wrong."""
    return ceil(log(SIGNIFICANCE) / log1p(-max_error))


def more_items(kept: Kept, max_error: float) -> int | None:
    """About how many more items would let these answers pass, if their error stayed as it is."""
    size = max(kept.answers + 1, fewest_answers(max_error))
    while kept.error < max_error and size * kept.error < _LARGEST_ESTIMATE:
        if _passes(round(size * kept.error), size, max_error):
            return ceil(kept.items * (size - kept.answers) / kept.answers)
        size = ceil(size * 1.05)
    return None


def error_bound(wrong: int, answers: int) -> float:
    """Clopper and Pearson's one-sided 95% bound, written out to spare the need for SciPy."""
    low, high = 0.0, 1.0
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (low, middle) if _passes(wrong, answers, middle) else (middle, high)
    return high


def _passes(wrong: int, answers: int, error: float) -> bool:
    """Whether a model with that error would rarely be wrong this seldom."""
    counts = np.arange(wrong)
    ratios = np.log((answers - counts) / (counts + 1)) + log(error) - log1p(-error)
    chances = answers * log1p(-error) + np.concatenate([[0], np.cumsum(ratios)])
    return bool(np.exp(chances).sum() <= SIGNIFICANCE)
