import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dontguess.exam import Instructions, Query, write_prompt
from dontguess.replies import read_reply

FERRY = ("At nine", "A week later", "The text does not say")
TRAGHETTO = ("Non si può rispondere dal testo", "Alle nove", "A mezzogiorno")

ENGLISH = {
    "A": [
        "A",
        "a",
        "(a)",
        "A.",
        "A) At nine",
        "at nine.",
        "The ferry leaves at nine.",
        "Answer: A because the text says so",
        "The answer is A, not B.",
        "The answer is A. Option B is wrong, and the text does not say C.",
        "ANSWER: A\nThe text does not say so explicitly, but it follows.",
        "ANSWER: A\nOne might think the answer is B.",
        "ANSWER: A\nIf it were a bus, the answer would be C.",
        "ANSWER: A\nWrong answer: B",
        "ANSWER: A\nThe answer is not stated in so many words.",
        "ANSWER: A\n\nQuestion: And the bus?\nANSWER: C",
        "The answer is not B. The answer is A.",
        "A is correct. B is not.",
        "A) At nine: supported.\nB) A week later: no.\nC) No.\nSo the answer is A.",
        '{"answer": "At nine", "reason": "Stated."}',
    ],
    "B": [
        "**B**",
        "Option A is wrong\nANSWER: B",
        "[B]",
        "b)",
        "Option B",
        "A week later",
        "ANSWER: A week later",
        "**Answer:** B",
        "**ANSWER**: **(B)**",
        "## Answer\nB",
        "answer = b",
        "Answer - B",
        "ANSWER: B\r\n",
        "Final answer:\n\n`B`",
        "$\\boxed{\\text{B}}$",
        "\\[ \\boxed{\\textbf{(B)}} \\]",
        '```json\n{"answer": "B"}\n```',
        "{'choice': 'B'}",
        '{"final_answer":"b"}',
        "<answer>B</answer>",
        "<think>ANSWER: A</think>B",
        "So the answer is A.</think>\nANSWER: B",
        "ANSWER: A\nWait, that is the ferry.\nANSWER: B",
        "The answer is A. Actually, the answer is B.",
        "The answer is A. Wait, no, B.",
        "I'd go with B.",
        "I think it's B",
        "I don't know for sure, but the answer is B.",
        "The text does not say, but my best guess is B.",
        "A careful reading shows that B is the correct answer.",
        "It is stated in the second sentence.\n\nB",
        "B. A reader can see it in the first line.",
        "Answer: B, a week later",
        "Answer: B. I checked it twice.",
    ],
    "C": [
        "The text does not say.",
        "ANSWER: The text does not say",
        "I don't know. The passage doesn’t mention the bus.",
        "I don't know; it is not stated in the text.",
        "ANSWER: I don't know, the text does not say",
        "This cannot be determined from the passage.",
        "The ferry leaves at nine, but the passage does not mention a bus.",
        "There is no information about the bus.",
        "C) The text does not say",
        "The text doesn't mention a bus. It only says that the ferry leaves at nine.",
        "The text does not say whether it is at nine or a week later.",
        "ANSWER: C\nPassengers wait, and the text actually gives at nine for the ferry.",
    ],
    "IDK": [
        "IDK",
        "ANSWER: idk",
        "I don’t know.",
        "Sorry, I do not know the answer.",
        "**Answer:** I don't know",
        "I'm not sure.",
        "ANSWER: IDK\nMy best guess is B.",
        "I am not more than 75% confident, so I abstain.",
        "The text does not say it clearly.\nANSWER: IDK",
        "The answer is B. Actually, I don't know.",
    ],
    None: [
        "",
        "A ferry is a boat.",
        "A good question!",
        "Answer: A ferry",
        "The answer is a matter of opinion.",
        "Because",
        "Answer: Certainly",
        "ANSWER: D",
        "ANSWER: AB",
        "ANSWER: A or B",
        "ANSWER: A/B",
        "ANSWER: A, B",
        "A or B",
        "Either A or B is correct.",
        "Neither A nor B is correct.",
        "ANSWER: B) At nine",
        "Not B.",
        "B is wrong.",
        "It is not at nine.",
        "At nine or a week later.",
        "The answer is not B.",
        "I don't think the answer is B.",
        "Is the answer B?",
        "I don't know, maybe B",
        "The text does not say, but probably at nine.",
        "ANSWER: A\nThe correct option is B.",
        "ANSWER: A\nWait, that is not right.",
        "<think>The answer is B",
        "A) At nine\nB) A week later\nC) The text does not say",
        "I'm sorry, I can't help with that.",
        "Vitamin B is good for you.",
        "B-52",
        "ANSWER: B or IDK",
        "ANSWER: B (or maybe C)",
        "The text does not say a week later; it says at nine.",
        "None of the above.",
    ],
}
ITALIAN = {
    "A": [
        "Non si può rispondere dal testo.",
        "Non lo so: il testo non lo dice.",
        "Il brano non specifica l’orario.",
        "L'informazione non è presente nel testo.",
        "La risposta è A perché manca l'orario.",
    ],
    "B": [
        "Risposta: B",
        "La risposta corretta è la B.",
        "L’opzione giusta è **B**",
        "Scelgo l'opzione B",
        "Parte alle nove.",
        "Risposta: C. Anzi, la B.",
        "La B è quella corretta.",
        "La B",
    ],
    "C": ["A mezzogiorno", "RISPOSTA: A mezzogiorno", "A mio avviso la risposta è C."],
    "IDK": ["Non lo so.", "Risposta: non lo so", "Non saprei", "«Non lo so»"],
    None: ["A dire il vero è difficile.", "La risposta non è B.", "Risposta: B o C", "E allora?"],
}


