"""HTML built so that every string stays text: only `h` makes markup."""

from collections.abc import Iterable
from itertools import pairwise

from markupsafe import Markup, escape

Content = str | None | Iterable["Content"]

# Beyond HTML's own: what Gradio's templates would act on, and the blank line that would hand the
# rest of a chat message back to Markdown.
_INERT = str.maketrans({character: f"&#{ord(character)};" for character in "$`{}@\\\n\r"})
_VOID = {"br", "hr", "img", "input", "meta"}


def html(*content: Content) -> Markup:
    """Strings escaped, markup kept, lists flattened and None left out."""
    return Markup("".join(_piece(piece) for piece in content if piece is not None))


def h(tag: str, /, *content: Content, **attributes: object) -> Markup:
    """An element: `h("p", text, class_="note", data_id=3)`. None or False drops an attribute."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_piece("" if value is True else str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    closing = "" if tag in _VOID else f"{html(*content)}</{tag}>"
    return Markup(f"<{tag}{written}>{closing}")


def _piece(piece: str | Iterable[Content]) -> str:
    if isinstance(piece, Markup):
        return piece
    if isinstance(piece, str):
        return str(escape(piece)).translate(_INERT)
    return html(*piece)


def note(*content: Content) -> Markup:
    """Small print."""
    return h("p", *content, class_="dg-note")


def notice(*content: Content) -> Markup:
    """Something that went wrong, or that changes how a figure should be read."""
    return h("p", *content, class_="dg-notice", role="status")


def badge(text: str) -> Markup:
    """A label such as "recorded" or "simulated"."""
    return h("span", text, class_="dg-badge")


def folded(summary: Content, *content: Content) -> Markup:
    return h("details", h("summary", summary), *content, class_="dg-folded")


def table(head: Iterable[Content], rows: Iterable[Iterable[Content]], class_: str = "") -> Markup:
    """A table whose first column names its rows. It scrolls sideways where it cannot fit."""
    top = h("tr", (h("th", cell, scope="col") for cell in head))
    body = (
        h("tr", h("th", first, scope="row"), (h("td", cell) for cell in rest))
        for first, *rest in rows
    )
    whole = h("table", h("thead", top), h("tbody", body), class_=f"dg-table {class_}".strip())
    return h("div", whole, class_="dg-scroll")


def highlighted(text: str, spans: Iterable[tuple[int, int, str]]) -> Markup:
    """`text` with each (start, end, CSS class) marked. Overlapping spans share their classes."""
    spans = list(spans)
    cuts = sorted({0, len(text), *(edge for start, end, _ in spans for edge in (start, end))})
    pieces: list[str] = []
    for left, right in pairwise(cuts):
        classes = " ".join(name for start, end, name in spans if start <= left and right <= end)
        pieces.append(h("mark", text[left:right], class_=classes) if classes else text[left:right])
    return html(pieces)
