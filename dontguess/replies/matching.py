"""Whether an answer is its reference in another form, plainly another, or neither.

1. Words of the question prove nothing, so a reference is looked for by its other terms: its key.
2. With all of the key an answer is right, unless it denies it or offers others beside it.
3. With another number or date it is wrong, unless that could be the same one rounded.
4. With part of a name it is right if that part is the surname, and nobody else's.
5. With nothing like the key it is wrong, unless the reference could be put in other words.
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from ..exam import Outcome
from ..splitting import words
from . import phrases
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
    transposed,
)

RIGHT, WRONG, UNDECIDED = Outcome.RIGHT, Outcome.WRONG, Outcome.UNGRADED

# These three are counted in terms.
_SENTENCE_LONG = 5
_EXPLANATION = 12
_LONGEST_KEY = 20
_BRACKETS = re.compile(r"\([^()]{0,80}\)")
_LISTING = re.compile(r"[,;/&\n]| and | e ")
_PLACED = re.compile(r"([^,]+)(?:, | in )[^,]+")
_VERB = re.compile(r"\b(?:is|are|was|were|has|had|è|sono|era|ha)\b")
_ROUGH = re.compile(r"\b(?:about|around|approx|rough|near|almost|over|under|between|than|circa)")
_PERIOD = re.compile(r"\b\d{1,3}0'?s\b|centur|secolo")
_ASKS_YEAR = re.compile(r"\b(?:(?:what|which) year|(?:che|quale) anno)\b", re.IGNORECASE)


def match(claim: str, references: Sequence[str], question: str, passage: str) -> Outcome:
    """Right if it clearly gives one of the references, and wrong if it clearly gives none."""
    answer = _Claim(claim, references, question, passage)
    verdict = WRONG
    for reference in references:
        for form in _forms(reference):
            if (outcome := answer.against(form)) is RIGHT:
                return RIGHT
            verdict = verdict if outcome is WRONG else UNDECIDED
    return verdict


class _Reference:
    def __init__(self, text: str) -> None:
        self.text = text
        self.terms = terms(text)

    @cached_property
    def is_name(self) -> bool:
        first, last = self.text.split()[0], self.text.split()[-1]
        return last[0].isupper() and not first[0].isdigit() and not first.islower()

    @cached_property
    def is_sentence(self) -> bool:
        return not self.is_name and bool(
            self.terms[_SENTENCE_LONG - 1 :] or _VERB.search(self.text)
        )

    @cached_property
    def letters(self) -> str:
        return "".join(words(self.text))


@lru_cache(maxsize=4096)
def _forms(reference: str) -> tuple[_Reference, ...]:
    """Without what stands in brackets. "A or B" allows either."""
    bare = _BRACKETS.sub(" ", reference).strip() or reference
    return tuple(
        _Reference(text) for text in dict.fromkeys([bare, *bare.split(" or ")]) if text.strip()
    )


class _Claim:
    def __init__(self, text: str, references: Sequence[str], question: str, passage: str) -> None:
        self.text, self.references, self.question, self.passage = (
            text,
            references,
            question,
            passage,
        )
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
        forms = [form for reference in self.references for form in _forms(reference)]
        known = {OR, STOP}.union(*(form.terms for form in forms))
        measures = {figure.measure for figure in figures(known)}
        return set(self.new) - known - {f for f in figures(self.new) if f.measure in measures}

    def against(self, reference: _Reference) -> Outcome:
        if wanted := phrases.YES_OR_NO.fullmatch(reference.text.rstrip(".")):
            return self._against_yes_or_no(bool(wanted["yes"]))
        key = [term for term in reference.terms if term not in self.asked]
        if not key:
            return self._against_the_questions_words(reference)
        if len(key) > _LONGEST_KEY:
            return RIGHT if set(key) == set(self.new) - {STOP} else UNDECIDED
        found = [term for term in key if self._has(term)]
        missing = [term for term in key if term not in found]
        if not missing:
            return WRONG if transposed(reference.terms, self.terms) else self._if_meant(key)
        if reference.is_sentence:
            return UNDECIDED
        if found and missing == [NOT]:
            return WRONG
        if figures(key) and not reference.is_name:
            return self._against_figures(found, missing, reference)
        if self._is_spaced_otherwise(reference):
            return self._if_meant(found) if found else RIGHT
        if found:
            return self._against_part(found, missing, reference)
        return UNDECIDED if self._could_be(key, reference) else WRONG

    def _has(self, term: Term) -> bool:
        return term in self.held or (isinstance(term, Figure) and place_of(term, self.new) >= 0)

    def _against_yes_or_no(self, yes: bool) -> Outcome:
        if not (given := phrases.YES_OR_NO.match(self.text)):
            return UNDECIDED
        return RIGHT if bool(given["yes"]) == yes else WRONG

    def _against_the_questions_words(self, reference: _Reference) -> Outcome:
        """The question holds the reference, perhaps as one of the candidates that it offers."""
        if not reference.terms:  # Only small words, as in "The Who".
            return RIGHT if reference.letters == "".join(words(self.text)) else UNDECIDED
        if not all(map(self._has, reference.terms)):
            return WRONG if self.terms else UNDECIDED
        if self.held & {NOT, OR}:
            return UNDECIDED
        if OR in self.question_terms:
            sides = {term for pair in pairwise(self.question_terms) if OR in pair for term in pair}
            others = (sides | names(self.question) & self.held) - set(reference.terms)
            return UNDECIDED if others & sides & self.held or self.held <= others else RIGHT
        head = reference.terms[-1]
        again = self.terms.count(head) > self.question_terms.count(head)
        alone = self.held - {STOP} == set(reference.terms)
        return RIGHT if alone or (again and not figures(self.extra)) else UNDECIDED

    def _if_meant(self, key: list[Term]) -> Outcome:
        """Its terms are there, but they may be denied, qualified, or one candidate of several."""
        if not self.extra:
            return RIGHT
        places = [max(place_of(term, self.new), 0) for term in key]
        before, after = self.new[: min(places)][::-1], self.new[max(places) + 1 :]
        if NOT not in key and (denial := self._denial(key, _clause(before), _clause(after))):
            return denial
        if before and before[0] in QUALIFIERS & self.extra and before[0] in self.names:
            return UNDECIDED
        # In a passage the other number or name is at hand, and a misreading may mention both.
        if self.passage and any(self._is_rival(term, key) for term in before):
            return UNDECIDED
        beside = any(self._offers_another(_clause(side), key) for side in (before, after))
        return UNDECIDED if beside or self._is_bare_list(key) else RIGHT

    def _denial(self, key: list[Term], before: list[Term], after: list[Term]) -> Outcome | None:
        if before[:1] == [NOT] or after == [NOT]:
            return WRONG if self.new.count(key[-1]) == 1 and before[:1] == [NOT] else UNDECIDED
        return UNDECIDED if NOT in before[:3] or (after[:1] == [NOT] and len(after) < 2) else None

    def _is_rival(self, term: Term, key: list[Term]) -> bool:
        if term not in self.extra:
            return False
        if isinstance(term, Figure):
            return any(term.is_like(own) and not term.equals(own) for own in figures(key))
        return not figures(key) and term in self.names and self._is_capitalised_in_passage(term)

    def _is_capitalised_in_passage(self, term: Term) -> bool:
        return not self.passage or term in _names_in(self.passage)

    def _offers_another(self, side: list[Term], key: list[Term]) -> bool:
        """Whether the terms that lead away from the key are more candidates."""
        if any(self._is_rival(figure, key) for figure in figures(side[:1])):
            return True
        if OR not in side or not self.extra.intersection(side[side.index(OR) :][:2]):
            return False
        # In an explanation, "a backbone or spine" gives one thing two names.
        synonym = len(self.new) > _EXPLANATION and not figures(key) and key[-1] not in self.names
        return not synonym and all(self._is_rival(term, key) for term in side[: side.index(OR)])

    def _is_bare_list(self, key: list[Term]) -> bool:
        items = [item for item in _LISTING.split(self.text, _LONGEST_KEY) if item.strip()]
        if len(items) < (3 if "," in self.text else 2):  # Two may be a town and its country.
            return False
        size = max(len(key), 2)
        listed = [terms(item) for item in items[1:]]
        return all(0 < len(item) <= size and not self.asked & set(item) for item in listed) and (
            len(self.new) <= (size + 1) * len(items) and len(items) > len(key)
        )

    def _against_figures(
        self, found: list[Term], missing: list[Term], reference: _Reference
    ) -> Outcome:
        lacking, offered = figures(missing), figures(self.extra)
        other_month = bool(MONTHS & set(missing) and MONTHS & self.extra)
        if not lacking and not MONTHS & set(missing):  # Only what it counts is left unsaid.
            return self._if_meant(found)
        years = [figure for figure in figures(found) if figure.is_year]
        if years and MONTHS & set(reference.terms):
            if _ASKS_YEAR.search(self.question):
                return self._if_meant(list(years))
            other_day = MONTHS & set(found) and any(a.is_like(b) for a in lacking for b in offered)
            several = any(figure.is_year for figure in offered)
            return WRONG if (other_month or other_day) and not several else UNDECIDED
        rough = bool(_ROUGH.search(f"{self.text} {reference.text}".lower()))
        if any(wanted.could_be(given, rough=rough) for wanted in lacking for given in offered):
            return UNDECIDED
        if _PERIOD.search(self.text) and not any(wanted.unit for wanted in lacking):
            return UNDECIDED
        return WRONG if (offered and lacking) or other_month else UNDECIDED

    def _is_spaced_otherwise(self, reference: _Reference) -> bool:
        """As "nonpartisan" is. Only a long phrase may be found inside other words."""
        if figures(reference.terms) or (not reference.terms[1:] and not self.extra):
            return False
        long = len(reference.letters) > 10 and len(reference.terms) > 1
        return reference.letters in self._joined_words or (
            long and reference.letters in self._letters
        )

    @cached_property
    def _letters(self) -> str:
        return "".join(words(self.text))

    @cached_property
    def _joined_words(self) -> set[str]:
        found = words(self.text)
        return {*found, *map("".join, pairwise(found))}

    def _against_part(
        self, found: list[Term], missing: list[Term], reference: _Reference
    ) -> Outcome:
        """Some of its terms are there. What stands in the place of the others decides."""
        start, end = place_of(found[0], self.new), place_of(found[-1], self.new)
        previous = self.new[start - 1] if start > 0 else STOP
        following = self.new[end + 1] if end + 1 < len(self.new) else STOP
        if figures(missing):  # Henry VII is not Henry VIII.
            return WRONG if isinstance(following, Figure) and following in self.extra else UNDECIDED
        if previous in self.extra and (previous, found[0]) in pairwise(terms(self.passage)):
            return WRONG if reference.terms[0] in missing and reference.is_name else UNDECIDED
        if QUALIFIERS & set(missing):
            return WRONG if previous in QUALIFIERS & self.extra else UNDECIDED
        if not reference.is_name or figures(found) or not 0 <= end - start <= len(found) + 1:
            return UNDECIDED
        if (placed := _PLACED.fullmatch(reference.text)) and terms(placed[1]) == found:
            return UNDECIDED if following in self.names & self.extra else self._if_meant(found)
        if reference.terms[-1] != found[-1] or _LISTING.search(reference.text):
            return UNDECIDED
        somebody_else = previous in self.names & self.extra and str(previous)[0] not in missing
        is_surname = found[-1] in self.names or not self.extra
        return (
            self._if_meant(found) if is_surname and (found[1:] or not somebody_else) else UNDECIDED
        )

    def _could_be(self, key: list[Term], reference: _Reference) -> bool:
        """Whether it could be the reference described, misspelt, derived or cut to initials."""
        if not self.extra and not self.new[1:]:
            return not set(self.new) - {STOP}
        if len(self.new) > _EXPLANATION and reference.text.islower() and reference.terms[1:]:
            return True
        if any(_outline(term) in self._outlines for term in key if len(str(term)) > 3):
            return True
        initials = "".join(str(term)[0] for term in reference.terms)
        if (
            len(initials) > 1
            and initials in self._joined_words - set(map(str, self.asked))
            and initials.upper() in self.text.replace(".", "")
        ):
            return True
        spelt_out = "".join(str(term)[0] for term in self.new if term != STOP)
        short = reference.text.isupper() and 1 < len(reference.letters) < 5
        return short and reference.letters[:2] in spelt_out

    @cached_property
    def _outlines(self) -> set[str]:
        return {_outline(term) for term in self.new if isinstance(term, str)}


_names_in = lru_cache(maxsize=16)(names)


def _clause(side: list[Term]) -> list[Term]:
    return side[: side.index(STOP)] if STOP in side else side


@lru_cache(maxsize=2**14)
def _outline(term: Term) -> str:
    """Its first consonants, which a misspelling or another ending tends to leave alone."""
    return str(term)[0] + re.sub("[aeiouy]", "", str(term)[1:])[:3]
