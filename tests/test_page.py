"""The page's tables and figures: on a phone, on paper, in the dark and as downloads."""

import io
import re

import numpy as np
import pandas as pd
import pdfplumber
import pytest
from browsers import ChromiumTab
from PIL import Image
from tables import ROOT, factors

from reportgen import analyze

pytestmark = pytest.mark.slow

MONEY = ROOT / "tests" / "cases" / "screen" / "money.csv"
# For each figure, the height in pixels of its smallest letters, and whether it has to be scrolled.
LETTERS = """() => [...document.querySelectorAll("figure")].map((figure) => {
  const [svg, ...others] = [...figure.querySelectorAll("svg")].filter((each) => each.checkVisibility());
  const sizes = [...svg.querySelectorAll("text")].map((text) => parseFloat(getComputedStyle(text).fontSize));
  const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
  const scrolls = figure.scrollWidth > figure.clientWidth;
  return { smallest: Math.min(...sizes) * scale, scrolls, twins: others.length };
})"""
CELLS = """{% extends "default/sections/data.html.j2" %}{% block body %}
{% call part.table("Forms", ["Name", "Size", "Range", "Share", "Steady", "Remark"]) %}
<tr class="average"><th scope="row">Limit</th><td>5</td><td></td><td>–</td><td></td><td class="text"></td></tr>
<tr><th scope="row">a <small>first, "best"</small></th><td>{{ -4.91e9|number }}</td><td>−0.73 to −0.21</td>
<td>&lt;0.1%</td><td>Yes (0.98)</td><td class="text">=1+1</td></tr>
<tr><th scope="row">b</th><td>–</td><td>1,200–1,300</td><td data-value="12.345">12%</td>
<td>No (.5)</td><td class="text">1,2</td></tr>
<tr><th scope="row">c</th><td>0.61*</td><td>[−1e−9, 2]</td><td>100%</td><td>No</td><td class="text">x</td></tr>
{% endcall %}{% endblock %}"""


def downloaded(tab, table):
    return pd.read_csv(io.StringIO(tab.download(f"{table} .save").removeprefix("\ufeff")))


@pytest.fixture
def forms(saved):
    return analyze("states", templates=saved(CELLS, "own/sections/data.html.j2").parent.parent)


def test_each_part_of_a_cell_downloads_as_a_column(open_tab, forms):
    gap = np.nan
    expected = {
        "Name": ["Limit", "a", "b", "c"],
        "Description": [gap, 'first, "best"', gap, gap],
        "Size": [5, -4.91e9, gap, 0.61],
        "Size: mark": [gap, gap, gap, "*"],
        "Range: from": [gap, -0.73, 1200, -1e-9],
        "Range: to": [gap, -0.21, 1300, 2],
        "Share (%)": [gap, 0.1, 12.345, 100],
        "Share: bound": [gap, "<", gap, gap],
        "Steady": [gap, "Yes", "No", "No"],
        "Steady: in brackets": [gap, 0.98, 0.5, gap],
        "Remark": [gap, "'=1+1", "1,2", "x"],
    }
    pd.testing.assert_frame_equal(downloaded(open_tab(forms), "#data table"), pd.DataFrame(expected), check_dtype=False)


def test_only_percentages_download_under_a_percent_sign(open_tab, saved):
    cells = """{% extends "default/sections/data.html.j2" %}{% block body %}
    {% call part.table("Links", ["Name", "Link", "Answer"]) %}
    <tr><th scope="row">a</th><td>0.87</td><td>3.5 (40%)</td></tr>
    <tr><th scope="row">b</th><td>45%</td><td>12% (0.2)</td></tr>
    {% endcall %}{% endblock %}"""
    analysis = analyze("food", templates=saved(cells, "own/sections/data.html.j2").parent.parent)
    gap = np.nan
    expected = {
        "Name": ["a", "b"],
        "Link": [0.87, gap],
        "Link (%)": [gap, 45],
        "Answer": [3.5, gap],
        "Answer (%)": [gap, 12],
        "Answer: in brackets": [gap, 0.2],
        "Answer: in brackets (%)": [40, gap],
    }
    pd.testing.assert_frame_equal(downloaded(open_tab(analysis), "#data table"), pd.DataFrame(expected))


