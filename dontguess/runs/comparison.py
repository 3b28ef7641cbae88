"""Which runs one visitor is comparing: their own, the recordings and the baselines of a pack."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from ..exam import Instructions, Prompt
from ..exam.calibration import Audit
from ..models.baselines import Baseline
from ..models.embedded.names import default_embedded
from ..packs import BUNDLED, Pack
from .board import Board, Entry, entries_of, sweeps, told_audit, withheld_audit
from .recordings import recordings
from .run import Header, Record, Run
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

    def pack_names(self) -> dict[str, str]:
        """The packs that can be shown, by fingerprint."""
        own = {run.header.pack_fingerprint: run.header.pack for run in self.store.runs}
        return {key: pack.name for key, pack in self.packs.items()} | own

    def entries(self) -> list[Entry]:
        """Every run of the pack shown. Call it off the event loop."""
        own = [run for run in self.store.runs if run.header.pack_fingerprint == self.fingerprint]
        pack = self.pack
        return entries_of([*recordings(pack).values(), *own, *_baselines(pack)] if pack else own)

    def shown(self) -> list[Entry]:
        hidden = self._hidden_at_first()
        return [e for e in self.entries() if self.ticks.get(e.run, e.run not in hidden)]

    def board(self) -> Board:
        ways = (False, True) if self.withholding else (False,)
        return Board(
            entry.withholding() if withhold else entry
            for entry in self.shown()
            for withhold in ways
            if entry.has_confidence or not withhold
        )

    def audits(self) -> dict[Entry, Audit | None]:
        """Behavioural calibration of each model shown, from its hidden runs too.

        One that was not told several t is audited by withholding, if it has confidences.
        """
        shown = {entry.run: entry for entry in self.shown() if not entry.is_baseline}
        found: dict[Entry, Audit | None] = {}
        for runs in sweeps(entry.run for entry in self.entries()):
            entries = [shown[run] for run in runs if run in shown]
            if entries and (told := told_audit(runs)):
                found[replace(entries[0], name=runs[0].header.model)] = told
            else:
                found |= {
                    e: withheld_audit(e.answers) if e.has_confidence else None for e in entries
                }
        return found

    def _hidden_at_first(self) -> list[Run]:
        """Of the recordings, the default model and its best rival are few enough to see cross."""
        if not (pack := self.pack):
            return []
        default = default_embedded(pack.language)
        rivals = [run for name, run in recordings(pack).items() if name != default]
        return sorted(rivals, key=lambda run: -run.score().right)[1:]


def _baselines(pack: Pack) -> list[Run]:
    if pack not in _baseline_runs:
        _baseline_runs[pack] = [
            Run(
                Header.of(model, pack, Instructions(Prompt.PLAIN)),
                (Record(item, model.reply(item.query)) for item in pack.items),
            )
            for model in _BASELINES
        ]
    return _baseline_runs[pack]
