"""The page, served by an installed wheel away from its checkout."""

from playwright.sync_api import expect

from tests.support.serving import Server


def test_the_installed_command_serves_the_page(installed, tmp_path, visitor):
    command, env = [str(installed / "bin" / "dontguess")], {"PYTHONPATH": str(installed)}
    with Server(env, command, cwd=tmp_path) as server:
        page = visitor(server.url)
        page.get_by_role("button", name="Just watch").click()
        expect(page.locator("#walk-chat")).to_contain_text("made up")
        page.goto(f"{server.url}/class/plan?lang=it")
        expect(page.get_by_role("heading", level=1)).to_have_text("Una lezione")
