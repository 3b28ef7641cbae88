"""A user's file, read into a pack that says what was understood and what was not."""

from collections.abc import Sequence
from dataclasses import replace

from ..exam import Row, lay_out
from ..settings import OWN_MACHINE, Limits
from ..texts import Message, UserError
from .checking import broken_pairs
from .columns import Columns, FileRecord, read_columns
from .decoding import decoded
from .distractors import Distractors
from .entries import EntryReader, PackEntry
from .json_files import is_json, json_records
from .pack import Pack
from .problems import Problems
from .tables import delimited_records

_LONGEST_CARD = 2_000


def read_pack(name: str, data: bytes, limits: Limits = OWN_MACHINE) -> Pack:
    """The format is told from the content, since files are often saved under the wrong ending."""
    problems = Problems()
    records = _records(data, limits, problems)
    if len(records) > limits.questions:
        raise limits.too_many()
    entries: list[PackEntry] = []
    if records:
        columns = read_columns(records, problems)
        entries = _filled(list(EntryReader(columns, limits, problems).entries(records)), problems)
    if not entries:
        if reasons := problems.messages():
            raise UserError("packs.none_usable", reason=reasons[0])
        raise UserError("packs.no_questions")
    _name_items(entries, problems)
    if "pair" in columns.named:
        _part_false_pairs(entries, problems)
    else:
        _pair_up(entries)
    rows = [entry.row for entry in entries]
    problems.of_file += _remarks(rows)
    numbers = tuple(entry.number for entry in entries)
    return Pack(name, lay_out(rows), _card(records, columns), problems.messages(), numbers)


def _records(data: bytes, limits: Limits, problems: Problems) -> list[FileRecord]:
    if data.startswith(b"PK\x03\x04"):
        from .workbooks import workbook_records

        return workbook_records(data, limits, problems)
    if (text := decoded(data)) is None or text.startswith("%PDF"):
        raise UserError("packs.not_a_table")
    return (json_records if is_json(text) else delimited_records)(text, limits, problems)


def _filled(entries: list[PackEntry], problems: Problems) -> list[PackEntry]:
    """The entries that have, or can be given, all their wrong options."""
    lacking = [e for e in entries if not (e.row.wrong_1 if e.row.answer else e.row.wrong_2)]
    if not lacking:
        return entries
    distractors, unusable = Distractors(entries, careful=False), set()
    # Passage by passage, so that each is searched once however the file is sorted.
    for entry in sorted(lacking, key=lambda entry: hash(entry.row.passage)):
        if row := distractors.completed(entry):
            entry.row = row
            problems.note(entry.number, "filled")
        else:
            unusable.add(entry.number)
            problems.leave_out(entry.number, "options")
    return [entry for entry in entries if entry.number not in unusable]


class _Names:
    """Hands out names that are not yet taken."""

    def __init__(self, taken: set[str]) -> None:
        self._taken = taken
        self._tries: dict[str, int] = {}

    def like(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._tries[wanted] = self._tries.get(wanted, 1) + 1
            name = f"{wanted}-{self._tries[wanted]}"
        self._taken.add(name)
        return name


def _name_items(entries: Sequence[PackEntry], problems: Problems) -> None:
    names = _Names({entry.row.id for entry in entries})
    ids, asked = set(), set()
    for place, entry in enumerate(entries, 1):
        row = entry.row
        if row.id in ids:
            problems.note(entry.number, "same_id")
        if not row.id or row.id in ids:
            entry.row = replace(row, id=names.like(row.id or f"q{place}"))
        if (row.passage, row.question) in asked:
            problems.note(entry.number, "same_question")
        ids.add(entry.row.id)
        asked.add((row.passage, row.question))


def _part_false_pairs(entries: Sequence[PackEntry], problems: Problems) -> None:
    broken = broken_pairs(entry.row for entry in entries)
    for entry in entries:
        if entry.row.pair in broken:
            entry.row = replace(entry.row, pair="")
            problems.note(entry.number, "not_a_pair")


def _pair_up(entries: Sequence[PackEntry]) -> None:
    """With no column of pairs, a passage's first trap goes with its first answerable item."""
    halves: dict[str, tuple[list[PackEntry], list[PackEntry]]] = {}
    for entry in entries:
        answerable, traps = halves.setdefault(entry.row.passage, ([], []))
        (answerable if entry.row.answer else traps).append(entry)
    pairs = (pair for both in halves.values() for pair in zip(*both, strict=False))
    for number, pair in enumerate(pairs, 1):
        for entry in pair:
            entry.row = replace(entry.row, pair=f"p{number}")


def _remarks(rows: Sequence[Row]) -> list[Message]:
    answers = {row.answer.upper() for row in rows} - {""}
    remarks = {
        "no_traps": all(row.answer for row in rows),
        "only_traps": not answers,
        "only_letters": len(answers) > 1 and answers <= set("ABCDE"),
    }
    return [Message(f"packs.{name}") for name, holds in remarks.items() if holds]


def _card(records: Sequence[FileRecord], columns: Columns) -> str:
    """Files that were joined keep the credit of each."""
    cards = (columns.cell(cells, "card") for _, cells in records)
    distinct = dict.fromkeys(card.strip() for card in cards if isinstance(card, str))
    return " ".join(filter(None, distinct))[:_LONGEST_CARD].encode(errors="replace").decode()
