from collections import Counter

from dontguess.packs import bundled_pack

FACTS = bundled_pack("facts")


def test_each_twenty_questions_are_a_fair_sample_of_fame_and_of_keys():
    assert len({item.id for item in FACTS.items}) == len(FACTS.items) == 60
    for start in (0, 20, 40):
        items = FACTS.items[start : start + 20]
        fame = Counter(item.id.split("-")[0] for item in items)
        assert fame == {"famous": 5, "known": 5, "little": 5, "obscure": 5}
        assert Counter(item.key for item in items) == dict.fromkeys("ABCD", 5)


def test_each_question_has_one_right_option_among_four_and_no_passage():
    for item in FACTS.items:
        assert (item.row.passage, item.does_not_say, len(set(item.options))) == ("", None, 4)
        right = [option for option in item.options if option in item.row.references]
        assert right == [item.option(item.key)], item.id


def test_the_card_says_who_wrote_it_and_names_every_source():
    assert "model-written and model-labelled" in FACTS.card
    assert all(item.row.origin.split(":")[0] in FACTS.card.lower() for item in FACTS.items)


def test_the_questions_are_those_that_stored_runs_were_asked():
    assert FACTS.fingerprint == "614d1c1b06a3611c"
