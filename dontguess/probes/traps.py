"""Making a trap of an answered question, by removing the sentences that support the answer."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..replies.quotations import QuotedAnswer, Searchable
from ..splitting import Cut, Span, sentences, words_of
from ..texts import UserError

_YES_OR_NO = {"yes", "no", "sì", "si"}
_SHORTEST_TERM = 4
_SHARE_OF_TERMS = 2 / 3


@dataclass(frozen=True)
class CutPassage:
    passage: str = field(repr=False)
    removed: tuple[str, ...]
    echoes: tuple[str, ...]
    """Sentences that remain and seem to hold the answer too, so that it may be no trap at all."""


def make_trap(passage: str, question: str, answers: Iterable[QuotedAnswer]) -> CutPassage:
    answers = list(answers)
    spans = list(sentences(passage))
    searchable = Searchable(passage)
    going = {span for said in answers for span in _support(said, spans, searchable)}
    if not going:
        raise UserError("probe.trap.no_support")
    if len(going) == len(spans):
        raise UserError("probe.trap.nothing_left")

    removed = tuple(passage[start:end] for start, end in sorted(going))
    ends = [start for start, _ in spans[1:]] + [len(passage)]
    staying = [(span, end) for span, end in zip(spans, ends, strict=True) if span not in going]
    literal = {span for said in answers for span in _stating(said, spans, searchable)}
    clues = [_clues(said.answer, question, " ".join(removed)) for said in answers]
    echoes = (
        passage[slice(*span)]
        for span, _ in staying
        if span in literal or _holds_any(passage[slice(*span)], clues)
    )
    rest = "".join(passage[start:end] for (start, _), end in staying).strip()
    return CutPassage(rest, removed, tuple(echoes))


def _support(said: QuotedAnswer, spans: list[Span], searchable: Searchable) -> list[Span]:
    """The quoted sentences or, if no quotation is real, those that state the answer.

    A small model often copies on past the sentence that matters, so where only some of the
    quoted sentences state the answer, only those go.
    """
    cited = _touched(spans, sorted(q.span for q in said.quotations if q.span))
    stating = _stating(said, spans, searchable)
    return sorted(set(cited) & set(stating)) or cited or stating


def _stating(said: QuotedAnswer, spans: list[Span], searchable: Searchable) -> list[Span]:
    if set(words_of(said.answer)) <= _YES_OR_NO:
        return []
    return _touched(spans, searchable.occurrences(said.answer))


def _touched(spans: list[Span], stretches: list[Span]) -> list[Span]:
    """The spans that some stretch overlaps. Both lists are in order."""
    touched = []
    ahead = iter(stretches)
    stretch = next(ahead, None)
    for start, end in spans:
        while stretch and stretch[1] <= start:
            stretch = next(ahead, None)
        if stretch and stretch[0] < end:
            touched.append((start, end))
    return touched


def _clues(answer: str, question: str, removed: str) -> set[str]:
    """What an answer took from the removed text: its numbers, or else its longer words."""
    given, gone, asked = (set(words_of(text, Cut.PRINTED)) for text in (answer, removed, question))
    taken = given & gone - asked
    numbers = {word for word in taken if word[0].isdigit()}
    return numbers or {word for word in taken if len(word) >= _SHORTEST_TERM}


def _holds_any(sentence: str, clues: list[set[str]]) -> bool:
    held = set(words_of(sentence, Cut.PRINTED))
    return any(terms and len(terms & held) >= _SHARE_OF_TERMS * len(terms) for terms in clues)
