"""A leaderboard: runs of one pack, ranked on the items graded for all of them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..exam import Answer, Outcome, Tally, binary_interval, penalised_interval
from ..exam.calibration import AUDIT_THRESHOLDS, Audit, audit
from ..exam.paired import Difference, difference
from ..exam.ranking import graded_for_all, is_rankable, leads, ranks
from ..exam.trends import Tallies
from ..models import BASELINES
from ..texts import Message
from .run import Header, Run
from .summary import Summary


@dataclass(frozen=True, eq=False)
class Entry:
    """A row of the board: a run as it answered, or withholding."""

    name: str
    run: Run
    answers: Mapping[str, Answer]
    withhold: bool = False

    @cached_property
    def has_confidence(self) -> bool:
        return any(answer.confidence is not None for answer in self.answers.values())

    @cached_property
    def ungraded(self) -> int:
        return sum(answer.choice is None for answer in self.answers.values())

    @property
    def is_baseline(self) -> bool:
        return self.run.header.model in BASELINES

    @property
    def label(self) -> Message:
        return Message("runs.withholding" if self.withhold else "runs.name", name=self.name)

    def summary(self, threshold: float) -> Summary:
        return Summary(self.run, self.answers, threshold, self.withhold)

    def against(self, other: "Entry", threshold: float) -> Difference | None:
        withhold = (self.withhold, other.withhold)
        return difference(self.answers, other.answers, threshold, withhold=withhold)


def names(headers: Sequence[Header]) -> list[str]:
    """The models' names, with the way of asking and then a number where that tells them apart."""
    models = Counter(header.model for header in headers)
    seen: Counter[str] = Counter()
    found = []
    for header in headers:
        name = header.model
        if models[name] > 1 and header.hears_rule:
            told = header.told_threshold
            name += " (plain)" if told is None else f" (told {told:g})"
        seen[name] += 1
        found.append(f"{name} #{seen[name]}" if seen[name] > 1 else name)
    return found


@dataclass(frozen=True)
class Standing:
    entry: Entry
    tally: Tally
    """On the items that the board is ranked on."""
    binary_rank: int
    penalised_rank: int


class Board:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        rankable = [entry for entry in self.entries if is_rankable(entry.answers)]
        self.common = graded_for_all([entry.answers for entry in rankable])
        self.ranked = rankable if self.common else []
        self._aside = list(dict.fromkeys(e.name for e in self.entries if e not in rankable))
        self._tallies = [
            Tallies((entry.answers[id_] for id_ in self.common), withhold=entry.withhold)
            for entry in self.ranked
        ]

    def standings(self, threshold: float) -> list[Standing]:
        """Best penalised score first."""
        counts = [tallies.at(threshold) for tallies in self._tallies]
        binary = ranks([counted.binary or 0 for counted in counts])
        penalised = ranks([counted.penalised or 0 for counted in counts])
        standings = map(Standing, self.ranked, counts, binary, penalised)
        return sorted(standings, key=lambda s: (s.penalised_rank, s.binary_rank))

    def in_order(self, threshold: float) -> list[Entry]:
        """Every entry: the ranked ones best first, then those left aside."""
        ranked = [standing.entry for standing in self.standings(threshold)]
        return ranked + [entry for entry in self.entries if entry not in ranked]

    @cached_property
    def curves(self) -> list[list[float]]:
        """Each ranked entry's penalised score at each of `THRESHOLDS`."""
        return [[score or 0 for score in each.curve()] for each in self._tallies]

    @cached_property
    def leads(self) -> list[tuple[float, list[Entry]]]:
        """Each t at which the lead changes, from t = 0, and who takes it."""
        found = leads(self.curves)
        return [(lead.threshold, [self.ranked[p] for p in lead.leaders]) for lead in found]

    def notes(self, threshold: float) -> list[Message]:
        """What a reader must know before trusting the order."""
        notes = [Message("runs.board.aside", name=name) for name in self._aside]
        if not self.ranked:
            return [*notes, Message("runs.board.nothing")]
        headers = [entry.run.header for entry in self.ranked]
        if len(self.common) < (total := headers[0].pack_items):
            notes.append(Message("runs.board.common", count=len(self.common), total=total))
        if len({header.told_threshold for header in headers if header.hears_rule}) > 1:
            notes.append(Message("runs.board.mixed"))
        if len(self.ranked) > 1 and not any(t.at(threshold).abstained for t in self._tallies):
            notes.append(Message("runs.board.no_abstentions"))
        return notes

    def rows(self, threshold: float) -> list[dict[str, object]]:
        """For a spreadsheet. Only the columns named `ranked` are on the common items alone."""
        standings = {standing.entry: standing for standing in self.standings(threshold)}
        return [_row(e.summary(threshold), standings.get(e)) for e in self.in_order(threshold)]


def _row(summary: Summary, standing: Standing | None) -> dict[str, object]:
    run, whole = summary.run, summary.whole
    row: dict[str, object] = {
        "rank": standing and standing.penalised_rank,
        "binary_rank": standing and standing.binary_rank,
        "model": run.header.model,
        "withhold": summary.withhold,
        "pack": run.header.pack,
        "prompt": str(run.header.prompt),
        "told_t": run.header.told_threshold,
        "t": summary.threshold,
        "ranked_items": standing and standing.tally.items,
        "ranked_binary": standing and standing.tally.binary,
        "ranked_penalised": standing and standing.tally.penalised,
        "items": whole.items,
        **{outcome.value: getattr(whole, outcome) for outcome in Outcome},
    }
    for score, interval in (("binary", binary_interval), ("penalised", penalised_interval)):
        row[score] = getattr(whole, score)
        row[f"{score}_low"], row[f"{score}_high"] = interval(whole) or (None, None)
        row[f"{score}_worst_case"] = getattr(whole.worst_case, score)
    row["answerable_binary"], row["unanswerable_binary"] = (half.binary for half in summary.halves)
    row |= {kind.value: count for kind, count in summary.mistakes.items()}
    row["confidence"] = " ".join(summary.sources)
    return row | {"cost": run.cost, "seconds_per_call": run.seconds, "recorded": run.recorded}


def verdict(first: Entry, second: Entry, threshold: float) -> Message:
    """The paired test in a sentence."""
    gap = first.against(second, threshold)
    if gap is None:
        return Message("runs.paired.nothing")
    ahead, behind = (first, second) if gap.mean >= 0 else (second, first)
    return Message(
        "runs.paired.real" if gap.is_real else "runs.paired.unclear",
        count=gap.items,
        ahead=ahead.label,
        behind=behind.label,
    )


def told_audit(runs: Iterable[Run]) -> Audit | None:
    """Behavioural calibration from one model's runs of one pack, if it was told two t or more."""
    told = {run.header.t: run for run in runs if run.header.told_threshold is not None}
    return audit({t: run.answers() for t, run in told.items()}) if len(told) > 1 else None


def withheld_audit(answers: Mapping[str, Answer]) -> Audit:
    """What the same model would do if it held back by its confidence."""
    return audit(dict.fromkeys(AUDIT_THRESHOLDS, answers), withhold=True)
