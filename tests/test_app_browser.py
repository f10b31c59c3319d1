"""The local page from upload to download, in Chromium and Firefox."""

import time
import tomllib

import pytest
from axe_playwright_python.sync_playwright import Axe
from browsers import ChromiumTab, FirefoxTab
from tables import towns

from reportgen.app.server import running

pytestmark = pytest.mark.slow

NUMBERS = list(towns().select_dtypes("number"))
# The file that a link would save.
SAVED = """(link) => new Promise((done) => {
  URL.createObjectURL = (blob) => (blob.text().then(done), "#");
  HTMLAnchorElement.prototype.click = () => {};
  document.querySelector(link).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
})"""
IS_SETTLED = """() => {
  const frames = document.querySelectorAll("#frames iframe");
  return !document.querySelector(".waiting, [data-busy], .coming") && frames.length === 1;
}"""


@pytest.fixture(scope="module")
def server():
    with running() as started:
        yield started


@pytest.fixture
def page(browser, server):
    """A Playwright page. Any console error, or request that leaves the server, fails the test."""
    faults, origin = [], server.address.partition("?")[0]
    with browser.new_context(viewport={"width": 1200, "height": 800}) as context:
        opened = context.new_page()
        opened.set_default_timeout(120_000)
        opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
        opened.on("pageerror", faults.append)
        opened.on("request", lambda sent: sent.url.startswith((origin, "data:", "blob:")) or faults.append(sent.url))
        yield opened
    assert not faults


class InChromium(ChromiumTab):
    def upload(self, selector, path):
        self._page.set_input_files(selector, path)

    def in_report(self, function):
        return self._page.query_selector("#frames iframe").content_frame().evaluate(function)


class InFirefox(FirefoxTab):
    def upload(self, selector, path):
        self._find(selector).send_keys(str(path))

    def in_report(self, function):
        self._driver.switch_to_frame(self._find("#frames iframe"))
        try:
            return self.run(function)
        finally:
            self._driver.switch_to_frame()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def settle(tab):
    until(lambda: tab.run(IS_SETTLED))


def go_to(tab, name):
    tab.click(f"#to-{name}")
    settle(tab)


def start(tab, server):
    """By the printed address, which leads on by itself."""
    tab.go(server.address)
    time.sleep(0.5)
    tab.go(server.address.partition("?")[0] + "?tab=start")


@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_from_upload_to_download(name, request, server, saved):
    tab = InFirefox(request.getfixturevalue(name)) if name == "firefox" else InChromium(request.getfixturevalue("page"))
    start(tab, server)
    table = towns()
    table.loc[[2, 9], "rain"] = 999
    tab.upload("#open input", saved(table.to_csv(index=False), f"{name}.csv"))
    settle(tab)
    assert tab.in_report("() => [origin, !!document.querySelector('.save')]") == ["null", True]

    assert "999" in tab.text("#question-1")
    tab.click("#question-1 button")
    settle(tab)
    assert "999" not in "".join(tab.texts(".question"))

    tab.in_report("() => scrollBy(0, document.getElementById('meaning').getBoundingClientRect().top + 30)")
    until(lambda: tab.run("() => Object.values(sessionStorage).join().includes('meaning')"))
    tab.choose(f"#column-{list(table).index(NUMBERS[-1])}-menu", "Supplementary")
    settle(tab)
    where = "() => document.getElementById('meaning').getBoundingClientRect().top"
    until(lambda: abs(tab.in_report(where) + 30) < 2)

    go_to(tab, "report")
    tab.fill("#option-title [name=value]", "Our towns")
    tab.click("#option-author [name=value]")
    settle(tab)
    assert tab.run("() => document.activeElement.form.id") == "option-author"
    tab.go(tab.run("() => location.href"))
    settle(tab)
    assert tab.in_report("() => document.querySelector('h1').textContent") == "Our towns"

    go_to(tab, "download")
    assert "<h1>Our towns</h1>" in tab.run(SAVED, "#get-html a")
    settings = tomllib.loads(tab.run(SAVED, "#get-settings a"))
    assert settings["columns"] == {NUMBERS[-1]: {"role": "supplementary"}}
    assert "999" in str(settings["options"])


def test_by_keyboard_in_a_narrow_window(page, server):
    tab = InChromium(page)
    tab.resize(360)
    start(tab, server)

    def press(selector, key="Enter", move="Tab"):
        for _ in range(60):
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                page.keyboard.press(key)
                return settle(tab)
            page.keyboard.press(move)
        pytest.fail(f"Tab does not reach {selector}")

    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        found = Axe().run(page, options={"iframes": False}).response["violations"]
        assert [(each["id"], each["nodes"][0]["target"]) for each in found] == []

    check()
    press("[value=states]")
    check()
    press("#to-rows", move="Shift+Tab")
    check()
    press("#to-analysis")
    check()
    press("#aim-patterns", "ArrowDown")
    assert tab.in_report("() => !!document.getElementById('ranking')")

    ends = tab.text(".component form:last-child p")
    press(".component form:last-child button")
    rises, falls = ends.removeprefix("It rises with ").removesuffix(".").split(". It falls with ")
    assert tab.text(".component form:last-child p") == f"It rises with {falls}. It falls with {rises}."

    press("#to-download", move="Shift+Tab")
    with page.expect_download() as saving:
        press("#get-settings a")
    assert saving.value.suggested_filename == "states-1977.toml"
    assert tomllib.loads(saving.value.path().read_text("utf-8"))["options"]["rank"] is True
