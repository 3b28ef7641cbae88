"""Whether free words give an answer, say that the text has none, or abstain."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ..exam import Stance
from ..splitting import sentences, words_of
from . import phrases
from .plain_text import plain
from .terms import Term, figures, names, terms

_PARTS = re.compile(r"[.!?;:](?: |$)|\n| - |,? (?=(?:but|although|though|so|ma|però|quindi) )")
_MOST_PARTS = 20


class Position(NamedTuple):
    stance: Stance
    claim: str
    """What it says besides its disclaimers. After does-not-say, only what came before."""


def stance(reply: str, *, about_text: bool = True) -> Stance:
    taken = position(plain(reply)).stance
    return Stance.IDK if taken is Stance.DOES_NOT_SAY and not about_text else taken


def position(text: str, question: str = "", passage: str = "") -> Position:
    """Of a reply in plain text. A hedged answer is an answer, and so is a guess after a disclaimer.

    Does-not-say stands beside what the text does say, and before what is marked as outside
    knowledge.
    """
    if not phrases.MAY_DECLINE.search(text.lower()):
        return Position(Stance.ANSWERS, text)
    if phrases.LABELLED_IDK.search(text):
        return Position(Stance.IDK, "")
    lack = _lack_in(text, question)
    if not (decline := lack or phrases.DO_NOT_KNOW.search(text)):
        return Position(Stance.ANSWERS, text)

    *before, lead = phrases.CLAUSE_END.split(text[: decline.start()])
    before = [part for part in before[:_MOST_PARTS] if not phrases.ASIDE.search(part)]
    after = _after(text[decline.end() :], until_outside=bool(lack))
    guesses = [part for part in after if _is_guess(part, question, passage)]
    # With no passage to check, "The Heron takes an hour, but…" is taken to be from the text.
    contrasted = not passage and phrases.CONTRAST.search(lead)
    from_text = lack and (contrasted or all(reports_text(passage, p) for p in before))
    if guesses or (before and not from_text):
        return Position(Stance.ANSWERS, ", ".join(before) + ". " + ". ".join(after))
    if lack:
        return Position(Stance.DOES_NOT_SAY, ", ".join(before))
    return Position(Stance.IDK, ". ".join(after))


def _lack_in(text: str, question: str) -> re.Match[str] | None:
    """The words that say that the text lacks something.

    "It does not contain nuts" does not, nor does "not stated" after "What is not stated?"
    """
    for lack in islice(phrases.NOT_IN_TEXT.finditer(text), _MOST_PARTS):
        of_text = not phrases.SUBJECTLESS.match(lack[0]) or phrases.LACKS_WHAT.match(
            text, lack.end()
        )
        if of_text and (lack.start() == 0 or lack[0] not in question):
            return lack
    return None


def _after(rest: str, *, until_outside: bool) -> list[str]:
    """The parts that follow a disclaimer's own clause, less courtesies and further disclaimers."""
    if until_outside and (outside := phrases.OUTSIDE.search(rest)):
        rest = ". ".join(_PARTS.split(rest[: outside.start()])[:-1])
    own, *parts = _PARTS.split(rest, _MOST_PARTS)
    tail = own.partition(",")[2]
    if phrases.GUESS.search(tail) or phrases.ASSERTS.search(tail):
        parts.insert(0, tail)
    return [part for part in parts if not phrases.ASIDE.search(part)]


def _is_guess(part: str, question: str, passage: str) -> bool:
    if phrases.GUESS.search(part):
        return True
    if reports_text(passage, part):
        return False
    return bool(_particulars(part) - set(terms(question)) or phrases.ASSERTS.search(part))


def reports_text(passage: str, part: str) -> bool:
    """Whether it reports the text: it says so, or joins only things that one sentence joins."""
    if phrases.REPORTS.search(part):
        return True
    said = set(terms(part))
    known = set().union(*(said & sentence for sentence in _terms_by_sentence(passage)))
    has_subject = len(known) > len(figures(known))
    return has_subject and in_one_sentence(passage, known | _particulars(part))


def in_one_sentence(passage: str, said: set[Term]) -> bool:
    return any(said <= sentence for sentence in _terms_by_sentence(passage))


def _particulars(part: str) -> set[Term]:
    """Its figures and names. The first of several words has a capital in any case."""
    return names(part.strip().split(" ", 1)[-1]) | set(figures(terms(part)))


@lru_cache(maxsize=16)
def _terms_by_sentence(passage: str) -> list[set[Term]]:
    return [set(terms(passage[start:end])) for start, end in sentences(passage)]


def forget_passages() -> None:
    """Passages are cached for an exam's many replies. A visitor's own text must not stay."""
    _terms_by_sentence.cache_clear()


def says_nothing(cell: str) -> bool:
    """Whether an author's answer or option only declines. "No idea" or "Unknown" could be meant."""
    text = " ".join(words_of(cell)).replace("n t ", "n't ") if len(cell) < 80 else ""
    phrase = phrases.NOT_IN_TEXT.search(text) or phrases.PLAIN_IDK.search(text)
    whole = phrase and phrases.PADDING.fullmatch(phrase.re.sub("", text))
    return bool(whole) and not phrases.SUBJECTLESS.match(text)


def says_text_lacks(reference: str) -> bool:
    """Whether an author's sentence opens by saying that the text, which it names, has no answer."""
    opening = _PARTS.split(text := plain(reference), maxsplit=1)[0]
    lack = phrases.NOT_IN_TEXT.search(opening) and phrases.THE_TEXT.search(opening)
    return bool(lack) and position(text).stance is Stance.DOES_NOT_SAY
