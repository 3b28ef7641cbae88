import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from components.models import ModelError, open_model
from tests.support.needs import missing
from tests.support.serving import ROOT, Server, chromium, chromium_path

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def embedded_model():
    """`local`, downloaded and loaded."""
    model = open_model("local")

    async def prepare():
        async for _ in model.prepare():
            pass

    with ThreadPoolExecutor() as thread:  # Playwright may have an event loop in this thread.
        try:
            thread.submit(asyncio.run, prepare()).result()
        except ModelError as error:
            missing(f"the embedded model cannot be had: {error}")
    return model


@pytest.fixture(scope="session")
def outside_data():
    """A folder of other people's data, which is read in place and never copied in."""
    folder = Path(os.environ.get("DONTGUESS_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no outside data: set DONTGUESS_TEST_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def server():
    """The app with its default settings, shared by the tests that need no others."""
    with Server() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        missing("no Chromium on PATH: install it, or name it in CHROMIUM")
    with chromium() as running:
        yield running


@pytest.fixture
def visitor(browser):
    """Opens an address as a new visitor; options are those of Playwright's `new_context`."""
    with ExitStack() as contexts:

        def open_page(url, **options):
            context = contexts.enter_context(browser.new_context(**options))
            context.set_default_timeout(60_000)
            page = context.new_page()
            page.goto(url)
            return page

        yield open_page
