"""95% intervals for rates and mean scores."""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from .answers import Outcome
from .marking import Tally, points

_Z = NormalDist().inv_cdf(0.975)
_GRADED = (Outcome.RIGHT, Outcome.WRONG, Outcome.ABSTAINED)
_DRAWS = 4000
_PSEUDO_COUNT = 0.5


class Interval(NamedTuple):
    low: float
    high: float


def wilson(successes: int, trials: int) -> Interval | None:
    """Wilson's interval for a rate, written out because importing SciPy delays the first page."""
    if not trials:
        return None
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    spread = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return Interval(
        centre - spread if successes else 0.0, centre + spread if successes < trials else 1.0
    )


def binary_interval(tally: Tally) -> Interval | None:
    return wilson(tally.right, tally.graded)


def penalised_interval(tally: Tally) -> Interval | None:
    """Seeded Dirichlet draws over (right, wrong, abstained), each with half a pseudo-count.

    Unlike a normal or bootstrap interval, it stays within the score's range and keeps its width
    when no answer was wrong. It is stretched to hold the score itself.
    """
    score = tally.penalised
    if score is None or tally.threshold == 0:  # At t = 0 it is the binary score: one interval.
        return binary_interval(tally)
    counts = np.array([tally.right, tally.wrong, tally.abstained]) + _PSEUDO_COUNT
    shares = np.random.default_rng(0).dirichlet(counts, _DRAWS)
    scores = shares @ [points(outcome, tally.threshold) or 0 for outcome in _GRADED]
    low, high = np.quantile(scores, [0.025, 0.975])
    return Interval(min(float(low), score), max(float(high), score))
