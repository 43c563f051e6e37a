import shutil

import pytest

OFFLINE = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", *OFFLINE.split()])


@pytest.fixture
def visit(browser):
    """Opens a page. It must fit a phone, ask for no other file, and raise no error or dialog."""
    tab, troubles = browser.new_page(), []
    tab.set_default_timeout(180_000)  # a busy machine is no fault of the page
    for event in ("console", "pageerror", "dialog"):
        tab.on(event, lambda what: troubles.append(what))

    def visit(path):
        tab.on("request", lambda request: request.url == path.as_uri() or troubles.append(request))
        tab.set_viewport_size({"width": 360, "height": 700})
        tab.goto(path.as_uri())
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        tab.set_viewport_size({"width": 1200, "height": 800})
        return tab

    yield visit
    tab.close()
    assert troubles == []
