"""The packs that ship in `data/packs/`, where each passage is written once."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from ..exam import Row, lay_out
from ..texts import DATA, Words
from .pack import Pack

BUNDLED = ("core", "core-it", "facts", "squad")
DEFAULT_PACK = {"en": "core", "it": "core-it"}

_HALVES = ("answerable", "trap")


@cache
def bundled_pack(name: str) -> Pack:
    """`squad` needs the SQuAD file: it may download it, or raise a `UserError`."""
    written = tomllib.loads((DATA / "packs" / f"{name}.toml").read_text(encoding="utf-8"))
    if name == "squad":
        words = Words()
        card = [words("packs.squad.credit"), written["card"], words("packs.squad.contamination")]
        return Pack(name, lay_out(_squad_rows(written["pairs"])), " ".join(card))
    if name == "facts":
        return Pack(name, lay_out(map(_fact_row, written["items"])), written["card"])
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
        for half in _HALVES
    )
    return Pack(name, lay_out(rows), written["card"])


def _fact_row(item: dict[str, Any]) -> Row:
    lists: dict[str, Any] = {name: tuple(item.get(name, ())) for name in ("also_right", "options")}
    return Row(**item | lists)


def _squad_rows(pairs: list[dict[str, Any]]) -> Iterator[Row]:
    from .squad_file import load_squad, not_squad

    squad, official = load_squad()
    if not official:  # The offsets would point at other words.
        raise not_squad()
    paragraphs = (paragraph for article in squad.data for paragraph in article.paragraphs)
    asked = {q.id: (p.context, q) for p in paragraphs for q in p.qas}
    for pair in pairs:
        for half in _HALVES:
            item = pair[half]
            passage, question = asked[item["squad"]]
            spans = {name: span for name, span in item.items() if isinstance(span, list)}
            quoted: dict[str, Any] = {name: passage[slice(*span)] for name, span in spans.items()}
            yield Row(
                id=f"{pair['id']}-{half}",
                pair=pair["id"],
                passage=passage.strip(),
                question=question.question.strip(),
                also_right=question.answers_besides(quoted.get("answer", "")),
                trap=item.get("trap", ""),
                explanation=item["explanation"].format(**quoted),
                origin=f"squad:{item['squad']}",
                **quoted,
            )
