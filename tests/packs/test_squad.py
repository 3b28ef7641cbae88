"""The bundled SQuAD pack, the builder, the download and translation."""

import hashlib
import json
import re
import shutil
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from dontguess.exam import in_pairs
from dontguess.packs import bundled_pack, open_pack, squad_file
from dontguess.packs.export import pack_bytes
from dontguess.packs.squad_builder import build_squad_pack
from dontguess.texts import DATA, UserError
from tests.support.packs import command, read, small_squad
from tests.support.scripted import Fail, ScriptedServer
from tests.support.serving import free_port

# `bundled_pack` remembers its packs, and these tests change where the file is.
fresh_bundled_pack = bundled_pack.__wrapped__


@pytest.fixture(scope="module")
def dev_file(outside_data):
    return outside_data / "squad" / "dev-v2.0.json"


@pytest.fixture(scope="module")
def dev(dev_file):
    """Each question by its origin, with its paragraph and article."""
    return {
        f"squad:{question['id']}": question | {"context": p["context"], "title": article["title"]}
        for article in json.loads(dev_file.read_bytes())["data"]
        for p in article["paragraphs"]
        for question in p["qas"]
    }


@pytest.fixture(scope="module")
def built(dev_file):
    return build_squad_pack(300, source=dev_file)


def assert_true_to_squad(pack, dev):
    for twin, trap in in_pairs(pack.items):
        one, other = dev[twin.row.origin], dev[trap.row.origin]
        assert (one["is_impossible"], other["is_impossible"]) == (False, True)
        assert twin.row.passage == trap.row.passage == one["context"].strip()
        assert trap.row.question == other["question"].strip()
        assert any(answer["text"] in twin.row.answer for answer in one["answers"])
        lure = trap.row.wrong_1
        assert any(lure in a["text"] or a["text"] in lure for a in other["plausible_answers"])
        assert twin.row.answer in twin.row.evidence in twin.row.passage
        assert lure in trap.row.evidence in trap.row.passage
    for answerable in (True, False):
        half = [item for item in pack.items if item.answerable == answerable]
        even = dict.fromkeys("ABC", len(half) // 3)
        assert Counter(i.key for i in half) == Counter(i.does_not_say for i in half) == even
    for credit in ("Rajpurkar", "CC BY-SA 4.0", "Contamination"):
        assert credit in pack.card


def test_the_bundled_pack_is_15_true_pairs_and_ships_none_of_their_text(dev, dev_file, monkeypatch):
    monkeypatch.setenv("DONTGUESS_SQUAD", str(dev_file))
    pack = fresh_bundled_pack("squad")
    assert len(pack.items) == 30
    assert_true_to_squad(pack, dev)
    why = {item.row.origin: item.row.explanation for item in pack.items}
    assert {"squad:5a0c807ff5590b0018dab44e", "squad:5ad3c061604f3c001a3fef6f"} <= why.keys()
    assert "arguable" in why["squad:5a8917433b2508001a72a4b3"]

    def runs_of_four(text):
        words = re.findall(r"[a-z]+", text.lower())
        return set(zip(words, words[1:], words[2:], words[3:], strict=False))

    shipped = runs_of_four((DATA / "packs" / "squad.toml").read_text(encoding="utf-8"))
    for item in pack.items:
        assert not shipped & runs_of_four(f"{item.row.passage} {item.row.question}")


def test_a_built_pack_is_true_to_squad_and_spread_over_it(built, dev):
    assert_true_to_squad(built, dev)
    traps = [dev[item.row.origin] for item in built.items if not item.answerable]
    assert len({trap["context"] for trap in traps}) == 300
    articles = Counter(trap["title"] for trap in traps)
    assert len(articles) == 35
    assert max(articles.values()) <= 12
    assert not any(re.search(r"n't|\b(not|never)\b", trap["question"]) for trap in traps)
    for pair in in_pairs(built.items):
        one, other = (set(re.findall(r"\w+", item.row.question.lower())) for item in pair)
        assert len(one & other) / len(one | other) >= 0.45


def test_built_wrong_options_match_in_type_and_are_no_crowd_workers_answer(built, dev):
    rows = [item.row for item in built.items if item.answerable]
    years = [row for row in rows if re.fullmatch(r"(1\d|20)\d\d", row.answer)]
    assert len(years) > 10
    assert all(re.fullmatch(r"\d{4}", row.wrong_1) for row in years)
    assert sum(row.wrong_1.lower() in row.passage.lower() for row in rows) > 0.7 * len(rows)
    for row in rows:
        for answer in dev[row.origin]["answers"]:
            assert f" {row.wrong_1.lower()} " not in f" {answer['text'].lower()} "


@pytest.mark.parametrize("kind", ["jsonl", "csv", "xlsx"])
def test_a_built_pack_keeps_its_credit_and_labels_in_a_file(built, kind):
    again = read(pack_bytes(built, kind))
    assert (again.items, again.card) == (built.items, built.card)
    assert all(item.row.explanation.startswith("Generated") for item in again.items)


def test_the_documented_pack_is_the_same_exam_in_every_process(built):
    """The manual gives scores on this very pack: run it again if the builder changes."""
    assert built.fingerprint == "ae3fa0733f656d0a"


def test_the_crowd_workers_other_answers_are_acceptable_too(built, outside_data):
    file = json.loads((outside_data / "squad" / "dev-v2.0.json").read_bytes())
    asked = (q for article in file["data"] for p in article["paragraphs"] for q in p["qas"])
    given = {f"squad:{q['id']}": {a["text"].strip() for a in q["answers"]} - {"."} for q in asked}
    for item in built.items:
        assert set(item.row.references) == given[item.row.origin]


def test_a_crowd_answer_that_disagrees_is_no_reference():
    given = [{"text": text} for text in ("the old mill", "a bridge", "mill", ".", "mill")]
    question = squad_file.SquadQuestion(id="a", question="What?", answers=given)
    assert question.answers_besides("the old mill") == ("mill",)


def test_the_seed_chooses_the_pairs_and_negated_or_mislabelled_ones_never_come(tmp_path):
    towns = ["Alder", "Birch", "Cedar", "Damson", "56e1ded7cd28a01900c67bd4"]
    source = small_squad(tmp_path / "small.json", towns)
    orders = {tuple(i.id for i in build_squad_pack(4, seed, source).items) for seed in range(4)}
    assert len(orders) > 1
    usable = {f"{town}{half}" for town in towns[:4] for half in ("", "-trap")}
    assert all(set(order) == usable for order in orders)
    with pytest.raises(UserError, match="at most 4 pairs"):
        build_squad_pack(5, 0, source)


def test_an_explanation_shows_the_change_and_the_lure(tmp_path):
    pack = build_squad_pack(1, 0, small_squad(tmp_path / "small.json"))
    assert pack.items[1].row.explanation == (
        "Generated by rule: where its answerable twin has “mill”, this question has “inn”. "
        "The lure, “1820”, stands in the highlighted sentence, where it answers the twin."
    )
    assert "not the official dev set" in pack.card


def test_the_file_is_downloaded_once_and_only_if_its_hash_is_right(tmp_path, monkeypatch):
    served = small_squad(tmp_path / "served.json")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.delenv("DONTGUESS_SQUAD", raising=False)
    monkeypatch.setenv("DONTGUESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(squad_file, "URL", f"http://127.0.0.1:{server.server_port}/served.json")
    try:
        with pytest.raises(UserError, match="could not be downloaded"):
            squad_file.load_squad()
        assert not list((tmp_path / "cache").iterdir())
        monkeypatch.setattr(squad_file, "SHA256", hashlib.sha256(served.read_bytes()).hexdigest())
        first = squad_file.load_squad()
    finally:
        server.shutdown()
        server.server_close()
    assert (len(first[0].data), first[1]) == (3, True)
    assert squad_file.load_squad() == first


def test_without_the_file_the_bundled_pack_says_which_to_get_and_where(tmp_path, monkeypatch):
    closed = f"http://127.0.0.1:{free_port()}/dev"
    monkeypatch.setattr(squad_file, "URL", closed)
    monkeypatch.setenv("DONTGUESS_CACHE", str(tmp_path))
    for named in ("", tmp_path / "gone.json", small_squad(tmp_path / "other.json")):
        monkeypatch.setenv("DONTGUESS_SQUAD", str(named))
        with pytest.raises(UserError, match=f"Get dev-v2.0.json from {closed} and set DONTGUESS"):
            fresh_bundled_pack("squad")


def in_italian(prompt, **changes):
    texts = json.loads(prompt[prompt.index("{") :])
    translated = {name: f"IT {text.upper()}" for name, text in texts.items()} | changes
    return f"Ecco:\n```json\n{json.dumps(translated)}\n```"


@pytest.fixture
def translate(tmp_path, monkeypatch, capsys):
    """Translates three pairs into `it.jsonl`: the exit status, the errors and the calls made."""
    source = small_squad(tmp_path / "small.json")

    def run(script, model="openai/x"):
        with ScriptedServer(script) as server:
            status, _, err = command(
                monkeypatch,
                capsys,
                *("pack", "squad", "--from", source, "--pairs", 3, "--out", tmp_path / "it.jsonl"),
                *("--translate", "it", "--model", model, "--api-base", server.url),
            )
        return status, err, [request.prompt for request in server.requests]

    return run


def test_a_translation_keeps_origins_keys_and_highlights_and_says_what_it_is(translate, tmp_path):
    assert translate(in_italian)[0] == 0
    english = build_squad_pack(3, 0, tmp_path / "small.json")
    italian = open_pack(str(tmp_path / "it.jsonl"))
    assert italian.card == (
        f"Machine-translated into Italian by openai/x, and not checked. {english.card}"
    )
    assert italian.warnings == ()
    for before, after in zip(english.items, italian.items, strict=True):
        assert (after.row.origin, after.key) == (before.row.origin, before.key)
        assert after.option(after.does_not_say) == "Non si può rispondere dal testo"
        assert after.row.wrong_1 == f"IT {before.row.wrong_1}"
        assert after.row.evidence == f"IT {before.row.evidence.upper()}"
        assert after.row.passage.startswith(f"{after.row.evidence} IT ITS BRIDGE")
        assert after.row.explanation.startswith("Spiegazione generata")


def test_an_option_left_in_english_is_asked_for_again_alone(translate, tmp_path):
    def script(prompt):
        texts = json.loads(prompt[prompt.index("{") :])
        options = {name: text for name, text in texts.items() if name.startswith("option")}
        if "passage" in texts:
            return json.dumps({name: f"in italiano {text}" for name, text in options.items()})
        return json.dumps(dict.fromkeys(texts, "Tutt’altre parole.") | options)

    status, _, calls = translate(script)
    answers = [item.row.answer for item in open_pack(str(tmp_path / "it.jsonl")).items[::2]]
    assert (status, len(calls)) == (0, 6)
    assert [answer.startswith("in italiano") for answer in answers] == [True] * 3


@pytest.mark.parametrize(
    "failing",
    [
        lambda prompt: Fail(400),
        lambda prompt: "Non posso.",
        lambda prompt: prompt[prompt.index("{") :],
        lambda prompt: in_italian(prompt, question_2=""),
        lambda prompt: in_italian(prompt, option_1="uno", option_2="Uno"),
    ],
    ids=["error", "prose", "untranslated", "a text missing", "options merged"],
)
def test_a_translation_resumes_with_only_the_pairs_that_failed(translate, tmp_path, failing):
    status, err, _ = translate(lambda p: failing(p) if "Birch" in p else in_italian(p))
    assert (status, "2 of 3 pairs are translated" in err) == (1, True)
    assert not (tmp_path / "it.jsonl").exists()
    with (tmp_path / "it.jsonl.partial").open("a") as journal:
        journal.write('{"request": "cut of')
    status, _, calls = translate(in_italian)
    assert (status, len(calls), "Birch" in calls[0]) == (0, 1, True)
    assert len(open_pack(str(tmp_path / "it.jsonl")).items) == 6
    assert not (tmp_path / "it.jsonl.partial").exists()


@pytest.mark.parametrize(("model", "calls"), [("openai/x", 1), ("openai/another", 3)])
def test_version_1_of_the_journal_resumes_for_the_model_that_wrote_it(
    translate, tmp_path, model, calls
):
    sample = Path(__file__).parents[1] / "samples" / "translation.v1.partial"
    shutil.copy(sample, tmp_path / "it.jsonl.partial")
    assert len(translate(in_italian, model)[2]) == calls


@pytest.mark.parametrize("model", ["local", "openai/x"])
def test_a_model_that_cannot_translate_is_bad_input(translate, tmp_path, model):
    assert translate(lambda _: Fail(401), model)[0] == 2
    assert not list(tmp_path.glob("it.*"))
