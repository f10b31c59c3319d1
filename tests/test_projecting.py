"""`project` gives the fitted file its own scores, or stops, and reads other files alike."""

import json
import random
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import factors, towns

from reportgen import analyze, project
from reportgen.options import as_words, checked

CASES = Path(__file__).parent / "cases" / "projecting"
ANSWERS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False)
    return path


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("flows.csv", {"transpose": True}),
        ("years.xlsx", {"sheet": "2024"}),
        ("years.xlsx", {"sheet": "2024", "anonymous": True}),
        ("comma.csv", {"decimal": ","}),
        ("gaps.csv", {"anonymous": True}),
        ("dm.csv", {"metadata": CASES / "dm_meta.csv", "dummy": "team"}),
    ],
)
@pytest.mark.slow
def test_the_fitted_file_gets_its_own_scores(name, options, cli):
    metadata = ["--metadata", options["metadata"]] if "metadata" in options else []
    words = as_words(checked({**options, "metadata": None}))
    cli("build", CASES / name, *words, *metadata, "-o", "r.json")
    cli("project", "r.json", CASES / name, *metadata)
    own = analyze(CASES / name, **options | {"anonymous": False}).scores
    assert_allclose(pd.read_csv("scores.csv")[own.columns], own, atol=1e-10)


def awkward_file(chance, folder):
    """A table in some form, with the options that it needs, and others at random."""
    table = towns(30).assign(town=[f"Marker {row}" for row in range(30)]).astype({"rain": object, "people": object})
    table["rent"] += 0.001
    options = {}
    cells = chance.choice(["plain", "gaps", "codes", "words", "limits", "dashes", "answers"])
    if cells == "answers":
        for seed in range(3):
            table[f"q{seed}"] = np.random.default_rng(seed).choice(ANSWERS, 30)
    elif cells != "plain":
        text = {"gaps": None, "codes": 77, "words": "Markerless", "limits": "<35", "dashes": "-"}[cells]
        table.loc[chance.sample(range(30), 5), "rain"] = text
        options["missing"] = chance.choice(["impute", "drop", "zero"])
        if cells in ("codes", "words"):
            options["na_value"] = str(text)
    shape = chance.choice(["wide", "joined"] if cells == "answers" else ["wide", "joined", "transposed", "long"])
    if shape == "transposed":
        table = table.drop(columns="coast").set_index("town").T.rename_axis("measure").reset_index()
        options |= {"transpose": True, "exclude": chance.choice([None, "Marker 3"])}
    elif shape == "long":
        table = table.melt(["town", "coast"])
        options["pivot"] = ("variable", "value")
    else:
        options |= chance.choice([{}, {"exclude": "growth"}, {"column": ["r*", "people"]}, {"exclude_row": "Marker 2"}])
        options |= chance.choice([{}, {"weight": "people"}, {"log": "rent"}, {"label": "town"}])
    if shape == "joined":
        table[["town", "coast"]][::-1].to_csv(folder / "about.csv", index=False)
        table, options["metadata"] = table.drop(columns="coast"), folder / "about.csv"
    if shape != "transposed":
        options["dummy"] = chance.choice([None, "coast"])
    options |= chance.choice([{}, {"scale": "none"}, {"scale": "range", "center": False}, {"whiten": True}])
    options |= {"anonymous": chance.random() < 0.5, "kind": chance.choice(["auto", "plain"])}

    form = chance.choice(["csv", "european", "titled", "utf-16", "sheets"])
    if form == "sheets":
        path = workbook(folder / "t.xlsx", Marker_first=table[::-1], Marker_second=table)
        return path, options | {"sheet": chance.choice(["2", "Marker_second"])}
    text = table.to_csv(index=False, sep={"european": ";", "titled": "|"}.get(form, ","))
    if form == "european":
        text, options["decimal"] = text.replace(".", ","), chance.choice([None, ","])
        options["delimiter"] = ";" if shape == "long" else None
    if form == "titled":
        text, options = f"a|b|c\n1|2|3\n{text}", options | {"header_row": 3, "delimiter": "|"}
    if form == "utf-16":
        options["encoding"] = "utf-16-be"
    (folder / "t.csv").write_bytes(text.encode(options.get("encoding", "utf-8")))
    return folder / "t.csv", options


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.slow
def test_any_options_and_form_give_own_scores(seed, tmp_path):
    path, options = awkward_file(random.Random(seed), tmp_path)
    analysis = analyze(path, **options)
    stored = analysis.save(tmp_path / "r.json")
    assert not options["anonymous"] or "Marker" not in stored.read_text(encoding="utf-8")
    with warnings.catch_warnings(action="ignore"):
        scores = project(stored, path, metadata=options.get("metadata"))
    assert_allclose(scores.loc[analysis.scores.index, analysis.scores.columns], analysis.scores, atol=1e-8)


