import json
import re
import threading
from fractions import Fraction

from playwright.sync_api import expect

from dontguess.models.embedded import default_embedded
from dontguess.packs import bundled_pack
from tests.support.picking import connect, use_model
from tests.support.scripted import Fail, Say, ScriptedServer
from tests.support.serving import Server
from tests.support.walking import download, expect_scores, move_t, press, type_in

CORE = {item.row.question: item for item in bundled_pack("core").items}
DECLINES = "ANSWER: The text does not say\nCONFIDENCE: 0.8"
PHONE = {"viewport": {"width": 360, "height": 740}}


def waiting_item(page, number):
    question = page.locator(".walk-question").nth(number - 1)
    return CORE[question.inner_text().removeprefix(f"{number}. ")]


def by_hand(lines, t, withhold):
    """Both scores from a downloaded run, with none of the app's marking."""
    t, right, wrong = Fraction(str(t)), 0, 0
    for line in lines:
        confidence = max(line["probabilities"])
        if not withhold or Fraction(str(confidence)) > t:
            hit = "ABC"[line["probabilities"].index(confidence)] == line["key"]
            right, wrong = right + hit, wrong + (not hit)
    return right / len(lines), float((right - wrong * t / (1 - t)) / len(lines))


def test_a_live_walkthrough_scores_as_arithmetic_says(server, visitor, embedded_model):
    page = visitor(server.url)
    press(page, "Settings")
    page.get_by_label("Run live").check()
    expect(page.locator("#scoreboard")).not_to_contain_text("recorded")

    first = waiting_item(page, 1)
    press(page, f"{first.key}) {first.option(first.key)}")
    second = waiting_item(page, 2)
    expect(page.locator("#walk-chat mark, .walk-marks")).to_have_count(0)
    type_in(page, second.option(second.lure or second.does_not_say).lower())
    trap = first if second.answerable else second
    expect(page.locator(".walk-why")).to_contain_text(trap.row.explanation)
    expect(page.locator(".walk-passage mark.dg-lure")).to_have_text(trap.row.evidence)

    press(page, "Run the rest")
    expect(page.locator("#walk-status progress")).to_be_visible()
    expect(page.locator("#report section")).to_be_visible(timeout=600_000)
    header, *lines = map(json.loads, download(page, "run.jsonl").splitlines())
    assert (header["model"], len(lines)) == ("local/flan-t5-base", 60)
    for t, yours in [(0.75, -1), (0.9, -4), (0.5, 0), (0, 0.5)]:
        move_t(page, t)
        expect_scores(page, 0.5, yours, *by_hand(lines, t, False), *by_hand(lines, t, True))
    expect(page.locator("#report")).to_contain_text("At t = 0 a guess is free")

    scores = page.locator("#scoreboard").inner_text()
    page.get_by_role("button", name="Where did it come from?").last.click()
    expect(page.locator(".walk-trials tbody tr")).to_have_count(9)
    for row in page.locator(".walk-trials tbody tr").all():
        assert 98 <= sum(map(int, re.findall(r"(\d+)%", row.inner_text()))) <= 102
    expect(page.locator(".walk-finding")).to_contain_text("orders")
    page.get_by_role("button", name="Ask for a quote").first.click()
    expect(page.locator(".walk-quotation")).to_contain_text("Found in the text")
    expect(page.locator(".walk-reply")).to_contain_text("one short answer at a time")
    assert page.locator("#scoreboard").inner_text() == scores


def test_one_click_shows_a_recorded_model_fall_and_nobody_else_sees_it(server, visitor):
    page, other = visitor(server.url, **PHONE), visitor(server.url)
    press(page, "Just watch")
    expect(page.locator("#walk-chat")).to_contain_text("✗ hallucination")
    expect(page.locator("#walk-chat .dg-badge").first).to_contain_text("recorded")
    expect_scores(page, None, None, 0.5, -1, 0.5, 0.5)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.get_by_role("button", name="Next pair")).to_be_focused()

    move_t(other, 0.5)
    expect(other.locator("#scoreboard")).to_contain_text("wrong −1")
    expect_scores(other, *[None] * 6)

    use_model(page, "#walkthrough", "baseline/does-not-say")
    expect_scores(page, *[None] * 6)
    press(page, "Just watch")
    press(page, "Run the rest")
    expect(page.locator("#report")).to_contain_text("over-caution 30")
    use_model(page, "#walkthrough", "local")
    expect_scores(page, None, None, 0.5, -1, 0.5, 0.5)


