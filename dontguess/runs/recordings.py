"""Real runs of the embedded models, shipped in `data/runs/` so that nobody has to wait."""

from dataclasses import replace
from pathlib import Path

from ..packs import BUNDLED, Pack
from ..texts import DATA
from .files import read_run
from .run import Run

RECORDINGS = DATA / "runs"


def recording_path(model_name: str, pack_name: str) -> Path:
    return RECORDINGS / f"{pack_name}.{model_name.removeprefix('local/')}.jsonl"


def recordings(pack: Pack) -> dict[str, Run]:
    """The recordings of exactly this pack, by model name. Each call returns runs of its own."""
    paths = sorted(RECORDINGS.glob(f"{pack.name}.*.jsonl")) if pack.name in BUNDLED else []
    runs = [run for run in map(read_run, paths) if run.header.pack_fingerprint == pack.fingerprint]
    items = {item.id: item for item in pack.items}
    for run in runs:
        run.recorded = True
        # A recording holds no text of its pack, which may not be ours to ship.
        run.extend([replace(record, item=items[record.item.id]) for record in run.records.values()])
    return {run.header.model: run for run in runs}
