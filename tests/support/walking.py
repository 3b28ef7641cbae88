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


def expect_scores(page, *columns):
    """Each column's binary and penalised score: the model, withholding if shown, the visitor."""
    figures = [column[row] for row in (0, 1) for column in columns]
    shown = ["–" if n is None else f"{round(n, 2) + 0:.2f}".replace("-", "−") for n in figures]
    expect(page.locator("#scoreboard td b")).to_have_text(shown)


def expect_live(page):
    expect(page.locator("#walk-small-print")).not_to_contain_text("recorded")


def download_run(page):
    """The file's name and its text."""
    page.locator("#report").get_by_text("Downloads").click()
    with page.expect_download() as started:
        page.locator("#report").get_by_role("link", name=".jsonl").click()
    return started.value.suggested_filename, started.value.path().read_text(encoding="utf-8")
