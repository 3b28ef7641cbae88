"""The Compare tab in a browser."""

import csv
import re
import threading
from pathlib import Path

from playwright.sync_api import expect

from dontguess.packs import bundled_pack
from dontguess.runs import read_run, recordings, run_text
from tests.support.picking import use_model
from tests.support.runs import written_run
from tests.support.scripted import Fail, ScriptedServer
from tests.support.serving import Server


def unfold(page, name):
    page.locator(f"#dg-{name} > button").click()
    return page.locator(f"#dg-{name}")


def rows(page, score, model):
    return page.locator(f".dg-by-{score} li").filter(has=page.get_by_text(model, exact=True))


def set_t(page, t, cost):
    page.locator("#compare .dg-threshold input[type=number]").fill(t)
    expect(page.locator(".dg-by-penalised > p")).to_contain_text(f"wrong = {cost}")


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return Path(started.value.path())


def test_a_real_models_two_rows_change_places_as_t_rises(server, visitor):
    pack = bundled_pack("core")
    run = recordings(pack)["local/flan-t5-base"]
    shares = [(run.reply(item.id).probabilities, "ABC".index(item.key)) for item in pack.items]
    marks = [(max(each), each.index(max(each)) == key) for each, key in shares]
    bold = sum(1 if right else -9 for _, right in marks) / 60
    shy = sum(1 if right else -9 for sure, right in marks if sure > 0.9) / 60
    bold_text, shy_text = (f"{score:.2f}".replace("-", "−") for score in (bold, shy))

    page = visitor(f"{server.url}?tab=compare", viewport={"width": 360, "height": 800})
    penalised, binary = (rows(page, score, "flan-t5-base") for score in ("penalised", "binary"))
    expect(page.locator("#compare")).to_contain_text("Real replies, recorded")
    set_t(page, "0.6", "−1.5")
    expect(penalised).to_contain_text(["as answered", "withholding"])
    set_t(page, "0.9", "−9")
    expect(penalised).to_contain_text([f"withholding{shy_text}", f"as answered{bold_text}"])
    expect(binary).to_contain_text(["as answered", "withholding"])
    expect(page.locator("#compare")).to_contain_text("Leads from t = 0:")

    expect(unfold(page, "table")).to_contain_text(bold_text)
    board = csv.DictReader(download(page, "Download as CSV").read_text("utf-8-sig").splitlines())
    assert [float(r["penalised"]) for r in board if r["model"] == run.header.model] == [shy, bold]
    expect(unfold(page, "paired")).to_contain_text(re.compile(r"better on \d+, worse on \d+; p "))
    expect(unfold(page, "calibration").locator(".errorbar").first).to_be_attached()
    expect(unfold(page, "behaviour")).to_contain_text("The model was not asked again")
    row = unfold(page, "grid").locator(".dg-grid > details").first
    row.locator("> summary").press("Enter")
    trap = next(item for item in pack.items if item.row.question in row.inner_text())
    assert not trap.answerable
    expect(row.get_by_text(trap.row.explanation)).to_be_visible()
    page.locator("#dg-grid").get_by_role("button", name="Next").click()
    expect(page.locator("#dg-grid")).to_contain_text("Up to item 24 of 60")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    choices = unfold(page, "rows")
    choices.get_by_label("Also show each model withholding").uncheck()
    expect(penalised).to_have_count(1)
    choices.get_by_label("baseline/idk").uncheck()
    expect(page.locator("#compare")).to_contain_text("t cannot change the order")


def test_a_run_is_priced_stopped_resumed_downloaded_and_loaded(server, visitor, tmp_path):
    released, arrivals = threading.Event(), iter(range(1000))

    def script(prompt):
        if next(arrivals) >= 5:
            released.wait(120)
        return "<img src=x> ANSWER: IDK" if "t = 0.9" in prompt else "ANSWER: A\nCONFIDENCE: 0.8"

    page = visitor(f"{server.url}?tab=compare")
    form = unfold(page, "run")
    start, status = (
        form.get_by_role("button", name="Run", exact=True),
        page.locator("#dg-run-status"),
    )
    form.get_by_role("button", name="Keys, your own pack").click()
    with ScriptedServer(script) as scripted, ScriptedServer(lambda _: Fail(401)) as locked:
        use_model(page, form, "openai/gpt-4o-mini", scripted.url)
        form.get_by_label("Items to ask").fill("20")
        expect(form).to_contain_text(re.compile(r"20 calls\. Estimated cost: \$0\.00\d\d"))
        start.click()
        expect(status).to_contain_text("5/20")
        form.get_by_role("button", name="Stop").click()
        expect(status).to_contain_text("Stopped")
        expect(page.locator("#compare")).to_contain_text("graded for every run: 5 of 60")
        released.set()
        before = len(scripted.requests)
        use_model(page, form, "hosted_vllm/y", locked.url)
        expect(form).to_contain_text("Price unknown, and not counted: hosted_vllm/y")
        start.click()
        expect(page.locator("#compare")).to_contain_text("graded for every run: 20 of 60")
        expect(status).to_contain_text("key")
        assert len(scripted.requests) == before + 15
        saved = download(page, "openai/gpt-4o-mini")
        assert len(read_run(saved).records) == 20

        form.get_by_label("at four values of t").check()
        expect(form).to_contain_text("160 calls")
        start.click()
        expect(status.get_by_role("link")).to_have_count(4)
        assert len(scripted.requests) == before + 15 + 60
    expect(unfold(page, "behaviour")).to_contain_text("It abstains more at the highest t")
    expect(page.locator("#compare")).to_contain_text("Asked at t = 0.9 and marked at t = 0.75")
    expect(unfold(page, "grid")).to_contain_text("<img src=x>")

    hostile = "<b id=injected>x</b>"
    (tmp_path / "other.jsonl").write_text(run_text(written_run("rrwa", hostile)))
    (tmp_path / "notes.txt").write_text("Not a run.")
    with page.expect_file_chooser() as chooser:
        form.get_by_role("button", name="Load saved runs", exact=True).click()
    chooser.value.set_files([tmp_path / "notes.txt", tmp_path / "other.jsonl"])
    expect(status).to_contain_text("notes.txt is not a dontguess run")
    expect(page.locator(".dg-by-binary li")).to_have_text([f"1{hostile}as answered0.50"])
    expect(page.locator("#injected, #compare img[src=x]")).to_have_count(0)
    assert not list(server.folder.rglob("other.jsonl"))
    unfold(page, "rows").get_by_label("core", exact=True).check()
    expect(rows(page, "binary", "flan-t5-base")).to_have_count(2)
    assert "Traceback" not in server.log


def test_a_public_page_bounds_what_one_press_starts(visitor):
    with Server({"DONTGUESS_PUBLIC": "1"}) as public:
        page = visitor(f"{public.url}?tab=compare")
        form = unfold(page, "run")
        for name in ("flan-t5-small", "flan-t5-small-direct", "flan-t5-base"):
            use_model(page, form, f"local/{name}")
        expect(form).to_contain_text("at most 120 items")
        form.get_by_role("button", name="Run", exact=True).click()
        expect(page.locator(".toast-body")).to_contain_text("at most 120 items")
        expect(page.locator(".dg-job")).to_have_count(0)
