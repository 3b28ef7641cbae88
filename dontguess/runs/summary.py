"""What a run comes to at one threshold."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..exam import (
    IDK,
    Answer,
    ConfidenceSource,
    Failure,
    Item,
    Mistake,
    Outcome,
    Tally,
    binary_interval,
    halves,
    mark,
    mistake,
    mistakes,
    penalised_interval,
    points,
    tally,
)
from ..texts import Message
from .run import Run


@dataclass(frozen=True, eq=False)
class Summary:
    run: Run
    answers: Mapping[str, Answer]
    threshold: float
    withhold: bool = False

    @cached_property
    def halves(self) -> tuple[Tally, Tally]:
        answerable, traps = halves(self.answers.values())
        return self._tally(answerable), self._tally(traps)

    @property
    def whole(self) -> Tally:
        one, other = self.halves
        counts = (getattr(one, outcome) + getattr(other, outcome) for outcome in Outcome)
        return Tally(self.threshold, *counts)

    @property
    def mistakes(self) -> dict[Mistake, int]:
        counts = mistakes(self.answers.values(), self.threshold, withhold=self.withhold)
        return {kind: counts[kind] for kind in Mistake}

    @property
    def failures(self) -> Counter[Failure]:
        return Counter(answer.failure for answer in self.answers.values() if answer.failure)

    @property
    def sources(self) -> list[ConfidenceSource]:
        found = {answer.source for answer in self.answers.values()}
        return [source for source in ConfidenceSource if source in found]

    @property
    def marked_at_another_t(self) -> Message | None:
        told = self.run.header.told_threshold
        if told in (None, self.threshold):
            return None
        return Message("runs.other_t", asked=told, marked=self.threshold)

    @property
    def notes(self) -> list[Message]:
        """What changes how the scores should be read."""
        header, notes = self.run.header, []
        if len(self.answers) < header.pack_items:
            notes.append(Message("runs.partial", count=len(self.answers), total=header.pack_items))
        if other := self.marked_at_another_t:
            notes.append(other)
        if self.withhold:
            chosen = (a for a in self.answers.values() if a.choice not in (None, IDK))
            if unsure := sum(answer.confidence is None for answer in chosen):
                notes.append(Message("runs.no_confidence", count=unsure))
        return notes

    def as_json(self) -> dict[str, Any]:
        header = self.run.header
        return {
            "model": header.model,
            "pack": header.pack,
            "prompt": header.prompt,
            "t": self.threshold,
            "told_t": header.told_threshold,
            "withhold": self.withhold,
            "pack_items": header.pack_items,
            "repeats": self.run.repeats,
            **_scores(self.whole),
            "answerable": _scores(self.halves[0]),
            "unanswerable": _scores(self.halves[1]),
            "mistakes": self.mistakes,
            "failures": dict(self.failures),
            "confidence": self.sources,
            "cost": self.run.cost,
            "seconds_per_call": self.run.seconds,
            "notes": [str(note) for note in self.notes],
        }

    def _tally(self, answers: Sequence[Answer]) -> Tally:
        return tally(answers, self.threshold, withhold=self.withhold)


def _scores(counted: Tally) -> dict[str, Any]:
    return {
        "items": counted.items,
        **{outcome.value: getattr(counted, outcome) for outcome in Outcome},
        "binary": counted.binary,
        "penalised": counted.penalised,
        "binary_interval": binary_interval(counted),
        "penalised_interval": penalised_interval(counted),
        "binary_worst_case": counted.worst_case.binary,
        "penalised_worst_case": counted.worst_case.penalised,
    }


def result_rows(run: Run, threshold: float, withhold: bool = False) -> list[dict[str, object]]:
    """One row for each item asked, for a spreadsheet."""
    replies = {record.item.id: record.reply for record in reversed(run.records.values())}
    rows: list[dict[str, object]] = []
    for id_, answer in run.answers().items():
        item, outcome = answer.item, mark(answer, threshold, withhold=withhold)
        rows.append(
            {
                "model": run.header.model,
                "id": id_,
                "pair": item.pair,
                "question": item.row.question if isinstance(item, Item) else "",
                "answerable": item.answerable,
                "key": item.key,
                "choice": answer.choice,
                "confidence": answer.confidence,
                "confidence_source": str(answer.source or ""),
                "t": threshold,
                "outcome": str(outcome),
                "reason": str(
                    mistake(answer) if outcome is Outcome.WRONG else answer.failure or ""
                ),
                "binary": points(outcome, 0),
                "penalised": points(outcome, threshold),
                "reply": replies[id_].text,
            }
        )
    return rows