def test_headings_sort_and_a_limit_stays_out_of_it(open_tab, forms):
    tab = open_tab(forms)
    sign = "() => getComputedStyle(document.querySelector('#data th:nth-child(2) button'), '::after').clipPath"
    signs = [tab.run(sign)]
    for order in ("a c b Limit", "c a b Limit", "Limit a b c"):
        tab.click("#data th:nth-child(2) button")
        assert [text.split()[0] for text in tab.texts("#data tbody th")] == order.split()
        signs.append(tab.run(sign))
    assert len(set(signs)) == 3 and "none" not in signs


@pytest.mark.parametrize("source", [MONEY, "senate", "states"])
def test_no_download_holds_a_number_as_text(source, visit):
    tab = ChromiumTab(visit(analyze(source)))
    count = tab.run(
        "() => [...document.querySelectorAll('.table table')].map((each, index) => (each.id = `t${index}`)).length"
    )
    for index in range(count):
        table = downloaded(tab, f"#t{index}")
        texts = table.iloc[:, 1:].select_dtypes(exclude="number").stack().dropna()
        assert not [text for text in texts if re.fullmatch(r"(?:[-−<>–\d.,%*\s]|bn|tn|to)*\d\W*(bn|tn)?", text)]
    if source == MONEY:
        means = downloaded(tab, "#data table").set_index("Variable").Mean
        assert means["GDP"] == pytest.approx(pd.read_csv(MONEY).GDP.mean(), rel=5e-3)


@pytest.mark.parametrize(("source", "scrolling"), [("states", 0), ("food", 0), ("senate", 1)])
def test_figures_are_legible_on_a_phone(source, scrolling, visit):
    page = visit(analyze(source, clusters=3), 375)
    figures = pd.DataFrame(page.evaluate(LETTERS))
    assert figures.smallest.min() >= 9.95 and not figures.twins.any()
    assert figures.scrolls.sum() == scrolling == page.get_by_text("Scroll sideways").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_narrow_window_keeps_letters_large_and_row_names_in_view(open_tab):
    tab = open_tab(analyze("food"))
    tab.resize(450)
    assert min(figure["smallest"] for figure in tab.run(LETTERS)) >= 9.95
    name, cell = ".matrix tbody tr:last-child th", ".matrix tbody tr:last-child td"
    before = tab.box(name)["left"], tab.box(cell)["left"]
    tab.run("() => (document.querySelector('.matrix').scrollLeft = 100)")
    assert (tab.box(name)["left"], tab.box(cell)["left"]) == pytest.approx((before[0], before[1] - 100), abs=1)


def test_printing_repeats_headings_keeps_shading_and_has_no_buttons(open_tab, saved):
    tall = saved("#data td { height: 40pt }", "tall.css")
    tab = open_tab(analyze(factors(60, (7, 7, 6)), css=tall))
    with pdfplumber.open(io.BytesIO(tab.printed())) as pdf:
        pages = [page.extract_text() for page in pdf.pages]
        fills = {str(shape["non_stroking_color"]) for page in pdf.pages for shape in page.rects + page.curves}
        heads = [word for page in pdf.pages for word in page.search("Highest")]
        frames = [
            shape
            for page in pdf.pages
            for word in page.search("Highest")
            for shape in page.rects + page.curves
            if shape["x0"] < word["x0"] < shape["x1"]
            and shape["top"] < word["top"] < shape["bottom"] < word["top"] + 30
        ]
    assert len(heads) >= 2 and not frames
    assert len(fills) > 30
    assert not re.search("CSV|SVG|Explore the map|narrow screen", "".join(pages))


@pytest.mark.parametrize("darkening", ["automatic", "high contrast"])
def test_legends_can_be_read_in_a_forced_dark_mode(darkening, visit):
    forced = "active" if darkening == "high contrast" else "none"
    page = visit(analyze("states"), color_scheme="dark", forced_colors=forced)
    if darkening == "automatic":
        page.context.new_cdp_session(page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    for legend in (
        page.locator(".main > svg text", has_text="Northeast"),
        page.locator("#explorer-legend button").first,
    ):
        shades = np.asarray(Image.open(io.BytesIO(legend.screenshot())).convert("L"))
        assert np.median(shades) > 200 and shades.min() < 90


def test_the_accent_reaches_the_explorer(visit, saved):
    page = visit(analyze("food", css=saved(":root { --accent: rebeccapurple }", "own.css")))
    colours = page.evaluate(
        "() => JSON.parse(control('data').textContent).colourings[0].series.map((each) => each.color)"
    )
    assert colours == ["#663399"]
