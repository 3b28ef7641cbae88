"""What an open answer says, and whether it means a reference that it mentions."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from ..exam import Outcome
from ..splitting import Cut, words_of
from .references import SENTENCE_LONG, Reference, forms_of
from .terms import (
    MONTHS,
    NOT,
    OR,
    QUALIFIERS,
    STOP,
    Figure,
    Term,
    figures,
    names,
    place_of,
    terms,
)

RIGHT, WRONG, UNDECIDED = Outcome.RIGHT, Outcome.WRONG, Outcome.UNGRADED

EXPLANATION = 12
"""Terms beyond the question's. A longer reply explains, and mentions things in passing."""
LONGEST_KEY = 20
LISTING = re.compile(r"[,;/&\n]| and | e ")


class Claim:
    """An answer, read beside its question. `new` holds the terms that the question lacks."""

    def __init__(self, text: str, references: Sequence[str], question: str, passage: str) -> None:
        self.text, self.references = text, references
        self.question, self.passage = question, passage
        self.terms = terms(text, stops=True)
        self.question_terms = terms(question)
        self.asked = set(self.question_terms) - {OR}
        self.new = [term for term in self.terms if term not in self.asked]
        self.held = set(self.terms)

    @cached_property
    def names(self) -> set[Term]:
        return names(self.text)

    @cached_property
    def extra(self) -> set[Term]:
        """What it says that neither the question nor any reference does."""
        forms = [form for reference in self.references for form in forms_of(reference)]
        known = {OR, STOP}.union(*(form.terms for form in forms))
        measures = {figure.measure for figure in figures(known)}
        return set(self.new) - known - {f for f in figures(self.new) if f.measure in measures}

    def has(self, term: Term) -> bool:
        return term in self.held or (isinstance(term, Figure) and place_of(term, self.new) >= 0)

    def if_meant(self, key: list[Term]) -> Outcome:
        """Its terms are there, but they may be denied, qualified, or one candidate of several."""
        places = [max(place_of(term, self.new), 0) for term in key]
        before, after = self.new[: min(places)][::-1], self.new[max(places) + 1 :]
        denies = NOT in self.held and NOT in self.extra
        if denies and before[:1] == [NOT] and self.new.count(key[-1]) == 1:
            return WRONG
        around = _clause(before)[:3] + _clause(self.new[min(places) : max(places)])
        if denies and (NOT in around or _clause(after) == [NOT]):
            return UNDECIDED
        if before and before[0] in QUALIFIERS and before[0] in self.extra & self.names:
            return UNDECIDED
        beside = any(self._offers_another(_clause(side), key) for side in (before, after))
        mixed = self.passage and self._mixes_in_the_passages_rivals(before, key)
        return UNDECIDED if beside or mixed or self._is_bare_list(key) else RIGHT

    def _mixes_in_the_passages_rivals(self, before: list[Term], key: list[Term]) -> bool:
        """A misreading may name the right thing too: after another, or as "wool and salt"."""
        if any(self.is_rival(term, key) for term in before):
            return True
        sides = [terms(side) for side in re.split(" and | e ", self.text, maxsplit=LONGEST_KEY)]
        joined = ({*left[-1:], *right[:1]} for left, right in pairwise(sides))
        return any(
            pair & set(key) and pair & self.extra & _terms_in(self.passage) for pair in joined
        )

    def is_rival(self, term: Term, key: list[Term]) -> bool:
        if term not in self.extra:
            return False
        if isinstance(term, Figure):
            return any(term.is_like(own) and not term.equals(own) for own in figures(key))
        named = term in self.names and (not self.passage or term in _names_in(self.passage))
        return named and term not in MONTHS and not figures(key)

    def _offers_another(self, side: list[Term], key: list[Term]) -> bool:
        """Whether the terms that lead away from the key are more candidates."""
        if any(self.is_rival(figure, key) for figure in figures(side[:1])):
            return True
        if OR not in side:
            return False
        between, beyond = side[: side.index(OR)], side[side.index(OR) + 1 :][:2]
        if figures(key):
            return not between and bool(self.extra.intersection(figures(beyond)))
        # In an explanation, "a backbone or spine" gives one thing two names.
        if len(self.new) > EXPLANATION and key[-1] not in self.names:
            return False
        listed = len(self.new) <= SENTENCE_LONG or all(self.is_rival(t, key) for t in between)
        return listed and bool(self.extra.intersection(beyond))

    def _is_bare_list(self, key: list[Term]) -> bool:
        """Whether it is several short items, and no other of them is a reference too."""
        items = [item for item in LISTING.split(self.text, LONGEST_KEY) if item.strip()]
        fewest = 3 if "," in self.text else 2  # Two with a comma may be a town and its country.
        if figures(key) or len(items) < max(fewest, len(key) + 1):
            return False
        size = max(len(key), 2)
        if len(self.new) > (size + 1) * len(items) or not self.extra:
            return False
        if set(self.new) - self.extra - {OR, STOP, *key}:
            return False
        later = map(terms, items[1:])
        return all(0 < len(item) <= size and self.asked.isdisjoint(item) for item in later)

    def beside(self, found: list[Term]) -> tuple[Term, Term]:
        """The terms just before and just after these."""
        start, end = place_of(found[0], self.new), place_of(found[-1], self.new)
        return [STOP, *self.new][max(start, 0)], [*self.new, STOP][end + 1]

    def has_within_a_word(self, reference: Reference) -> bool:
        """As "hairbrush" has "brush", or a reply whose spaces were lost may have anything."""
        letters = reference.letters
        return len(letters) > 4 and letters.isalpha() and letters in self._letters

    def spaces_otherwise(self, reference: Reference) -> bool:
        """As "nonpartisan" is. Only a long phrase may be found inside other words."""
        if figures(reference.terms):
            return False
        if len(reference.letters) > 10 and len(reference.terms) > 1:
            return reference.letters in self._letters
        return reference.letters in self._joined_words

    @cached_property
    def _letters(self) -> str:
        return "".join(words_of(self.text, Cut.SIGNED))

    @cached_property
    def _joined_words(self) -> set[str]:
        found = words_of(self.text)
        return {*found, *map("".join, pairwise(found))}

    def could_be(self, reference: Reference) -> bool:
        """Whether it could be the reference described, misspelt, derived or cut to initials."""
        if not set(self.new) - {STOP}:
            return True
        if len(self.new) > EXPLANATION and not reference.is_name:
            return True
        lacking = [str(term) for term in reference.terms if term not in self.held]
        if any(_outline(term) in self._outlines for term in lacking if len(term) > 3):
            return True
        initials = _initials(reference.terms).upper()
        if len(initials) > 1 and initials in self.text.replace(".", ""):
            return True
        is_acronym = reference.text.isupper() and 1 < len(reference.letters) < 5
        return is_acronym and reference.letters[:2] in _initials(self.new)

    @cached_property
    def _outlines(self) -> set[str]:
        return {_outline(term) for term in self.new if isinstance(term, str)}


_names_in = lru_cache(maxsize=16)(names)


@lru_cache(maxsize=16)
def _terms_in(passage: str) -> set[Term]:
    return set(terms(passage))


def _clause(side: list[Term]) -> list[Term]:
    return side[: side.index(STOP)] if STOP in side else side


def _initials(found: list[Term]) -> str:
    return "".join(term[0] for term in found if isinstance(term, str))


@lru_cache(maxsize=2**14)
def _outline(term: str) -> str:
    """Its first consonants, which a misspelling or another ending tends to leave alone."""
    return term[0] + re.sub("[aeiouy]", "", term[1:])[:3]
