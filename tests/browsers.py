"""Chromium and Firefox behind one small interface, for the tests that run in both. Pages are local files."""

import base64
import os
import shutil
import socket
import warnings
from contextlib import contextmanager

import pytest

# Records what the explorer's last painting wrote, and where.
SPY = """() => {
  const pen = document.getElementById("explorer-canvas").getContext("2d");
  const { scale, fillText } = pen;
  pen.scale = (...factors) => ((window.lettering = []), scale.apply(pen, factors));
  pen.fillText = (text, x, y) => {
    window.lettering.push({ text, x, y, width: pen.measureText(text).width });
    fillText.call(pen, text, x, y);
  };
  document.getElementById("explorer-reset").click();
}"""
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(null))))"
# The file that a button would save.
DOWNLOAD = """(button) => new Promise((done) => {
  URL.createObjectURL = (blob) => (blob.text().then(done), "#");
  HTMLAnchorElement.prototype.click = () => {};
  document.querySelector(button).click();
})"""


def find_program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
    return path


@contextmanager
def running_chromium():
    from playwright.sync_api import sync_playwright

    path = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def running_firefox(folder):
    path = find_program("firefox-esr", "firefox")
    with warnings.catch_warnings():
        # Mozilla's packages use parts of Python that are deprecated.
        warnings.simplefilter("ignore")
        from marionette_driver.marionette import Marionette

        # Keeps Firefox's own services off the network.
        offline = {"network.dns.disabled": True}
        driver = Marionette(
            bin=path, app="fxdesktop", port=free_port(), headless=True, prefs=offline, gecko_log=str(folder / "log")
        )
        driver.start_session()
    try:
        yield driver
    finally:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            driver.quit(in_app=False)
            driver.cleanup()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Tab:
    """What both browsers can do through `run`, which calls a function in the page and waits for its answer."""

    def text(self, selector):
        return self.run("(selector) => document.querySelector(selector).innerText", selector)

    def texts(self, selector):
        return self.run(
            "(selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent)", selector
        )

    def box(self, selector):
        return self.run("(selector) => document.querySelector(selector).getBoundingClientRect().toJSON()", selector)

    def download(self, button):
        return self.run(DOWNLOAD, button)

    def picture(self):
        self.run(PAINTED)
        return self.run("() => document.getElementById('explorer-canvas').toDataURL()")

    def watch_canvas(self):
        self.run(SPY)

    def lettering(self):
        self.run(PAINTED)
        return {each["text"]: (each["x"], each["y"]) for each in self.run("() => window.lettering")}

    def point_at_centre(self):
        """The tooltip for the middle of the explorer."""
        self.run(PAINTED)
        self.hover("#explorer-canvas")
        return self.text("#explorer-tip")

    def leave_and_return(self):
        # This keeps the page out of the browser's cache of live pages, so that it is loaded anew.
        self.run("() => addEventListener('unload', () => {})")
        self.go("about:blank")
        self.back()
        self.run("() => document.fonts.ready.then(() => null)")

    def _middle(self):
        self.run("() => document.getElementById('explorer-canvas').scrollIntoView({ block: 'center' })")
        self.run(PAINTED)
        box = self.box("#explorer-canvas")
        return box["left"] + box["width"] / 2, box["top"] + box["height"] / 2


class ChromiumTab(Tab):
    def __init__(self, page):
        self._page = page
        self.go, self.back, self.run = page.goto, page.go_back, page.evaluate
        self.click, self.fill, self.hover = page.click, page.fill, page.hover

    def resize(self, width):
        self._page.set_viewport_size({"width": width, "height": 900})

    def choose(self, menu, text):
        self._page.select_option(menu, index=index_of(text, self.texts(f"{menu} option")))

    def printed(self):
        return self._page.pdf(format="A4")

    def touch(self, *strokes):
        """Each stroke is the path of one finger, in pixels from the middle of the explorer."""
        left, top = self._middle()
        send = self._page.context.new_cdp_session(self._page).send
        for step, places in enumerate(zip(*strokes, strict=True)):
            points = [{"id": finger, "x": left + x, "y": top + y} for finger, (x, y) in enumerate(places)]
            send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
        send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


class FirefoxTab(Tab):
    def __init__(self, driver):
        self._driver = driver
        self.go, self.back = driver.navigate, driver.go_back
        self.resize(1200)

    def run(self, function, argument=None):
        script = f"Promise.resolve(({function})(arguments[0])).then(arguments[1])"
        return self._driver.execute_async_script(script, [argument], sandbox=None)

    def click(self, selector):
        self._find(selector).click()

    def fill(self, selector, text):
        self._find(selector).clear()
        self._find(selector).send_keys(text)

    def hover(self, selector):
        self.run("(selector) => document.querySelector(selector).scrollIntoView({ block: 'center' })", selector)
        mouse = self._driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(5, 5, origin=self._find(selector)).pointer_move(0, 0, origin=self._find(selector)).perform()

    def resize(self, width):
        self._driver.set_window_rect(width=width, height=1000)

    def choose(self, menu, text):
        self.click(f"{menu} option:nth-child({index_of(text, self.texts(f'{menu} option')) + 1})")

    def printed(self):
        # The driver has no method for this command of WebDriver.
        return base64.b64decode(self._driver._send_message("WebDriver:Print", {"background": False}, key="value"))

    def touch(self, *strokes):
        left, top = self._middle()
        fingers = []
        for finger, stroke in enumerate(strokes):
            first, *later = [{"type": "pointerMove", "x": round(left + x), "y": round(top + y)} for x, y in stroke]
            actions = [first, {"type": "pointerDown", "button": 0}, *later, {"type": "pointerUp", "button": 0}]
            kind = {"pointerType": "touch"}
            fingers.append({"type": "pointer", "id": f"finger {finger}", "parameters": kind, "actions": actions})
        self._driver.actions.perform(fingers)
        self._driver.actions.release()

    def _find(self, selector):
        return self._driver.find_element("css selector", selector)


def index_of(start, texts):
    return next(index for index, text in enumerate(texts) if text.startswith(start))
