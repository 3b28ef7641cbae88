"""The quotations in a reply, and whether each is really in the passage.

Texts are compared word by word, so spacing, letter case and the style of quotation marks and
dashes do not matter, while "5 days" is not found in "35 days".
"""

import re
from array import array
from bisect import bisect_left
from dataclasses import dataclass

from ..exam import Failure, Stance, one_line
from ..splitting import QUOTATION_MARKS, Cut, Span, folded
from .grading import grade_open
from .plain_text import without_reasoning
from .stance import forget_passages

_ELLIPSIS = re.compile(r"\[?(?:…|\.\.\.)\]?")
_MOST_OMITTED = 400  # Characters that an ellipsis may stand for.
_QUOTED = re.compile(
    r'"([^"]+)"|“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|(?<!\w)‘((?:[^‘’]|’(?=\w))+)’(?!\w)'
)
_LABEL = re.compile(
    r"(?:^[ \t>#*_-]{0,8}(?:(answer|risposta)|quot(?:e|ation)s?|citazion[ei])"
    r"|(?-i:\bQUOTE))[*_ ]{0,3}:[*_]{0,2}",
    re.IGNORECASE | re.MULTILINE,
)
_NO_QUOTE = re.compile(r"\W*(?:none|n/?a|nessuna)?\W*", re.IGNORECASE)
_BETWEEN_QUOTES = re.compile(r"\([^()]*\)|\b(?:and|e)\b|\W")
_MOST_QUOTATIONS = 20


@dataclass(frozen=True, slots=True)
class Quotation:
    text: str
    span: Span | None
    """Where it stands in the passage, or None if it is not there."""


@dataclass(frozen=True)
class QuotedAnswer:
    answer: str
    stance: Stance | None
    """As the exam reads an open answer. None if there is none, and then `failure` says why."""
    failure: Failure | None
    quotations: tuple[Quotation, ...] = ()
    in_form: bool = True
    """Whether it kept to the form asked for. If not, `answer` is the whole reply."""


class Searchable:
    """A passage, prepared once for any number of searches."""

    def __init__(self, passage: str) -> None:
        self._starts, self._ends = array("L"), array("L")
        words = []
        for token in Cut.PRINTED.value.finditer(passage):
            self._starts.append(token.start())
            self._ends.append(token.end())
            words.append(folded(token[0]))
        self._words = "\0".join(["", *words, ""])

    def occurrences(self, text: str) -> list[Span]:
        """Every place where the words of `text` stand, whatever punctuation opens or closes it."""
        bare = text.strip(f" \n\t.,;:!?{QUOTATION_MARKS}")
        words = [folded(token) for token in Cut.PRINTED.value.findall(bare)]
        if not any(character.isalnum() for character in "".join(words)):
            return []
        wanted = "\0".join(["", *words, ""])
        spans: list[Span] = []
        index = counted = 0
        at = self._words.find(wanted)
        while at >= 0:
            index += self._words.count("\0", counted, at)
            counted = at
            spans.append((self._starts[index], self._ends[index + len(words) - 1]))
            at = self._words.find(wanted, at + len(wanted) - 1)
        return spans

    def find(self, text: str) -> Quotation:
        """An ellipsis in `text` may stand for a few lines, which the span then includes."""
        spans = self.occurrences(text)
        parts = [part for part in _ELLIPSIS.split(text) if part.strip(f" .{QUOTATION_MARKS}")]
        if not spans and parts and parts != [text]:
            spans = self.occurrences(parts[0])
            for part in parts[1:]:
                spans = spans and _continued(spans, self.occurrences(part))
        return Quotation(text, spans[0] if spans else None)


def find_quotation(text: str, passage: str) -> Quotation:
    return Searchable(passage).find(text)


def check_quotations(reply: str, passage: str) -> list[Quotation]:
    """Every stretch of a reply that stands between quotation marks, looked up in the passage."""
    return list(map(Searchable(passage).find, _quoted(reply)))


def read_quoted_answer(reply: str, passage: str, question: str = "") -> QuotedAnswer:
    """A reply that was asked for as an ANSWER line and a QUOTE line."""
    opening, *labelled = _LABEL.split(without_reasoning(reply))
    parts = list(zip(labelled[::2], labelled[1::2], strict=True))
    answers = [text for is_answer, text in parts if is_answer]
    answer = (answers[-1] if answers else opening).strip()
    # A quotation ends at a blank line, after which a model may add remarks.
    lines = [one_line(text.strip().split("\n\n")[0]) for is_answer, text in parts if not is_answer]
    lines = [line for line in lines if not _NO_QUOTE.fullmatch(line)][:_MOST_QUOTATIONS]
    lines = lines or ([] if answers else _quoted(answer)[:_MOST_QUOTATIONS])
    searchable = Searchable(passage)
    found = [quotation for line in lines for quotation in look_up(line, searchable)]
    _, stance, failure = grade_open(answer, (), question, passage, declining_can_earn=True)
    forget_passages()
    return QuotedAnswer(answer, stance, None if stance else failure, tuple(found), bool(answers))


def look_up(line: str, searchable: Searchable) -> list[Quotation]:
    """One quotation, perhaps with quotation marks within it, or else a list of several."""
    stretches = _quoted(line)[:_MOST_QUOTATIONS]
    whole = searchable.find(line.strip('"“”«» '))
    if whole.span or not stretches or _BETWEEN_QUOTES.sub("", _QUOTED.sub("", line)):
        return [whole]
    return [searchable.find(stretch) for stretch in stretches]


def _quoted(reply: str) -> list[str]:
    stretches = ("".join(groups).strip() for groups in _QUOTED.findall(reply))
    return [text for text in stretches if any(character.isalnum() for character in text)]


def _continued(spans: list[Span], sequels: list[Span]) -> list[Span]:
    """Each span that a sequel closely follows, stretched to include it. Both are in order."""
    joined: list[Span] = []
    for start, end in spans:
        at = bisect_left(sequels, (end, end))
        if at < len(sequels) and sequels[at][0] - end <= _MOST_OMITTED:
            joined.append((start, sequels[at][1]))
    return joined