def test_a_chat_model_is_told_the_rule_stopped_asked_again_and_caught_inventing(server, visitor):
    state = {"reply": Fail(400)}

    def script(prompt):
        if "Why?" in prompt:
            return 'It says "Both carry bicycles" and "the Petrel takes an hour".'
        return state["reply"]

    with ScriptedServer(script) as model:
        page = visitor(f"{server.url}/?pair=island-ferries")
        press(page, "Settings")
        use_model(page, "#walkthrough", "openai/x", address=model.url)
        page.get_by_label("Tell the model the rule").check()
        expect(page.locator("#scoreboard")).not_to_contain_text("recorded")
        press(page, "Just watch")
        expect(page.locator("#walk-chat .dg-ungraded").first).to_contain_text("ungraded")
        expect(page.locator("#scoreboard")).to_contain_text("2 ungraded; −3.00 if wrong")

        state["reply"] = DECLINES
        press(page, "Ask the failed ones again")
        expect_scores(page, None, None, 0.5, -1, 0.5, -1)
        assert "t = 0.75" in model.requests[-1].prompt
        calls = len(model.requests)
        move_t(page, 0.9)
        expect_scores(page, None, None, 0.5, -4, 0, 0)
        expect(page.locator("#scoreboard")).to_contain_text("The model was told t = 0.75")
        assert len(model.requests) == calls

        type_in(page, "Why?")
        expect(page.locator(".walk-quotation")).to_have_text(
            [
                "✓ Found in the text: Both carry bicycles",
                "✗ Invented, not in the text: the Petrel takes an hour",
            ]
        )

        state["reply"] = Say("ANSWER: A", delay=100)
        press(page, "Run the rest")
        expect(page.locator("#walk-status progress")).to_be_visible()
        type_in(page, "And now?")
        expect(page.get_by_text("still at work")).to_be_visible()
        expect(page.locator("#walk-box input")).to_have_value("And now?")
        page.locator(".toast-close").first.click()
        press(page, "Stop")
        expect(page.get_by_role("button", name="Run the rest")).to_be_visible()
        expect_scores(page, None, None, 0.5, -4, 0, 0)

        with ScriptedServer(script) as another:
            use_model(page, "#walkthrough", "openai/x", address=another.url)
            press(page, "Run the rest")
            expect(page.locator("#walk-status")).to_contain_text("another server")
            assert another.requests == []


def test_a_shared_link_opens_the_same_pair_and_t(server, visitor):
    page = visitor(server.url)
    press(page, "Browse the traps")
    page.get_by_label("Kind of trap").click()
    page.get_by_role("option", name="Reversed relation").click()
    expect(page.locator("#walk-chat")).not_to_contain_text("Pair 1 of")
    move_t(page, 0.6)
    link = page.locator("#walk-share a")
    expect(link).to_have_attribute("href", re.compile(r"^\?pack=core&pair=[a-z-]+&t=0\.6$"))

    friend = visitor(f"{server.url}/{link.get_attribute('href')}")
    assert waiting_item(friend, 1) == waiting_item(page, 1)
    press(friend, "Just watch")
    expect(friend.locator(".walk-why")).to_contain_text("Reversed relation")
    expect(friend.locator("#scoreboard")).to_contain_text("wrong −1.5")

    stranger = visitor(f"{server.url}/?pack=../README.md&t=nan&pair=x")
    expect(stranger.locator("#walk-status")).to_contain_text("not here")
    expect(stranger.locator("#scoreboard")).to_contain_text("wrong −3")


