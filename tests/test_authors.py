"""The author's own names, directions, notes and choices."""

import json
import re
import shlex

import docx
import numpy as np
import openpyxl
import pandas as pd
import pdfplumber
import pytest
from numpy.testing import assert_allclose
from tables import STATES, words

from reportgen import ReportgenError, analyze, project
from reportgen.sections import ORDER


@pytest.mark.slow
def test_a_name_replaces_the_number_wherever_a_reader_meets_it(tmp_path):
    analysis = analyze("states", name={"PC1": "Hard <times>", "pc2": "Size"})
    page = analysis.to_html()
    before_the_methods = page[page.index("<body") : page.index('<section id="methods"')]
    assert not re.search(r"\bPC[12]\b", before_the_methods) and "<times>" not in page
    assert "Hard <times>" in words(analysis, "findings") and "Hard &lt;times&gt; (45.0%)</text>" in page
    explorer = json.loads(re.search(r'id="explorer-data"[^>]*>(.*?)</script>', page)[1])
    assert [each["name"] for each in explorer["components"][:3]] == ["Hard <times>", "Size", "PC3"]
    book = openpyxl.load_workbook(analysis.save(tmp_path / "r.xlsx"))
    assert [cell.value for cell in book["Weights"][1]][1:4] == ["Hard <times>", "Size", "PC3"]
    assert list(analysis.scores)[:2] == ["PC1", "PC2"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": ("PC9", "x")}, "no component 'PC9'"),
        ({"name": {"PC1": "PC2"}}, "two components"),
        ({"name": {"PC1": " "}}, "not empty"),
        ({"name": {"PC1": "long " * 20}}, "at most 50"),
        ({"skip": "lessons"}, "Did you mean 'lesson'"),
        ({"note": {"finding": "x"}}, "Did you mean 'findings'"),
        ({"positive": "Murders"}, "Did you mean 'Murder'"),
        ({"positive": ["Murder", "Life Exp"]}, "opposite ends"),
    ],
)
def test_a_slip_is_named(options, message):
    with pytest.raises(ReportgenError, match=message):
        analyze("states", **options).to_html()


@pytest.mark.parametrize("variable", ["Murder", "Life Exp", "Area"])
@pytest.mark.slow
def test_positive_turns_only_the_component_that_the_variable_is_most_tied_to(variable, tmp_path):
    usual, turned = analyze("states"), analyze("states", positive=variable)
    ties = usual.scores.iloc[:, : usual.kept].corrwith(pd.read_csv(STATES, index_col="state")[variable])
    signs = pd.Series(1.0, usual.scores.columns)
    signs[ties.abs().idxmax()] = np.sign(ties[ties.abs().idxmax()])
    assert_allclose(turned.scores, usual.scores * signs)
    assert_allclose(turned.correlations, usual.correlations * signs)
    assert_allclose(project(turned.save(tmp_path / "r.json"), STATES), turned.scores, atol=1e-9)


@pytest.mark.slow
def test_the_prose_follows_a_turned_component():
    for variable in ("Murder", "Life Exp"):
        analysis = analyze("states", positive=variable)
        theme = analysis.findings.themes[0]
        assert theme.ends[0].high[0].label == analysis.scores.PC1.idxmax()
        assert all(link.interval[0] < link.strength < link.interval[1] for link in theme.links)
        assert analysis.correlations.PC1[variable] > 0.5


@pytest.mark.slow
def test_a_skipped_section_leaves_no_heading_entry_or_link():
    options = {"clusters": 2, "rotate": "varimax", "exclude": "Frost"}
    whole = re.findall(r'<section id="(\w+)"', analyze("states", **options).to_html())
    for skipped in (["findings", "details", "explorer"], [name for name in ORDER if name != "count"]):
        page = analyze("states", skip=skipped, **options).to_html()
        assert re.findall(r'<section id="(\w+)"', page) == [name for name in whole if name not in skipped]
        assert set(re.findall(r'<a href="#([\w-]+)"', page)) <= set(re.findall(r' id="([\w-]+)"', page))
        assert 'id="explorer-data"' not in page


@pytest.mark.slow
def test_a_note_opens_its_section_as_text():
    analysis = analyze("food", note=[("data", "We <b>checked</b> it.\n\nTwice."), ("data", "Really.")])
    assert "We <b>checked</b> it. Twice. Really. The analysis uses" in words(analysis, "data")


@pytest.mark.slow
def test_a_note_without_a_section_is_reported(tmp_path):
    with pytest.warns(UserWarning, match="--note clusters"):
        analyze("food", note={"clusters": "Mine"}).save(tmp_path / "r.html")


@pytest.mark.slow
def test_a_plugin_sets_them_all_and_the_user_adds_to_them(saved):
    options = {
        "name": {"PC1": "Theirs", "PC2": "Stays"},
        "note": {"data": "Of Alaska."},
        "skip": "lesson",
        "author": "P",
    }
    offer = f"Dataset('mine', {str(STATES)!r}, options={options})"
    dataset = saved(f"from reportgen import *\n@hookimpl\ndef reportgen_datasets(): return [{offer}]", "mine.py")
    page = analyze(dataset, name={"PC1": "Ours"}, skip="count").to_html()
    assert "Theirs" not in page and all(text in page for text in ("Ours", "Stays", "Of Alaska.", '"byline">P<'))
    assert 'id="lesson"' not in page and 'id="count"' not in page
    page = analyze(dataset, note={"data": "My own."}, anonymous=True).to_html()
    assert "Alaska" not in page and "My own." in page


@pytest.mark.slow
def test_the_command_line_takes_them_and_the_rerun_command_repeats_them(cli, tmp_path):
    given = [
        "--name",
        "PC1",
        "Northern larder",
        "--note",
        "data",
        "It's ours.",
        "--author",
        "A & B",
        "--skip",
        "lesson",
    ]
    cli("build", "food", *given, "--positive", "Garlic", "-f", "html,pdf,docx,json", "-o", "out/")
    command = json.loads((tmp_path / "out/food.json").read_text())["provenance"]["command"]
    cli(*shlex.split(command)[1:], "-o", "again.html")
    assert (tmp_path / "again.html").read_bytes() == (tmp_path / "out/food.html").read_bytes()
    assert docx.Document(tmp_path / "out/food.docx").core_properties.author == "A & B"
    with pdfplumber.open(tmp_path / "out/food.pdf") as pdf:
        assert pdf.metadata["Author"] == "A & B" and "A & B" in pdf.pages[0].extract_text()
