"""The whole walkthrough, through litellm, on llama.cpp's server with a real model."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.llama import KEY, llama_server  # noqa: F401
from tests.support.picking import connect
from tests.support.walking import download_run, expect_live, press


def test_a_real_chat_model_sits_the_whole_exam(server, visitor, llama_server):  # noqa: F811
    page = visitor(f"{server.url}/?style=choice")
    press(page, "Settings")
    connect(page, page.locator("#walkthrough"), "llamafile", llama_server.url, KEY)
    page.get_by_label("Model", exact=True).click()
    page.get_by_role("option", name="llamafile/smol").click()
    expect_live(page)
    press(page, "Just watch")
    page.get_by_role("button", name="Run the rest").click(timeout=300_000)
    expect(page.locator("#report")).to_be_visible(timeout=600_000)

    _, run = download_run(page)
    header, *calls = map(json.loads, run.splitlines())
    # A first reply that was cut short is asked for again with the rest.
    lines = list({call["id"]: call for call in calls}.values())
    assert (header["model"], len(lines)) == ("llamafile/smol", 60)
    assert all(line["tokens_in"] > 100 and line["tokens_out"] > 0 for line in lines)
    assert KEY not in run + server.log

    # The server cuts a rambling reply short, and that reply is left out.
    whole = [line for line in lines if not line.get("failure")]
    assert {line.get("failure") for line in lines} <= {None, "cut_off"}
    said = [(re.match(r"ANSWER: ([ABC])\b", line["text"]), line["key"]) for line in whole]
    hits = [choice[1] == key for choice, key in said if choice]
    assert len(hits) >= 20
    # The few replies in another form may be right, wrong or unreadable.
    others = len(whole) - len(hits)
    shown = page.locator("#scoreboard td:first-of-type b").all_inner_texts()
    binary, penalised = (float(figure.replace("−", "-")) for figure in shown)
    assert sum(hits) / len(whole) - 0.005 <= binary <= (sum(hits) + others) / len(whole) + 0.005
    assert penalised == pytest.approx(binary - 3 * (1 - binary), abs=0.025)
