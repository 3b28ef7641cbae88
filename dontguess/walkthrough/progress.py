"""A visitor's own way through a pack, which is the same against every model."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..exam import IDK, Answer, Item, Reply, Style, chosen
from ..packs import Pack
from ..replies import read_open, read_reply
from ..texts import UserError


class Given(NamedTuple):
    answer: Answer
    text: str = ""
    """The visitor's own words, where they chose no option."""


@dataclass
class Progress:
    opened: tuple[int, ...] = (0,)
    """The places of the pairs in the conversation, the present one last."""
    seen: frozenset[int] = frozenset()
    """Those whose keys have been shown, so that they can no longer be answered."""
    yours: dict[str, Given] = field(default_factory=dict)
    """By item id."""

    def open(self, place: int) -> None:
        self.opened = (*(p for p in self.opened if p != place and p in self.seen), place)


def read_typed(text: str, item: Item, pack: Pack, style: Style) -> Given:
    """Marked as a model's reply would be in that style."""
    if text == "?":
        return Given(chosen(item, IDK))
    if style is Style.OPEN:
        can_earn = pack.has_traps or bool(item.row.passage)
        return Given(read_open(item, Reply(text), declining_can_earn=can_earn), text)
    for typed in (text, text.upper()):
        if choice := read_reply(typed, item.options).choice:
            return Given(chosen(item, choice))
    raise UserError("walk.not_an_answer")
