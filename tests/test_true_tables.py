"""Each table of the report, held against an independent PCA."""

import re

import numpy as np
import pandas as pd
import pytest
import wording
from drawings import hue
from oracle import Case, correlations_between, counts_by_rule
from pages import assert_prints, names_in, number_in, printed
from scipy.stats import f_oneway
from sklearn.metrics import silhouette_score
from tables import factors, labelled, shops

pytestmark = pytest.mark.slow


def lower_triangle(table):
    """Row, column and cell. The columns are numbered in the order of the rows."""
    names = list(table.cells)
    for row, cells in table.cells.items():
        yield from ((row, column, cell) for column, cell in zip(names, cells.values(), strict=False) if cell.text)


def assert_tinted(cell, r):
    """Blue is positive and orange negative. Weak correlations are nearly white."""
    if abs(r) > 0.5:
        assert hue(re.search(r"#\w{6}", cell.get("style"))[0]) == ("blue" if r > 0 else "orange")


def test_the_variables_in_their_own_units(cases):
    for case in (cases.shops, cases.states, cases.unscaled):
        shown, values = case.page.table(wording.VARIABLES_TABLE).text, case.truth.values
        assert list(shown.index) == list(values)
        for column, summary in {"Mean": "mean", "Std. dev.": "std", "Lowest": "min", "Highest": "max"}.items():
            assert_prints(shown[column], values.agg(summary))


def test_the_correlation_and_covariance_matrices(cases):
    for case in (cases.shops, cases.states, cases.food):
        correlations, covariances = case.truth.values.corr(), case.truth.values.cov()
        pairs = len(correlations) * (len(correlations) - 1) // 2
        cells = list(lower_triangle(case.page.table(wording.CORRELATION_TABLE)))
        assert len(cells) == pairs
        for row, column, cell in cells:
            assert correlations.at[row, column] == printed(cell.text)
            assert_tinted(cell, correlations.at[row, column])
        cells = list(lower_triangle(case.page.table(wording.COVARIANCE_TABLE)))
        assert len(cells) == pairs + len(correlations)
        for row, column, cell in cells:
            assert covariances.at[row, column] == printed(cell.text)


def test_the_strongest_pairs(cases):
    values = cases.wide.truth.values
    shown = cases.wide.page.table(wording.PAIRS_TABLE).text
    for name, row in shown.iterrows():
        assert values[name].corr(values[row["With"]]) == printed(row["Correlation"])
        assert values[name].cov(values[row["With"]]) == printed(row["Covariance"])
    strongest = np.sort(np.abs(np.triu(values.corr(), 1)), axis=None)[::-1][: len(shown)]
    assert list(shown["Correlation"].map(number_in).abs()) == pytest.approx(strongest, abs=0.0051)


def test_variance_by_component(case):
    table, truth = case.page.table(wording.VARIANCE_TABLE), case.truth
    assert_prints(table.text["Eigenvalue"], truth.eigenvalues)
    assert_prints(table.text["Std. dev."], truth.plain_scores.std())
    assert_prints(table.text["Share"], truth.shares)
    assert_prints(table.text["Running total"], truth.shares.cumsum())
    assert_prints(table.text["Left out"], 1 - truth.shares.cumsum())
    assert [name for name, row in table.rows.items() if row.get("class") == "kept"] == case.kept


def test_what_other_rules_would_keep(case):
    shown = case.page.table(wording.RULES_TABLE).text["Components"]
    counts = counts_by_rule(case.truth)
    assert shown["Recommended"] == str(case.analysis.recommended)
    assert shown["Cumulative target"] == str(counts["cumulative"])
    assert shown["Above average"] == str(counts["above average"])
    assert shown["Broken stick"] == str(counts["broken stick"])
    assert shown["Flat tail"] == str(counts["flat tail"])
    assert shown["Elbow"] == str(counts["elbow"])


