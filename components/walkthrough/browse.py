"""Finding a pair: the lists to jump by, and links to share."""

from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlencode

from markupsafe import Markup

from dontguess.exam import DEFAULT_THRESHOLD
from dontguess.packs import BUNDLED, DEFAULT_PACK, Pack, bundled_pack
from dontguess.texts import Message, UserError, Words

from ..markup import h, note
from ..widgets.basic import threshold_of
from ..widgets.marks import trap_kind
from .sitting import Sitting

MOST_LISTED = 500


def kind_choices(words: Words, sitting: Sitting) -> list[tuple[str, str]]:
    kinds = sorted({item.row.trap for item in sitting.setup.pack.items if item.row.trap})
    return [(words("walk.any_kind"), ""), *((trap_kind(words, kind), kind) for kind in kinds)]


def pair_choices(sitting: Sitting, kind: str) -> list[tuple[str, int]]:
    """Pairs go by their passage's first words: a question would give the trap away."""
    nearest = sorted(sitting.places(kind), key=lambda place: abs(place - sitting.at))[:MOST_LISTED]
    return [
        (f"{place + 1}. {sitting.pairs[place][0].row.passage[:45]}…", place)
        for place in sorted(nearest)
    ]


def share_link(words: Words, sitting: Sitting, threshold: float) -> Markup:
    """Only a bundled pack can be named in a link: a visitor's own stays theirs."""
    pack = sitting.setup.pack
    if pack.name not in BUNDLED or pack is not bundled_pack(pack.name):
        return note(words("walk.private_pack"))
    query = urlencode({"pack": pack.name, "pair": sitting.pair[0].pair, "t": threshold})
    return h(
        "a",
        words("walk.share"),
        href=f"?{query}",
        target="_blank",
        class_="dg-button",
        data_copied=words("walk.copied"),
    )


def linked_pack(link: Mapping[str, str], language: str) -> tuple[Pack, Message | None]:
    """The pack that a link names; or the default, and why."""
    default = DEFAULT_PACK[language]
    name = link.get("pack", default)
    if name not in BUNDLED:
        return bundled_pack(default), Message("walk.bad_link")
    try:
        return bundled_pack(name), None
    except UserError as error:
        return bundled_pack(default), error.message


def linked_threshold(link: Mapping[str, str]) -> float:
    with suppress(UserError):
        return threshold_of(link.get("t"))
    return DEFAULT_THRESHOLD


def linked_place(link: Mapping[str, str], sitting: Sitting) -> int | None:
    if "pair" not in link:
        return 0
    return next((p for p, pair in enumerate(sitting.pairs) if pair[0].pair == link["pair"]), None)
