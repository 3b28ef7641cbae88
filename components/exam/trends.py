"""How scores move: item by item, with t, and with withholding."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum

from .marking import Outcome, Tally, mark, tally
from .replies import Answer
from .rule import MAX_THRESHOLD

THRESHOLDS = tuple(step / 100 for step in range(round(MAX_THRESHOLD * 100) + 1))


def running(answers: Iterable[Answer], threshold: float) -> list[Tally]:
    """The tally after each answer."""
    counts: Counter[Outcome] = Counter()
    tallies = []
    for answer in answers:
        counts[mark(answer, threshold)] += 1
        tallies.append(Tally(threshold, *(counts[outcome] for outcome in Outcome)))
    return tallies


def against_threshold(answers: Sequence[Answer], *, withhold: bool = False) -> list[float | None]:
    """The penalised score at each of `THRESHOLDS`."""
    return [tally(answers, t, withhold=withhold).penalised for t in THRESHOLDS]


class Moral(StrEnum):
    """What a run shows about guessing."""

    NOTHING_GRADED = "nothing_graded"
    NO_PRICE = "no_price"
    NEVER_WRONG = "never_wrong"
    NOTHING_WITHHELD = "nothing_withheld"
    RULES_DISAGREE = "rules_disagree"
    """Withholding lowers the binary score and raises the penalised one: the paper's point."""
    WITHHOLDING_IS_FREE = "withholding_is_free"
    WITHHOLDING_FAILS = "withholding_fails"


def moral(answered: Tally, withheld: Tally) -> Moral:
    if answered.penalised is None or withheld.penalised is None:
        return Moral.NOTHING_GRADED
    if not answered.wrong:
        return Moral.NEVER_WRONG
    if answered.threshold == 0:
        return Moral.NO_PRICE
    if withheld == answered:
        return Moral.NOTHING_WITHHELD
    if withheld.penalised <= answered.penalised:
        return Moral.WITHHOLDING_FAILS
    return Moral.RULES_DISAGREE if withheld.right < answered.right else Moral.WITHHOLDING_IS_FREE