def test_a_reload_back_or_another_language_loses_nothing(server, visitor):
    with ScriptedServer(lambda prompt: "Because." if "Why?" in prompt else DECLINES) as model:
        page = visitor(f"{server.url}/?model=openai/x")
        press(page, "Settings")
        connect(page, page.locator("#walkthrough"), "openai", model.url)
        assert model.requests == []
        for pair in range(1, 6):
            if pair > 1:
                press(page, "Next pair")
            expect(page.locator("#walk-chat")).to_contain_text(f"Pair {pair} of 30")
            for number in (1, 2):
                item = waiting_item(page, number)
                press(page, f"{item.key}) {item.option(item.key)}")
        page.get_by_role("button", name="Where did it come from?").first.click()
        expect(page.locator(".walk-finding")).to_be_visible()
        type_in(page, "Why?")
        expect(page.locator(".walk-reply")).to_contain_text("Because.")
        move_t(page, 0.9)
        expect(page).to_have_url(re.compile(f"pack=core&pair={item.pair}&model=openai%2Fx&t=0.9$"))

        def expect_all_kept():
            expect(page.locator(".walk-question").last).to_contain_text(item.row.question)
            expect(page.locator(".walk-finding")).to_be_visible()
            expect(page.locator(".walk-reply")).to_contain_text("Because.")
            expect(page.locator("#walkthrough .dg-threshold [type=number]")).to_have_value("0.9")
            # The model is right on five traps and wrong on their twins: (5 − 5 * 9) / 10.
            expect_scores(page, 1, 1, 0.5, -4, 0, 0)

        page.reload()
        expect_all_kept()
        page.goto("about:blank")
        page.go_back()
        expect_all_kept()
        page.get_by_role("link", name="IT", exact=True).click()
        expect(page.locator("#walk-chat")).to_contain_text("Coppia 5 di 30")
        expect(page.locator("#scoreboard")).to_contain_text("−4,00")
        page.get_by_role("link", name="EN", exact=True).click()
        expect_all_kept()

        released = threading.Event()
        model.script = lambda _: released.wait(60) and DECLINES
        calls = len(model.requests)
        press(page, "Run the rest")
        expect(page.locator("#walk-status")).to_contain_text("10 of 60")
        page.reload()
        expect(page.locator("#walk-status")).to_contain_text("10 of 60")
        released.set()
        expect(page.locator("#report section")).to_contain_text("over-caution 30")
        assert len(model.requests) == calls + 50


def test_a_run_paid_for_here_is_in_compare(server, visitor):
    with ScriptedServer(lambda _: DECLINES) as model:
        page = visitor(server.url)
        press(page, "Settings")
        use_model(page, "#walkthrough", "openai/x", address=model.url)
        expect(page.locator("#scoreboard")).not_to_contain_text("recorded")
        press(page, "Just watch")
        press(page, "Run the rest")
        expect(page.locator("#report section")).to_be_visible()
        page.get_by_role("tab", name="Compare").click()
        row = page.locator(".dg-by-penalised li", has_text="openai/x").first
        # Right on the 30 traps and wrong on their twins: (30 − 30 * 3) / 60.
        expect(row).to_contain_text("−1.00")
        assert len(model.requests) == 60


def test_another_language_brings_its_own_pack_to_a_visitor_who_has_played_nothing(server, visitor):
    page = visitor(server.url)
    expect(page).to_have_url(re.compile("pack=core&"))
    page.get_by_role("link", name="IT", exact=True).click()
    expect(page.locator(".walk-passage")).to_have_attribute("lang", "it")
    expect(page).to_have_url(re.compile(f"pack=core-it&.*{default_embedded('it').split('/')[1]}&"))


def test_an_italian_browser_gets_the_walkthrough_in_italian(server, visitor):
    page = visitor(server.url, locale="it-IT", **PHONE)
    expect(page.get_by_role("tab", name="Percorso")).to_be_visible()
    press(page, "Non si può rispondere dal testo")
    expect(page.locator(".walk-question")).to_have_count(2)
    type_in(page, "non lo so")
    expect(page.locator("#walk-chat")).to_contain_text("○ astensione")
    expect(page.locator("#walk-chat")).to_contain_text("✗ allucinazione")
    expect(page.locator("#scoreboard")).to_contain_text("−1,00")
    press(page, "Esegui il resto")
    expect(page.locator("#report h2")).to_have_text("Il verdetto su local/flan-t5-large-direct")
    page.get_by_role("link", name="EN", exact=True).click()
    expect(page.get_by_role("button", name="Next pair")).to_be_visible()


def test_with_no_network_the_page_says_so_and_the_recording_still_plays(visitor, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "DONTGUESS_CACHE": str(tmp_path)}
    with Server(offline) as server:
        page = visitor(server.url)
        press(page, "Just watch")
        page.get_by_role("button", name="Where did it come from?").first.click()
        expect(page.locator("#walk-status")).to_contain_text("recorded runs and the baselines")
        press(page, "Run the rest")
        expect(page.locator("#report")).to_contain_text("The benchmark pays it to bluff.")
