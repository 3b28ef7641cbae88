"""Tables and packs as files. No cell becomes a formula, and a pack reads back as it was."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from ..exam import Item, Row, Style
from ..texts import UserError
from .pack import FORMAT, Pack

FileKind = Literal["csv", "xlsx", "jsonl"]

MAX_XLSX_CELL = 32_767
_KINDS: dict[str, FileKind] = {"csv": "csv", "xlsx": "xlsx", "jsonl": "jsonl"}
_LISTS = ("also_right", "options")

# Apostrophes already there are covered too, so that taking one off always restores the text.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_SIGNED_NUMBER = re.compile(r"-\d+(?:[.,]\d+)*")
# What XML cannot hold, and text that looks like the workbook format's own escape for it.
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def table_bytes(rows: Sequence[Mapping[str, object]], kind: Literal["csv", "xlsx"]) -> bytes:
    """The rows under a header of all their keys. Numbers stay numbers, and None is left empty."""
    header = list(dict.fromkeys(name for row in rows for name in row))
    grid: list[Sequence[object]] = [header, *([row.get(name) for name in header] for row in rows)]
    return _xlsx(grid) if kind == "xlsx" else _csv(grid)


def pack_bytes(pack: Pack, kind: FileKind) -> bytes:
    rows = _table_of(pack, kind)
    if kind != "jsonl":
        return table_bytes(rows, kind)
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def _table_of(pack: Pack, kind: FileKind) -> list[dict[str, object]]:
    """In version 1 of the format where that holds everything, so that older programs read it."""
    items = pack.in_style(Style.OPEN).items
    version = 2 if any(map(_needs_version_2, items)) else 1
    names = [field.name for field in fields(Row) if version == 2 or field.name not in _LISTS]
    # The card is on every row, so that the credit survives sorting, sampling and joining files.
    labels = {"card": pack.card, "format": f"{FORMAT}/{version}"}
    return [{n: _cell(getattr(item.row, n), kind) for n in names} | labels for item in items]


def _needs_version_2(item: Item) -> bool:
    return item.does_not_say is None or bool(item.row.also_right)


def _cell(value: str | tuple[str, ...], kind: FileKind) -> object:
    if isinstance(value, str) or kind == "jsonl":
        return value
    return json.dumps(value, ensure_ascii=False) if value else ""


def kind_of_file(path: Path) -> FileKind:
    if (kind := path.suffix.lower()[1:]) not in _KINDS:
        raise UserError("packs.bad_ending")
    return _KINDS[kind]


def write_pack(pack: Pack, path: Path) -> None:
    """In the format that the name ends in. A file already there is replaced whole or not at all."""
    data = pack_bytes(pack, kind_of_file(path))
    try:
        with TemporaryDirectory(dir=path.parent) as folder:
            (draft := Path(folder, path.name)).write_bytes(data)
            draft.replace(path)
    except OSError as error:
        raise UserError("packs.cannot_write", name=path.name, reason=error.strerror) from None


def fits_xlsx(pack: Pack) -> bool:
    cells = {str(cell) for row in _table_of(pack, "xlsx") for cell in row.values()}
    return all(len(_escaped(cell)) <= MAX_XLSX_CELL for cell in cells)


def unguarded(cell: str) -> str:
    """A CSV cell without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def _escaped(text: str) -> str:
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _is_text(value: object) -> bool:
    return value is not None and not isinstance(value, int | float)


def _csv(grid: Sequence[Sequence[object]]) -> bytes:
    text = io.StringIO()
    # All text is quoted, or a spreadsheet that splits on semicolons could start a cell mid-text.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_guarded(str(v)) if _is_text(v) else v for v in row] for row in grid)
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to see UTF-8.


def _xlsx(grid: Sequence[Sequence[object]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def storable(value: object) -> object:
        if not _is_text(value):
            return value
        text = _escaped(str(value))
        if len(text) > MAX_XLSX_CELL:  # openpyxl would cut it short without a word.
            raise UserError("packs.cell_too_long", limit=MAX_XLSX_CELL)
        return text or None

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type, text.number_format = "s", "@"
        return text

    grid = [[storable(value) for value in row] for row in grid]
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(*grid, strict=True), 1):
        width = max(len(str(value)) for value in column) + 2
        sheet.column_dimensions[get_column_letter(number)].width = min(width, 60)
    for row in grid:
        sheet.append([cell(value) for value in row])
    book.save(file := io.BytesIO())
    return file.getvalue()
