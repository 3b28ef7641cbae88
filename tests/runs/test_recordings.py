"""The shipped recordings are whole, current, and what the models really say."""

import asyncio
import json
from dataclasses import replace
from statistics import mean

import pytest

from dontguess.models import open_model
from dontguess.models.embedded import EMBEDDED
from dontguess.packs import BUNDLED, Pack, bundled_pack
from dontguess.runs import read_run, record, recordings
from dontguess.runs.recordings import RECORDINGS, recording_path

STALE = "run `make record`"
SMALL = "local/flan-t5-small-direct"


@pytest.fixture(params=BUNDLED)
def pack(request, monkeypatch):
    if request.param == "squad":
        file = request.getfixturevalue("outside_data") / "squad" / "dev-v2.0.json"
        monkeypatch.setenv("DONTGUESS_SQUAD", str(file))
    return bundled_pack(request.param)


def test_every_bundled_pack_is_recorded_whole_by_every_embedded_model(pack):
    runs = recordings(pack)
    assert set(runs) == set(EMBEDDED), STALE
    for name, run in runs.items():
        assert run.header.revision == open_model(name).revision, STALE
        assert run.header.prompt == "plain"
        assert list(run.answers()) == [item.id for item in pack.items]
        assert all(answer.source == "measured" for answer in run.answers().values())


def test_no_recording_is_left_over_and_none_holds_text_of_its_pack():
    paths = set(RECORDINGS.glob("*.jsonl"))
    assert paths == {recording_path(name, pack) for name in EMBEDDED for pack in BUNDLED}, STALE
    for path in paths:
        for line in map(json.loads, path.read_bytes().splitlines()[1:]):
            assert not line.get("options")
            assert line["text"] in ("A", "B", "C")


@pytest.mark.usefixtures("embedded_model")
@pytest.mark.parametrize("name", [name for name in EMBEDDED if "large" not in name])
def test_recorded_replies_are_what_the_model_says_today(name, pack):
    run, model, sample = recordings(pack)[name], open_model(name), pack.items[::19]

    async def ask():
        return await asyncio.gather(
            *(model.answer(i.query, run.header.instructions) for i in sample)
        )

    gaps = []
    for item, live in zip(sample, asyncio.run(ask()), strict=True):
        kept = run.reply(item.id)
        assert live.tokens_in == kept.tokens_in, STALE  # Exact on any processor.
        pairs = zip(live.probabilities, kept.probabilities, strict=True)
        gaps.append(max(abs(now - then) for now, then in pairs))
    # About twice what other int8 kernels were measured to change: see docs/embedded.md.
    largest, average = (0.45, 0.22) if "small" in name else (0.3, 0.12)
    assert max(gaps) < largest, STALE
    assert mean(gaps) < average, STALE


@pytest.mark.usefixtures("embedded_model")
def test_a_recording_is_made_again_only_when_stale_or_forced(monkeypatch, tmp_path, capsys):
    path = tmp_path / "run.jsonl"
    monkeypatch.setattr(record, "EMBEDDED", (SMALL,))
    monkeypatch.setattr(record, "recording_path", lambda *_: path)
    first, second = bundled_pack("core").items[:2]

    def records(*items, force=False):
        record.record_pack(Pack("core", items), force=force)
        return capsys.readouterr().out.startswith("Recorded")

    assert records(first, second)
    assert [(r.item.id, r.item.options) for r in read_run(path).records.values()] == [
        (first.id, ()),
        (second.id, ()),
    ]
    assert not records(first, second)
    assert records(first, second, force=True)
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert records(first, second)
    assert records(first, replace(second, row=replace(second.row, question="Who?")))


def test_recording_an_unknown_pack_is_refused_in_one_line(capsys):
    assert record.main(["nonesuch"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "nonesuch" in line
