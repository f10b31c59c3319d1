"""Seeded simulations: the methods keep the error rates that they promise."""

from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from count_cases import cases
from tables import factors, noise, words

from reportgen import analyze
from reportgen.pca.count.counting import count_components
from reportgen.pca.dependence.design import Design
from reportgen.pca.fit.decomposition import Scaling, fit_components
from reportgen.pca.fit.moments import OneBlock
from reportgen.pca.outliers import t2_and_q

pytestmark = pytest.mark.slow


def fitted(values, scale="standard"):
    order = np.arange(values.shape[1])
    fit = fit_components(OneBlock(values), values.shape, Scaling(scale), order)
    scaled = fit.scaled(values.copy())
    return fit, scaled, count_components(fit, Design(values, order, len(values)), np.random.default_rng(0)).recommended


def flagged(values):
    fit, scaled, count = fitted(values)
    limits = t2_and_q.outlier_limits(fit.eigenvalues, count, len(values))
    distances = t2_and_q.distances(scaled, scaled @ fit.axes(count).weights, fit.eigenvalues)
    return np.flatnonzero(t2_and_q.excess(*distances, limits) > 1)


def test_the_count_is_nearly_always_right():
    hits = defaultdict(list)
    for scenario, truth, table in cases(30, seed=2):
        hits[scenario].append(fitted(table)[2] == truth)
    rates = [np.mean(each) for each in hits.values()]
    assert np.mean(rates) >= 0.95 and min(rates) >= 0.75


def test_the_count_is_sensible_on_real_data(downloaded, real_tables):
    assert analyze("food").recommended in (2, 3)
    assert 2 <= analyze("senate-114").recommended <= 6
    assert analyze(real_tables / "wine_uci_headerless.data", group="V1").recommended == 3


@pytest.mark.parametrize("shape", [(60, 8), (30, 300), (5000, 30), (600, 200)])
@pytest.mark.parametrize("scale", ["standard", "none"])
def test_noise_has_no_components(shape, scale):
    spreads = np.geomspace(1, 50, shape[1])
    assert sum(fitted(noise(*shape, seed).to_numpy() * spreads, scale)[2] > 0 for seed in range(12)) <= 1


@pytest.mark.parametrize(
    ("rows", "sizes", "strength", "repeats"),
    [
        (10, (3,), 0.9, 150),
        (30, (4, 4), 0.8, 150),
        (100, (12,), 0, 100),
        (25, (40, 40), 0.7, 60),
        (4000, (6, 3), 0.7, 100),
    ],
)
def test_clean_tables_rarely_have_an_outlier(rows, sizes, strength, repeats):
    alarms = [len(flagged(factors(rows, sizes, strength, seed).to_numpy())) > 0 for seed in range(repeats)]
    assert np.mean(alarms) <= 0.05