@pytest.mark.slow
def test_it_says_which_sheet_it_read(cli, tmp_path):
    table = towns()
    cli("build", workbook("old.xlsx", Draft=table[:9], Final=table), "--sheet", "Final", "-o", "r.json")
    assert "Read Final" in cli("project", "r.json", workbook("new.xlsx", Draft=table[:9], Final=table[:4]))
    assert len(pd.read_csv("scores.csv")) == 4
    assert "Scored 5 rows" in cli("project", "r.json", workbook("one.xlsx", Other=table[:5]))
    several = workbook("two.xlsx", May=table[:5], June=table[:6])
    assert "no sheet 'Final'" in cli("project", "r.json", several, status=1)
    assert "Scored 6 rows" in cli("project", "r.json", several, "--sheet", "June")
    cli("build", "old.xlsx", "--sheet", "Final", "--anonymous", "-o", "r.json")
    assert "Choose one with --sheet" in cli("project", "r.json", "new.xlsx", status=1)


@pytest.mark.parametrize("written", ['"49,700","50,010","49,470"', "49.700,50.010,49.470", "49.7,50.01,49.47"])
def test_the_fitted_table_settles_an_ambiguous_decimal_mark(written, saved):
    analysis = analyze(CASES / "comma.csv", decimal=",")
    assert_allclose(analysis.project(saved(f"ma,mb,mc\n{written}\n")), analysis.scores[:1])


def test_texts_become_the_numbers_that_they_were(saved, tmp_path):
    steps = (factors(80, (4,)) * 1.2 + 2).round().clip(0, 4).astype(int)
    answers = steps.map(ANSWERS.__getitem__)
    analysis = analyze(saved(answers.to_csv(index=False)), kind="plain")
    stored = analysis.save(tmp_path / "r.json")
    assert_allclose(project(stored, saved(answers[:1].to_csv(index=False), "new.csv")), analysis.scores[:1])


def test_an_empty_column_is_zero_if_gaps_were():
    table = towns()
    table.loc[0, "growth"] = np.nan
    analysis = analyze(table, missing="zero")
    assert_allclose(analysis.project(table[:1]), analysis.scores[:1])


def test_a_table_that_has_the_fitted_columns_is_not_turned_unless_square():
    analysis = analyze(CASES / "flows.csv", transpose=True)
    turned = pd.read_csv(CASES / "flows.csv", index_col=0).T
    assert_allclose(analysis.project(turned[:2]), analysis.scores[:2])
    assert_allclose(analysis.project(turned, transpose=False), analysis.scores)


@pytest.mark.slow
def test_what_is_missing_is_named(cli, saved):
    cli("build", CASES / "dm.csv", "--metadata", CASES / "dm_meta.csv", "--dummy", "team", "-o", "r.json")
    assert "built with --metadata" in cli("project", "r.json", CASES / "dm.csv", status=1)
    answers = (factors(80, (4,)) + 2).round().clip(0, 4).astype(int).map(ANSWERS.__getitem__)
    path = saved(answers.to_csv(index=False))
    cli("build", path, "--na-value", "Strongly agree", "--anonymous", "-o", "r.json")
    assert "same --na-value" in cli("project", "r.json", path, status=1)
    cli("project", "r.json", path, "--na-value", "Strongly agree")


def test_the_stored_bounds_are_no_rows_values(tmp_path):
    table = factors().mask(np.eye(60, 7, dtype=bool))
    imputer = json.loads(analyze(table, anonymous=True).save(tmp_path / "r.json").read_text())["projection"]["imputer"]
    assert np.all(table.min() < imputer["low"]) and np.all(imputer["high"] < table.max())
    assert np.all(imputer["low"] < table.min() + table.std() / 4)


@pytest.mark.slow
def test_a_level_that_was_not_fitted_is_told(cli, saved):
    cli("build", saved(towns().to_csv(index=False)), "--dummy", "coast", "-o", "r.json")
    assert "level" not in cli("project", "r.json", "table.csv")
    new = saved(towns().replace("west", "east").to_csv(index=False), "new.csv")
    assert "In 8 new rows, coast is missing or has a level that was not fitted" in cli("project", "r.json", new)
