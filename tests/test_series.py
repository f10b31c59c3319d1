"""Rows in time: their recognition, their changes, and what the report says of them."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from series_tables import MATURITIES, dated, prices, steps, yields
from tables import factors, words

from reportgen import ReportgenError, analyze, project
from reportgen.axis_names import positions_in
from reportgen.sections import sections_of


def eigenvalues(frame):
    return np.linalg.eigvalsh(frame.dropna().corr())[::-1]


def transforms(analysis):
    return [step.name for step in analysis.findings.settings.steps]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_prices_are_analysed_as_log_returns(seed):
    table = prices(seed)
    analysis = analyze(table)
    assert (analysis.findings.settings.kind, transforms(analysis)) == ("series", ["returns"])
    assert_allclose(analysis.eigenvalues, eigenvalues(np.log(table.set_index("date")).diff()))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_series_that_wander_are_analysed_as_changes_in_any_row_order(seed):
    table = dated(np.cumsum(steps(seed), axis=0))
    expected = table.set_index("date").diff()
    for rows in (table, table[::-1], table.sample(frac=1, random_state=seed)):
        analysis = analyze(rows.reset_index(drop=True))
        assert_allclose(analysis.eigenvalues, eigenvalues(expected))
        assert abs(analysis.scores.PC1.corr(expected.sum(axis=1))) > 0.99
        assert analysis.scores.PC1.corr(expected["gauge a"]) == pytest.approx(analysis.correlations.PC1["gauge a"])


@pytest.mark.parametrize("seed", range(4))
def test_series_that_return_to_their_mean_stay_as_levels(seed):
    values = steps(seed)
    for row in range(1, len(values)):
        values[row] += 0.7 * values[row - 1]
    analysis = analyze(dated(values))
    assert (analysis.findings.settings.kind, transforms(analysis)) == ("series", [])
    assert_allclose(analysis.eigenvalues, eigenvalues(pd.DataFrame(values)))


def test_only_the_series_that_wander_are_changed():
    values = steps()
    values[:, :3] = np.cumsum(values[:, :3], axis=0)
    expected = pd.DataFrame(values)
    expected[[0, 1, 2]] = expected[[0, 1, 2]].diff()
    analysis = analyze(dated(values))
    assert transforms(analysis) == ["stationary"]
    assert_allclose(analysis.eigenvalues, eigenvalues(expected))


def test_dates_alone_or_order_alone_make_no_series():
    assert analyze(dated(steps())).findings.settings.kind == "plain"
    assert analyze(dated(np.cumsum(steps(), axis=0)).drop(columns="date")).findings.settings.kind == "plain"


@pytest.mark.slow
def test_explicit_options_win():
    table = prices()
    levels = table.set_index("date")
    assert_allclose(analyze(table, kind="plain").eigenvalues, eigenvalues(levels))
    changed = analyze(table, transform="changes")
    assert changed.findings.settings.kind == "series"
    assert_allclose(changed.eigenvalues, eigenvalues(levels.diff()))
    assert_allclose(analyze(table, log=True).eigenvalues, eigenvalues(np.log(levels).diff()))


@pytest.mark.slow
def test_a_panel_stays_plain_and_its_changes_stay_within_each_subject(cli, saved):
    table = pd.concat([prices(seed)[:60].assign(firm=name) for seed, name in enumerate(["Alpha", "Beta", "Gamma"])])
    table = table.sort_values("date").reset_index(drop=True)
    assert "--kind series" in cli("build", saved(table.to_csv(index=False)), "-f", "json")
    expected = table.drop(columns="date").groupby("firm").diff()
    assert_allclose(analyze(table, transform="changes").eigenvalues, eigenvalues(expected))
    with pytest.raises(ReportgenError, match="--subject"):
        analyze(table.drop(columns="firm"), transform="changes")


def test_a_price_of_zero_is_named():
    table = prices()
    table.loc[9, "gauge b"] = 0
    with pytest.raises(ReportgenError, match="'gauge b' has a value of 0"):
        analyze(table, transform="returns")


@pytest.mark.parametrize("options", [{}, {"missing": "drop"}, {"exclude_row": "2019-01-15"}, {"log": True}])
@pytest.mark.slow
def test_project_replays_the_changes(options, tmp_path):
    table = prices()
    table.loc[5, "gauge a"] = table.iloc[20, 1:] = np.nan
    analysis = analyze(table, **options)
    projected = project(analysis.save(tmp_path / "r.json"), table[::-1])
    assert_allclose(projected.loc[analysis.scores.index], analysis.scores, atol=1e-9)
    assert len(projected) == len(table) and projected.loc["2019-01-01"].isna().all()
    assert_allclose(analysis.project(table[-3:])[1:], analysis.scores[-2:], atol=1e-9)


@pytest.mark.slow
def test_changes_cross_the_borders_of_chunks():
    table = prices()[::-1].reset_index(drop=True)
    whole = analyze(table)
    chunked = analyze(table[start : start + 37] for start in range(0, len(table), 37))
    assert len(chunked._model.prepared.table.store.starts) > 5
    pd.testing.assert_frame_equal(chunked.scores, whole.scores)


@pytest.mark.slow
def test_level_slope_and_curvature_are_named_in_the_right_direction():
    analysis = analyze(yields()[["date", *sorted(MATURITIES)]], components=3, positive="30Y")
    assert transforms(analysis) == ["changes"]
    text = words(analysis, "meaning")
    assert re.findall(r"(PC\d) is the (\w+) of the curve", text) == [
        ("PC1", "level"),
        ("PC2", "slope"),
        ("PC3", "curvature"),
    ]
    assert "the whole curve shifts up" in text
    way = "up" if analysis.weights.PC2["3M"] > 0 else "down"
    assert re.search(rf"one end \(\s*3M[^)]*\) moves {way} and the other \([^)]*30Y\s*\)", text)
    way = "up" if analysis.weights.PC3["2Y"] > 0 else "down"
    assert re.search(rf"the middle \([^)]*\) moves {way} and both ends", text)
    drawn = sections_of(analysis.findings)["over_time"].figures["weight-curves"]
    assert_allclose(drawn.lines, analysis.weights.loc[list(MATURITIES)].T)


@pytest.mark.slow
def test_the_scores_are_drawn_in_order_of_time_and_a_crash_is_named():
    table = prices()
    table.iloc[250:, 1:] *= 0.6
    analysis = analyze(table[::-1].reset_index(drop=True))
    drawn = sections_of(analysis.findings)["over_time"].figures["over-time-1"]
    assert_allclose(drawn.lines[0], analysis.scores.PC1.sort_index())
    assert f"lowest at {table.date[250]}" in words(analysis, "over_time") and table.date[250] in analysis.outliers
    assert not re.search(r"20(19|20)-\d\d", analyze(table, anonymous=True).to_html())


def test_the_plain_analysis_is_compared():
    table = prices()
    [check] = [check for check in analyze(table).findings.robustness if check.kind == "plain"]
    assert check.outcome == "changed"
    assert check.shares[0] == pytest.approx(eigenvalues(table.set_index("date")[1:])[0] / 5)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["1 Mo", "6 Mo", "2 Yr", "1 Yr"], [1 / 12, 0.5, 2, 1]),
        (["DGS1", "DGS2", "DGS5", "DGS10"], [1, 2, 5, 10]),
        (["t_5cm", "t_10cm", "t_20cm", "t_50cm"], [5, 10, 20, 50]),
        (list(factors().columns), None),
        (["PM10", "NO2", "O3", "SO2"], None),
    ],
)
def test_names_along_an_axis(names, expected):
    found = positions_in(names)
    assert found is None if expected is None else found == pytest.approx(expected)


@pytest.mark.parametrize(("file", "shares"), [("ecb.csv", [74.525, 14.805, 5.040]), ("eustocks.csv", [74.142])])
@pytest.mark.slow
def test_the_field_tables(file, shares, tmp_path):
    path = Path(os.environ.get("REPORTGEN_TEST_FIELDS", "absent"), file)
    if not path.exists():
        pytest.skip("REPORTGEN_TEST_FIELDS names no folder with this table")
    result = json.loads(analyze(path).save(tmp_path / "r.json").read_text())
    assert result["kind"] == "series" and result["recommended"] >= len(shares)
    assert_allclose(100 * np.array(result["explained"][: len(shares)]), shares, atol=1e-3)


@pytest.mark.parametrize("recovery", [1, 0.6, 0])
@pytest.mark.parametrize("day", [3, 30, 56])
def test_one_crash_does_not_turn_prices_into_levels(day, recovery):
    table = prices(day, 60).iloc[:, :4]
    table.iloc[day:, 1:] *= 1 - 0.5 * recovery ** np.arange(60 - day)[:, None]
    assert transforms(analyze(table)) in (["returns"], ["changes"])


@pytest.mark.parametrize("names", [["DAX", "SMI", "CAC"], ["OilPrice", "GasPrice", "TinPrice"]])
def test_letter_case_decides_nothing(names):
    # Over so narrow a range, the values cannot tell returns from changes.
    values = 1000 + np.cumsum(steps(rows=60)[:, :3], axis=0)
    for spell in (str, str.lower, str.upper):
        assert transforms(analyze(dated(values, list(map(spell, names))))) == ["returns"]


@pytest.mark.slow
def test_no_change_is_taken_across_a_hole(tmp_path):
    whole = prices()
    # A week's holiday, and half a year.
    table = whole.drop([*range(50, 55), *range(200, 330)]).reset_index(drop=True)
    expected = np.log(table.set_index("date")).diff().drop(whole.date[330])
    analysis = analyze(table)
    assert_allclose(analysis.eigenvalues, eigenvalues(expected))
    assert "No change was taken across the long break" in words(analysis, "methods")
    stored = analysis.save(tmp_path / "r.json")
    assert project(stored, whole.iloc[[10, 150]]).PC1.isna().all()
    assert project(stored, whole.iloc[[10, 11, 150, 153]]).PC1.isna().tolist() == [True, False, True, False]


def test_a_series_without_a_complete_row_has_too_few():
    table = prices(rows=30)
    for row in range(30):
        table.iloc[row, 1 + row % 5] = np.nan
    for options in ({"kind": "series"}, {"transform": "changes"}):
        with pytest.raises(ReportgenError, match="Too few rows"):
            analyze(table, missing="drop", **options)


@pytest.mark.parametrize("option", ["time", "subject"])
def test_a_misspelt_column_gets_a_suggestion(option):
    with pytest.raises(ReportgenError, match=f"--{option}: there is no column 'Date'. Did you mean 'date'"):
        analyze(prices(), **{option: "Date"})


def test_series_of_one_row_each_have_no_changes():
    with pytest.raises(ReportgenError, match="Too few rows"):
        analyze(prices(rows=30).assign(unit=np.arange(30) / 7), subject="unit", transform="stationary")


@pytest.mark.slow
def test_the_averages_of_a_ranking_are_called_changes():
    table = dated(np.cumsum(steps(0), axis=0)).rename(columns={"gauge a": "R&D"})
    assert ">change in R&amp;D</th>" in analyze(table, rank=True, length="brief").to_html()
    assert "change in R" not in analyze(table, rank=True, length="brief", kind="plain").to_html()
