"""Published results, marked again with a price on wrong answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..exam import MAX_THRESHOLD, Interval, penalty, wilson


@dataclass(frozen=True)
class Result:
    """A model's answers, in per cent of the questions."""

    model: str
    right: float
    wrong: float
    abstained: float

    def score(self, threshold: float) -> float:
        """Points for every 100 questions."""
        return round(self.right - self.wrong * penalty(threshold), 9)


@dataclass(frozen=True)
class Standing:
    result: Result
    score: float
    rank: int
    """Among the rows given. Equal scores share a rank."""
    climb: int
    """Places gained since binary grading."""
    row: int
    """From 0, and never shared."""


def standings(results: Sequence[Result], threshold: float) -> list[Standing]:
    """In the order given."""

    def rank(result: Result, at: float) -> int:
        return 1 + sum(other.score(at) > result.score(at) for other in results)

    order = sorted(range(len(results)), key=lambda place: -results[place].score(threshold))
    return [
        Standing(
            result,
            result.score(threshold),
            rank(result, threshold),
            rank(result, 0) - rank(result, threshold),
            order.index(place),
        )
        for place, result in enumerate(results)
    ]


def crossing(bold: Result, careful: Result) -> float:
    """The t at which `careful`, with fewer answers right and fewer wrong, draws level."""
    lead = bold.right - careful.right
    return lead / (lead + bold.wrong - careful.wrong)


def leaders(results: Sequence[Result]) -> list[tuple[float, Result]]:
    """Each model that comes first at some t, with the t from which it does."""
    reigns = [(0.0, max(results, key=lambda result: (result.right, -result.wrong)))]
    while True:
        leader = reigns[-1][1]
        rivals = [(crossing(leader, r), r) for r in results if r.wrong < leader.wrong]
        following = min(rivals, key=lambda rival: (rival[0], rival[1].wrong), default=None)
        if following is None or following[0] > MAX_THRESHOLD:
            return reigns
        reigns.append(following)


def rough_interval(per_cent: float, questions: int) -> Interval | None:
    """For a rate reported without its count: Wilson's interval at the nearest whole count."""
    return wilson(round(per_cent / 100 * questions), questions)
