"""The packs that ship in `data/packs/`, where each passage is written once."""

import tomllib
from functools import cache

from ..exam import Row, lay_out
from ..settings import DATA
from .pack import Pack

BUNDLED = ("core", "core-it")
DEFAULT_PACK = {"en": "core", "it": "core-it"}


@cache
def bundled_pack(name: str) -> Pack:
    written = tomllib.loads((DATA / "packs" / f"{name}.toml").read_text(encoding="utf-8"))
    rows = (
        Row(
            id=f"{pair['id']}-{half}",
            pair=pair["id"],
            passage=pair["passage"],
            origin=f"dontguess:{name}",
            language=written["language"],
            **pair[half],
        )
        for pair in written["pairs"]
        for half in ("answerable", "trap")
    )
    return Pack(name, lay_out(rows), written["card"])
