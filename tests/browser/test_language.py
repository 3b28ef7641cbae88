"""The words that Gradio itself puts on the page."""

from playwright.sync_api import expect


def test_gradios_own_labels_and_toasts_are_in_the_pages_language(server, visitor):
    page = visitor(f"{server.url}?tab=learn&lesson=price&lang=it")
    page.get_by_role("button", name="Oltre il 75%").click()
    expect(page.get_by_role("slider", name="Cursore: Soglia t")).to_be_visible()
    expect(page.get_by_role("spinbutton", name="Valore: Soglia t")).to_be_visible()

    page.get_by_role("tab", name="Sonda").click()
    page.get_by_role("button", name="Chiedi", exact=True).click()
    toast = page.get_by_test_id("toast-body")
    expect(toast.locator(".toast-title")).to_have_text("Attenzione")
    expect(toast.get_by_role("button", name="Chiudi", exact=True)).to_be_visible()
