"""What each length keeps, and that nothing points at what it leaves out."""

import re

import numpy as np
import pandas as pd
import pytest
from pages import Page, parse, text_of

import reportgen
from reportgen.writing.typesetting import load_weasyprint

pytestmark = [pytest.mark.default_length, pytest.mark.slow]

LENGTHS = ["brief", "standard", "full"]
# The year that closes a citation, as in "(Horn 1965)" or "Ward’s (1963)".
CITED_YEAR = re.compile(r"(?:[A-Z][\w’-]+|others) \(?((?:19|20)\d\d)\)")


def two_factors(rows=80, columns=8, seed=0):
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(rows, 2)) * [2, 1.2]
    values = factors[:, np.arange(columns) % 2] + rng.normal(size=(rows, columns))
    return pd.DataFrame(values, [f"Shop {row}x" for row in range(rows)], [f"m{chr(97 + n)}" for n in range(columns)])


def table_of(kind):
    rng, table = np.random.default_rng(1), two_factors()
    if kind == "survey":
        return (table / 2 + 3).round().clip(1, 5)
    if kind == "composition":
        return np.exp(table / 4).pipe(lambda parts: 100 * parts.div(parts.sum(axis=1), axis=0))
    if kind == "series":
        return table.cumsum().set_axis(pd.date_range("2020-01-01", periods=len(table), name="date")).reset_index()
    if kind == "mixed":
        return table.assign(ma=np.where(table.ma > 0, "yes", "no"), mb=np.where(table.mb > 0, "red", "green"))
    if kind == "counts":
        means = np.exp(4 + np.outer(np.arange(12) % 2, rng.normal(size=200)))
        return pd.DataFrame(rng.poisson(means), columns=[f"gene{n}" for n in range(200)])
    if kind == "spectra":
        axis = np.arange(900, 1100, 2)
        peaks = np.exp(-(((axis - np.array([[950], [1040]])) / 15) ** 2))
        return pd.DataFrame(table.to_numpy()[:, :2] @ peaks + rng.normal(0, 0.01, (80, 100)), columns=map(str, axis))
    table.iloc[3, 2] = np.nan
    return table.assign(region=np.where(table.ma > 0, "North", "South"), constant=1)


def section_ids(html):
    return re.findall(r'<section id="([\w-]+)"', html)


def pages_of(analysis):
    return len(load_weasyprint().HTML(string=analysis.document.html(paged=True)).render().pages)


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("kind", ["plain", "survey", "composition", "series", "mixed", "counts", "spectra"])
def test_nothing_points_at_what_is_not_there(kind, length):
    asked = {"rank": True, "clusters": 2, "rotate": "promax"} if kind == "plain" else {}
    document = reportgen.analyze(table_of(kind), kind=kind, length=length, **asked).document
    html = document.html(paged=True)
    root, prose = parse(html), Page(html).prose
    assert set(re.findall(r'<a href="#([\w-]+)"', html)) <= set(section_ids(html))
    assert not re.search("workbook|JSON result|HTML report|plotted below", prose)
    references = [text_of(each) for each in root.iterfind(".//ul[@class='references']/li")]
    listed = {re.search(r"\((\d{4})\)", each)[1] for each in references}
    body = re.sub(r'(?s)<ul class="references">.*?</ul>', "", html)
    assert set(CITED_YEAR.findall(Page(body).prose)) == listed
    if "beside the findings" in prose:
        assert root.find(".//section[@id='findings']//figure") is not None
    # Every figure that was drawn after the first page is shown.
    drawn = sum(len(each.figures) for name, each in document.sections.items() if name != "findings")
    assert len(root.findall(".//section//figure")) - len(root.findall(".//section[@id='findings']//figure")) == drawn


def test_the_default_keeps_the_essentials_and_cuts_the_rest():
    standard, full = (reportgen.analyze("food", **given).to_html() for given in ({}, {"length": "full"}))
    for kept in ("Correlations, with related", "Variance by component", "We recommend keeping", "Biplot", "high score"):
        assert kept in standard
    for cut in ('id="lesson"', "A covariance is", "Why other tools", "What other rules", "most tied to PC2"):
        assert cut in full
        assert cut not in standard


