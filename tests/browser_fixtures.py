"""Fixtures that open a report in a browser. Each browser starts once for a module."""

import pytest
from browsers import ChromiumTab, FirefoxTab, running_chromium, running_firefox


@pytest.fixture(scope="module")
def browser():
    with running_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as driver:
        yield driver


@pytest.fixture
def visit(browser, tmp_path):
    """Opens an analysis in Chromium, as a Playwright page. Any console error or request fails the test."""
    faults, contexts = [], []

    def open_report(analysis, width=1200, **settings):
        address = analysis.save(tmp_path / "report.html").as_uri()
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **settings))
        page = contexts[-1].new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on(
            "request",
            lambda request: request.url.startswith((address, "data:", "blob:")) or faults.append(request.url),
        )
        page.goto(address)
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(params=["chromium", "firefox"])
def open_tab(request, tmp_path):
    """Opens an analysis in each browser. The `settings` are those of a context in Chromium."""

    def open_report(analysis, **settings):
        if request.param == "chromium":
            return ChromiumTab(request.getfixturevalue("visit")(analysis, **settings))
        tab = FirefoxTab(request.getfixturevalue("firefox"))
        tab.go(analysis.save(tmp_path / "report.html").as_uri())
        return tab

    return open_report
