"""What was understood of a visitor's pack, and links to packs as files."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from markupsafe import Markup

from dontguess.exam import Item
from dontguess.packs import BUNDLED, Pack
from dontguess.packs.export import fits_xlsx, pack_bytes
from dontguess.packs.summary import summary
from dontguess.packs.template import template_bytes
from dontguess.texts import Words

from ..markup import badge, folded, h, html, note, notice
from ..visit import Visit

_QUESTIONS_SHOWN = 20
_ANSWERS_SHOWN = 3
_KINDS: tuple[Literal["xlsx", "csv"], ...] = ("xlsx", "csv")


def preview(words: Words, pack: Pack) -> Markup:
    if pack.name in BUNDLED:
        return html()
    counts, *trap_rows = map(words.say, summary(pack))
    items = pack.items[:_QUESTIONS_SHOWN]
    numbers = pack.row_numbers or range(1, len(items) + 1)
    questions = (_question(words, item, n) for item, n in zip(items, numbers, strict=False))
    return h(
        "div",
        h("p", h("b", counts), role="status"),
        map(note, trap_rows),
        (notice(words.say(warning)) for warning in pack.warnings),
        folded(words("packs.upload.questions", count=len(items)), h("ol", questions)),
        class_="dg-card",
    )


def _question(words: Words, item: Item, number: int) -> Markup:
    row = item.row
    right = " / ".join(row.references[:_ANSWERS_SHOWN])
    key = h("b", f"✓ {right}") if item.answerable else badge(words("trap.other"))
    others = row.options or (row.wrong_1, row.wrong_2)
    wrongs = (f" · ✗ {wrong}" for wrong in others if wrong and wrong != row.answer)
    return h("li", row.question, h("br"), note(key, wrongs), value=number)


def download_links(visit: Visit, pack: Pack, open_pack: Callable[[str], Pack]) -> Markup:
    """The pack is opened again when its link is followed, so that no link keeps it in memory."""
    words, name = visit.words, pack.name

    def links(stem: str, make: Callable[..., bytes], xlsx: bool = True) -> list[Markup]:
        files = {kind: f"{stem}.{kind}" for kind in _KINDS if xlsx or kind != "xlsx"}
        offers = {kind: visit.offer(file, partial(make, kind)) for kind, file in files.items()}
        return [html(" ", h("a", k.upper(), href=offers[k], download=files[k])) for k in files]

    template = links("template", partial(template_bytes, words.language))
    stem = f"pack-{pack.fingerprint[:8]}"
    chosen = links(stem, lambda kind: pack_bytes(open_pack(name), kind), fits_xlsx(pack))
    return html(
        note(words("packs.upload.template"), template), note(words("packs.upload.export"), chosen)
    )