@pytest.mark.parametrize(("length", "most"), [("brief", 2), ("standard", 5)])
def test_the_pages_of_food(length, most):
    assert pages_of(reportgen.analyze("food", length=length)) <= most


@pytest.mark.parametrize("length", ["brief", "standard"])
def test_what_was_asked_for_follows_the_findings(length):
    analysis = reportgen.analyze(table_of("plain"), length=length, rank=True, clusters=2, group="region")
    assert list(analysis.document.sections)[:4] == ["findings", "ranking", "clusters", "groups"]


@pytest.mark.parametrize("length", LENGTHS)
def test_dropped_rows_and_unfitted_columns_are_always_told(length):
    prose = Page(reportgen.analyze(table_of("plain"), length=length, missing="drop", skip="findings").to_html()).prose
    for name in ("Shop 3x", "region", "constant"):
        assert name in prose


@pytest.mark.parametrize("length", ["brief", "standard"])
def test_a_section_with_a_note_or_a_template_is_shown(length, saved):
    template = saved('{% extends "default/sections/lesson.html.j2" %}', "brand/sections/lesson.html.j2")
    notes = {"robustness": "Ours.", "details": "Ours too."}
    analysis = reportgen.analyze("food", length=length, note=notes, templates=template.parent.parent)
    assert {"lesson", "robustness", "details"} <= set(section_ids(analysis.to_html()))


def test_the_states_keep_the_lesson_unless_it_is_skipped():
    assert "lesson" in reportgen.analyze("states").document.sections
    skipped = reportgen.analyze("states", skip="lesson").document
    assert "lesson" not in skipped.sections
    assert not skipped.warnings


def test_the_screen_has_every_rank_and_paper_only_the_ends():
    analysis = reportgen.analyze(two_factors(rows=300), rank=True)
    listed = Page(analysis.to_html()).table("Every rank").text["Rank"].astype(int)
    expected = analysis.scores["PC1"].rank(ascending=False).astype(int)
    assert listed.to_dict() == expected.to_dict()
    paper = Page(analysis.document.html(paged=True))
    assert not paper.tables("Every rank")
    assert len(paper.table("highest and the").text) == 20


@pytest.mark.parametrize("center", [True, False])
def test_loadings_beyond_one_are_explained(center):
    table = two_factors() + np.arange(8) % 2 * 3 + 40
    page = Page(reportgen.analyze(table, rotate="varimax", components=2, center=center).to_html())
    loadings = page.table("the rotated components$(?<!Verdicts on the rotated components)").text[["RC1", "RC2"]]
    largest = max(abs(float(text.replace("−", "-"))) for text in loadings.to_numpy().ravel())
    assert (largest > 1) == ("regression coefficients" in page.prose) == (not center)


def section_text(analysis, name):
    return text_of(parse(analysis.to_html()).find(f".//section[@id='{name}']"))


def test_the_data_say_why_a_column_was_set_aside_and_no_appendix_repeats_it():
    analysis = reportgen.analyze(two_factors().assign(year=2000 + np.arange(80) % 7))
    assert "year: A year, not a measurement." in section_text(analysis, "data")
    assert 'id="details"' not in analysis.to_html()


def test_a_biplot_does_not_count_its_arrows_as_named_rows():
    assert "are named, starting" not in section_text(reportgen.analyze(table_of("survey"), kind="survey"), "maps")


def test_the_first_page_s_picture_is_not_drawn_again():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 5)), columns=list("abcde"))
    assert "Scree plot" not in reportgen.analyze(noise).to_html()
    assert "Scree plot" in reportgen.analyze(noise, length="full").to_html()


def test_a_panel_s_ranking_lists_one_period():
    table = two_factors(120, seed=1).reset_index(drop=True) / 3 + np.repeat(two_factors(24).to_numpy(), 5, axis=0)
    table = table.assign(
        country=np.repeat([f"Land {chr(65 + n)}" for n in range(24)], 5), year=[*range(2001, 2006)] * 24
    )
    text = section_text(reportgen.analyze(table, rank=True), "ranking")
    assert "The top and the bottom in 2005" in text
    assert "among the 24 " in text
