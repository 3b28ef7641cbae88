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
from ..splitting import Cut, words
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
_ASKS_WHEN = re.compile(r"(?:when|quando)\b(?!.*\b(?:da(?:y|te|ta)|month|giorno|mese|DD)\b)", re.I)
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
    def is_figure(self) -> bool:
        """A number or a date, and not a title or a phrase that has one in it."""
        other = [term for term in self.terms if isinstance(term, str) and term not in MONTHS]
        short = len(other) < 2 or any(map(str.isdigit, self.text))
        return bool(figures(self.terms)) and short and not (other and self.is_name)

    @cached_property
    def letters(self) -> str:
        return "".join(words(self.text, Cut.SIGNED))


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
        if not reference.terms:
            return self._against_small_words(reference)
        key = [term for term in reference.terms if term not in self.asked]
        if not key:
            return self._against_the_questions_words(reference)
        if len(key) > _LONGEST_KEY:
            return RIGHT if set(key) == set(self.new) - {STOP} else UNDECIDED
        found = [term for term in key if self._has(term)]
        if missing := [term for term in key if term not in found]:
            return self._against_mismatch(found, missing, reference)
        return WRONG if transposed(reference.terms, self.terms) else self._if_meant(key)

    def _against_mismatch(
        self, found: list[Term], missing: list[Term], reference: _Reference
    ) -> Outcome:
        if reference.is_sentence:
            return UNDECIDED
        if found and missing == [NOT]:
            return WRONG
        if reference.is_figure and (figures(found + missing) or MONTHS.intersection(missing)):
            return self._against_figures(found, missing, reference)
        if self._is_spaced_otherwise(reference):
            return self._if_meant(found) if found else RIGHT
        if found:
            return self._against_part(found, missing, reference)
        return UNDECIDED if self._could_be(reference) else WRONG

    def _has(self, term: Term) -> bool:
        return term in self.held or (isinstance(term, Figure) and place_of(term, self.new) >= 0)

    def _against_yes_or_no(self, yes: bool) -> Outcome:
        if not (given := phrases.YES_OR_NO.match(self.text)):
            return UNDECIDED
        return RIGHT if bool(given["yes"]) == yes else WRONG

    def _against_small_words(self, reference: _Reference) -> Outcome:
        """As "The Who" is, or a symbol. These turn up in any sentence, so they must stand alone."""
        wanted, given = (text.casefold().strip(" .") for text in (reference.text, self.text))
        if wanted == given:
            return RIGHT
        return UNDECIDED if not self.extra or f" {wanted}" in f" {given}" else WRONG

    def _against_the_questions_words(self, reference: _Reference) -> Outcome:
        """The question holds the reference, perhaps as one of the candidates that it offers."""
        own = set(reference.terms)
        if not all(map(self._has, own)):
            return WRONG if self.terms else UNDECIDED
        if self.held & {NOT, OR}:
            return UNDECIDED
        if OR in self.question_terms:
            offered = {
                term for pair in pairwise(self.question_terms) if OR in pair for term in pair
            }
            return UNDECIDED if (offered - own) & self.held else RIGHT
        head = reference.terms[-1]
        once_more = self.terms.count(head) > self.question_terms.count(head)
        alone = self.held - {STOP} == own
        return RIGHT if alone or (once_more and not figures(self.extra)) else UNDECIDED

    def _if_meant(self, key: list[Term]) -> Outcome:
        """Its terms are there, but they may be denied, qualified, or one candidate of several."""
        if not self.extra:
            return RIGHT
        places = [max(place_of(term, self.new), 0) for term in key]
        before, after = self.new[: min(places)][::-1], self.new[max(places) + 1 :]
        if NOT in self.extra and before[:1] == [NOT] and self.new.count(key[-1]) == 1:
            return WRONG
        around = _clause(before)[:3] + _clause(self.new[min(places) : max(places)])
        if NOT in self.extra and (NOT in around or _clause(after) == [NOT]):
            return UNDECIDED
        if before and before[0] in QUALIFIERS & self.extra and before[0] in self.names:
            return UNDECIDED
        beside = any(self._offers_another(_clause(side), key) for side in (before, after))
        mixed = self.passage and self._mixes_in_the_passages_rivals(before, key)
        return UNDECIDED if beside or mixed or self._is_bare_list(key) else RIGHT

    def _mixes_in_the_passages_rivals(self, before: list[Term], key: list[Term]) -> bool:
        """A misreading may name the right thing too: after another, or as "wool and salt"."""
        if any(self._is_rival(term, key) for term in before):
            return True
        sides = [terms(side) for side in re.split(" and | e ", self.text, maxsplit=_LONGEST_KEY)]
        joined = ({*left[-1:], *right[:1]} for left, right in pairwise(sides))
        return any(
            pair & set(key) and pair & self.extra & _terms_in(self.passage) for pair in joined
        )

    def _is_rival(self, term: Term, key: list[Term]) -> bool:
        if term not in self.extra:
            return False
        if isinstance(term, Figure):
            return any(term.is_like(own) and not term.equals(own) for own in figures(key))
        named = term in self.names and (not self.passage or term in _names_in(self.passage))
        return named and term not in MONTHS and not figures(key)

    def _offers_another(self, side: list[Term], key: list[Term]) -> bool:
        """Whether the terms that lead away from the key are more candidates."""
        if any(self._is_rival(figure, key) for figure in figures(side[:1])):
            return True
        if OR not in side:
            return False
        between, beyond = side[: side.index(OR)], side[side.index(OR) + 1 :][:2]
        if figures(key):
            return not between and bool(self.extra.intersection(figures(beyond)))
        # In an explanation, "a backbone or spine" gives one thing two names.
        if len(self.new) > _EXPLANATION and key[-1] not in self.names:
            return False
        listed = len(self.new) <= _SENTENCE_LONG or all(self._is_rival(t, key) for t in between)
        return listed and bool(self.extra.intersection(beyond))

    def _is_bare_list(self, key: list[Term]) -> bool:
        """Whether it is several short items, and no other of them is a reference too."""
        items = [item for item in _LISTING.split(self.text, _LONGEST_KEY) if item.strip()]
        fewest = 3 if "," in self.text else 2  # Two with a comma may be a town and its country.
        if figures(key) or len(items) < max(fewest, len(key) + 1):
            return False
        size, accepted = max(len(key), 2), set(self.new) - self.extra - {OR, STOP, *key}
        if accepted or len(self.new) > (size + 1) * len(items):
            return False
        later = map(terms, items[1:])
        return all(0 < len(item) <= size and self.asked.isdisjoint(item) for item in later)

    def _against_figures(
        self, found: list[Term], missing: list[Term], reference: _Reference
    ) -> Outcome:
        lacking, offered = figures(missing), figures(self.extra)
        if not lacking and MONTHS.isdisjoint(missing):  # Only what it counts is left unsaid.
            return self._if_meant(found)
        is_date = not MONTHS.isdisjoint(reference.terms)
        if is_date and any(figure.is_year for figure in figures(found)):
            return self._against_day_of_year(found, missing)
        rough = bool(_ROUGH.search(f"{self.text} {reference.text}".lower()))
        if any(wanted.could_be(given, rough=rough) for wanted in lacking for given in offered):
            return UNDECIDED
        if _PERIOD.search(self.text) and not any(wanted.unit for wanted in lacking):
            return UNDECIDED
        another = (offered and lacking) or (is_date and MONTHS & self.extra)
        return WRONG if another else UNDECIDED

    def _against_day_of_year(self, found: list[Term], missing: list[Term]) -> Outcome:
        """The year is right. The month or the day is another, or is left out."""
        years: list[Term] = [figure for figure in figures(found) if figure.is_year]
        if _ASKS_YEAR.search(self.question):
            return self._if_meant(years)
        offered = figures(self.extra)
        other_month = MONTHS.intersection(missing) and MONTHS & self.extra
        other_day = MONTHS.intersection(found) and figures(missing) and offered
        if other_month or other_day:  # Beside another year, they may belong to another date.
            return UNDECIDED if any(figure.is_year for figure in offered) else WRONG
        # People take the year as an answer to a bare "when", but not to "on what day".
        enough = _ASKS_WHEN.match(self.question) and not self.passage
        return self._if_meant(years) if enough else UNDECIDED

    def _is_spaced_otherwise(self, reference: _Reference) -> bool:
        """As "nonpartisan" is. Only a long phrase may be found inside other words."""
        if figures(reference.terms):
            return False
        if len(reference.letters) > 10 and len(reference.terms) > 1:
            return reference.letters in self._letters
        return reference.letters in self._joined_words

    @cached_property
    def _letters(self) -> str:
        return "".join(words(self.text, Cut.SIGNED))

    @cached_property
    def _joined_words(self) -> set[str]:
        found = words(self.text)
        return {*found, *map("".join, pairwise(found))}

    def _against_part(
        self, found: list[Term], missing: list[Term], reference: _Reference
    ) -> Outcome:
        """Some of its terms are there. What stands in the place of the others decides."""
        start, end = place_of(found[0], self.new), place_of(found[-1], self.new)
        previous, following = [STOP, *self.new][start], [*self.new, STOP][end + 1]
        if figures(missing):  # Henry VII is not Henry VIII.
            return WRONG if following in figures(self.extra) else UNDECIDED
        if QUALIFIERS.intersection(missing):
            return WRONG if previous in QUALIFIERS & self.extra else UNDECIDED
        if figures(found) or not 0 <= end - start <= len(found) + 1:
            return UNDECIDED
        if reference.terms[-1] in missing:
            return self._against_opening(found, following, reference)
        if _LISTING.search(reference.text):
            return UNDECIDED
        return self._against_ending(found, missing, previous, reference)

    def _against_opening(
        self, found: list[Term], following: Term, reference: _Reference
    ) -> Outcome:
        """John Brown is not John Smith, and "Oslo" is enough for "Oslo, Norway"."""
        placed = _PLACED.fullmatch(reference.text)
        if not reference.is_name:
            return UNDECIDED
        if following in self.extra and following in self.names:
            another = self._is_rival(following, found) and not self._could_be(reference)
            return WRONG if another and not placed else UNDECIDED
        only_one = not self.extra and terms(self.passage).count(found[0]) == 1
        enough = only_one or (placed and terms(placed[1]) == found)
        return self._if_meant(found) if enough else UNDECIDED

    def _against_ending(
        self, found: list[Term], missing: list[Term], previous: Term, reference: _Reference
    ) -> Outcome:
        """A surname is enough, unless it has another first name: perhaps a nickname, perhaps not."""
        replaced = previous in self.extra and str(previous)[0] not in missing
        if not reference.is_name:
            enough = len(found) > 1 and len(missing) == 1 and not replaced
            return self._if_meant(found) if enough else UNDECIDED
        if replaced and previous in self.names and len(found) == 1:
            return WRONG if (previous, found[0]) in pairwise(terms(self.passage)) else UNDECIDED
        return self._if_meant(found) if found[-1] in self.names or not self.extra else UNDECIDED

    def _could_be(self, reference: _Reference) -> bool:
        """Whether it could be the reference described, misspelt, derived or cut to initials."""
        if not set(self.new) - {STOP}:
            return True
        if len(self.new) > _EXPLANATION and not reference.is_name:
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
