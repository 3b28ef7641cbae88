"""Ranking several sets of answers to one pack, at one threshold and across all of them."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf

from .marking import Outcome, Tally, mark
from .replies import Answer
from .rule import MAX_THRESHOLD

MOST_UNGRADED = 0.1
THRESHOLDS = tuple(step / 100 for step in range(round(MAX_THRESHOLD * 100) + 1))
_TIE = 1e-9


def is_rankable(answers: Mapping[str, Answer]) -> bool:
    ungraded = sum(answer.choice is None for answer in answers.values())
    return bool(answers) and ungraded / len(answers) <= MOST_UNGRADED


def graded_for_all(sheets: Sequence[Mapping[str, Answer]]) -> list[str]:
    """The ids of the items that every sheet has a graded answer to."""
    ids = list(sheets[0]) if sheets else []
    for sheet in sheets:
        ids = [id_ for id_ in ids if id_ in sheet and sheet[id_].choice is not None]
    return ids


class Tallies:
    """The tally of some answers at any t, without marking them all again."""

    def __init__(self, answers: Iterable[Answer], *, withhold: bool) -> None:
        self._confidences: dict[Outcome, list[float]] = {outcome: [] for outcome in Outcome}
        for answer in answers:
            held = answer.confidence if withhold else None
            self._confidences[mark(answer, 0)].append(inf if held is None else held)
        for confidences in self._confidences.values():
            confidences.sort()

    def at(self, threshold: float) -> Tally:
        right, wrong, abstained, ungraded = (self._confidences[outcome] for outcome in Outcome)
        held_right, held_wrong = bisect_right(right, threshold), bisect_right(wrong, threshold)
        return Tally(
            threshold,
            len(right) - held_right,
            len(wrong) - held_wrong,
            len(abstained) + held_right + held_wrong,
            len(ungraded),
        )


def ranks(scores: Sequence[float]) -> list[int]:
    """1 for the highest. Equal scores share a rank."""
    return [1 + sum(other > score + _TIE for other in scores) for score in scores]


@dataclass(frozen=True, slots=True)
class Lead:
    """From `threshold` on, the curves at these positions share first place."""

    threshold: float
    leaders: tuple[int, ...]


def leads(curves: Sequence[Sequence[float]]) -> list[Lead]:
    """Who leads, given scores at each of `THRESHOLDS`. A lead lasts until it is overtaken."""
    found: list[Lead] = []
    for threshold, scores in zip(THRESHOLDS, zip(*curves, strict=True), strict=False):
        best = tuple(position for position, rank in enumerate(ranks(scores)) if rank == 1)
        if found and (still := tuple(p for p in found[-1].leaders if p in best)):
            found[-1] = Lead(found[-1].threshold, still)
        else:
            found.append(Lead(threshold, best))
    return found
