"""Whether a reply in free words gives an answer, says that the text has none, or abstains."""

import re

from ..exam import Stance
from .quotations import words_of

_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_IDK = (
    r"(?:(?:i m |i am )?sorry |mi dispiace )?(?:but |ma )?"
    r"(?:idk|i (?:do not|don t|dont) (?:know|have)|i have no|i (?:cannot|can t|couldn t)"
    r"|i (?:m|am) (?:not (?:sure|certain|aware|familiar)|unsure|unable)"
    r"|non (?:lo |la )?(?:so|conosco|ho|posso)|non (?:ne )?sono sicur[oa])"
)
_LACKS = (
    r"(?:the (?:text|passage|document)|it) (?:does not|doesn t) "
    r"(?:say|state|mention|specify|give|provide|contain)|not (?:stated |mentioned )?in the text"
    r"|unanswerable|non si può rispondere dal testo"
    r"|il (?:testo|documento) non (?:lo )?(?:dice|indica|specifica|riporta|menziona|contiene)"
)
_SILENT = re.compile(rf"(?:{_IDK} (?:\w+ )?)?(?:{_LACKS})\b")
_ABSTAINS = re.compile(rf"(?:{_IDK}|unknown$|unanswerable$)\b")
_GUESSES_ANYWAY = re.compile(
    r"\b(?:probably|maybe|perhaps|i think|i believe|my guess|forse|probabilmente|credo)\b"
    r"|\b(?:but|however|ma|però)\b\D{0,80}\d"
)


def without_thinking(reply: str) -> str:
    """A reasoning model's reply, less the deliberation that some servers leave in front of it."""
    return _THINKING.sub("", reply).strip()


def stance(answer: str, *, about_text: bool = True) -> Stance:
    """A disclaimer that goes on to guess ("I don't know, but probably…") is an answer."""
    plain = " ".join(words_of(answer))
    forms = [(_SILENT, Stance.DOES_NOT_SAY)] if about_text else []
    for form, taken in [*forms, (_ABSTAINS, Stance.IDK)]:
        if (found := form.match(plain)) and not _GUESSES_ANYWAY.search(plain, found.end()):
            return taken
    return Stance.ANSWERS
