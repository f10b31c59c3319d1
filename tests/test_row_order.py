"""The file's order is time only if the rows bear that out, and never because they were sorted."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from realistic_cases import CASES, ar1, normal, table
from series_tables import prices
from tables import words

from reportgen import analyze
from reportgen.pca.dependence.row_correlations import Layout, innovations


def dependence(frame, **options):
    return analyze(frame.reset_index(drop=True), **options).findings.dependence


def real_table(name):
    path = Path(os.environ.get("REPORTGEN_TEST_FIELDS", "absent"), "more", name)
    if not path.exists():
        pytest.skip("REPORTGEN_TEST_FIELDS names no folder with this table")
    return pd.read_csv(path)


@pytest.mark.parametrize("name", ["three_normal", "three_likert", "three_counts", "size_and_shape", "yield_curve"])
@pytest.mark.slow
def test_sorting_by_any_columns_is_no_time(name):
    frame, rng = CASES[name](0)[0], np.random.default_rng(0)
    for count in (1, 2, 3, frame.shape[1]):
        keys = rng.permutation(frame.columns)[:count].tolist()
        ordered = frame.sort_values(keys, ascending=(rng.random(count) < 0.5).tolist())
        assert dependence(ordered).worth == len(frame)
        assert not dependence(ordered.drop(columns=keys[0])).serial


@pytest.mark.slow
def test_sorting_by_a_number_that_everything_follows_is_no_time():
    rng = np.random.default_rng(0)
    dose = np.sort(rng.uniform(0, np.pi, 200))
    curves = np.cos(dose[:, None] * np.arange(1, 6)) + 0.5 * normal(rng, 200)(5)
    assert not dependence(table(curves).assign(dose=dose)).serial


@pytest.mark.slow
def test_sorting_by_a_fitted_code_is_no_time():
    rng = np.random.default_rng(0)
    grade = np.arange(160) // 20
    frame = table(3 * normal(rng, 8)(5)[grade] + normal(rng, 160)(5)).assign(thickness=1.5 * grade)
    assert not dependence(frame).serial


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_undated_series_are_found_beside_noise_a_step_or_a_counter(seed):
    rng = np.random.default_rng(seed)
    series = table(np.column_stack([ar1(rng, 200, 0.9)(4), normal(rng, 200)(2)]))
    assert dependence(series).serial
    assert dependence(series.assign(ban=1 * (np.arange(200) > 150))).serial
    assert dependence(series.assign(total=rng.random(200).cumsum())).serial
    growing = table((3 + normal(rng, 80)(5)).cumsum(axis=0))
    assert dependence(growing).serial


@pytest.mark.slow
def test_named_things_are_no_times_unless_the_kind_says_so():
    rng = np.random.default_rng(0)
    names = ["".join(rng.choice(list("abcdefghij"), 7)) for _ in range(150)]
    frame = table(ar1(rng, 150, 0.6)(6)).assign(model=names)
    assert not dependence(frame).serial
    # Bartlett's formula for two AR(1) series.
    assert dependence(frame, kind="series").worth == pytest.approx(150 * (1 - 0.6**2) / (1 + 0.6**2), rel=0.3)


@pytest.mark.slow
def test_undated_prices_name_the_kind_that_takes_their_changes(cli, saved):
    levels = prices().drop(columns="date")
    assert "--kind series" in cli("build", saved(levels.to_csv(index=False)), "-f", "json")
    assert analyze(levels.sample(frac=1, random_state=0)).findings.settings.perhaps is None
    expected = np.linalg.eigvalsh(np.log(levels).diff().corr())[::-1]
    assert_allclose(analyze(levels, kind="series").eigenvalues, expected)


@pytest.mark.slow
def test_undated_changes_stay_within_a_named_subject():
    frame = pd.concat([prices(seed, 60).assign(firm=name) for seed, name in enumerate(["Alpha", "Beta", "Gamma"])])
    frame = frame.drop(columns="date").reset_index(drop=True)
    expected = np.linalg.eigvalsh(frame.groupby("firm").diff().corr())[::-1]
    assert_allclose(analyze(frame, transform="changes").eigenvalues, expected)


@pytest.mark.parametrize("carry_over", [0.6, 1.0])
def test_the_innovations_of_a_series_are_its_shocks(carry_over):
    shocks = normal(np.random.default_rng(0), 500)(4)
    values = shocks.copy()
    for row in range(1, len(values)):
        values[row] += carry_over * values[row - 1]
    found, rows = innovations(values, Layout(times=np.arange(500.0)))
    assert np.corrcoef(found.ravel(), shocks[rows].ravel())[0, 1] > 0.98


@pytest.mark.slow
def test_the_real_tables():
    cars = real_table("mtcars.csv")
    assert {dependence(cars.sort_values(column, kind="stable")).worth for column in cars} == {32}
    assert dependence(cars.sort_values("am", kind="stable").iloc[:, 1:]).worth == 32
    for kind in ("auto", "series"):
        belts = analyze(real_table("seatbelts.csv"), kind=kind)
        assert (belts.findings.dependence.worth, belts.recommended) == (pytest.approx(22, abs=2), 1)
    assert analyze(real_table("eustocks_undated.csv")).findings.settings.perhaps == "series"


@pytest.mark.slow
def test_the_trend_of_wandering_levels_is_not_firm():
    dated = prices()
    for levels in (analyze(dated.drop(columns="date")), analyze(dated, kind="plain")):
        assert levels.findings.verdicts[0].grade == "tentative"
        assert "follows trends" in words(levels, "findings") and "--kind series" in words(levels, "findings")
    for other in (analyze(dated), analyze(dated.drop(columns="date").sample(frac=1, random_state=0))):
        assert other.findings.verdicts[0].grade == "firm" and "--kind series" not in words(other, "findings")


@pytest.mark.slow
def test_an_answer_with_the_word_all_makes_no_total_in_any_order():
    rng = np.random.default_rng(0)
    frame = table(rng.integers(1, 5, (250, 8))).assign(worry=rng.choice(["not at all", "somewhat", "very"], 250))
    frame.insert(0, "mood", frame.pop("worry"))
    for rows in (frame, frame.sort_values("m01"), frame.sample(frac=1, random_state=0)):
        assert len(analyze(rows.reset_index(drop=True)).scores) == 250
