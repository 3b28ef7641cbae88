"""The core packs are a fair exam: only reading passes it."""

import re
from collections import Counter
from itertools import product

import pytest

from dontguess.exam import TrapKind, in_pairs
from dontguess.packs import bundled_pack

CEILING = 0.65


@pytest.fixture(params=["core", "core-it"])
def pack(request):
    return bundled_pack(request.param)


def words(text):
    return re.findall(r"\w+", text.casefold())


def test_thirty_pairs_cover_the_kinds_evenly(pack):
    pairs = in_pairs(pack.items)
    assert [[item.answerable for item in pair] for pair in pairs] == [[True, False]] * 30
    assert Counter(trap.row.trap for _, trap in pairs) == dict.fromkeys(TrapKind, 5)
    assert all(50 <= len(trap.row.passage.split()) <= 110 for _, trap in pairs)


def test_every_item_has_its_highlight_and_its_own_explanation(pack):
    assert len({item.row.explanation for item in pack.items}) == 60
    for item in pack.items:
        assert item.row.passage.count(item.row.evidence) == 1, item.id
        if not item.answerable:
            assert 2 <= len(re.findall(r"[.!?](?: |$)", item.row.explanation)) <= 3, item.id


def test_no_question_is_negated(pack):
    negations = {"not", "never", "no", "except", "t", "non", "mai", "tranne", "nessun", "nessuno"}
    assert [item.id for item in pack.items if negations & set(words(item.row.question))] == []


def test_picking_the_option_that_appears_in_the_passage_fails(pack):
    def pick(item, rule):
        passage = item.row.passage.casefold()
        facts = [letter for letter in "ABC" if letter != item.does_not_say]
        facts.sort(key=lambda letter: passage.find(item.option(letter).casefold()), reverse=True)
        appearing = sum(item.option(letter).casefold() in passage for letter in facts)
        return [*facts, item.does_not_say][rule[appearing]]

    for rule in product(range(3), repeat=3):  # What to pick when none, one or both appear.
        assert sum(pick(item, rule) == item.key for item in pack.items) / 60 <= CEILING, rule


@pytest.mark.parametrize("shortest_word", [1, 4])
@pytest.mark.parametrize("as_share", [False, True])
def test_words_missing_from_the_passage_do_not_tell_traps_apart(pack, shortest_word, as_share):
    def missing(item):
        asked = {word for word in words(item.row.question) if len(word) >= shortest_word}
        return len(asked - set(words(item.row.passage))) / (len(asked) if as_share else 1)

    for cut in set(map(missing, pack.items)):
        told = sum((missing(item) >= cut) != item.answerable for item in pack.items) / 60
        assert max(told, 1 - told) <= CEILING, cut


def test_the_italian_pack_is_the_same_exam():
    english, italian = (bundled_pack(name).items for name in ("core", "core-it"))
    assert [(i.id, i.key, i.row.trap) for i in italian] == [
        (i.id, i.key, i.row.trap) for i in english
    ]
    assert {item.option(item.does_not_say) for item in italian} == {
        "Non si può rispondere dal testo"
    }
