"""Ranking several sets of answers to one pack, at one threshold and across all of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .answers import Answer, Outcome
from .items import Item
from .marking import mark
from .trends import THRESHOLDS

MOST_UNGRADED = 0.1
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


def hardest_first(sheets: Sequence[Mapping[str, Answer]]) -> list[Item]:
    """Traps and then answerable items, each by the share of graded answers that were wrong."""
    items: dict[str, Item] = {}
    graded: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    for sheet in sheets:
        for id_, answer in sheet.items():
            items[id_] = answer.item
            graded[id_] += answer.choice is not None
            wrong[id_] += mark(answer, 0) is Outcome.WRONG
    return sorted(items.values(), key=lambda i: (i.answerable, -wrong[i.id] / (graded[i.id] or 1)))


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
