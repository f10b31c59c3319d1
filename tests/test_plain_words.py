"""The reader's text needs no knowledge of the tool, and names things as the table does."""

import re

import numpy as np
import pandas as pd
import pytest
from pages import lines_of, parse
from tables import ROOT, factors, words

from reportgen import Dataset, analyze
from reportgen.figures.canvas.lettering import fitted_apart
from reportgen.wording.abridging import abridged

SURVEY = ROOT / "tests" / "cases" / "screen" / "survey.csv"


def headed(heading, labels=None):
    return factors(40, (6,)).assign(**{heading: labels or [f"Name {number}" for number in range(40)]})


@pytest.mark.parametrize(
    ("heading", "noun"),
    [
        ("Country Name", "countries"),
        ("sampleID", "samples"),
        ("US state", "states"),
        ("species", "species"),
        ("Branch", "branches"),
        ("Anna Lindqvist", "rows"),
        ("distance to nearest town", "rows"),
    ],
)
@pytest.mark.parametrize("anonymous", [False, True])
def test_rows_take_their_noun_from_the_label_column(heading, noun, anonymous):
    assert analyze(headed(heading), label=heading, anonymous=anonymous).findings.row_noun[1] == noun


def test_rows_that_share_a_label_are_not_counted_as_so_many_of_them():
    table = headed("country", [f"Land {number // 2}" for number in range(40)])
    assert analyze(table, label="country").findings.row_noun == ("row", "rows")


def test_the_corner_of_a_turned_table_does_not_name_its_rows():
    assert analyze(headed("country"), label="country", transpose=True).findings.row_noun == ("row", "rows")


@pytest.mark.slow
def test_a_plugins_noun_and_verbs_win():
    table = headed("country")
    dataset = Dataset("farms", lambda: table, rows=("farm", "farms"), verbs=("grow more", "grow less"))
    assert re.search("Farms that grow more of one variable, .*, tend to grow more of all of", words(analyze(dataset)))


def test_verbs_must_be_a_pair(cli, saved):
    hook = "@hookimpl\ndef reportgen_datasets():\n    return Dataset('farms', 'farms.csv', verbs='grow')\n"
    plugin = saved(f"from reportgen import Dataset, hookimpl\n{hook}", "farms.py")
    assert "must be two phrases" in cli("check", plugin, status=1)


@pytest.mark.slow
def test_long_questions_keep_what_tells_them_apart_in_prose_and_figures():
    page = parse(analyze(SURVEY, kind="plain").to_html())
    maps = "\n".join(lines_of(page.find(".//section[@id='maps']")))
    assert "Q4. parking" in maps and "How satisfied" not in maps
    first, data = (" ".join(lines_of(page.find(f".//section[@id='{name}']"))) for name in ("findings", "data"))
    assert first.count("How satisfied") == 1
    assert "How satisfied are you with the parking that you received" in data


def test_wording_that_only_some_names_share_keeps_its_start():
    names = [
        f"{ask} the {thing} at the hotel?"
        for ask in ("How satisfied were you with", "How important to you is")
        for thing in ("food", "room", "pool")
    ]
    short = abridged([*names, "age", "nights", "price", "distance", "stars", "rooms"])[:6]
    for name, text in zip(names, short, strict=True):
        assert name.split()[1] in text and name.split()[-4] in text


@pytest.mark.parametrize("seed", range(20))
def test_abridged_names_stay_distinct_and_keep_their_words_in_order(seed):
    rng = np.random.default_rng(seed)
    phrases = ["share of the population", "at birth", "in rural areas", "female", "male", "as reported last year", "%"]
    names = list(dict.fromkeys(" ".join(rng.choice(phrases, rng.integers(1, 6))) for _ in range(12)))
    short = abridged(names)
    assert len(set(short)) == len(names) and all(short)
    for name, text in zip(names, short, strict=True):
        remaining = iter(name.split())
        assert all(word in remaining for word in text.split() if word != "…")


def test_labels_that_would_read_alike_in_a_figure_keep_their_differences():
    names = [f"Life expectancy at birth in rural areas, {sex} (years)" for sex in ("female", "male")]
    assert fitted_apart([*names, "Income"], 8, 90) == ["Life… female", "Life… male", "Income"]


@pytest.mark.slow
def test_options_are_named_only_in_the_methods_and_the_appendix():
    table = np.exp(2 * factors(60, (6,))).assign(x0=lambda made: made.x0 * 1000)
    table = pd.concat([table, table.sum().to_frame().T], ignore_index=True)
    table.insert(0, "shop", [*(f"Shop {number}" for number in range(60)), "Total"])
    for options in ({"scale": "none"}, {"exclude_row": "Shop 3", "rotate": "varimax", "components": 1}):
        page = parse(analyze(table, **options).to_html())
        texts = {section.get("id"): " ".join(lines_of(section)) for section in page.iter("section")}
        assert {name for name, text in texts.items() if re.search(r"--[a-z]", text)} <= {"methods", "details"}
        assert "--keep-row" in texts["details"] and "--log" in texts["details"]


@pytest.mark.parametrize(("scale", "folded"), [("standard", True), ("none", False)])
@pytest.mark.slow
def test_covariances_are_folded_away_unless_they_are_what_was_analysed(scale, folded):
    page = parse(analyze(factors(60, (5,)), scale=scale).to_html())
    assert (page.find(".//section[@id='correlations']/details") is not None) == folded
