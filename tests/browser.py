"""Real Chromium for pages on disk. Import `browser` and `open_page` into a test module."""

import shutil

import pytest

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        running = driver.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield running
        running.close()


@pytest.fixture
def open_page(browser):
    """Opens a file. The test fails on a script error, a dialog or a request beyond its folder."""
    context = browser.new_context(viewport={"width": 1100, "height": 800}, offline=True)
    faults = []

    def opened(path):
        page, own = context.new_page(), (path.parent.as_uri(), "data:")
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield opened
    context.close()
    assert faults == []
