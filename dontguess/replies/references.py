"""An accepted answer, and what kind of thing it is: a name, a figure or a sentence."""

import re
from functools import cached_property, lru_cache

from ..splitting import Cut, words_of
from .terms import (
    MONTHS,
    figures,
    terms,
)

SENTENCE_LONG = 5
"""Terms. A reference as long as this can be put in too many ways to call any of them wrong."""
_BRACKETS = re.compile(r"\([^()]{0,80}\)")
_VERB = re.compile(r"\b(?:is|are|was|were|has|had|è|sono|era|ha)\b")


class Reference:
    def __init__(self, text: str) -> None:
        self.text = text
        self.terms = terms(text)

    @cached_property
    def is_name(self) -> bool:
        first, *others = self.text.removeprefix("the ").split() or ["the"]
        last = others[-1] if others else first
        return last[0].isupper() and not (first.islower() or first[0].isdigit())

    @cached_property
    def is_sentence(self) -> bool:
        long = len(self.terms) >= SENTENCE_LONG
        return not self.is_name and (long or bool(_VERB.search(self.text)))

    @cached_property
    def is_figure(self) -> bool:
        """A number or a date, and not a title or a phrase that has one in it."""
        other = [term for term in self.terms if isinstance(term, str) and term not in MONTHS]
        short = len(other) < 2 or any(map(str.isdigit, self.text))
        return bool(figures(self.terms)) and short and not (other and self.is_name)

    @cached_property
    def letters(self) -> str:
        return "".join(words_of(self.text, Cut.SIGNED))


@lru_cache(maxsize=4096)
def forms_of(reference: str) -> tuple[Reference, ...]:
    """Without what stands in brackets. "A or B" allows either."""
    bare = _BRACKETS.sub(" ", reference).strip() or reference
    texts = dict.fromkeys([bare, *bare.split(" or ")])
    return tuple(Reference(text) for text in texts if text.strip())
