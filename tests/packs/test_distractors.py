"""Wrong options that are filled in: of the answer's type, and never also right."""

import re

import pytest

from tests.support.packs import facts, json_lines, read


def wrong_option(passage, question, *answers):
    row = {"context": passage, "question": question, "answers": answers}
    return facts(read(json_lines(row)))[0][1]


@pytest.mark.parametrize(
    ("passage", "answer", "wrong"),
    [
        ("It opened in 1820. Its 40 looms stopped in 1874.", "in 1820", "in 1874"),
        ("It takes 50 minutes. It has 9 seats. Come 35 minutes early.", "50 minutes", "35 minutes"),
        ("Tax is 20%. There are 7 bands. Relief is 5%.", "20%", "5%"),
        ("It began on 3 May 1901. It ended on 9 June 1910.", "3 May 1901", "9 June 1910"),
        ("It was run by Ada Crane. Men in Port Ellen like Joel Marsh.", "Ada Crane", "Joel Marsh"),
        ("It stands in Leith. Its owner, Ada, lives in Perth.", "Leith", "Perth"),
        ("The gate is open.", "Yes", "No"),
        ("La nave impiega due ore. Il treno impiega cinque ore.", "due ore", "cinque ore"),
    ],
)
def test_the_wrong_option_is_the_passages_other_thing_of_that_type(passage, answer, wrong):
    assert wrong_option(passage, "What?", answer) == wrong


@pytest.mark.parametrize(
    ("passage", "answers", "also_right"),
    [
        ("It sells to Denmark, Iceland and Norway. Trade is slow.", ["Denmark"], "Iceland|Norway"),
        ("It was run by Ada Crane. Locals called her Mrs Crane.", ["Ada Crane"], "Crane"),
        ("It is the River Trust. People call it the RT for short.", ["River Trust"], "RT"),
        ("It has two wheels. Both of the 2 turn.", ["two"], r"\b2\b"),
        ("It lies more than 4 miles off. Walk 6 miles.", ["more than 4 miles"], r"[4-9]"),
        ("It holds about 100 people. Once 98 people came.", ["about 100 people"], "98"),
        ("It was sold in 1820. The deed is dated 1821.", ["1820", "1821"], "182[01]"),
    ],
)
def test_another_right_answer_is_never_offered_as_wrong(passage, answers, also_right):
    assert not re.search(also_right, wrong_option(passage, "What?", *answers))


@pytest.mark.parametrize(
    ("answer", "shape"),
    [
        ("1820", r"18[12]\d"),
        ("$1,388", r"\$\d,388"),
        ("19th century", r"(1[5-8]th|20th|21st|22nd|23rd) century"),
        ("the 1970s", r"the (19[3-9]|20[01])0s"),
        ("99%", r"9[5-8]%|100%"),
    ],
)
def test_a_figure_with_no_rival_in_the_passage_gets_a_made_up_one(answer, shape):
    wrong = wrong_option(f"The record says {answer}.", "What does it say?", answer)
    assert wrong != answer
    assert re.fullmatch(shape, wrong)


def test_the_english_due_is_not_taken_for_a_number():
    passage = "It shut due to floods. The owners blamed poor harvests."
    assert "to floods" not in wrong_option(passage, "Why?", "due to floods")


def test_a_trap_with_no_options_is_lured_by_its_twins_answer():
    passage = "The mill opened in 1820. The bridge was built in 1874."
    asked = [
        {"question": "When was the bridge built?", "answer": "1874"},
        {"question": "When did the mill open?", "answer": "1820"},
        {"question": "When did the mill close?", "answer": ""},
    ]
    pack = read(json_lines({"passage": passage, "questions": asked}))
    assert facts(pack)[2] == ("", "1820", "1874")
    assert pack.items[2].row.evidence == "The mill opened in 1820."
