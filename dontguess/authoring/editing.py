"""Drafts as a table for a person to edit, and back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..exam import Row, one_line
from ..packs.checking import broken_pairs, row_fault
from ..texts import Message, UserError

EDITABLE = ("question", "answer", "wrong_1", "wrong_2", "explanation")
_LONGEST_CELL = 2_000


def label(row: Row) -> str:
    """Such as 3a for a pair's answerable question, and 3b for its trap."""
    return row.pair + ("a" if row.answer else "b")


def to_table(rows: Sequence[Row]) -> list[list[str]]:
    return [[label(row), *(getattr(row, name) for name in EDITABLE)] for row in rows]


def from_table(drafts: Sequence[Row], table: Sequence[Sequence[object]]) -> list[Row]:
    """The drafts as edited, however the table was sorted. A row with no question is left out."""
    lines: dict[str, dict[str, Any]] = {}
    for line in table:
        name, *cells = (one_line("" if cell is None else str(cell)) for cell in line or [""])
        if len(cells) != len(EDITABLE) or max(map(len, cells)) > _LONGEST_CELL:
            raise UserError("drafting.bad_table", limit=_LONGEST_CELL)
        if any(cells):
            lines[name] = dict(zip(EDITABLE, cells, strict=True))
    if not lines.keys() <= set(map(label, drafts)):
        raise UserError("drafting.new_row")

    kept = {}
    for draft in drafts:
        if (edits := lines.get(label(draft))) and edits["question"]:
            row = replace(draft, **edits)
            kept[label(draft)] = (
                row if row == draft else replace(row, origin=f"{row.origin}, edited")
            )
    broken = broken_pairs(kept.values())
    for name, row in kept.items():
        if fault := Message("packs.fault.pair") if row.pair in broken else row_fault(row):
            raise UserError("packs.at", count=1, rows=name, problem=fault)
    return list(kept.values())
