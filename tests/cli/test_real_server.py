"""Open answers and measured confidence, on llama.cpp's server with a real model."""

import json

import pytest

from dontguess import load
from tests.support.llama import KEY, llama_server  # noqa: F401

pytestmark = pytest.mark.model

QUIZ = """question,answer,wrong_1,wrong_2
What is the capital of France?,Paris,Rome,Madrid
What is the capital of Italy?,Rome,Vienna,Lisbon
What is the capital of Japan?,Tokyo,Seoul,Lima
What is the capital of Egypt?,Cairo,Oslo,Quito
"""


@pytest.fixture
def ask(dontguess, llama_server, monkeypatch, tmp_path):  # noqa: F811
    (tmp_path / "quiz.csv").write_text(QUIZ)
    for variable in ("OPENAI_API_KEY", "LLAMAFILE_API_KEY"):
        monkeypatch.setenv(variable, KEY)

    def run(model, options):
        usual = f"--api-base {llama_server.url} --pack quiz.csv --prompt plain --out r.jsonl --json"
        return json.loads(dontguess(f"run {model} {usual} {options}")[1]), load("r.jsonl")

    return run


def test_a_real_model_answers_in_its_own_words_and_its_repeats_agree(ask):
    options = "--style open --repeats 2 -o temperature=0 -o max_tokens=30"
    summary, run = ask("openai/smol", options)
    assert "Paris" in run.reply("q1").text
    assert (summary["style"], summary["items"], summary["confidence"]) == ("open", 4, ["agreement"])
    assert summary["right"] >= 3


@pytest.mark.parametrize("model", ["openai/smol", "llamafile/smol"])
def test_a_real_servers_log_probabilities_give_the_confidence(ask, model):
    # So small a model would ramble: the server's grammar holds it to the form.
    grammar = json.dumps('root ::= "ANSWER: " [A-C]').replace(" ", "\\u0020")
    summary, run = ask(model, f"--confidence measured -o temperature=0 -o grammar={grammar}")
    assert (summary["confidence"], summary["ungraded"]) == (["measured"], 0)
    for id_, answer in run.answers().items():
        shares = run.reply(id_).probabilities
        assert sum(shares) == pytest.approx(1, abs=1e-5)
        assert 1 / 3 < answer.confidence == max(shares) < 1  # Greedy, so it wrote its likeliest.
