"""A pack: items with a name and a card."""

import hashlib
import json
from dataclasses import dataclass, fields
from functools import cached_property

from ..exam import Item, Row
from ..texts import Message

FORMAT = "dontguess-pack"
VERSION = 1
COLUMNS = tuple(field.name for field in fields(Row) if field.name not in ("also_right", "options"))


@dataclass(frozen=True, eq=False)
class Pack:
    name: str
    items: tuple[Item, ...]
    card: str = ""
    """Who wrote and labelled it, and under what licence. Shown wherever the pack is."""
    warnings: tuple[Message, ...] = ()
    row_numbers: tuple[int, ...] = ()
    """Where each item stood in the user's file, if it came from one."""

    @property
    def language(self) -> str:
        return self.items[0].row.language

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that a model sees or marking uses, but not with an explanation."""
        digest = hashlib.sha256()
        for item in self.items:
            row = item.row
            asked = [item.id, item.pair, row.passage, row.question, item.options, item.key]
            if item.does_not_say is None:
                asked.append(row.references)
            digest.update(json.dumps(asked).encode())
        return digest.hexdigest()[:16]
