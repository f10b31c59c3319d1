"""The HTML in real Chromium. Any console error or request fails the test."""

import csv
import io
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from tables import NASTY, factors, nasty, noise
from test_page import LETTERS
from test_pdf import long_names

from reportgen import analyze

pytestmark = pytest.mark.slow

LABEL_FAULTS = """() => [...document.querySelectorAll("figure svg")].flatMap((svg) => {
  if (!svg.checkVisibility()) return [];
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  const slack = 1.2 * frame.width / svg.viewBox.baseVal.width;
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  const leaves = (a) =>
    shared(a, frame, "left", "right") < a.width - 1 || shared(a, frame, "top", "bottom") < a.height - 2;
  return texts.flatMap(([name, a], index) => [
    ...(leaves(a) ? [name] : []),
    ...texts.slice(index + 1)
      .filter(([, b]) => shared(a, b, "left", "right") > 0.5 && shared(a, b, "top", "bottom") > slack)
      .map(([other]) => `${name} / ${other}`),
  ]);
})"""
PICTURE = "() => document.querySelector('.stage canvas').toDataURL()"


def redrawn(page):
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate(PICTURE)


REPORTS = {
    "food": lambda: analyze("food"),
    "food-items": lambda: analyze("food-items"),
    "senate": lambda: analyze("senate"),
    "states": lambda: analyze("states", clusters=3, rotate="varimax", supplementary="Area"),
    "long names": lambda: analyze(long_names(30, unbroken=True), components=6),
    "CJK": lambda: analyze(
        factors(25).add_prefix("人均消费支出").assign(name=[f"北京市第{row}区" for row in range(25)])
    ),
    "noise": lambda: analyze(noise(40, 5)),
}


@pytest.mark.parametrize("name", REPORTS)
def test_labels_stay_apart_and_the_page_is_accessible_on_any_screen(name, visit):
    page = visit(REPORTS[name]())
    assert page.evaluate(LABEL_FAULTS) == []
    violations = Axe().run(page).response["violations"]
    assert [
        (each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")
    ] == []
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate(LABEL_FAULTS) == []


def test_every_country_is_labelled_and_units_are_equal(visit):
    analysis = analyze("food")
    page = visit(analysis, java_script_enabled=False)
    assert set(analysis.scores.index) <= set(page.locator(".main > svg text").all_text_contents())
    dots = page.locator(".main > svg use").all()
    spans = [
        max(values) - min(values) for values in ([float(dot.get_attribute(axis)) for dot in dots] for axis in "xy")
    ]
    scores = analysis.scores.max() - analysis.scores.min()
    assert spans[0] / scores.PC1 == pytest.approx(spans[1] / scores.PC2, rel=1e-3)
    expect(page.locator("#explorer")).to_be_hidden()
    assert page.locator("button:visible").count() == 0


def test_every_control_of_the_explorer(visit):
    analysis = analyze("states", clusters=3)
    page = visit(analysis)
    canvas = page.locator(".stage canvas")
    canvas.scroll_into_view_if_needed()
    seen = [redrawn(page)]

    def drag():
        canvas.hover(position={"x": 200, "y": 200})
        page.mouse.down()
        canvas.hover(position={"x": 260, "y": 230})
        page.mouse.up()

    def wheel():
        page.keyboard.down("Control")
        page.mouse.wheel(0, -100)
        page.keyboard.up("Control")
        page.wait_for_timeout(100)

    actions = [
        lambda: page.select_option("#explorer-x", "2"),
        lambda: page.select_option("#explorer-y", "0"),
        lambda: page.select_option("#explorer-group", label="region"),
        lambda: page.select_option("#explorer-group", label="Nothing"),
        lambda: page.check("#explorer-arrows"),
        lambda: page.click("#explorer-out"),
        lambda: (page.click("#explorer-in"), page.click("#explorer-in")),
        drag,
        wheel,
        lambda: canvas.dblclick(),
        lambda: canvas.press("ArrowLeft"),
        lambda: canvas.press("-"),
        lambda: page.fill("#explorer-search", "texa"),
    ]
    for number, action in enumerate(actions):
        action()
        seen.append(redrawn(page))
        assert seen[-1] not in seen[:-1], number
    texas = analysis.scores.loc["Texas"]
    expected = f"PC3 {texas.PC3:.3g}, PC1 {texas.PC1:.3g}".replace("-", "−")
    expect(page.locator("#explorer-matches")).to_have_text(f"Texas {expected}")
    # A search centres a zoomed map on its match.
    canvas.hover()
    expect(page.locator("#explorer-tip")).to_have_text(f"Texas {expected}")
    page.fill("#explorer-search", "")
    page.click("#explorer-reset")
    assert redrawn(page) == seen[5]


def test_a_tap_names_a_point_among_50_000(visit):
    page = visit(analyze(factors(50_000).assign(name=[f"unit {row}" for row in range(50_000)])), 375, has_touch=True)
    page.locator(".stage canvas").tap()
    expect(page.locator("#explorer-tip")).to_contain_text("unit ")
    page.fill("#explorer-search", "unit 49999")
    expect(page.locator("#explorer-status")).to_contain_text("One match.")


def test_sorting_and_downloads_keep_text_as_text(visit):
    page = visit(analyze(nasty()))
    table = page.locator("#data table")

    def means():
        return [float(text.replace("−", "-")) for text in table.locator("tbody td:nth-child(2)").all_text_contents()]

    original = means()
    for expected in (sorted(original), sorted(original, reverse=True), original):
        table.get_by_role("button", name="Mean").click()
        assert means() == expected
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    texts = set()
    for button in page.locator("button.save").all():
        with page.expect_download() as started:
            button.click()
        content = started.value.path().read_text(encoding="utf-8-sig")
        if started.value.suggested_filename.endswith(".svg"):
            texts.update(element.text for element in ElementTree.fromstring(content).iter())
        else:
            rows = list(csv.reader(io.StringIO(content)))
            assert len({len(row) for row in rows}) == 1
            assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "@"))]
        # Chromium drops downloads that come faster than ten a second.
        page.wait_for_timeout(110)
    assert set(NASTY) <= texts
    page.fill("#explorer-search", "</script>")
    expect(page.locator("#explorer-matches")).to_contain_text("</script><b>")


@pytest.mark.parametrize("name", ["airway_counts.csv.gz", "skye.csv", "gasoline.csv", "ecb.csv", "bfi.csv"])
def test_the_figures_of_each_kind_of_data_are_legible_on_a_phone(name, visit, fields):
    metadata = {"metadata": fields / "airway_metadata.csv"} if "airway" in name else {}
    page = visit(analyze(fields / name, **metadata), 375)
    assert min(figure["smallest"] for figure in page.evaluate(LETTERS)) >= 9.95
    assert page.evaluate(LABEL_FAULTS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
