"""XLSX files, read as the text that their cells show."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from functools import partial
from itertools import chain, islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from ..settings import MAX_COLUMNS, MEGABYTE, Limits
from ..texts import Message, UserError
from .columns import FileRecord, no_header
from .problems import Problems, listed
from .tables import HEADER_WITHIN, Line, at_most, best_rank, likeliest_header, records_under_header

_LAST_ROW = 1_048_576
_PLAIN_FORMAT = re.compile(r"(0+)(?:\.(0+))?(%?)")


def workbook_records(data: bytes, limits: Limits, problems: Problems) -> list[FileRecord]:
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(data)), limits)
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            lines = _first_table(data, limits, problems)
    except UserError:
        raise
    except Exception:  # openpyxl has no error of its own: a damaged part can raise anything.
        raise UserError("packs.not_a_table") from None
    return records_under_header(lines, problems, ragged=True)


def _check_size(archive: zipfile.ZipFile, limits: Limits) -> None:
    """Refuse a huge workbook before parsing it, by counting the closing tags of its rows."""
    if sum(part.file_size for part in archive.infolist()) > limits.unpacked:
        raise limits.too_much_text()
    for name in archive.namelist():
        with archive.open(name) as part:
            chunks = iter(partial(part.read, MEGABYTE), b"")
            if sum(c.count(b"</c></row>") for c in chunks) > limits.questions + HEADER_WITHIN:
                raise limits.too_many()


def _first_table(data: bytes, limits: Limits, problems: Problems) -> list[Line]:
    with closing(load_workbook(io.BytesIO(data), read_only=True)) as book:
        sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        tops = {sheet: list(islice(_texts(sheet), HEADER_WITHIN)) for sheet in sheets}
        tables = [sheet for sheet, top in tops.items() if best_rank(top)]
        tables.sort(key=lambda sheet: -best_rank(tops[sheet]))
        if not tables:
            raise no_header(likeliest_header(chain(*tops.values())))
        sheet, *others = tables
        if others:
            names = {"used": listed([sheet.title]), "unused": listed(s.title for s in others)}
            problems.of_file.append(Message("packs.sheets", **names))
        return at_most(_lines(sheet, data, problems), limits)


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # Some programs record a size that leaves rows out.
    return (row[: MAX_COLUMNS + 1] for row in islice(sheet.iter_rows(), _LAST_ROW))


def _texts(sheet: Any) -> Iterator[Line]:
    for number, row in enumerate(_rows(sheet), 1):
        if any(cell.value for cell in row):
            yield number, [_shown(cell) for cell in row]


def _lines(sheet: Any, data: bytes, problems: Problems) -> Iterator[Line]:
    # A second reading, opened only if a formula turns up, has the values that were last shown.
    results: Iterator[tuple[int, tuple[Any, ...]]] | None = None
    for number, row in enumerate(_rows(sheet), 1):
        if formulas := [place for place, cell in enumerate(row) if cell.data_type == "f"]:
            if results is None:
                book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
                results = enumerate(_rows(book[sheet.title]), 1)
            row = next(cells for other, cells in results if other == number)
        if _lacks_a_value(row, formulas):
            problems.leave_out(number, "formula")
            continue
        if any(cell.value is not None and not _shown_exactly(cell) for cell in row):
            problems.note(number, "formatted")
        if any(map(str.strip, cells := [_shown(cell) for cell in row])):
            yield number, cells


def _lacks_a_value(row: tuple[Any, ...], formulas: list[int]) -> bool:
    unsaved = any(row[n].value is None and row[n].data_type != "str" for n in formulas)
    return unsaved or any(cell.data_type == "e" for cell in row)


def _shown_exactly(cell: Any) -> bool:
    """False for dates and sums of money, which Excel shows differently on each computer."""
    if isinstance(cell.value, str | bool):
        return True
    style = cell.number_format
    return not cell.is_date and (style in ("General", "@") or bool(_PLAIN_FORMAT.fullmatch(style)))


def _shown(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str():
            return unescape(value)
        case bool():
            return str(value).upper()
        case int() | float() if style := _PLAIN_FORMAT.fullmatch(cell.number_format):
            return f"{value:0{len(style[0])}.{len(style[2] or '')}{style[3] or 'f'}}"
        case float():
            return f"{value:.15g}"
        case datetime() | time():
            return str(value).removesuffix(" 00:00:00").removesuffix(":00")
    return str(value)
