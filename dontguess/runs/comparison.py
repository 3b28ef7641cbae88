"""Which runs one visitor is comparing: their own, the recordings and the baselines of a pack."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from ..exam import Instructions, Outcome, Prompt, Style
from ..exam.calibration import Audit
from ..models.baselines import Baseline
from ..models.embedded.names import CHAT_MODEL, default_embedded
from ..packs import BUNDLED, Pack
from ..texts import Words
from .board import Board, Entry, entries_of, sweeps, told_audit, withheld_audit
from .recordings import all_recordings, recordings
from .run import PERSON, Header, Record, Run, Verdict
from .store import RunStore

_BASELINES = (Baseline("baseline/idk"), Baseline("baseline/does-not-say"))

_baseline_runs: WeakKeyDictionary[Pack, list[Run]] = WeakKeyDictionary()


@dataclass
class Comparison:
    """Runs of different packs are never ranked together, so one pack is shown at a time."""

    store: RunStore
    packs: dict[str, Pack]
    """The first, and the bundled ones that the visitor has turned to, by fingerprint."""
    fingerprint: str
    withholding: bool = True
    ticks: WeakKeyDictionary[Run, bool] = field(default_factory=WeakKeyDictionary)
    """The runs that the visitor has shown or hidden."""
    words: Words = field(default_factory=Words)
    """The language of the rows' names."""
    _copies: dict[Run, Run] = field(default_factory=dict)
    """Visitors share a recording, so their verdicts go on a copy, which stands in its place."""
    _replaced: WeakKeyDictionary[Run, dict[tuple[str, int], Verdict]] = field(
        default_factory=WeakKeyDictionary
    )
    """Others' verdicts that the visitor has overruled, for when they take theirs back."""

    @classmethod
    def of(cls, store: RunStore, pack: Pack) -> "Comparison":
        return cls(store, {pack.fingerprint: pack}, pack.fingerprint)

    @property
    def pack(self) -> Pack | None:
        return self.packs.get(self.fingerprint) or self.store.packs.get(self.fingerprint)

    def turn_to(self, pack: Pack) -> None:
        """Show a pack, unless it has no runs: baselines alone would only clear the page."""
        if pack.name in BUNDLED:
            self.packs[pack.fingerprint] = pack
        self.show_pack(pack.fingerprint)
        self.show_pack(pack.in_style(Style.OPEN).fingerprint)

    def show_pack(self, fingerprint: str) -> None:
        if fingerprint in self.pack_names():
            self.fingerprint = fingerprint

    def show_one_of(self, runs: Sequence[Run]) -> None:
        """Turn to runs just made. Of a sweep's, the last complete one stands for them all."""
        fullest = max(reversed(runs), key=lambda run: len(run.records))
        if fullest.records:
            self.ticks.update({run: run is fullest for run in runs})
            self.show_pack(fullest.header.pack_fingerprint)

    def remove(self, runs: Iterable[Run]) -> None:
        self.store.remove(runs)
        if self.fingerprint not in self.pack_names():
            self.fingerprint = next(iter(self.packs))

    def decide(self, run: Run, key: tuple[str, int], outcome: Outcome | None) -> None:
        """Give the visitor's verdict on an open reply or, with no outcome, take it back."""
        if run.header.style is not Style.OPEN or run.records[key].reply.failure:
            return
        if run.recorded and run not in self._copies.values():
            run = self._copies.setdefault(run, Run(run.header, run.calls, recorded=True))
            self.ticks[run] = True
        replaced, standing = self._replaced.setdefault(run, {}), run.records[key].verdict
        if standing and standing.by != PERSON:
            replaced[key] = standing
        run.decide({key: Verdict(outcome, PERSON) if outcome else replaced.get(key)})

    def pack_names(self) -> dict[str, str]:
        """The packs that can be shown, by fingerprint."""
        names = {fingerprint: pack.name for fingerprint, pack in self.packs.items()}
        for run in self.store.runs:
            names.setdefault(run.header.pack_fingerprint, run.header.pack)
        return names

    def entries(self) -> list[Entry]:
        """Every run of the pack shown. Call it off the event loop."""
        own = [run for run in self.store.runs if run.header.pack_fingerprint == self.fingerprint]
        if pack := self.pack:
            recorded = [self._copies.get(run, run) for run in all_recordings(pack)]
            own = [*recorded, *own, *_baselines(pack)]
        return entries_of(own, words=self.words)

    def shown(self) -> list[Entry]:
        hidden = self._hidden_at_first()
        return [e for e in self.entries() if self.ticks.get(e.run, e.run not in hidden)]

    def board(self) -> Board:
        entries = []
        for entry in self.shown():
            if entry.is_baseline:
                strategy = entry.run.header.model.removeprefix("baseline/")
                entries.append(replace(entry, name=self.words(f"compare.baseline.{strategy}")))
            elif self.withholding and entry.has_confidence:
                entries += [entry, entry.withholding()]
            else:
                entries.append(entry)
        return Board(entries)

    def audits(self) -> dict[Entry, Audit | None]:
        """Behavioural calibration of each model shown, from its hidden runs too.

        One that was not told several t is audited by withholding, if it has confidences.
        """
        shown = {entry.run: entry for entry in self.shown() if not entry.is_baseline}
        found: dict[Entry, Audit | None] = {}
        groups = sweeps(entry.run for entry in self.entries())
        unprompted = [Run(replace(runs[0].header, prompt=Prompt.PLAIN)) for runs in groups]
        for runs, named in zip(groups, entries_of(unprompted, words=self.words), strict=True):
            entries = [shown[run] for run in runs if run in shown]
            if entries and (told := told_audit(runs)):
                found[replace(entries[0], name=named.name)] = told
            else:
                found |= {
                    e: withheld_audit(e.answers) if e.has_confidence else None for e in entries
                }
        return found

    def _hidden_at_first(self) -> list[Run]:
        """The recordings but for a few: the chat model's own words, where the pack has them.

        Otherwise the default model and its best rival, which are few enough to see cross.
        """
        if not (pack := self.pack):
            return []
        every = all_recordings(pack)
        first = [r for r in every if (r.header.model, r.header.style) == (CHAT_MODEL, Style.OPEN)]
        if not first:
            default = default_embedded(pack.language)
            ranked = sorted(
                recordings(pack).values(),
                key=lambda run: (run.header.model != default, -run.score().right),
            )
            first = ranked[:2]
        return [run for run in every if run not in first]


def _baselines(pack: Pack) -> list[Run]:
    """With no trap and no passage, does-not-say is only another way to abstain."""
    if pack not in _baseline_runs:
        lettered = all(item.options and item.key for item in pack.items)
        style = Style.CHOICE if lettered else Style.OPEN
        _baseline_runs[pack] = [
            Run(
                Header.of(model, pack, Instructions(Prompt.PLAIN, style=style)),
                (Record(item, model.reply(item.query, style)) for item in pack.items),
            )
            for model in _BASELINES[: 2 if pack.has_traps or pack.has_passages else 1]
        ]
    return _baseline_runs[pack]
