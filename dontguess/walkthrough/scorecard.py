"""What the pairs revealed so far come to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ..exam import Answer, Tally, halves, penalty, tally
from ..exam.paired import difference
from ..exam.trends import Tallies, WithholdingEffect, withholding_effect
from ..texts import Figure, Message


@dataclass(frozen=True)
class Scorecard:
    """The model's answers in the order revealed, and the visitor's to the same items, by id."""

    model: Mapping[str, Answer]
    yours: Mapping[str, Answer]

    def answered(self, threshold: float) -> Tally:
        return tally(self.model.values(), threshold)

    def withholding(self, threshold: float) -> Tally:
        return tally(self.model.values(), threshold, withhold=True)

    @cached_property
    def curves(self) -> dict[str, list[float | None]]:
        """The penalised scores at each of `THRESHOLDS`."""
        curves = {
            "answered": Tallies(self.model.values(), withhold=False).curve(),
            "withholding": Tallies(self.model.values(), withhold=True).curve(),
        }
        if self.yours:
            curves["you"] = Tallies(self.yours.values(), withhold=False).curve()
        return curves

    def traps_by_kind(self, threshold: float) -> list[tuple[str, Tally]]:
        """The kind that caught the model most often comes first."""
        kinds = defaultdict(list)
        for answer in halves(self.model.values())[1]:
            kinds[answer.item.row.trap].append(answer)
        counted = [(kind, tally(answers, threshold)) for kind, answers in kinds.items()]
        return sorted(counted, key=lambda entry: -entry[1].wrong)

    def verdict(self, threshold: float) -> Iterator[Message]:
        answered, withheld = self.answered(threshold), self.withholding(threshold)
        effect = withholding_effect(answered, withheld)
        if effect is not WithholdingEffect.NOTHING_GRADED:
            price = round(penalty(threshold), 2)
            yield Message("walk.report.scores", penalty=price, **_scores(answered))
        yield Message(f"walk.moral.{effect}", **_scores(withheld))
        gain = difference(self.model, self.model, threshold, withhold=(True, False))
        if gain and gain.mean > 0 and not gain.is_real:
            yield Message("walk.report.may_be_luck", count=gain.items)
        if answered.wrong and not answered.abstained:
            yield Message("walk.report.never_abstained")
        if answered.ungraded and answered.graded:
            worst = Figure(answered.worst_case.penalised)
            yield Message("walk.report.ungraded", count=answered.ungraded, score=worst)


def _scores(counts: Tally) -> dict[str, Figure]:
    return {"binary": Figure(counts.binary), "penalised": Figure(counts.penalised)}
