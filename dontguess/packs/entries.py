"""A file's records as questions, which may still lack an id or wrong options."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..exam import Row
from ..replies import says_nothing
from ..settings import MAX_OPTION, MAX_PASSAGE, Limits
from ..texts import UserError
from .cells import flag_of, start_of, text_of, texts_of, unpacked
from .columns import Columns, FileRecord, bare
from .keys import keyed_label, likeliest_ways, options_of, readings, split_options
from .pack import FORMAT, VERSION
from .problems import Problems, UnusableRow
from .wording import content_words, find_words, language_of, plain, sentence_around

_LANGUAGES = {
    **dict.fromkeys(("en", "eng", "english", "inglese"), "en"),
    **dict.fromkeys(("it", "ita", "italian", "italiano"), "it"),
}
_MAYBE_EMPTY = {"na", "nd", "nan", "none", "null", "nil", "unknown", "nessuna", "trap", "trappola"}
_ABOUT_OPTIONS = re.compile(
    r"(?:all|none|both|neither) of (?:the above|these|them)|both [a-d] and [a-d]"
    r"|(?:tutte le|nessuna delle) (?:risposte )?(?:precedenti|altre)"
)
_MOST_ANSWERS = 20
_LABELS = ("id", "pair", "trap", "origin", "explanation")


@dataclass(slots=True)
class PackEntry:
    number: int
    row: Row
    right: tuple[str, ...] = ()
    """Every wording of the answer that the file accepts."""
    sentence: str = ""
    """The passage's sentence that holds the answer, or a trap's lure."""


class EntryReader:
    def __init__(self, columns: Columns, limits: Limits, problems: Problems) -> None:
        self._columns, self._limits, self._problems = columns, limits, problems
        self._key_ways: set[str] = set()
        self._language = "en"
        self._above: Row | None = None
        self._passages: dict[str, str] = {}

    def entries(self, records: Sequence[FileRecord]) -> Iterator[PackEntry]:
        cell = self._columns.cell
        sample = (cell(row, name) for _, row in records[:50] for name in ("passage", "question"))
        self._language = language_of(map(str, sample))
        if self._columns.has_options:
            self._key_ways = likeliest_ways(self._key_readings(records))
        characters = 0
        for record in records:
            try:
                entry = self._entry(record)
            except UnusableRow as fault:
                self._problems.leave_out(record[0], str(fault))
                continue
            if (characters := characters + len(entry.row.passage)) > self._limits.unpacked:
                raise self._limits.too_much_text()
            self._above = entry.row
            yield entry

    def _text(self, record: FileRecord, meaning: str) -> str:
        return text_of(self._columns.cell(record[1], meaning))

    def _entry(self, record: FileRecord) -> PackEntry:
        number, cells = record
        question = self._text(record, "question")
        if not question:
            raise UnusableRow("question")
        exported = self._is_export(record)
        passage = self._passage(record, exported)
        stated = self._columns.cell(cells, "answer")
        if not exported and not (isinstance(stated, str) and len(stated) > 2 and stated in passage):
            stated = unpacked(stated, number)
        answers, wrongs = self._options(record, stated)
        if max(map(len, (question, *answers, *wrongs))) > MAX_OPTION or len(passage) > MAX_PASSAGE:
            raise UnusableRow("too_long")
        right = self._checked_answers(record, answers, passage)
        wrongs = self._checked_wrongs(number, wrongs, right)
        facts = (*right[:1], *wrongs, "")
        if not passage:
            passage = self._passage_above(record, f"{question} {facts[0]}")
        sentence = self._sentence(record, passage, facts[0], stated if right else None)
        evidence = self._text(record, "evidence") if "evidence" in self._columns.named else sentence
        if evidence not in passage:
            self._problems.note(number, "evidence")
        wrong_1, wrong_2, *_ = *wrongs, "", ""
        labels: dict[str, Any] = {name: self._text(record, name) for name in _LABELS}
        row = Row(
            passage=self._passages.setdefault(passage, passage),
            question=question,
            answer=right[0] if right else "",
            wrong_1=wrong_1,
            wrong_2=wrong_2,
            evidence=evidence,
            language=self._language_of(record),
            **labels,
        )
        return PackEntry(number, self._with_trap_kind(row), right, sentence)

    def _sentence(self, record: FileRecord, passage: str, fact: str, answers: object) -> str:
        """The sentence that holds the answer or lure, at SQuAD's offset if that is right."""
        number, cells = record
        start = start_of(answers or self._columns.cell(cells, "lures"))
        written = self._columns.cell(cells, "passage")
        if start >= 0 and not str(written)[start : start + 99].lstrip().startswith(fact[:20]):
            self._problems.note(number, "offset")
        return sentence_around(passage, fact, start)

    def _is_export(self, record: FileRecord) -> bool:
        name, _, version = self._text(record, "format").partition("/")
        if name == FORMAT and version != str(VERSION):
            raise UserError("packs.newer")
        return name == FORMAT

    def _passage(self, record: FileRecord, exported: bool) -> str:
        value = self._columns.cell(record[1], "passage")
        return "\n\n".join(texts_of(value if exported else unpacked(value, record[0])))

    def _passage_above(self, record: FileRecord, asked: str) -> str:
        """People write a passage once for several questions, or merge its cells."""
        above, pair = self._above, self._text(record, "pair")
        shared = above and content_words(asked) & content_words(above.passage[:5000])
        if not above or not (shared or (pair and pair == above.pair)):
            raise UnusableRow("passage")
        self._problems.note(record[0], "passage_above")
        return above.passage

    def _key(self, record: FileRecord) -> str:
        keys = (texts_of(self._columns.cell(record[1], name)) for name in ("key", "answer"))
        key, *more = next(filter(None, keys), [""])
        if more:
            raise UnusableRow("key")
        return key

    def _key_readings(self, records: Sequence[FileRecord]) -> Iterator[dict[str, str]]:
        for record in records:
            with suppress(UnusableRow):  # It is reported when the row itself is read.
                if (key := self._key(record)) and (options := options_of(record, self._columns)):
                    yield readings(key, options)

    def _listed_wrongs(self, record: FileRecord) -> list[str]:
        number, cells = record
        columns = self._columns
        wrongs = texts_of(unpacked(columns.cell(cells, "lures"), number))[:1]
        wrongs += filter(None, (text_of(cells.get(name)) for name in columns.wrongs))
        several = unpacked(columns.cell(cells, "wrongs"), number)
        return wrongs + (split_options(several) if isinstance(several, str) else texts_of(several))

    def _options(self, record: FileRecord, stated: object) -> tuple[list[str], list[str]]:
        """The right answer's wordings, and the wrong options."""
        wrongs, options = self._listed_wrongs(record), options_of(record, self._columns)
        if not any(options.values()):
            right = texts_of(stated)[:_MOST_ANSWERS]
            maybe_letter = not right or len(right[0]) == 1
            if self._columns.has_options and maybe_letter and self._key(record):
                raise UnusableRow("key")
            return right, wrongs
        right = [key] if (key := self._key(record)) else []
        if key and ((found := readings(key, options)) or not says_nothing(key)):
            right = [options.pop(keyed_label(found, self._key_ways))]
        return right, wrongs + [t for t in options.values() if t and not says_nothing(t)]

    def _checked_answers(
        self, record: FileRecord, right: list[str], passage: str
    ) -> tuple[str, ...]:
        number, cells = record
        if right and says_nothing(right[0]):
            self._problems.note(number, "says_nothing")
            right = []
        impossible = flag_of(self._columns.cell(cells, "impossible"))
        answerable = flag_of(self._columns.cell(cells, "answerable"))
        if impossible is bool(right) or answerable is (not right):
            raise UnusableRow("contradiction")
        if right and _ABOUT_OPTIONS.fullmatch(plain(right[0])):
            raise UnusableRow("about_options")
        doubtful = right and len(right[0]) < 12 and bare(right[0]) in (*_MAYBE_EMPTY, "")
        if doubtful and find_words(passage, right[0]) < 0:
            self._problems.note(number, "maybe_empty")
        return tuple(dict.fromkeys(right))

    def _checked_wrongs(self, number: int, wrongs: list[str], right: Sequence[str]) -> list[str]:
        seen, kept = set(map(plain, right)), []
        for wrong in wrongs:
            same = plain(wrong)
            if same in seen or says_nothing(wrong) or _ABOUT_OPTIONS.fullmatch(same):
                self._problems.note(number, "not_wrong")
            else:
                seen.add(same)
                kept.append(wrong)
        wanted = 1 if right else 2
        if len(kept) > wanted:
            self._problems.note(number, "surplus")
        return kept[:wanted]

    def _language_of(self, record: FileRecord) -> str:
        stated = re.split(r"[-_ ]", self._text(record, "language").casefold())[0]
        if stated and stated not in _LANGUAGES:
            self._problems.note(record[0], "language")
        return _LANGUAGES.get(stated, self._language)

    @staticmethod
    def _with_trap_kind(row: Row) -> Row:
        """Some authors use the `trap` column for yes or no."""
        try:
            is_trap = flag_of(row.trap)
        except UnusableRow:
            return row
        if is_trap == bool(row.answer):
            raise UnusableRow("contradiction")
        return replace(row, trap="") if row.trap else row
