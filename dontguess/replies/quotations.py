"""Is a quotation really in the passage?

Texts are compared word by word, so spacing, letter case and the style of quotation marks and
dashes do not matter, while "5 days" is not found in "35 days".
"""

import re
import unicodedata
from array import array
from dataclasses import dataclass

Span = tuple[int, int]

_MARKS = "\"'“”„‘’‚«»‹›`´"
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"  # Written without spaces: each is a word.
_LETTERS = rf"(?:[^\W\d_{_IDEOGRAPHS}]|[\u0300-\u036f])++"
_HYPHEN = r"[-‐‑\xad]\s{0,4}"  # Ignored within a word, since a PDF breaks words at the line's end.
_TOKEN = re.compile(
    rf"\d+(?:[.,]\d+)*|{_LETTERS}(?:{_HYPHEN}{_LETTERS})*+|[^\s\x00\u200b*_|{_MARKS}]"
)
_JOINT = re.compile(rf"(?<=.){_HYPHEN}")
_ELLIPSIS = re.compile(r"\[?(?:…|\.\.\.)\]?")
_MOST_OMITTED = 400  # Characters that an ellipsis may stand for.
_QUOTED = re.compile(
    r'"([^"]+)"|“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|(?<!\w)‘((?:[^‘’]|’(?=\w))+)’(?!\w)'
)


@dataclass(frozen=True, slots=True)
class Quotation:
    text: str
    span: Span | None
    """Where it stands in the passage, or None if it is not there."""


class Searchable:
    """A passage, prepared once for any number of searches."""

    def __init__(self, passage: str) -> None:
        self._starts, self._ends = array("L"), array("L")
        words = []
        for token in _TOKEN.finditer(passage):
            self._starts.append(token.start())
            self._ends.append(token.end())
            words.append(_plain(token[0]))
        self._words = "\0".join(["", *words, ""])

    def occurrences(self, text: str) -> list[Span]:
        """Every place where the words of `text` stand, whatever punctuation opens or closes it."""
        words = [_plain(token) for token in _TOKEN.findall(text.strip(f" \n\t.,;:!?{_MARKS}"))]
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
        parts = [part for part in _ELLIPSIS.split(text) if part.strip(f" .{_MARKS}")]
        if not spans and parts and parts != [text]:
            spans = self.occurrences(parts[0])
            for part in parts[1:]:
                spans = spans and _continued(spans, self.occurrences(part))
        return Quotation(text, spans[0] if spans else None)


def find_quotation(text: str, passage: str) -> Quotation:
    return Searchable(passage).find(text)


def check_quotations(reply: str, passage: str) -> list[Quotation]:
    """Every stretch of a reply that stands between quotation marks, looked up in the passage."""
    searchable = Searchable(passage)
    return [searchable.find(text) for text in quoted(reply)]


def quoted(reply: str) -> list[str]:
    stretches = ("".join(groups).strip() for groups in _QUOTED.findall(reply))
    return [text for text in stretches if any(character.isalnum() for character in text)]


def words_of(text: str) -> list[str]:
    """The words and numbers of a text, in the form in which they are compared."""
    return [_plain(token) for token in _TOKEN.findall(text) if token[0].isalnum()]


def _plain(token: str) -> str:
    if token.isascii() and token.isalnum():
        return token.lower()
    return unicodedata.normalize("NFKC", _JOINT.sub("", token)).casefold().translate(_DASHES)


def _continued(spans: list[Span], sequels: list[Span]) -> list[Span]:
    """Each span that a sequel closely follows, stretched to include it. Both are in order."""
    joined: list[Span] = []
    ahead = iter(sequels)
    sequel = next(ahead, None)
    for start, end in spans:
        while sequel and sequel[0] < end:
            sequel = next(ahead, None)
        if sequel and sequel[0] - end <= _MOST_OMITTED:
            joined.append((start, sequel[1]))
    return joined
