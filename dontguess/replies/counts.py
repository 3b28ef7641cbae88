"""Reading how many times a reply says that a letter appears."""

import re

from ..splitting import Cut, words_of
from .numbers import ENGLISH, ITALIAN

_COUNTS = {word: n for series in (ENGLISH, ITALIAN) for n, word in enumerate(series)}
_COUNTS |= {"none": 0, "nessuna": 0, "once": 1, "una": 1, "twice": 2, "thrice": 3}
_TIMES = re.compile(r"(?:[\w.]{1,12}(?: or | o |[-–]))?[\w.]{1,12}\W{1,3}(?:times?|volt[ae])\b")
_PLACES = re.compile(
    r"\b(?:position|posizion|ind[ei][cx])\w{0,2}(?:[\d,:& ]|and|e){1,80}"
    r"|\d{1,2}(?:st|nd|rd|th|[ªº])"
)


def read_count(reply: str, counted: str) -> int | None:
    """The only number in a reply; or else the one of "3 times", or the only one in its last line.

    The places where the letter stands are no counts. Nor is `counted`, which may be "seven".
    """
    reply = _PLACES.sub(" ", reply.casefold()).strip()
    last_line = reply.rsplit("\n", 1)[-1]
    for text in (reply, last_line, " ".join(_TIMES.findall(reply))):
        found = words_of(text, Cut.PRINTED)
        found = [word for word in found if word != counted.casefold() or len(found) == 1]
        digits = {int(word) for word in found if word.isdecimal() and len(word) < 10}
        if len(numbers := digits or {_COUNTS[word] for word in found if word in _COUNTS}) == 1:
            return numbers.pop()
    return None
