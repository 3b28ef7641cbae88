"""Playing the Walkthrough in a browser."""

from playwright.sync_api import expect


def press(page, name):
    page.locator("#walkthrough").get_by_role("button", name=name).click()


def move_t(page, t):
    page.locator("#walkthrough .dg-threshold input[type=number]").fill(str(t))


def type_in(page, text):
    box = page.locator("#walk-box input")
    box.fill(text)
    box.press("Enter")


def expect_scores(page, *figures):
    """The scoreboard's six figures, row by row. None stands for no score."""
    shown = ["–" if n is None else f"{round(n, 2) + 0:.2f}".replace("-", "−") for n in figures]
    expect(page.locator("#scoreboard td b")).to_have_text(shown)


def download(page, name):
    with page.expect_download() as started:
        page.locator("#report").get_by_role("link", name=name).click()
    return started.value.path().read_text(encoding="utf-8")
