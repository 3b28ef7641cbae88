"""The runs that one visitor has at hand, and which of them are being compared."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..exam import Instructions, Item, Prompt, tally
from ..models import open_model
from ..models.embedded.names import default_embedded
from ..packs import Pack
from ..texts import UserError
from .board import Board, Entry, names
from .job import Job
from .recordings import recordings
from .run import Header, Run

_BASELINES = ("baseline/idk", "baseline/does-not-say")


class Shelf:
    """Runs of one pack. They never change once here, so that any thread may read them."""

    def __init__(self, name: str, pack: Pack | None = None) -> None:
        """Without its `pack`, a run can be ranked but its questions cannot be shown."""
        self.name, self.pack = name, pack
        self.entries: list[Entry] = []
        self.shown: set[int] = set()
        """Positions in `entries`, which only ever grows."""
        if pack:
            self._stock(pack)

    def _stock(self, pack: Pack) -> None:
        """Opens on the default model and its best rival: few enough rows to see them cross."""
        for run in recordings(pack).values():
            self.put(run, show=run.header.model == default_embedded(pack.language))
        if rivals := [p for p in range(len(self.entries)) if p not in self.shown]:
            self.shown.add(
                max(rivals, key=lambda p: tally(self.entries[p].answers.values(), 0).right)
            )
        for name in _BASELINES:
            self.put(asyncio.run(Job(open_model(name), pack, Instructions(Prompt.PLAIN)).finish()))

    def resume(self, header: Header) -> Run:
        """A copy of the same run to continue, or a new one. A recording is never continued."""
        position = self._position(header)
        if position is None:
            return Run(header)
        held = self.entries[position].run
        return Run(held.header, records=dict(held.records))

    def put(self, run: Run, *, show: bool = True, replacing: bool = True) -> None:
        """Add a run, or let it take the place of an earlier state of itself."""
        position = self._position(run.header) if replacing and not run.recorded else None
        entries = list(self.entries)
        if position is None:
            position = len(entries)
        entries[position : position + 1] = [Entry("", run, run.answers())]
        titles = names([entry.run.header for entry in entries])
        self.entries = [
            replace(entry, name=title.removeprefix("local/"))
            for entry, title in zip(entries, titles, strict=True)
        ]
        if show:
            self.shown = self.shown | {position}

    def board(self, *, withholding: bool) -> Board:
        entries = []
        for position in sorted(self.shown):
            entries.append(entry := self.entries[position])
            if withholding and entry.has_confidence:
                entries.append(replace(entry, withhold=True))
        return Board(sorted(entries, key=lambda entry: entry.is_baseline))

    def _position(self, header: Header) -> int | None:
        for position, entry in reversed(list(enumerate(self.entries))):
            if not entry.run.recorded and not entry.run.header.differs_in(header):
                return position
        return None


class Library:
    """A shelf for each pack, so that runs of different packs are never ranked together."""

    def __init__(self, pack: Pack, *, most_runs: int, most_replies: int) -> None:
        self.shelves: dict[str, Shelf] = {}
        self._most_runs, self._most_replies = most_runs, most_replies
        self.current = self.shelf_of(pack)

    def shelf_of(self, pack: Pack) -> Shelf:
        """Call it off the event loop."""
        known = self.shelves.get(pack.fingerprint)
        if known and known.pack:
            return known
        shelf = Shelf(pack.name, pack)
        for entry in known.entries if known else ():
            shelf.put(_joined(entry.run, pack, entry.name), replacing=False)
        self.shelves[pack.fingerprint] = shelf
        return shelf

    def check_room(self, runs: int, replies: int) -> None:
        held = [entry.run for shelf in self.shelves.values() for entry in shelf.entries]
        replies += sum(len(run.records) for run in held)
        if len(held) + runs > self._most_runs or replies > self._most_replies:
            raise UserError("runs.full", runs=self._most_runs, replies=self._most_replies)

    def load(self, run: Run, file: str, packs: Iterable[Pack]) -> None:
        """Show a saved run beside the others of its pack, which may be among `packs`."""
        self.check_room(1, len(run.records))
        fingerprint = run.header.pack_fingerprint
        if pack := next((pack for pack in packs if pack.fingerprint == fingerprint), None):
            self.shelf_of(pack)
        shelf = self.shelves.setdefault(fingerprint, Shelf(run.header.pack))
        if shelf.pack:
            run = _joined(run, shelf.pack, file)
        # Another sample of the same model is another row; a longer copy of a run is the same row.
        earlier = shelf.resume(run.header).records
        grown = all(
            key in run.records and run.records[key].reply == earlier[key].reply for key in earlier
        )
        shelf.put(run, replacing=grown)
        self.current = shelf


def _joined(run: Run, pack: Pack, file: str) -> Run:
    """The run with its pack's own items, which hold the questions and explanations."""
    items = {item.id: item for item in pack.items}
    joined = Run(run.header)
    for record in run.records.values():
        item = items.get(record.item.id)
        if not item or not _fits(record.item, item, record.reply.probabilities):
            raise UserError("runs.not_its_pack", file=file, pack=pack.name)
        joined.add(replace(record, item=item))
    return joined


def _fits(stub: Item, item: Item, shares: Sequence[float] | None) -> bool:
    same_letters = (stub.key, stub.does_not_say) == (item.key, item.does_not_say)
    return same_letters and len(stub.options or shares or ()) == len(item.options)
