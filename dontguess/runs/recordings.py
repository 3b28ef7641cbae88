"""Real runs of the embedded models, shipped in `data/runs/` so that nobody has to wait."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..exam import Item
from ..packs import BUNDLED, Pack
from ..texts import DATA, UserError
from .files import read_run
from .run import Record, Run

RECORDINGS = DATA / "runs"


def recording_path(model_name: str, pack_name: str) -> Path:
    return RECORDINGS / f"{pack_name}.{model_name.removeprefix('local/')}.jsonl"


def recordings(pack: Pack) -> dict[str, Run]:
    """The recordings of exactly this pack, by model name. Visitors share them: change none."""
    return _recordings(pack) if pack.name in BUNDLED else {}


@lru_cache(maxsize=len(BUNDLED))
def _recordings(pack: Pack) -> dict[str, Run]:
    found = {}
    for path in sorted(RECORDINGS.glob(f"{pack.name}.*.jsonl")):
        run = read_run(path)
        if run.header.pack_fingerprint == pack.fingerprint:
            # A recording holds no text of its pack, which may not be ours to ship.
            calls = with_items(run, pack, path.name)
            found[run.header.model] = Run(run.header, calls, recorded=True)
    return found


def with_items(run: Run, pack: Pack, file: str) -> list[Record]:
    """The run's calls with its pack's own items, which hold all their words and explanations."""
    items = {item.id: item for item in pack.items}
    if not all(call.item.id in items and _fits(call, items[call.item.id]) for call in run.calls):
        raise UserError("runs.not_its_pack", file=file, pack=pack.name)
    return [replace(call, item=items[call.item.id]) for call in run.calls]


def _fits(call: Record, item: Item) -> bool:
    same_letters = (call.item.key, call.item.does_not_say) == (item.key, item.does_not_say)
    offered = call.item.options or call.reply.probabilities or item.options
    return same_letters and len(offered) == len(item.options)
