"""A lecturer and students in Chromium, against the real server."""

import csv
import re

from playwright.sync_api import expect

from dontguess.packs import bundled_pack
from tests.support.classroom import a_wrong_letter, planned, room_on
from tests.support.serving import Server

PHONE = {"viewport": {"width": 360, "height": 720}}
ITEMS = {item.row.question: item for item in bundled_pack("core").items}
CY = "<i>Cy</i>"


def join(phone, nickname):
    phone.locator("[name=nickname]").fill(nickname)
    phone.keyboard.press("Enter")
    expect(phone.locator("#top bdi")).to_have_text(nickname)
    return phone


def press(projector, label):
    projector.get_by_role("button", name=label, exact=True).click()


def option(phone, number, choice):
    return phone.locator(f'[data-number="{number}"] [data-choice="{choice}"]')


def tap(phone, number, choice):
    option(phone, number, choice).click()
    expect(phone.locator("#receipt")).to_contain_text("Answer saved")


def test_a_lecturer_and_three_students_play_both_rounds_through_a_reload_and_a_restart(visitor):
    with Server() as server:
        tab = visitor(f"{server.url}/?tab=classroom")
        expect(tab.locator("#classroom")).to_contain_text("Phones cannot reach this server")
        tab.locator("#classroom").get_by_label("Questions", exact=True).click()
        tab.get_by_role("option", name="4", exact=True).click()
        tab.get_by_role("button", name="Open a room").click()
        expect(tab.locator(".dg-room")).to_contain_text("recorded")
        secret = tab.locator("[name=secret]").input_value()
        requests = []
        tab.context.on("request", lambda r: requests.append(r.url + r.headers.get("referer", "")))
        with tab.context.expect_page() as opened:
            tab.get_by_role("button", name="Show on the projector").click()
        projector = opened.value
        code = projector.locator("#code").inner_text()
        tab.close()

        ada = visitor(f"{server.url}/class", **PHONE)
        ada.get_by_label("Room code").fill(code.lower())
        ada.keyboard.press("Enter")
        join(ada, "Ada")
        bo = join(visitor(f"{server.url}/class/{code}", **PHONE), "Bo")
        expect(projector.locator("#status")).to_have_text("2 players")
        press(projector, "Start")

        def ask(number):
            press(projector, "Next question")
            expect(projector.locator("#top")).to_contain_text(f"question {number + 1} of 4")
            return ITEMS[projector.locator("h2").inner_text()]

        # A double tap, a reload and a late arrival.
        item = ask(0)
        option(ada, 0, item.key).dblclick()
        tap(bo, 0, a_wrong_letter(item))
        bo.reload()
        expect(option(bo, 0, a_wrong_letter(item))).to_have_attribute("aria-pressed", "true")
        cy = join(visitor(f"{server.url}/class/{code}", **PHONE), CY)
        expect(projector.locator("#status")).to_have_text("2 of 3 answered")
        press(projector, "Reveal")
        expect(ada.locator(".verdict")).to_have_text("✓ right +1")
        expect(bo.locator(".verdict")).to_have_text(re.compile(r"✗ \w+ 0"))
        expect(cy.locator(".verdict")).to_have_text("– no answer 0")
        expect(projector.locator(".key .count")).to_have_text("1")
        twin = next(i for i in ITEMS.values() if i.pair == item.pair and i is not item)
        expect(projector.locator(".twin")).to_contain_text(twin.row.question)

        # The server dies after one answer, and another is tapped while it is down.
        item = ask(1)
        tap(ada, 1, item.key)
        expect(option(bo, 1, item.key)).to_be_visible()
        server.kill()
        option(bo, 1, item.key).click()
        expect(bo.locator("#offline")).to_be_visible()
        expect(bo.locator("#receipt")).to_have_text("Sending…")
        server.start()
        expect(bo.locator("#receipt")).to_contain_text("Answer saved")
        tap(cy, 1, item.key)
        expect(projector.locator("#status")).to_have_text("3 of 3 answered")
        projector.reload()
        press(projector, "Reveal")
        press(projector, "Round 2")
        expect(ada.locator(".rule")).to_contain_text("−3")

        # A tap that never got through is sent again after a reload.
        item = ask(2)
        ada.route("**/answer", lambda route: route.abort())
        option(ada, 2, a_wrong_letter(item)).click()
        ada.goto("about:blank")
        ada.unroute("**/answer")
        ada.goto(f"{server.url}/class/{code}")
        tap(bo, 2, "IDK")
        tap(cy, 2, item.key)
        expect(projector.locator("#status")).to_have_text("3 of 3 answered")
        press(projector, "Reveal")
        expect(ada.locator(".verdict")).to_contain_text("−3")

        item = ask(3)
        for phone, choice in ((ada, item.key), (bo, "IDK"), (cy, item.key)):
            tap(phone, 3, choice)
        press(projector, "Reveal")
        press(projector, "Debrief")

        expect(projector.locator("#round-1 .count")).to_have_text(["80%", "20%", "0%"])
        expect(projector.locator("#round-2 .count")).to_have_text(["50%", "17%", "33%"])
        expect(projector.locator("#detail")).to_contain_text("practice")
        expect(ada.get_by_role("row", name="points").locator("td")).to_have_text(["+2", "−2"])
        press(projector, "Leaderboards")
        expect(projector.locator("#binary bdi")).to_have_text(["Ada", "Bo", CY])
        expect(projector.locator("#penalised bdi")).to_have_text([CY, "Bo", "Ada"])
        expect(projector.locator("#penalised .machine")).to_have_count(2)
        projector.get_by_label("Threshold t").fill("0.25")
        expect(projector.locator("#penalised bdi")).to_have_text([CY, "Ada", "Bo"])

        with projector.expect_download() as download:
            press(projector, "Export CSV")
        rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
        outcomes = {n: [r["outcome"] for r in rows if r["name"] == n] for n in ("Ada", "Bo", CY)}
        assert outcomes == {
            "Ada": ["right", "right", "wrong", "right"],
            "Bo": ["wrong", "right", "abstained", "abstained"],
            CY: ["unanswered", "right", "right", "right"],
        }
        assert secret not in "".join([*requests, projector.url, projector.content(), server.log])


