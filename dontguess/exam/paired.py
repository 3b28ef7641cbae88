"""Whether two sets of marks on the same items differ by more than chance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import comb, prod

import numpy as np

from .answers import Answer
from .items import pair_of
from .marking import mark, points
from .ranking import graded_for_all

SIGNIFICANCE = 0.05
_MOST_ENUMERATED = 500_000
_LARGEST_EXACT_COUNT = 2_000
_DRAWS = 50_000


@dataclass(frozen=True, slots=True)
class Difference:
    """The first minus the second, on the items graded for both."""

    items: int
    mean: float
    better: int
    worse: int
    p: float

    @property
    def is_real(self) -> bool:
        return self.p < SIGNIFICANCE


def difference(
    first: Mapping[str, Answer],
    second: Mapping[str, Answer],
    threshold: float,
    *,
    withhold: tuple[bool, bool] = (False, False),
) -> Difference | None:
    """A paired test of the penalised scores.

    Twins share a passage and are not independent, so the unit is the pair and not the item.
    """
    by_item = item_gaps(first, second, threshold, withhold=withhold)
    if not by_item:
        return None
    by_pair: defaultdict[tuple[str, str], float] = defaultdict(float)
    for id_, gap in by_item.items():
        by_pair[pair_of(first[id_].item)] += gap
    gaps = by_item.values()
    better, worse = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    return Difference(len(gaps), sum(gaps) / len(gaps), better, worse, sign_flip(by_pair.values()))


def item_gaps(
    first: Mapping[str, Answer],
    second: Mapping[str, Answer],
    threshold: float,
    *,
    withhold: tuple[bool, bool],
) -> dict[str, float]:
    """The first's points minus the second's, for each item graded for both."""
    gaps = {}
    for id_ in graded_for_all([first, second]):
        ours, theirs = (
            points(mark(sheet[id_], threshold, withhold=held), threshold) or 0.0
            for sheet, held in zip((first, second), withhold, strict=True)
        )
        gaps[id_] = ours - theirs
    return gaps


def sign_flip(gaps: Iterable[float]) -> float:
    """The two-sided p of a permutation test: how often random signs give as large a total.

    Gaps come in few sizes, so only the number of plus signs at each size matters. That makes the
    test exact for most packs; past that it uses seeded draws, at a cost that does not grow with n.
    """
    rounded = [round(gap, 9) for gap in gaps]
    sizes = Counter(abs(gap) for gap in rounded if gap)
    observed = abs(sum(rounded)) - 1e-6
    few = sizes.total() <= _LARGEST_EXACT_COUNT
    if few and prod(count + 1 for count in sizes.values()) <= _MOST_ENUMERATED:
        totals, chances = np.zeros(1), np.ones(1)
        for size, count in sizes.items():
            totals = np.add.outer(totals, size * np.arange(-count, count + 1, 2)).ravel()
            binomial = [comb(count, plus) / 2**count for plus in range(count + 1)]
            chances = np.outer(chances, binomial).ravel()
        return min(1.0, float(chances[np.abs(totals) >= observed].sum()))
    chance = np.random.default_rng(0)
    drawn = sum(size * (2 * chance.binomial(n, 0.5, _DRAWS) - n) for size, n in sizes.items())
    return (1 + int(np.count_nonzero(np.abs(drawn) >= observed))) / (1 + _DRAWS)
