"""Numbers written as words, in English and Italian."""

from ..splitting import Cut, words

ENGLISH = words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
ITALIAN = words(
    "zero uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici "
    "quattordici quindici sedici diciassette diciotto diciannove venti"
)
TENS = words("twenty thirty forty fifty sixty seventy eighty ninety")
ORDINALS = words("first second third fourth fifth sixth seventh eighth ninth tenth")
_COUNTS = {word: n for series in (ENGLISH, ITALIAN) for n, word in enumerate(series)}
_COUNTS |= {"none": 0, "nessuna": 0, "once": 1, "una": 1, "twice": 2, "thrice": 3}


def read_count(reply: str, counted: str) -> int | None:
    """The only number in a reply, or else in its last line. `counted` may be a number's name."""
    for text in (reply, reply.strip().rsplit("\n", 1)[-1]):
        found = words(text, Cut.PRINTED)
        found = [word for word in found if word != counted.casefold() or len(found) == 1]
        digits = {int(word) for word in found if word.isdecimal() and len(word) < 10}
        if len(numbers := digits or {_COUNTS[word] for word in found if word in _COUNTS}) == 1:
            return numbers.pop()
    return None