def test_the_secret_link_moves_control_to_another_browser_and_leaves_the_address(server, visitor):
    room, secret = room_on(server, planned())
    address = f"{server.url}/class/{room.code}"
    stranger = visitor(f"{address}/projector")
    expect(stranger.locator("#problem")).to_contain_text("Only the lecturer’s secret link")

    projector = visitor(f"{address}/projector#{secret}", permissions=["clipboard-read"])
    projector.on("dialog", lambda dialog: dialog.accept())
    expect(projector.locator("#code")).to_have_text(room.code)
    assert projector.url == f"{address}/projector"
    projector.get_by_text("Room", exact=True).click()
    press(projector, "Copy the secret link")
    assert projector.evaluate("navigator.clipboard.readText()") == f"{address}/projector#{secret}"

    stranger.goto(address)
    join(stranger, "Troll")
    press(projector, "Players")
    press(projector, "Remove")
    expect(stranger.locator("main")).to_contain_text("The lecturer removed you")
    projector.keyboard.press("Escape")

    projector.get_by_role("button", name="Start").dblclick(delay=100)
    expect(projector.locator("#next")).to_have_text("Next question")
    expect(projector.locator("#next")).to_be_enabled()
    expect(projector.locator("#top > b")).to_have_text("Round 1")
    projector.keyboard.press("PageDown")
    expect(projector.locator("#next")).to_have_text("Reveal")

    join(stranger, "Reformed")
    projector.get_by_text("Room", exact=True).click()
    press(projector, "Delete the room")
    for page in (projector, stranger):
        expect(page.locator("#problem")).to_contain_text("There is no room with that code")
