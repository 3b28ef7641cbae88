"""What a visitor's comparison shows, and their verdicts on open replies."""

from dataclasses import replace

import pytest

from dontguess.exam import Outcome, Prompt, Reply, Style
from dontguess.models.sampling import typed_sampling
from dontguess.packs import bundled_pack
from dontguess.runs import Record, RunStore, Verdict
from dontguess.runs.comparison import Comparison
from dontguess.texts import UserError
from tests.support.runs import written_run
from tests.support.samples import sample_pack

PACK = sample_pack(2)


def comparison_of(*runs):
    store = RunStore()
    store.runs = list(runs)
    return Comparison.of(store, PACK)


def test_a_stopped_sweep_is_shown_by_its_last_complete_run():
    marks = {0: "rrrr", 0.5: "rrrr", 0.75: "r"}
    runs = [written_run(each, pack=PACK, t=t) for t, each in marks.items()]
    comparison = comparison_of(*runs)
    comparison.show_one_of([*runs, written_run("", pack=PACK, t=0.9)])
    assert [entry.name for entry in comparison.board().models] == ["openai/x (told 0.5)"]


def test_taking_a_verdict_back_restores_the_judges():
    run, judges = written_run("", pack=PACK, style=Style.OPEN), Verdict(Outcome.WRONG, "a judge")
    run.add(record := Record(PACK.items[0], Reply("Something."), verdict=judges))
    comparison = comparison_of(run)
    for outcome in (Outcome.ABSTAINED, Outcome.RIGHT):
        comparison.decide(run, record.key, outcome)
    assert run.score().right == 1
    comparison.decide(run, record.key, None)
    assert run.calls == [record]


def test_no_verdict_is_put_on_a_choice_among_options():
    run = written_run("w", pack=PACK)
    comparison_of(run).decide(run, run.calls[0].key, Outcome.RIGHT)
    assert run.score().right == 0


@pytest.mark.parametrize("name", ["core", "core-it", "facts"])
def test_a_bundled_pack_opens_on_the_chat_models_words_and_an_invention(name):
    board = Comparison.of(RunStore(), bundled_pack(name)).board()
    assert [(e.short_name, e.run.header.style, e.withhold) for e in board.models] == [
        ("smollm3-3b", "open", False),
        ("smollm3-3b", "open", True),
    ] * 2
    assert board.invention


def test_a_verdict_on_a_recording_is_seen_by_nobody_else():
    mine, theirs = (Comparison.of(RunStore(), bundled_pack("core")) for _ in range(2))
    entry, record = mine.board().invention
    mine.decide(entry.run, record.key, Outcome.RIGHT)
    copy = mine.board().models[0].run
    assert copy.recorded
    assert copy.records[record.key] == replace(record, verdict=Verdict(Outcome.RIGHT, "person"))
    assert theirs.board().invention[1] == record


@pytest.mark.parametrize("typed", [("nan", ""), ("2.1", ""), ("-1", ""), ("", "1.5")])
def test_a_typed_temperature_or_seed_out_of_range_is_refused(typed):
    with pytest.raises(UserError):
        typed_sampling(*typed)


@pytest.mark.parametrize(
    ("model", "asked", "name"),
    [
        ("openai/org/Llama-3.1:8b", {}, "openai-org-Llama-3.1-8b.choice-told-0.75"),
        (
            "local/smollm3-3b",
            {"style": Style.OPEN, "prompt": Prompt.PLAIN},
            "smollm3-3b.open-plain",
        ),
        ("local/flan-t5-base", {"hears_rule": False}, "flan-t5-base.choice"),
        (
            "m",
            {"t": 0, "measured": True, "settings": {"seed": 7}},
            "m.choice-told-0-measured-seed-7",
        ),
        ('../<b>"città"?#%', {}, "b-città.choice-told-0.75"),
        ("é" * 900 + "-70B", {}, "é" * 35 + "-70B.choice-told-0.75"),
    ],
    ids=range(6),
)
def test_a_runs_file_is_named_for_its_pack_its_model_and_how_it_was_asked(model, asked, name):
    run = written_run("r", model, pack=bundled_pack("core"), **asked)
    assert run.header.filename == f"core.{name}.jsonl"
