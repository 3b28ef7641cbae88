"""95% intervals for rates and mean scores."""

from functools import lru_cache
from math import sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from .rule import total_points

_Z = NormalDist().inv_cdf(0.975)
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


@lru_cache(maxsize=4096)
def score_interval(right: int, wrong: int, abstained: int, threshold: float) -> Interval | None:
    """Seeded Dirichlet draws over (right, wrong, abstained), each with half a pseudo-count.

    Unlike a normal or bootstrap interval, it stays within the score's range and keeps its width
    when no answer was wrong. It is stretched to hold the score itself.
    """
    graded = right + wrong + abstained
    if not graded or threshold == 0:  # At t = 0 it is the binary score, with the same interval.
        return wilson(right, graded)
    counts = np.array([right, wrong, abstained]) + _PSEUDO_COUNT
    shares: Any = np.random.default_rng(0).dirichlet(counts, _DRAWS)
    low, high = np.quantile(total_points(shares[:, 0], shares[:, 1], threshold), [0.025, 0.975])
    score = total_points(right, wrong, threshold) / graded
    return Interval(min(float(low), score), max(float(high), score))
