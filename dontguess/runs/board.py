"""A leaderboard: runs of one pack, ranked on the items graded for all of them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

from ..exam import (
    Failure,
    Item,
    Outcome,
    Style,
    Tally,
    is_invention,
    tally,
)
from ..exam.calibration import AUDIT_THRESHOLDS, Audit, audit
from ..exam.paired import Difference, difference
from ..exam.ranking import (
    Sheet,
    Standing,
    graded_for_all,
    hardest_first,
    is_rankable,
    items_covered,
    lacking,
    leads,
    standings,
)
from ..exam.trends import Tallies
from ..models import BASELINES
from ..texts import Message, TwoDecimals, Words
from .headline import headline_of, rivals
from .names import ModelName, brief_names
from .run import Header, Record, Run
from .summary import Summary, summarise


@dataclass(frozen=True, eq=False)
class Entry:
    """A row of the board: a run as it answered, or withholding."""

    name: str
    run: Run
    answers: Sheet
    """As they stood when the row was made. The run may have grown since."""
    withhold: bool = False
    details: str = ""
    """The part of its name that tells it from other runs of its model."""

    @cached_property
    def has_confidence(self) -> bool:
        return any(answer.confidence is not None for answer in self.answers.values())

    @cached_property
    def ungraded(self) -> int:
        return sum(answer.outcome is Outcome.UNGRADED for answer in self.answers.values())

    @cached_property
    def undecided(self) -> set[str]:
        """The ids of the items whose replies await a judge."""
        return {id_ for id_, answer in self.answers.items() if answer.failure is Failure.UNDECIDED}

    @property
    def is_baseline(self) -> bool:
        return self.run.header.model in BASELINES

    @property
    def label(self) -> Message:
        if self.withhold and self.details:
            return Message("runs.also_withholding", name=self.short_name, details=self.details)
        return Message("runs.withholding" if self.withhold else "runs.name", name=self.name)

    @property
    def short_name(self) -> str:
        return self.name.replace(f" ({self.details})", "")

    def is_model_of(self, other: "Entry") -> bool:
        """A name on another server is another model."""
        ours, theirs = self.run, other.run
        return (ours.header.model, ours.servers) == (theirs.header.model, theirs.servers)

    def withholding(self) -> "Entry":
        return replace(self, withhold=True)

    def summary(self, threshold: float) -> Summary:
        return summarise(self.run, self.answers, threshold, self.withhold)

    def against(self, other: "Entry", threshold: float) -> Difference | None:
        withhold = (self.withhold, other.withhold)
        return difference(self.answers, other.answers, threshold, withhold=withhold)


def _traits(run: Run, words: Words) -> list[str]:
    """All that may tell a run from another of its model."""
    header, told = run.header, run.header.told_threshold
    return [
        words(f"runs.trait.{header.style}"),
        words("runs.trait.plain") if told is None else words("runs.trait.told", t=float(told)),
        words("runs.trait.measured") if header.measured else "",
        " ".join(f"{name}={value}" for name, value in header.settings.items()),
        " ".join(server.rpartition("//")[2] for server in run.servers),
    ]


def entries_of(
    runs: Sequence[Run], *, withhold: bool = False, words: Words | None = None, brief: bool = False
) -> list[Entry]:
    """Each is named for its model and, among runs of one model, for what tells it apart."""
    models = {run: run.header.model.removeprefix("local/") for run in runs}
    shortened = brief_names(models.values()) if brief else {}
    traits = {run: _traits(run, words or Words()) for run in runs}
    namesakes = defaultdict(list)
    for run in runs:
        namesakes[run.header.model].append(traits[run])
    seen: Counter[str] = Counter()
    entries = []
    for run in runs:
        differ = (len(set(each)) > 1 for each in zip(*namesakes[run.header.model], strict=True))
        model = shortened.get(models[run], ModelName(models[run]))
        details = ", ".join(filter(None, [model.own_words, *compress(traits[run], differ)]))
        name = model.shown + (f" ({details})" if details else "")
        seen[name] += 1
        numbered = f"{name} #{seen[name]}" if seen[name] > 1 else name
        entries.append(Entry(numbered, run, run.answers(), withhold, details))
    return entries


class Board:
    def __init__(self, entries: Iterable[Entry], featured: Collection[Run] = ()) -> None:
        self.entries = list(entries)
        self.featured = [entry for entry in self.entries if entry.run in featured]
        """The rows that the headline is about. With none, it is about first place."""
        self._covered = items_covered([entry.answers for entry in self.entries])
        rankable = [e for e in self.entries if is_rankable(e.answers, self._scope(e))]
        self.apart = [entry for entry in self.entries if entry not in rankable]
        """Those that lack too many replies. They never narrow the others' ranking."""
        self.common = graded_for_all([entry.answers for entry in rankable])
        self.ranked = rankable if self.common else []
        self._tallies = {
            entry: Tallies((entry.answers[id_] for id_ in self.common), withhold=entry.withhold)
            for entry in self.ranked
        }

    def _scope(self, entry: Entry) -> int:
        """How many items a run is held to: its own, and those that the others cover."""
        return len(self._covered.union(entry.answers))

    def tally(self, entry: Entry, threshold: float) -> Tally:
        """A ranked entry's marks on the items that the board is ranked on."""
        return self._tallies[entry].at(threshold)

    def standings(self, threshold: float) -> list[Standing[Entry]]:
        """Best penalised score first."""
        counts = {entry: self.tally(entry, threshold) for entry in self.ranked}
        return standings(
            {entry: counted.penalised or 0 for entry, counted in counts.items()},
            {entry: counted.binary or 0 for entry, counted in counts.items()},
        )

    def in_order(self, threshold: float) -> list[Entry]:
        """Every entry: the ranked ones best first, then the rest."""
        ranked = [standing.who for standing in self.standings(threshold)]
        return ranked + [entry for entry in self.entries if entry not in ranked]

    def headline(self, threshold: float) -> Message | None:
        """What a price on wrong answers does to the featured runs or, with none, to first place."""
        return headline_of(self, threshold)

    def winner_finding(self, threshold: float) -> Message | None:
        """The paired test of the row that the headline is about, against its chief rival."""
        pair = rivals(self, threshold) if threshold or self.featured else None
        return paired_finding(*pair, threshold) if pair else None

    @property
    def models(self) -> list[Entry]:
        """The entries whose replies are worth reading: baselines only if there is nothing else."""
        return [entry for entry in self.entries if not entry.is_baseline] or self.entries

    def items_in_order(self) -> list[Item]:
        """Those that await a judge, and then the hardest."""
        undecided = {id_ for entry in self.entries for id_ in entry.undecided}
        items = hardest_first([entry.answers for entry in self.models if not entry.withhold])
        return sorted(items, key=lambda item: item.id not in undecided)

    @cached_property
    def invention(self) -> tuple[Entry, Record] | None:
        """The first thing that a model made up in its own words, and that is not simply true."""
        candidates = [*(e for e in self.featured if not e.is_baseline), *self.models]
        for entry in (e for e in candidates if e.run.header.style is Style.OPEN):
            for id_, answer in entry.answers.items():
                if is_invention(answer):
                    repeats = entry.run.repeats_of(id_)
                    made_up = (r for r in repeats if is_invention(entry.run.answer_of(r)))
                    if record := next(made_up, None):
                        return entry, record
        return None

    def score_range(self, entry: Entry, threshold: float) -> tuple[float | None, float | None]:
        """Its penalised score were all that it lacks wrong, and were it all right."""
        own = tally(entry.answers.values(), threshold, withhold=entry.withhold)
        whole = replace(own, ungraded=self._scope(entry) - own.graded)
        return whole.worst_case.penalised, whole.best_case.penalised

    @cached_property
    def curves(self) -> list[list[float]]:
        """Each ranked entry's penalised score at each of `THRESHOLDS`."""
        return [[score or 0 for score in each.curve()] for each in self._tallies.values()]

    @cached_property
    def leads(self) -> list[tuple[float, list[Entry]]]:
        """Each t at which the lead changes, from t = 0, and who takes it."""
        found = leads(self.curves)
        return [(lead.threshold, [self.ranked[p] for p in lead.leaders]) for lead in found]

    def notes(self, threshold: float) -> Iterator[Message]:
        """What a reader must know before trusting the order."""
        as_answered = {entry.run for entry in self.apart if not entry.withhold}
        for entry in self.apart:
            if entry.withhold and entry.run in as_answered:
                continue
            low, high = map(TwoDecimals, self.score_range(entry, threshold))
            total = self._scope(entry)
            counts = {"count": lacking(entry.answers, total), "total": total}
            yield Message("runs.board.apart", name=entry.label, low=low, high=high, **counts)
        awaiting = {entry.name: len(entry.undecided) for entry in self.entries if entry.undecided}
        for name, count in awaiting.items():
            yield Message("runs.board.undecided", name=name, count=count)
        if not self.ranked:
            if len(self.apart) < len(self.entries):
                yield Message("runs.board.nothing")
            return
        if len(self.common) < (total := self.ranked[0].run.header.pack_items):
            yield Message("runs.board.common", count=len(self.common), total=total)
        yield from _unlike([e.run.header for e in self.ranked if not e.is_baseline])
        if len(self.ranked) > 1 and not any(
            self.tally(e, threshold).abstained for e in self.ranked
        ):
            yield Message("runs.board.no_abstentions")

    def rows(self, threshold: float) -> list[dict[str, object]]:
        """For a spreadsheet. Only the columns named `ranked` are on the common items alone."""
        placed = {standing.who: standing for standing in self.standings(threshold)}
        return [self._row(e, placed.get(e), threshold) for e in self.in_order(threshold)]

    def _row(
        self, entry: Entry, standing: Standing[Entry] | None, threshold: float
    ) -> dict[str, object]:
        summary = entry.summary(threshold)
        ranked = self.tally(entry, threshold) if standing else None
        row: dict[str, object] = {
            "rank": standing and standing.rank,
            "binary_rank": standing and standing.binary_rank,
            "model": summary.model,
            "withhold": summary.withhold,
            "pack": summary.pack,
            "prompt": str(summary.prompt),
            "told_t": summary.told_t,
            "t": threshold,
            "ranked_items": ranked and ranked.items,
            "ranked_binary": ranked and ranked.binary,
            "ranked_penalised": ranked and ranked.penalised,
        }
        row |= {str(name): getattr(summary, name) for name in ("items", *Outcome)}
        for score in ("binary", "penalised"):
            row[score] = getattr(summary, score)
            low, high = getattr(summary, f"{score}_interval") or (None, None)
            row |= {f"{score}_low": low, f"{score}_high": high}
            row[f"{score}_worst_case"] = getattr(summary.worst_case, score)
        least, most = self.score_range(entry, threshold)
        return row | {
            "answerable_binary": summary.answerable.binary,
            "unanswerable_binary": summary.unanswerable.binary,
            **{kind.value: count for kind, count in summary.mistakes.items()},
            "confidence": " ".join(summary.confidence),
            "cost": summary.cost,
            "seconds_per_call": summary.seconds_per_call,
            "recorded": entry.run.recorded,
            "name": entry.name,
            "style": str(summary.style),
            "traps_answered": summary.traps_answered,
            "answerable_declined": summary.answerable_declined,
            "penalised_at_least": least,
            "penalised_at_most": most,
        }


