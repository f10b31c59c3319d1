"""No statistic of an anonymous analysis gives a few rows away, and the terminal says what that cost."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tables import factors
from test_anonymity import as_categories, text_of

from reportgen import ReportgenError, analyze, project
from reportgen.preparing.disclosure import telling_columns
from reportgen.table.table import Chunk, Store, Table, TextCells

ROWS = 60


def with_bonus(usual=0.0, rows=(7,)):
    table = factors(ROWS, (4,)).assign(bonus=usual)
    table.loc[list(rows), "bonus"] = 73_519.0 + np.arange(len(rows))
    return table


def gives_rows_away(values):
    observed = values[~np.isnan(values)].tolist()
    if len(observed) < 5:
        return bool(observed)
    others = len(observed) - max(Counter(observed).values())
    return 0 < others < min(5, len(observed) / 2)


@pytest.mark.parametrize("rows", [5, 6, 8, 9, 10, 40])
def test_telling_columns_are_found_however_the_rows_are_cut(rows):
    rng = np.random.default_rng(rows)
    values = np.where(rng.random((rows, 300)) < rng.random(300) ** 2, rng.integers(-3, 9, (rows, 300)), 2.0)
    values[rng.random(values.shape) < rng.random(300) ** 3] = np.nan
    chunks = [Chunk(part, {}, np.arange(len(part))) for part in np.split(values, [1, 4])]
    table = Table([f"x{column}" for column in range(300)], Store(chunks), TextCells(np.zeros(300, int)))
    expected = [column for column in range(300) if gives_rows_away(values[:, column])]
    assert 0 < len(expected) < 300 and telling_columns(table, range(300)) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("usual", "options"),
    [(0, {"clusters": 2, "rank": True}), (1500.5, {"supplementary": "bonus"}), (np.nan, {"column": ["x*", "bonus"]})],
)
def test_no_output_depends_on_the_one_value(usual, options, tmp_path):
    outputs = []
    for value in (73_519, 12):
        analysis = analyze(with_bonus(usual).replace(73_519, value), anonymous=True, **options)
        sha256 = analysis.findings.result.provenance.sha256
        texts = [text_of(analysis.save(tmp_path / f"r.{kind}")) for kind in ("html", "json", "xlsx")]
        outputs.append([text.replace(sha256, "").split("<!-- reportgen")[0] for text in texts])
    assert outputs[0] == outputs[1]


def test_five_rows_are_a_crowd():
    assert "bonus" in analyze(with_bonus()).variables
    assert "bonus" not in analyze(with_bonus(rows=range(4)), anonymous=True).variables
    assert "bonus" in analyze(with_bonus(rows=range(5)), anonymous=True).variables


def test_only_the_rows_that_are_fitted_count():
    table = with_bonus(rows=range(5))
    table.loc[:2, "x0"] = np.nan
    assert "bonus" not in analyze(table, missing="drop", anonymous=True).variables


def test_a_single_change_is_refused():
    table = factors(ROWS, (4,)).cumsum().assign(salary=np.repeat([3000.5, 4200.5], ROWS // 2))
    with pytest.raises(ReportgenError, match="--anonymous: the changes of 'salary'"):
        analyze(table, transform="changes", anonymous=True)


def test_a_rare_part_of_a_fixed_whole_is_refused():
    amounts = np.exp(with_bonus().replace(73_519, 1)).assign(bonus=lambda table: table.bonus - 1)
    assert "bonus" not in analyze(amounts, anonymous=True).variables
    with pytest.raises(ReportgenError, match="add up to a fixed whole"):
        analyze(amounts.div(amounts.sum(axis=1) / 100, axis=0).round(2), anonymous=True)


def test_a_weight_that_one_row_holds_is_refused():
    assert analyze(with_bonus(5000.0), weight="bonus", anonymous=True).rows == ROWS
    with pytest.raises(ReportgenError, match="nearly all the weight in 'bonus'"):
        analyze(with_bonus(1.0), weight="bonus", anonymous=True)


@pytest.mark.slow
def test_the_terminal_says_what_was_left_out(cli, saved):
    path = saved(with_bonus().to_csv(index=False))
    assert "anonym" not in cli("build", path, "-f", "json")
    assert "for anonymity (--anonymous): bonus." in cli("build", path, "-f", "json", "--anonymous")
    assert "To change: omit --anonymous" in cli("inspect", path, "--anonymous")
    for option in ("--positive", "--log"):
        assert "--anonymous left out 'bonus'" in cli("build", path, "--anonymous", option, "bonus", status=1)
    narrow = saved(with_bonus()[["x0", "bonus"]].to_csv(index=False))
    for command in ("build", "inspect"):
        assert "--anonymous left out 'bonus'" in cli(command, narrow, "--anonymous", status=1)


@pytest.mark.slow
def test_the_terminal_names_the_categories_that_were_not_fitted(cli, saved):
    table, _ = as_categories(np.random.default_rng(0))
    path = saved(table.to_csv(index=False))
    said = cli("build", path, "-o", "r.json", "--kind", "mixed", "--anonymous")
    assert "Not fitted, for anonymity (--anonymous): item a" in said
    assert json.loads(Path("r.json").read_text())["variables"] == ["height", "width"]
    path = saved(table.drop(columns=["height", "width"]).to_csv(index=False))
    cli("build", path, "-o", "r.json")
    assert "--anonymous left out 'item a'" in cli("build", path, "--anonymous", status=1)


@pytest.mark.slow
def test_scores_are_never_passed_off_as_anonymous(cli, saved, tmp_path):
    path = saved(with_bonus().to_csv(index=False), "people.csv")
    cli("build", path, "-o", "r.json")
    for output in ([], ["-o", "s.CSV"]):
        assert "give its values back" in cli("project", "r.json", path, "--anonymous", *output, status=2)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["people.csv", "r.json"]
    with pytest.raises(ReportgenError, match="cannot be anonymous"):
        project("r.json", pd.read_csv(path), anonymous=True)


@pytest.mark.slow
def test_a_clusters_average_is_never_one_rows_value():
    table = factors(ROWS, (4,)).assign(bonus=np.linspace(10.5, 20.5, ROWS))
    table.iloc[:20, :4] += 30
    table.loc[:19, "bonus"] = [99.25, *[np.nan] * 19]
    for anonymous in (False, True):
        profiles = analyze(table, clusters=2, anonymous=anonymous).findings.result.clustering().profiles
        assert np.isclose(profiles, 99.25).any() != anonymous
