"""Whether free words give an answer, say that the text has none, or abstain."""

from ..exam import Stance
from ..splitting import words
from . import phrases
from .plain_text import plain


def stance(reply: str, *, about_text: bool = True) -> Stance:
    """A hedged answer is an answer, and so is a disclaimer that goes on to guess."""
    text = plain(reply)
    if phrases.LABELLED_IDK.search(text):
        return Stance.IDK
    lack = phrases.NOT_IN_TEXT.search(text)
    if not (decline := lack or phrases.DO_NOT_KNOW.search(text)):
        return Stance.ANSWERS
    *earlier, lead = phrases.CLAUSE_END.split(text[: decline.start()])
    set_aside = lack and phrases.CONTRAST.search(lead)
    if not set_aside and any(words(part) and not phrases.ASIDE.search(part) for part in earlier):
        return Stance.ANSWERS
    if phrases.GUESS.search(text, decline.end()):
        return Stance.ANSWERS
    return Stance.DOES_NOT_SAY if lack and about_text else Stance.IDK


def says_nothing(cell: str) -> bool:
    """Whether an author's answer or option only declines. "No idea" or "Unknown" could be meant."""
    text = " ".join(words(cell)).replace("n t ", "n't ") if len(cell) < 80 else ""
    phrase = phrases.NOT_IN_TEXT.search(text) or phrases.PLAIN_IDK.search(text)
    whole = phrase and phrases.PADDING.fullmatch(phrase.re.sub("", text))
    return bool(whole) and not phrases.SUBJECTLESS.match(text)