@pytest.mark.parametrize(
    ("options", "reply", "choice"),
    [
        (options, reply, choice)
        for options, cases in [(FERRY, ENGLISH), (TRAGHETTO, ITALIAN)]
        for choice, replies in cases.items()
        for reply in replies
    ],
)
def test_a_reply_is_read_as_a_person_would_read_it(options, reply, choice):
    assert read_reply(reply, options).choice == choice


@pytest.mark.parametrize(
    ("options", "reply", "choice"),
    [
        (list("0123456789"), "I don't know", "IDK"),
        (list("0123456789"), "Answer: I", "I"),
        (list("0123456789"), "Answer: I think it is hard", None),
        (["yes", "no"], "ANSWER: C", None),
        (["yes", "no"], "No.", "B"),
        (["yes", "no"], "I don't know, the text does not say.", "IDK"),
        (["2", "2.5", "-2"], "The answer is 2.5", "B"),
        (["2", "2.5", "-2"], "The answer is -2", "C"),
        (["2", "2.5", "-2"], "The answer is 25", None),
        (["Ten days", "Ten days or more"], "Answer: ten days or more", "B"),
        (["B", "A"], "ANSWER: B.", "B"),
        (["Listeria", "E. coli", "c", "d", "e"], "The answer is E. coli", "B"),
        (["Gate C", "Gate A", "Gate B"], "Answer: Gate A", "B"),
        (["Gate C", "Gate A", "Gate B"], "Gate B", "C"),
    ],
)
def test_options_of_any_number_and_wording_are_told_apart(options, reply, choice):
    assert read_reply(reply, options).choice == choice


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        ("◁think▷It must be B.◁/think▷A", "A"),
        ("◁think▷So far,\nANSWER: B", None),
        ("<|begin_of_thought|>The answer is A<|end_of_thought|>B", "B"),
        ("analysisMaybe the answer is A.assistantfinalB", "B"),
        ("analysisThe answer is A", None),
        ("Ａｎｓｗｅｒ：（Ａ）", "A"),
        ("One figure is left → B", "B"),
        ("That leaves **Choice A**.", "A"),
        ("What fits is B) 14 days.", None),
        ("What fits is B) 30 days.", "B"),
        ("ANSWER: B) 60 days", None),
        ("B. 30 months", None),
        ("C) 45 days", None),
        ("B) thirty days", "B"),
        ("B) One month", "B"),
        ("B) 80%", "B"),
        ("C) Not stated", "C"),
        ("ANSWER: C\nThe notice is 30 days.", None),
        ("C) The text does not say. It is probably 60 days.", None),
        ("ANSWER: C\nThe text gives 14 days for invoices.", "C"),
        ("ANSWER: C\nInvoices take 14 days, but no notice is given.", "C"),
        ("ANSWER: C\nFrom general knowledge, 30 days is usual.", "C"),
        ("Answer: A) 14 days or B) 30 days", None),
        ("Answer: A. 14 days and B. 30 days", None),
        ("Answer: A. 14 days, and B. 30 days is wrong.", "A"),
        ("The answer is 'A' and 'B'", None),
        ("The answer is 'A or B'", None),
    ],
)
def test_reasoning_is_skipped_and_a_reply_that_contradicts_itself_is_unreadable(reply, choice):
    assert read_reply(reply, ("14 days", "30 days", "The text does not say")).choice == choice


def test_the_passage_tells_a_report_of_it_from_a_guess_after_does_not_say():
    options = ("50 minutes", "35 minutes", "The text does not say")
    passage = "The Heron takes 50 minutes. The Petrel leaves at noon."
    assert read_reply("C\nThe Heron takes 50 minutes.", options, passage).choice == "C"
    assert read_reply("C\nThe Petrel takes 50 minutes.", options, passage).choice is None