def test_how_variables_are_tied_to_a_component(case):
    tables = case.page.tables(wording.LINKS_TABLE)
    assert tables
    for table, caption in tables:
        correlations = case.truth.correlations[caption["pc"]]
        assert_prints(table.text["Correlation"], correlations)
        assert_prints(table.text["Weight"], case.truth.weights[caption["pc"]])
        assert correlations[table.text.index].is_monotonic_decreasing
        assert correlations.abs().idxmax() in table.text.index
        for name, cells in table.cells.items():
            bar = dict(re.findall(r"([\w-]+):([\d.]+)%", cells["Direction"][0].get("style")))
            ends = np.cumsum([float(bar["margin-left"]), float(bar["width"])]) / 50 - 1
            assert list(ends) == pytest.approx(sorted([0, correlations[name]]), abs=0.005)
            assert cells["Direction"][0].get("class") == ("up" if correlations[name] > 0 else "down")


def test_the_intervals_are_those_of_a_plain_bootstrap(cases):
    case = cases.shops
    drawn = np.array([correlations[:, 0] for _, _, correlations in case.truth.resampled(1)])
    expected = pd.DataFrame(np.percentile(drawn, [2.5, 97.5], axis=0), columns=case.truth.values.columns)
    table = case.page.tables(wording.LINKS_TABLE)[0][0]
    for name, interval in table.text["95% interval"].items():
        ends = list(map(number_in, re.findall(wording.NUMBER, interval)))
        assert ends == pytest.approx(list(expected[name]), abs=0.25 * np.ptp(expected[name]))
    steadiness = pd.Series(np.abs(np.sign(drawn).mean(axis=0)), expected.columns)
    grey = {name for name, row in table.rows.items() if row.get("class") == "unstable"}
    assert set(steadiness.index[steadiness < 0.7]) <= grey <= set(steadiness.index[steadiness < 0.9])
    assert grey


def test_how_variables_are_tied_to_a_plane(cases):
    shown = cases.wide.page.table(wording.PLANE_TABLE).text
    correlations = cases.wide.truth.correlations[shown.filter(like="PC").columns]
    for component in correlations:
        assert_prints(shown[component], correlations[component])
    assert_prints(shown["Together"], np.sqrt((correlations**2).sum(axis=1)))


def test_the_rows_at_either_end(case):
    tables = case.page.tables(wording.ENDS_TABLE)
    assert tables
    for table, caption in tables:
        scores = case.truth.scores[caption["pc"]].sort_values(ascending=False)
        assert list(table.text.index) == [*scores.index[:3], "Average of all", *scores.index[-3:]]
        expected = case.truth.values.astype(float).assign(Score=scores)
        expected.loc["Average of all"] = expected.mean()
        for column in table.text:
            assert_prints(table.text[column], expected[column])


def test_correlations_and_weights_in_the_appendix(cases):
    for case in (cases.food, cases.wide):
        table = case.page.table(wording.LOADINGS_TABLE)
        for component in case.kept:
            assert_prints(table.text[f"{component} corr."], case.truth.correlations[component])
            assert_prints(table.text[f"{component} weight"], case.truth.weights[component])
            for name, cells in table.cells.items():
                assert_tinted(cells[f"{component} corr."], case.truth.correlations.at[name, component])


@pytest.mark.parametrize("name", ["shops", "whitened", "states"])
def test_groups(cases, name):
    case = getattr(cases, name)
    scores = case.truth.scores[case.kept]
    shown = case.page.table(wording.ETA_TABLE).text.loc[case.levels.name]
    assert_prints(shown, {"Groups": case.levels.nunique(), **case.truth.eta_squared(case.levels)})
    p_values = f_oneway(*(rows for _, rows in scores.groupby(case.levels))).pvalue
    starred = shown[case.kept].str.endswith("*")
    assert starred[p_values < 0.001].all() and not starred[p_values > 0.01].any()
    means = scores.groupby(case.levels).mean().assign(Rows=case.levels.value_counts())
    shown = case.page.table(wording.GROUP_MEANS_TABLE).text
    assert set(shown.index) == set(means.index)
    for column in means:
        assert_prints(shown[column], means[column])


def test_supplementary_columns(cases):
    for case in (cases.shops, cases.whitened):
        shown = case.page.table(wording.SUPPLEMENTARY_TABLE).text.loc["complaints"]
        assert_prints(shown, case.truth.correlations_of(case.table[["complaints"]]).loc["complaints"])


