"""The PDF as a reader meets it."""

import io
import re

import pdfplumber
import pytest
from tables import factors, noise

from reportgen import analyze
from reportgen.writing.typesetting import render_pdf

pytestmark = pytest.mark.slow

MARGIN = 20 / 25.4 * 72


def long_names(count, unbroken):
    names = [
        f"{number:02} average yearly amount of something measured per household".ljust(60, "x")
        for number in range(count)
    ]
    table = factors(40, (count // 3,) * 3, seed=1) * 1234.5
    table.iloc[3] *= 4
    table = table.set_axis([name.replace(" ", "_") if unbroken else name for name in names], axis=1)
    return table.assign(name=[f"{'Longname' * 7}{row}" for row in range(40)], kind=["k" * 60, "m" * 60] * 20)


CASES = {
    "food": lambda: analyze("food"),
    "senate": lambda: analyze("senate", page_size="Letter"),
    "states": lambda: analyze("states", clusters=4, rotate="varimax"),
    "noise": lambda: analyze(noise(40, 5)),
    "30 long names": lambda: analyze(long_names(30, unbroken=True), components=8, rotate="varimax", clusters=3),
    "21 long names": lambda: analyze(long_names(21, unbroken=False)),
    "12 long names": lambda: analyze(long_names(12, unbroken=True)),
}


@pytest.mark.parametrize("name", CASES)
def test_nothing_overflows_and_no_page_is_half_empty(name, tmp_path, caplog):
    with pdfplumber.open(CASES[name]().save(tmp_path / "r.pdf")) as pdf:
        for page in pdf.pages:
            body = [
                word
                for word in page.extract_words(extra_attrs=["size", "fontname"])
                if 40 < word["top"] < page.height - 50
            ]
            assert min(word["x0"] for word in body) > MARGIN - 2, page
            assert max(word["x1"] for word in body) < page.width - MARGIN + 2, page
            last = max(body, key=lambda word: word["bottom"])
            assert last["size"] < 10 and not (8.3 < last["size"] < 8.8 and "Semi" in last["fontname"]), (
                f"stranded heading on {page}"
            )
            assert last["bottom"] > page.height * (0.25 if page is pdf.pages[-1] else 0.55), page
    assert not [record for record in caplog.records if record.levelname in ("WARNING", "ERROR")]


def test_the_apparatus_of_a_paper(tmp_path):
    with pdfplumber.open(analyze("food").save(tmp_path / "r.pdf")) as pdf:
        pages = [page.extract_text() for page in pdf.pages]
        bookmarks = [title for _, title, *_ in pdf.doc.get_outlines()]
        assert len(pages) <= 10 and (round(pdf.pages[0].width), round(pdf.pages[0].height)) == (595, 842)
        assert "StructTreeRoot" in pdf.doc.catalog and not any(page.images for page in pdf.pages)
    assert "What we found" in bookmarks and "Portugal" in pages[0] and "The analysis uses" not in pages[0]
    assert all("What Europe eats" in page for page in pages[1:])
    listed = int(re.search(r"How PCA works[ .]+(\d+)", pages[0])[1])
    assert "\nHow PCA works\n" in pages[listed - 1]


def test_other_scripts_are_searchable_and_a_missing_font_is_named(tmp_path):
    table = (
        factors(12, (3,)).set_axis(["Größe", "Москва", "北京市"], axis=1).assign(name=["שלום", "مرحبا", *"abcdefghij"])
    )
    analysis = analyze(table)
    with pdfplumber.open(analysis.save(tmp_path / "r.pdf")) as pdf:
        assert all(name in pdf.pages[1].extract_text() for name in table.columns[:3])
    assert not re.search("<text[^>]*>שלום", analysis.to_html())
    with pytest.warns(UserWarning, match="Install the Noto fonts") as caught:
        analyze(table.rename(columns={"Größe": "\U0010fffd"})).save(tmp_path / "r.pdf")
    assert len(caught) == 1


def test_the_first_page_names_its_colours_and_covariances_split_evenly(tmp_path):
    table = factors(40, (3, 3, 3)).assign(maker=["G", "K"] * 20)
    with pdfplumber.open(analyze(table, scale="none").save(tmp_path / "r.pdf")) as pdf:
        pages = [page.extract_text() for page in pdf.pages]
    assert "coloured by maker" in pages[0]
    assert re.search(r"Covariances, continued\nVariable( x\d){4}\n", "".join(pages))


def test_a_run_of_text_that_just_fits_its_line_stays_on_it():
    paragraphs = "".join(
        f'<p style="width: {width}px">Start of a run of text that ends <bdi style="white-space: nowrap">Name</bdi></p>'
        for width in range(180, 300)
    )
    with pdfplumber.open(io.BytesIO(render_pdf(f'<html lang="en"><title>Runs</title>{paragraphs}')[0])) as pdf:
        lines = [line for page in pdf.pages for line in page.extract_text().splitlines()]
    assert sum(line.startswith("Start") for line in lines) == 120
    assert "Start" not in lines