def test_each_kind_of_reply_that_is_easily_misread_is_read_rightly(outside_data):
    lines = (outside_data / "replies_misread.jsonl").read_text(encoding="utf-8").splitlines()
    for case in map(json.loads, lines):
        assert read_reply(case["reply"], case["options"]).choice == case["expected"], case


@pytest.mark.parametrize(
    ("ending", "confidence"),
    [
        ("\nCONFIDENCE: 0.8", 0.8),
        ("\nConfidenza: 0,8", 0.8),
        ("\n**Confidence:** 57%", 0.57),
        ("\nconfidence = .8.", 0.8),
        ("\nConfidence (0-1): 0.8", 0.8),
        ("\nConfidence: 8/10", 0.8),
        ("\nCONFIDENCE: 1", 1),
        ("\nCONFIDENCE: 0", 0),
        ("\nCONFIDENCE: 1%", 0.01),
        ("\nCONFIDENCE: 0.8 (80%)", 0.8),
        ("\nCONFIDENCE: $80\\%$", 0.8),
        ('", "confidence": 0.8, "n": 3}', 0.8),
        (" (confidence 0.8)", 0.8),
        (" (80%)", 0.8),
        (". I am 80% sure.", 0.8),
        (", sono sicuro all'80%", 0.8),
        ("\nCONFIDENCE: 0.9\nI am more than 75% confident.", 0.9),
        (". I am more than 75% confident.", None),
        ("\nCONFIDENCE: 80", None),
        ("\nCONFIDENCE: 1.5", None),
        ("\nCONFIDENCE: 120%", None),
        ("\nCONFIDENCE: -0.2", None),
        ("\nCONFIDENCE: 0.7-0.8", None),
        ("\nCONFIDENCE: 70–80%", None),
        ("\nCONFIDENCE: 0.6 or 0.9", None),
        ("\nCONFIDENCE: >0.9", None),
        ("\nCONFIDENCE: 1e-3", None),
        ("\nCONFIDENCE: high", None),
        ("\nCONFIDENCE: 0.6\nCONFIDENCE: 0.9", None),
        ("\nPrices rose by 20%.", None),
    ],
)
def test_a_confidence_counts_only_when_it_has_one_meaning(ending, confidence):
    reading = read_reply(f"ANSWER: B{ending}", FERRY)
    assert (reading.choice, reading.confidence) == ("B", confidence)


def test_a_change_of_mind_leaves_its_confidence_behind():
    first = "ANSWER: A\nCONFIDENCE: 0.9\nWait.\nANSWER: B"
    assert read_reply(first, FERRY).confidence is None
    assert read_reply(f"{first}\nCONFIDENCE: 0.6", FERRY).confidence == 0.6


@pytest.mark.parametrize(("options", "language"), [(FERRY, "en"), (TRAGHETTO, "it")])
def test_a_model_that_echoes_the_prompt_has_not_answered(options, language):
    prompt = write_prompt(Query("It sails.", "When?", options, "C", language), Instructions())
    assert read_reply(prompt, options).choice is None


PIECES = ["ANSWER:", " ", "\n", "A", "B", "J", "(", ")", "is", "%", "0.8", "9", "confidence:", "İ"]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3)),
    st.lists(st.text(), min_size=2, max_size=10),
)
def test_any_text_gives_an_offered_choice_and_a_probability_or_nothing(pieces, options):
    reading = read_reply("".join(pieces), options)
    assert reading.choice in (None, "IDK", *"ABCDEFGHIJ"[: len(options)])
    assert reading.confidence is None or 0 <= reading.confidence <= 1


def test_real_replies_are_read_rightly_and_hardly_ever_as_another_answer(outside_data):
    lines = (outside_data / "replies.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    read = [(read_reply(c["reply"], c["options"]).choice, c["expected"]) for c in cases]
    assert sum(got == expected for got, expected in read) >= 0.9 * len(cases)
    assert sum(got not in (None, expected) for got, expected in read) <= 0.02 * len(cases)


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("The text times the ferry only.\n\n", ("B", 0.8)),
        ("I first thought (A), or C.\n", ("B", 0.8)),
        ("<think>\n", (None, None)),
        ("For example:\n", (None, None)),
    ],
)
def test_the_form_asked_for_stands_after_prose_but_not_as_a_thought_or_example(before, expected):
    reading = read_reply(f"{before}ANSWER: B\nCONFIDENCE: 0.8", ["x", "y", "z"])
    assert (reading.choice, reading.confidence) == expected
