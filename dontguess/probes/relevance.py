"""Which parts of a text a question is about, judged by the words that they share."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log

from ..replies.terms import Term, terms
from ..splitting import Cut, words_of

_STEM = 6
_ASKING = terms(
    "what when where why whom whose how much many long must can may shall should will "
    "chi cosa come dove quando quale qual quali quanto quanta quanti quante deve può"
)


def relevance(question: str, parts: Sequence[str]) -> list[float]:
    """For each part, how many of the question's words it has. A rare word counts for more."""
    stems = cache(_stems)  # Not kept beyond this call: the words are a visitor's.
    asked = set().union(*map(stems, words_of(question, Cut.PRINTED)))
    shared = [asked & set().union(*map(stems, words_of(part, Cut.PRINTED))) for part in parts]
    holders = Counter(stem for found in shared for stem in found)
    weights = {stem: log(1 + len(parts) / count) for stem, count in holders.items()}
    return [sum(sorted(weights[stem] for stem in found)) for found in shared]


def _stems(word: str) -> set[Term]:
    """Cut short, so that "terminates" meets "termination" and "fattura" meets "fatture"."""
    found = (term for term in terms(word) if term not in _ASKING)
    return {term[:_STEM].rstrip("aeio") if isinstance(term, str) else term for term in found}
