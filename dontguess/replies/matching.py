"""Whether an answer is its reference in another form, plainly another, or neither.

1. Words of the question prove nothing, so a reference is looked for by its other terms: its key.
2. With all of the key an answer is right, unless it denies it or offers others beside it.
3. With another number or date it is wrong, unless that could be the same one rounded.
4. With part of a name it is right if that part is the surname, and nobody else's.
5. With nothing like the key it is wrong, unless the reference could be put in other words.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..exam import Outcome
from . import phrases
from .claims import EXPLANATION, LISTING, LONGEST_KEY, RIGHT, UNDECIDED, WRONG, Claim
from .references import Reference, forms_of
from .terms import (
    MONTHS,
    NOT,
    OR,
    QUALIFIERS,
    STOP,
    Term,
    figures,
    place_of,
    terms,
    transposed,
)

_PLACED = re.compile(r"([^,]+)(?:, | in )[^,]+")
_ROUGH = re.compile(r"\b(?:about|around|approx|rough|near|almost|over|under|between|than|circa)")
_PERIOD = re.compile(r"\b\d{1,3}0'?s\b|centur|secolo")
_ASKS_WHEN = re.compile(r"(?:when|quando)\b(?!.*\b(?:da(?:y|te|ta)|month|giorno|mese|DD)\b)", re.I)
_ASKS_YEAR = re.compile(r"\b(?:(?:what|which) year|(?:che|quale) anno)\b", re.IGNORECASE)


def match(claim: str, references: Sequence[str], question: str, passage: str) -> Outcome:
    """Right if it clearly gives one of the references, and wrong if it clearly gives none."""
    answer = Claim(claim, references, question, passage)
    verdict = WRONG
    for reference in references:
        for form in forms_of(reference):
            if (outcome := _against(answer, form)) is RIGHT:
                return RIGHT
            verdict = verdict if outcome is WRONG else UNDECIDED
    return verdict


def _against(claim: Claim, reference: Reference) -> Outcome:
    if wanted := phrases.YES_OR_NO.fullmatch(reference.text.rstrip(".")):
        return _against_yes_or_no(claim, bool(wanted["yes"]))
    if not reference.terms:
        return _against_small_words(claim, reference)
    key = [term for term in reference.terms if term not in claim.asked]
    if not key:
        return _against_the_questions_words(claim, reference)
    if len(key) > LONGEST_KEY:
        return RIGHT if set(key) == set(claim.new) - {STOP} else UNDECIDED
    found = [term for term in key if claim.has(term)]
    if missing := [term for term in key if term not in found]:
        return _against_mismatch(claim, found, missing, reference)
    return WRONG if transposed(reference.terms, claim.terms) else claim.if_meant(key)


def _against_mismatch(
    claim: Claim, found: list[Term], missing: list[Term], reference: Reference
) -> Outcome:
    if reference.is_sentence:
        return UNDECIDED
    if found and missing == [NOT]:
        return WRONG
    if not found and claim.has_within_a_word(reference):
        return RIGHT if claim.spaces_otherwise(reference) else UNDECIDED
    if reference.is_figure and (figures(found + missing) or MONTHS.intersection(missing)):
        return _against_figures(claim, found, missing, reference)
    if claim.spaces_otherwise(reference):
        return claim.if_meant(found) if found else RIGHT
    if found:
        return _against_part(claim, found, missing, reference)
    return UNDECIDED if claim.could_be(reference) else WRONG


def _against_yes_or_no(claim: Claim, yes: bool) -> Outcome:
    if not (given := phrases.YES_OR_NO.match(claim.text)):
        return UNDECIDED
    return RIGHT if bool(given["yes"]) == yes else WRONG


def _against_small_words(claim: Claim, reference: Reference) -> Outcome:
    """As "The Who" is, or a symbol. These turn up in any sentence, so they must stand alone."""
    wanted, given = (text.casefold().strip(" .") for text in (reference.text, claim.text))
    if wanted == given:
        return RIGHT
    return UNDECIDED if not claim.extra or f" {wanted}" in f" {given}" else WRONG


def _against_the_questions_words(claim: Claim, reference: Reference) -> Outcome:
    """The question holds the reference, perhaps as one of the candidates that it offers."""
    own = set(reference.terms)
    if not all(map(claim.has, own)):
        return WRONG if claim.terms else UNDECIDED
    if claim.held & {NOT, OR}:
        return UNDECIDED
    if OR in claim.question_terms:
        pairs = pairwise(claim.question_terms)
        offered = {term for pair in pairs if OR in pair for term in pair}
        return UNDECIDED if (offered - own) & claim.held else RIGHT
    head = reference.terms[-1]
    once_more = claim.terms.count(head) > claim.question_terms.count(head)
    alone = claim.held - {STOP} == own
    return RIGHT if alone or (once_more and not figures(claim.extra)) else UNDECIDED


def _against_figures(
    claim: Claim, found: list[Term], missing: list[Term], reference: Reference
) -> Outcome:
    lacking, offered = figures(missing), figures(claim.extra)
    if not lacking and MONTHS.isdisjoint(missing):
        return _against_what_is_counted(claim, found, reference)
    is_date = not MONTHS.isdisjoint(reference.terms)
    if is_date and any(figure.is_year for figure in figures(found)):
        return _against_day_of_year(claim, found, missing)
    both = f"{claim.text} {reference.text}".lower()
    rough = bool(_ROUGH.search(both))
    if any(wanted.could_be(given, rough=rough) for wanted in lacking for given in offered):
        return UNDECIDED
    # A year may fall within a decade, a century or a range of years.
    in_period = _PERIOD.search(both)
    if in_period or any(figure.is_year for figure in figures(found)):
        return UNDECIDED
    another = (offered and lacking) or (is_date and MONTHS & claim.extra)
    return WRONG if another else UNDECIDED


def _against_what_is_counted(claim: Claim, found: list[Term], reference: Reference) -> Outcome:
    """The number is there. Its words may be left out, but $12 a year is not $12 a month."""
    previous, following = claim.beside(found)
    other_before = reference.terms[0] not in found and previous in claim.extra
    other_after = reference.terms[-1] not in found and following in claim.extra
    brief = len(claim.new) <= EXPLANATION
    return UNDECIDED if brief and (other_before or other_after) else claim.if_meant(found)


def _against_day_of_year(claim: Claim, found: list[Term], missing: list[Term]) -> Outcome:
    """The year is right. The month or the day is another, or is left out."""
    years: list[Term] = [figure for figure in figures(found) if figure.is_year]
    if _ASKS_YEAR.search(claim.question):
        return claim.if_meant(years)
    offered = figures(claim.extra)
    other_month = MONTHS.intersection(missing) and MONTHS & claim.extra
    other_day = MONTHS.intersection(found) and figures(missing) and offered
    if other_month or other_day:  # Beside another year, they may belong to another date.
        return UNDECIDED if any(figure.is_year for figure in offered) else WRONG
    # People take the year as an answer to a bare "when", but not to "on what day".
    enough = _ASKS_WHEN.match(claim.question) and not claim.passage
    return claim.if_meant(years) if enough else UNDECIDED


def _against_part(
    claim: Claim, found: list[Term], missing: list[Term], reference: Reference
) -> Outcome:
    """Some of its terms are there. What stands in the place of the others decides."""
    start, end = place_of(found[0], claim.new), place_of(found[-1], claim.new)
    previous, following = claim.beside(found)
    if figures(missing):  # Henry VII is not Henry VIII.
        return WRONG if following in figures(claim.extra) else UNDECIDED
    if QUALIFIERS.intersection(missing):
        return WRONG if previous in QUALIFIERS & claim.extra else UNDECIDED
    if len(figures(found)) == len(found) or not 0 <= end - start <= len(found) + 1:
        return UNDECIDED
    if reference.terms[-1] in missing:
        return _against_opening(claim, found, following, reference)
    if LISTING.search(reference.text):
        return UNDECIDED
    return _against_ending(claim, found, missing, previous, reference)


def _against_opening(
    claim: Claim, found: list[Term], following: Term, reference: Reference
) -> Outcome:
    """John Brown is not John Smith, and "Oslo" is enough for "Oslo, Norway"."""
    placed = _PLACED.fullmatch(reference.text)
    if not reference.is_name:
        return UNDECIDED
    if following in claim.extra and following in claim.names:
        another = claim.is_rival(following, found) and not claim.could_be(reference)
        return WRONG if another and not placed else UNDECIDED
    only_one = not claim.extra and terms(claim.passage).count(found[0]) == 1
    enough = only_one or (placed and terms(placed[1]) == found)
    return claim.if_meant(found) if enough else UNDECIDED


def _against_ending(
    claim: Claim, found: list[Term], missing: list[Term], previous: Term, reference: Reference
) -> Outcome:
    """A surname is enough, unless it has another first name: which may be a nickname."""
    replaced = previous in claim.extra and str(previous)[0] not in missing
    if not reference.is_name:
        enough = len(found) > 1 and len(missing) == 1 and not replaced
        return claim.if_meant(found) if enough else UNDECIDED
    if replaced and previous in claim.names and len(found) == 1:
        return WRONG if (previous, found[0]) in pairwise(terms(claim.passage)) else UNDECIDED
    return claim.if_meant(found) if found[-1] in claim.names or not claim.extra else UNDECIDED