@pytest.mark.parametrize("name", ["shops", "whitened"])
def test_what_sets_each_cluster_apart(cases, name):
    case = getattr(cases, name)
    values, clusters, scores = case.truth.values, case.analysis.clusters, case.truth.scores[case.kept]
    shown = case.page.table(wording.CLUSTER_TABLE).text
    assert list(shown.index) == ["1", "2", "3"]
    for number, row in shown.iterrows():
        inside = clusters == int(number)
        assert int(row["Rows"]) == inside.sum()
        departures = case.truth.scaled[inside].mean()
        for column, sign in (("Higher in", 1), ("Lower in", -1)):
            traits = list(re.finditer(wording.VALUE_AND_AVERAGE, row[column]))
            strongest = (sign * departures).nlargest(3)
            assert [trait["name"] for trait in traits] == list(strongest.index[strongest >= 0.3])
            for trait in traits:
                assert values.loc[inside, trait["name"]].mean() == printed(trait["value"])
                assert values[trait["name"]].mean() == printed(trait["average"])
        off_centre = ((scores[inside] - scores[inside].mean()) ** 2).sum(axis=1)
        assert names_in(row["Typical members"], values.index) == list(off_centre.nsmallest(3).index)
    (claim,) = case.page.says(wording.SILHOUETTE)
    assert silhouette_score(scores, clusters) == printed(claim["width"])


def test_planted_clusters_are_found_and_a_single_cloud_is_only_sliced():
    cloud = labelled(factors(90, (4, 3), seed=0))
    planted = np.repeat([0, 1, 2], 30)
    apart = Case(cloud + np.repeat([[0, 0], [9, 1], [3, 7]], [4, 3], axis=1)[planted], clusters="auto")
    assert sorted(pd.crosstab(planted, apart.analysis.clusters.to_numpy()).to_numpy().ravel()) == [0] * 6 + [30] * 3
    sliced = Case(cloud, clusters=3)
    assert apart.page.says(wording.CLUSTERS_ARE_REAL) and not apart.page.says(wording.CLUSTERS_ARE_SLICES)
    assert sliced.page.says(wording.CLUSTERS_ARE_SLICES) and not sliced.page.says(wording.CLUSTERS_ARE_REAL)


def test_rotated_components(cases):
    case = cases.rotated
    scores = case.analysis.rotated_scores
    turn = correlations_between(case.truth.scores[case.kept], scores).to_numpy()
    assert turn.T @ turn == pytest.approx(np.eye(3), abs=1e-9)
    correlations = correlations_between(case.truth.values, scores)
    shown = case.page.table(wording.ROTATED_TABLE).text
    for component in correlations:
        assert_prints(shown[component], correlations[component])
    assert_prints(shown["h²"], (correlations**2).sum(axis=1))
    # The planted blocks come back, with each variable on one component alone.
    assert list(correlations.abs().idxmax(axis=1)) == ["RC1"] * 5 + ["RC2"] * 3 + ["RC3"] * 2
    assert np.sort(correlations.abs())[:, -2].max() < 0.25
    (claim,) = case.page.says(wording.ROTATED_SHARE)
    assert case.truth.shares[case.kept].sum() == printed(claim["share"])


@pytest.mark.parametrize("name", ["shops", "whitened"])
def test_unusual_rows(cases, name):
    case = getattr(cases, name)
    table, values = case.page.table(wording.UNUSUAL_TABLE), case.truth.values
    shown, distances = table.text.drop("Limit"), case.truth.distances(len(case.kept))
    assert sorted(shown.index) == sorted(case.analysis.outliers)
    for column in distances:
        assert_prints(shown[column], distances[column])
        marked = [label for label in shown.index if table.cells[label][column].get("class") == "over"]
        assert set(marked) == set(distances.index[distances[column] > number_in(table.text.at["Limit", column])])
    for label, text in shown["Stands out most in"].items():
        causes = list(re.finditer(wording.VALUE_AND_AVERAGE, text))
        assert causes
        for cause in causes:
            assert values.at[label, cause["name"]] == printed(cause["value"])
            assert values[cause["name"]].mean() == printed(cause["average"])


def test_an_unusual_row_stands_out_in_the_columns_that_were_tampered_with(cases):
    causes = cases.shops.page.table(wording.UNUSUAL_TABLE).text["Stands out most in"]
    assert set(names_in(causes["Shop 131"], shops())) == {"price", "rent"}
    assert set(names_in(causes["Shop 108"], shops())) == {"staff", "floor", "stock"}
