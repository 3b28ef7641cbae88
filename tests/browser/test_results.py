"""Other tools' results, loaded in Compare."""

from playwright.sync_api import expect

from tests.support.serving import ROOT


def test_two_logs_are_ranked_and_say_what_was_taken(server, visitor):
    page = visitor(f"{server.url}?tab=compare")
    page.locator("#dg-run > button").click()
    with page.expect_file_chooser() as chooser:
        page.locator("#dg-run").get_by_role("button", name="Load saved runs", exact=True).click()
    names = ("inspect.json", "inspect_partial.eval")
    chooser.value.set_files([ROOT / "tests" / "samples" / "results" / name for name in names])
    expect(page.locator("#dg-run-status")).to_contain_text(".eval: mockllm/model on planets")
    expect(page.locator(".dg-by-binary li").filter(has_text="mockllm/model")).not_to_have_count(0)
    expect(page.get_by_text("they got partial credit").first).to_be_visible()
