"""Conclusions on tables as they really come: quick, seeded versions of benchmarks/realistic.py."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import realistic
from realistic_cases import CASES, THREE, ar1, by_subject, dated, latent, mcar, nested, normal, table
from scipy import stats
from tables import factors, noise, words

from reportgen import ReportgenError, analyze

CLAIMS = Path(__file__).parent / "cases" / "claims"


def plain(frame, **options):
    return analyze(frame, kind="plain", **options)


def dependence(frame, **options):
    return plain(frame, **options).findings.dependence


def real(analysis, key):
    (category,) = (each for each in analysis.findings.result.categories() if each.key == key)
    return list(1 + np.flatnonzero(category.real))


@cache
def scores():
    return realistic.by_scenario(CASES, range(100, 103))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("measure", "least", "most"),
    [
        ("right", 93, 100),
        ("surplus firm", 0, 2),
        ("false effect", 0, 4),
        ("flag", 0, 6),
        ("planted found", 90, 100),
        ("planted firm", 0, 0),
        ("covered", 85, 100),
        ("share", 63, 68),
        ("clusters", 0, 12),
    ],
)
def test_the_scenarios_on_average(measure, least, most):
    assert least <= scores()[measure].mean() <= most


@pytest.mark.parametrize("name", ["null_random_walks", "null_repeated", "one_binary_test", "null_composition"])
def test_what_misleads_parallel_analysis_adds_no_component(name):
    frame, truth = CASES[name](1)
    assert realistic.parallel_analysis(frame.filter(regex=r"^m\d").to_numpy(float)) > truth
    assert plain(frame).recommended == truth


@pytest.mark.slow
def test_time_is_found_in_any_order_of_the_rows():
    frame = dated(ar1(np.random.default_rng(0), 400, 0.6)(8))
    found = [dependence(each) for each in (frame, frame[::-1], frame.sample(frac=1, random_state=0))]
    assert [list(each.time) for each in found] == [["date"]] * 3
    assert [each.worth for each in found] == pytest.approx([found[0].worth] * 3)
    # Bartlett's formula for two AR(1) series.
    assert found[0].worth == pytest.approx(400 * (1 - 0.6**2) / (1 + 0.6**2), rel=0.2)


def test_a_year_and_a_month_together_are_the_time():
    frame = table(ar1(np.random.default_rng(0), 120, 0.7)(6))
    frame = frame.assign(month=np.arange(120) % 12 + 1, year=2001 + np.arange(120) // 12)
    assert list(dependence(frame.sample(frac=1, random_state=0)).time) == ["year", "month"]


def test_undated_series_are_found_but_a_sorted_table_is_none():
    walks = dependence(noise(150, 6).cumsum())
    assert walks.serial and not walks.time
    ordered = factors(150, (4, 3))
    assert not dependence(ordered.iloc[np.argsort(ordered.sum(axis=1).to_numpy())]).linked


def test_columns_that_the_values_do_not_bear_out_cost_nothing():
    frame = by_subject(normal(np.random.default_rng(0), 200)(6), 4).assign(date=pd.date_range("2020", periods=200))
    found = dependence(frame)
    assert not found.linked and found.worth == 200


def test_subjects_are_found_with_uneven_visits():
    rng = np.random.default_rng(0)
    frame = by_subject(nested(rng, 80, 6, 0.5)(8), 6).sample(frac=0.6, random_state=0)
    sizes = frame["subject_id"].value_counts()
    found = dependence(frame)
    assert found.subject == "subject_id"
    assert found.worth == pytest.approx(len(frame) / (1 + 0.5**2 * (sizes @ sizes / len(frame) - 1)), rel=0.15)


def test_a_few_real_groups_are_no_subjects():
    species = np.repeat([0, 1, 2], 40)
    frame = factors(120, (5,)).add(3 * species, axis=0).assign(species=np.array(list("abc"))[species])
    analysis = plain(frame)
    assert not analysis.findings.dependence.linked and real(analysis, "species") == [1]


def test_time_and_subject_can_be_given_and_are_then_not_fitted():
    rng = np.random.default_rng(0)
    frame = table(normal(rng, 200)(6).reshape(10, 20, 6).cumsum(axis=1).reshape(200, 6))
    frame = frame.assign(depth=np.tile(np.arange(20) * 0.37, 10), core=np.repeat(rng.normal(size=10), 20))
    analysis = plain(frame.sample(frac=1, random_state=0), time="depth", subject="core")
    found = analysis.findings.dependence
    assert (list(found.time), found.subject, len(analysis.variables), analysis.recommended) == (["depth"], "core", 6, 0)
    assert "with the same core and of successive ones (in order of depth)" in words(analysis, "count")
    with pytest.raises(ReportgenError, match="--time: there is no column"):
        plain(frame, time="dept")


def test_copies_count_once_but_common_answers_are_no_copies():
    assert dependence(pd.concat([factors(50)] * 3, ignore_index=True)).worth == pytest.approx(50)
    assert not dependence(CASES["one_binary_test"](0)[0]).copies


def test_the_first_page_says_what_weights_leave():
    assert "say less than their number suggests" in words(plain(CLAIMS / "popweight.csv", weight="pop"), "findings")


def test_a_category_of_subjects_is_tested_on_their_averages():
    frame = by_subject(latent(nested(np.random.default_rng(3), 30, 5, 0.6), ((6, 0.8),)), 5)
    frame.loc[frame["arm"] == "drug", frame.filter(regex=r"^m\d").columns] += 1.2
    analysis = plain(frame)
    averages = pd.Series(analysis.scores["PC1"].to_numpy()).groupby([frame["arm"], frame["subject_id"]]).mean()
    (arm,) = (each for each in analysis.findings.result.categories() if each.key == "arm")
    assert arm.p_values[0] == pytest.approx(stats.ttest_ind(averages["drug"], averages["placebo"]).pvalue)
    assert real(analysis, "arm") == [1]


@pytest.mark.slow
def test_real_effects_within_subjects_and_over_time_are_found():
    rng = np.random.default_rng(0)
    after = np.arange(120) % 4 >= 2
    visits = by_subject(latent(nested(rng, 30, 4, 0.8), ((6, 0.8),)) + 0.5 * after[:, None], 4)
    assert 1 in real(plain(visits.assign(phase=np.where(after, "after", "before"))), "phase")
    series = dated(latent(ar1(rng, 300, 0.4), ((6, 0.8),)) + 2.0 * (np.arange(300) >= 225)[:, None])
    assert real(plain(series), "era") == [1]


def test_columns_are_tested_beyond_the_kept_components():
    rng = np.random.default_rng(0)
    kind = np.arange(200) % 2
    frame = table(normal(rng, 200)(1) + 0.1 * normal(rng, 200)(4) + 0.12 * np.outer(kind - 0.5, [1, -1, 1, -1]))
    frame = frame.assign(
        kind=np.where(kind, "blue", "orange"), dose=kind + rng.normal(0, 0.3, 200), idle=rng.random(200)
    )
    analysis = plain(frame, supplementary=["dose", "idle"], components=1)
    assert real(analysis, "kind") == [2]
    assert [list(np.flatnonzero(each.real)) for each in analysis.findings.result.supplementary()] == [[1], []]


@pytest.mark.slow
def test_the_engine_says_whether_chance_or_size_decided():
    curve = plain(CASES["yield_curve"](0)[0]).findings.spectrum
    assert [curve.decided(index) for index in (0, 2, 3)] == ["counted", "small", "floor"]
    assert plain(noise(100, 8)).findings.spectrum.decided(0) == "chance"
    assert "PC2 is small" in words(plain(factors(200, (6,))), "count")


@pytest.mark.slow
def test_gaps_raise_no_share():
    for rows, times in ((400, 1), (40, 10)):
        rng = np.random.default_rng(0)
        values = latent(normal(rng, rows), [(size * times, loading) for size, loading in THREE])
        whole, holed = (plain(table(each)) for each in (values, mcar(rng, values, 0.3)))
        assert holed.cumulative[2] == pytest.approx(whole.cumulative[2], abs=0.025)
        assert holed.cumulative[-1] == pytest.approx(1)


@pytest.mark.slow
def test_no_correlation_is_claimed_for_variables_never_observed_together(tmp_path):
    analysis = plain(CLAIMS / "never_observed_together.csv")
    missing = analysis.correlation_matrix.isna()
    assert missing.at["q5", "q6"] and missing.to_numpy().sum() == 2
    assert {"q5", "q6"} not in [{pair.first, pair.second} for pair in analysis.findings.correlations.pairs]
    assert "One pair has no correlation" in words(analysis, "correlations")
    sheet = pd.read_excel(analysis.save(tmp_path / "a.xlsx"), sheet_name=None, index_col=0, engine="openpyxl")
    assert any(each.shape == missing.shape and each.isna().to_numpy().sum() == 2 for each in sheet.values())


def test_a_table_in_which_no_pair_is_known_is_refused():
    with pytest.raises(ReportgenError, match="no two variables are both known"):
        plain(pd.DataFrame({"a": [1.5, 2.5, 4.1, None, None], "b": [None, None, 1.2, 3.5, 2.2]}))


@pytest.mark.parametrize(("name", "slip"), [("three_lognormal", 2000), ("three_counts", 999), ("three_likert", 55)])
@pytest.mark.slow
def test_a_slip_is_still_found_in_a_skewed_table(name, slip):
    frame = CASES[name](0)[0]
    assert plain(frame).outliers == []
    frame.loc[3, "m02"] = slip
    assert plain(frame).outliers == ["Row 3"]


def test_a_component_of_planted_rows_is_tentative_in_the_stored_result(tmp_path):
    analysis = plain(CASES["typos"](0)[0])
    squares = analysis.scores.iloc[:, :3] ** 2
    made = list(squares.iloc[:10].sum() / squares.sum() > 0.25)
    grades = json.loads(analysis.save(tmp_path / "a.json").read_text())["grades"]
    assert any(made) and "firm" in grades
    assert all(grade == "tentative" for grade, planted in zip(grades, made, strict=True) if planted)


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "columns", "as_categories"), [(150, 50, True), (30_000, 250, False)])
def test_rows_with_uneven_shares_of_gaps_make_no_components_in_a_wide_table(rows, columns, as_categories):
    rng = np.random.default_rng(0)
    cells = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("c")
    if as_categories:
        cells = "L" + (2 * cells + 5).astype(int).clip(0, 9).astype(str)
    holed = cells.mask(rng.random(cells.shape) < rng.uniform(0, 0.75, (rows, 1)))
    assert analyze(holed).recommended == 0


def test_real_clusters_are_told_from_a_skewed_cloud():
    rng = np.random.default_rng(0)
    cloud = latent(normal(rng, 200), ((6, 0.7),))
    parted = 0.4 * cloud + 2.0 * (np.arange(200) % 2)[:, None]
    verdicts = [plain(table(np.exp(each)), clusters=2).findings.clustering.separate for each in (cloud, parted / 2)]
    assert verdicts == [False, True]


@pytest.mark.parametrize(
    ("name", "cited"),
    [
        ("null_normal", ""),
        ("three_likert", "Achim North Ruscio"),
        ("three_mcar10", "Achim Dempster Josse North"),
        ("one_lognormal", "Johnson North"),
        ("null_repeated", "Bartlett"),
    ],
)
@pytest.mark.slow
def test_the_methods_cite_what_ran(name, cited):
    text = words(plain(CASES[name](2)[0], rotate="none"), "methods")
    optional = ["Achim", "Aitchison", "Bartlett", "Dempster", "Johnson", "Josse", "Kish", "North", "Ruscio", "Ward"]
    assert [author for author in optional if f"{author}, " in text] == cited.split()
    assert all(text.count(author) == 2 for author in cited.split())
    assert ("by 12%" in text) == ("Achim" in cited)
