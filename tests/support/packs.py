"""Users' files, and a small file in SQuAD's form, all in our own words."""

import csv
import io
import json
import sys

import pytest
from openpyxl import Workbook

from dontguess.cli import main
from dontguess.packs.reading import read_pack

TRAGHETTO = (
    "Il traghetto Airone parte alle 8:15, e la traversata dura 50 minuti. Il caffè è 1,20 €."
)
QUOTA = 'La "quota" è di 1.250,00 euro;\nil codice è 007.'
ITALIAN = [
    ["Brano", "Domanda", "Risposta", "Sbagliata 1", "Sbagliata 2"],
    [TRAGHETTO, "Quanto dura la traversata?", "50 minuti", "35 minuti", ""],
    [TRAGHETTO, "Quanto costa il tè?", "", "1,20 €", "2 €"],
    [QUOTA, "Qual è il codice?", "007", "NA", ""],
    [QUOTA, "Qual è la quota?", "1.250,00", "None", ""],
]


def delimited(grid, separator=",", encoding="utf-8", ending="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(grid)
    return text.getvalue().encode(encoding)


def workbook(*grids, formats=None):
    book = Workbook()
    book.remove(book.active)
    for number, grid in enumerate(grids, 1):
        sheet = book.create_sheet(f"Sheet{number}")
        for row in grid:
            sheet.append(row)
    for cell, style in (formats or {}).items():
        sheet[cell].number_format = style
    book.save(file := io.BytesIO())
    return file.getvalue()


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def read(data, **options):
    return read_pack("mine", data, **options)


def facts(pack):
    return [(item.row.answer, item.row.wrong_1, item.row.wrong_2) for item in pack.items]


def said(pack):
    return "\n".join(map(str, pack.warnings))


def small_squad(path, towns=("Alder", "Birch", "Cedar")):
    def paragraph(town):
        text = f"The mill at {town} opened in 1820. Its bridge was built in 1874. Few come now."

        def span(words):
            return [{"text": words, "answer_start": text.index(words)}]

        trap = {"answers": [], "plausible_answers": span("1820"), "is_impossible": True}
        asked = [
            {"id": town, "question": f"When did the mill at {town} open?", "answers": span("1820")},
            {"id": f"{town}-trap", "question": f"When did the inn at {town} open?", **trap},
            {"id": f"{town}-no", "question": f"When didn't the mill at {town} open?", **trap},
        ]
        return {"context": text, "qas": asked}

    path.write_text(json.dumps({"data": [{"paragraphs": [paragraph(t)]} for t in towns]}))
    return path


def command(monkeypatch, capsys, *arguments):
    """Runs dontguess in this process: its exit status, standard output and standard error."""
    monkeypatch.setattr(sys, "argv", ["dontguess", *map(str, arguments)])
    with pytest.raises(SystemExit) as ended:
        main()
    return ended.value.code or 0, *capsys.readouterr()