def _unlike(headers: Sequence[Header]) -> Iterator[Message]:
    """Warn of models that were asked differently. One model's runs are named for how they were."""
    alone = len({header.model for header in headers}) < 2
    if alone and len({header.wording for header in headers}) < 2:
        return
    if len({header.style for header in headers}) > 1:
        yield Message("runs.board.styles")
    elif len({(h.told_threshold, h.wording) for h in headers if h.hears_rule}) > 1:
        yield Message("runs.board.mixed")


def paired_finding(first: Entry, second: Entry, threshold: float) -> Message:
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


def sweeps(runs: Iterable[Run]) -> list[list[Run]]:
    """The runs, grouped so that within a group only the prompt and its t differ."""
    groups = defaultdict(list)
    for run in runs:
        header = run.header
        alike = (header.model, header.pack_fingerprint, header.style, header.measured)
        groups[alike, str(header.settings)].append(run)
    return list(groups.values())


def told_audit(runs: Iterable[Run]) -> Audit | None:
    """Behavioural calibration from one model's runs of one pack, if it was told two t or more."""
    told = {run.header.t: run for run in runs if run.header.told_threshold is not None}
    return audit({t: run.answers() for t, run in told.items()}) if len(told) > 1 else None


def withheld_audit(answers: Sheet) -> Audit:
    """What the same model would do if it held back by its confidence."""
    return audit(dict.fromkeys(AUDIT_THRESHOLDS, answers), withhold=True)
