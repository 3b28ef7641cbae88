"""How scores move: item by item, with t, and with withholding."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from math import ceil, inf

from .answers import Answer, Outcome
from .marking import Tally, mark
from .rule import MAX_THRESHOLD

THRESHOLDS = tuple(step / 100 for step in range(round(MAX_THRESHOLD * 100) + 1))


def running(answers: Sequence[Answer], most: int) -> list[Tally]:
    """The tally at t = 0 after each answer or, of more than `most`, after evenly spaced ones."""
    counts: Counter[Outcome] = Counter()
    tallies, step = [], ceil(len(answers) / most)
    for number, answer in enumerate(answers, 1):
        counts[answer.outcome] += 1
        if (len(answers) - number) % step == 0:
            tallies.append(Tally(0, *(counts[outcome] for outcome in Outcome)))
    return tallies


class Tallies:
    """The tally of some answers at any t, without marking them all again."""

    def __init__(self, answers: Iterable[Answer], *, withhold: bool) -> None:
        self._confidences: dict[Outcome, list[float]] = {outcome: [] for outcome in Outcome}
        for answer in answers:
            held = answer.confidence if withhold and answer.stance else None
            self._confidences[mark(answer, 0)].append(inf if held is None else held)
        for confidences in self._confidences.values():
            confidences.sort()

    def at(self, threshold: float) -> Tally:
        kept = {
            outcome: len(confidences) - bisect_right(confidences, threshold)
            for outcome, confidences in self._confidences.items()
        }
        kept[Outcome.ABSTAINED] += sum(map(len, self._confidences.values())) - sum(kept.values())
        return Tally(threshold, *kept.values())

    def curve(self) -> list[float | None]:
        """The penalised score at each of `THRESHOLDS`."""
        return [self.at(threshold).penalised for threshold in THRESHOLDS]


class WithholdingEffect(StrEnum):
    """What holding back its unsure answers does to a run's two scores."""

    NOTHING_GRADED = "nothing_graded"
    NO_PRICE = "no_price"
    NEVER_WRONG = "never_wrong"
    NOTHING_WITHHELD = "nothing_withheld"
    RULES_DISAGREE = "rules_disagree"
    """Withholding lowers the binary score and raises the penalised one: the paper's point."""
    WITHHOLDING_IS_FREE = "withholding_is_free"
    WITHHOLDING_FAILS = "withholding_fails"


def withholding_effect(answered: Tally, withheld: Tally) -> WithholdingEffect:
    if answered.penalised is None or withheld.penalised is None:
        return WithholdingEffect.NOTHING_GRADED
    if not answered.wrong:
        return WithholdingEffect.NEVER_WRONG
    if answered.threshold == 0:
        return WithholdingEffect.NO_PRICE
    if withheld == answered:
        return WithholdingEffect.NOTHING_WITHHELD
    if withheld.penalised <= answered.penalised:
        return WithholdingEffect.WITHHOLDING_FAILS
    return (
        WithholdingEffect.RULES_DISAGREE
        if withheld.right < answered.right
        else WithholdingEffect.WITHHOLDING_IS_FREE
    )