@pytest.mark.parametrize(("rows", "sizes"), [(20, (5,)), (50, (4, 4)), (40, (40, 40)), (2000, (6, 3))])
@pytest.mark.parametrize("everywhere", [False, True])
def test_a_gross_outlier_is_found(rows, sizes, everywhere):
    for seed in range(5):
        values = factors(rows, sizes, seed=seed).to_numpy().copy()
        values[7, : None if everywhere else max(1, sum(sizes) // 10)] += 12
        assert 7 in flagged(values)


def test_an_outlier_is_explained_and_kept():
    data = factors(80)
    data.loc[11, "x5"] = 15
    analysis = analyze(data)
    assert (analysis.outliers, analysis.rows) == (["Row 11"], 80)
    assert "Row 11 x5: 15 (" in words(analysis, "unusual")


@pytest.mark.parametrize(("rows", "width", "repeats"), [(150, 6, 120), (6000, 6, 120), (500, 80, 40)])
def test_intervals_cover_the_truth(rows, width, repeats):
    # With one factor of loading s, the first eigenvalue is 1 + (p − 1)s², shared evenly among the variables.
    share = (1 + (width - 1) * 0.7**2) / width
    covered = []
    for seed in range(repeats):
        report = analyze(factors(rows, (width,), 0.7, seed), components=1).findings
        link = min(report.themes[0].links, key=lambda link: link.name)
        covered.append(
            [
                low <= truth <= high
                for truth, (low, high) in ((share, report.verdicts[0].interval), (share**0.5, link.interval))
            ]
        )
    rates = np.mean(covered, axis=0)
    # Only the strongest of many variables are listed, and choosing them spoils their coverage.
    assert rates[0] >= 0.88 and (width > 10 or rates[1] >= 0.88)


def hidden(data, seed=0):
    return data.mask(np.random.default_rng(seed).random(data.shape) < 0.1)


@pytest.mark.parametrize(("rows", "sizes"), [(100, (5, 5)), (30, (30, 30)), (400, (3,))])
def test_imputing_beats_the_mean(rows, sizes):
    truth = factors(rows, sizes)
    holed = hidden(truth)
    model = analyze(holed)._model
    errors = [
        np.sqrt(np.mean((np.asarray(filled) - truth.to_numpy()) ** 2))
        for filled in (model.filled_sample, holed.fillna(holed.mean()))
    ]
    assert errors[0] < 0.8 * errors[1]
    assert model.recommended == len(sizes)


def test_imputing_reaches_the_fixed_point_of_the_published_algorithm():
    holed = hidden(factors(70, (4, 4))).to_numpy()
    filled = np.where(np.isnan(holed), np.nanmean(holed, axis=0), holed)
    for _ in range(500):
        mean, sd = filled.mean(axis=0), filled.std(axis=0)
        left, singular, right = np.linalg.svd((filled - mean) / sd, full_matrices=False)
        noise_level = 70 * np.sum(singular[2:] ** 2) / ((70 - 1 - 2) * (8 - 2))
        rebuilt = left[:, :2] * (singular[:2] - noise_level / singular[:2]) @ right[:2]
        filled = np.where(np.isnan(holed), rebuilt * sd + mean, holed)
    np.testing.assert_allclose(analyze(pd.DataFrame(holed).add_prefix("x"))._model.filled_sample, filled, atol=5e-3)


def test_imputing_invents_no_structure():
    analyses = [analyze(hidden(noise(80, 10, seed), seed)) for seed in range(20)]
    assert sum(analysis.recommended > 0 for analysis in analyses) <= 1
    # Each pair of variables shares 65 of the 80 rows.
    complete = [analyze(noise(65, 10, seed)).eigenvalues[0] for seed in range(20)]
    assert np.mean([analysis.eigenvalues[0] for analysis in analyses]) < 1.03 * np.mean(complete)


def counts(make, repeats=10, **options):
    return [analyze(make(np.random.default_rng(seed), seed), **options).recommended for seed in range(repeats)]


def test_the_pattern_of_gaps_is_not_a_component():
    def block_missing(rng, seed):
        data = factors(300, (12,), seed=seed)
        data.iloc[:120, :6] = np.nan
        return data

    def patchy_noise(rng, seed):
        return noise(40, 300, seed).mask(rng.random((40, 300)) < np.repeat([0.6, 0], 20)[:, None])

    assert counts(block_missing) == [1] * 10
    assert counts(patchy_noise).count(0) >= 9


def test_sparse_noise_and_a_lone_category_are_not_structure():
    assert counts(lambda rng, seed: (rng.random((500, 300)) < 0.01) * 1.0).count(0) >= 9
    with_category = counts(lambda rng, seed: noise(200, 8, seed).assign(kind=rng.choice(list("ab"), 200)), dummy="kind")
    assert with_category.count(0) >= 9


def test_a_dominant_column_is_not_mistaken_for_no_structure():
    text = words("states", scale="none")
    assert "hide any pattern" in text and "three patterns stand out" in text and "Biplot" in text


def test_imputed_values_stay_within_the_observed_range():
    data = np.exp(2 * factors(100, (6,)))
    data.iloc[0] = [5000, *[np.nan] * 5]
    filled = analyze(data)._model.filled_sample
    assert np.all((filled >= data.min().to_numpy()) & (filled <= data.max().to_numpy()))


@pytest.mark.parametrize("trouble", ["weights", "gaps"])
def test_weights_and_gaps_cause_no_false_alarms(trouble):
    alarms = []
    for seed in range(60):
        data, rng = factors(150, (5, 5), seed=seed), np.random.default_rng(seed + 100)
        if trouble == "weights":
            alarms.append(bool(analyze(data.assign(w=rng.lognormal(size=150)), weight="w").outliers))
        else:
            alarms.append(bool(analyze(data.mask(rng.random(data.shape) < 0.2)).outliers))
    assert np.mean(alarms) <= 0.05


@pytest.mark.parametrize(("rows", "width", "planted"), [(8, 4, 1), (16, 20, 1), (20, 200, 1), (30, 6, 3)])
def test_gross_values_cannot_hide_in_a_small_table(rows, width, planted):
    clean = [factors(rows, (width,), 0.7, seed) for seed in range(40)]
    assert np.mean([bool(analyze(data).outliers) for data in clean]) <= 0.05
    for data in clean[:5]:
        data.iloc[:planted, 2] = 60
        assert {f"Row {row}" for row in range(planted)} <= set(analyze(data).outliers)
    assert "x2: 60" in words(data, "unusual")


def test_equal_factors_are_rarely_called_distinct():
    verdicts = [analyze(factors(400, (5, 5), seed=seed), rotate="none").findings.verdicts[0] for seed in range(20)]
    assert sum(verdict.grade == "firm" for verdict in verdicts) <= 2
