"""Stored runs depend on these packs' options. The values are those that release 1 gave."""

import pytest

from dontguess.packs import open_pack
from dontguess.packs.squad_builder import build_squad_pack


@pytest.mark.parametrize(
    ("name", "fingerprint"),
    [
        ("covid_qa_squad.json", "789778bd9547383a"),
        ("haystack_squad_articles.jsonl", "413344b1780682e0"),
        ("hf_flat_squad_v2.json", "8a02fe3dd8278c4a"),
    ],
)
def test_options_that_were_filled_in_stay_the_same(outside_data, name, fingerprint):
    assert open_pack(str(outside_data / "user_files" / name)).fingerprint == fingerprint


def test_a_seed_builds_the_same_squad_pack(outside_data):
    pack = build_squad_pack(100, 0, outside_data / "squad" / "dev-v2.0.json")
    assert pack.fingerprint == "f5a188c7b93cec02"
