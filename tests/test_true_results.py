"""Each sheet of the workbook, the JSON result and the library's tables, held against an independent PCA."""

import json

import numpy as np
import pandas as pd
import pytest
import wording
from oracle import Case, Truth, correlations_between, counts_by_rule
from pages import Page, assert_prints, names_in, printed
from tables import shops

import reportgen

pytestmark = pytest.mark.slow


def assert_same(ours, expected):
    """Every row of `expected` is there, with the same values in the columns that both have."""
    assert sorted(ours.index) == sorted(expected.index)
    shared = [column for column in ours if column in expected]
    assert len(shared) >= min(2, expected.shape[1])
    pd.testing.assert_frame_equal(
        ours[shared], expected.loc[ours.index, shared], check_names=False, check_dtype=False, atol=1e-8, rtol=1e-7
    )


def test_each_components_largest_weight_is_positive(case):
    weights = case.analysis.weights[case.kept]
    assert (weights.max() == weights.abs().max()).all()


def test_scores_and_what_follows_from_them(case):
    analysis, truth = case.analysis, case.truth
    assert_same(case.sheets["Scores"], truth.scores)
    assert_same(analysis.scores, truth.scores)
    squares = truth.plain_scores**2
    assert_same(analysis.row_contributions, squares / squares.sum())
    assert_same(analysis.row_cos2, squares.div(squares.sum(axis=1), axis=0))


def test_what_stands_beside_the_scores(cases):
    case, sheet = cases.shops, cases.shops.sheets["Scores"]
    assert list(sheet["district"]) == list(case.levels)
    assert list(sheet.index[sheet["Unusual"]]) == ["Shop 108", "Shop 131"]
    scores = case.truth.scores[case.kept]
    centres = scores.groupby(sheet["Cluster"]).mean()
    nearest = np.linalg.norm(scores.to_numpy()[:, None] - centres.to_numpy(), axis=2).argmin(axis=1)
    assert list(centres.index[nearest]) == list(sheet["Cluster"]) == list(case.analysis.clusters)
    sheets = cases.rotated.sheets
    assert_same(sheets["Rotated"], correlations_between(case.truth.values, sheets["Scores"][["RC1", "RC2", "RC3"]]))


def test_variance(case):
    shares, eigenvalues = case.truth.shares, case.truth.eigenvalues
    expected = {
        "Eigenvalue": eigenvalues,
        "Standard deviation": np.sqrt(eigenvalues),
        "Share": shares,
        "Cumulative share": shares.cumsum(),
        "Share left out": 1 - shares.cumsum(),
    }
    assert_same(case.sheets["Variance"][list(expected)], pd.DataFrame(expected))


def test_variables_by_components(case):
    weights, correlations = case.truth.weights, case.truth.correlations
    expected = {"Weights": weights, "Correlations": correlations, "Contributions": weights**2, "Cos2": correlations**2}
    for name, values in expected.items():
        assert_same(case.sheets[name], values)
        assert_same(getattr(case.analysis, name.lower()), values)


def test_the_variables_themselves(case):
    values, sheets = case.truth.values, case.sheets
    summaries = {
        "Mean": values.mean(),
        "Standard deviation": values.std(),
        "Lowest": values.min(),
        "Highest": values.max(),
    }
    assert_same(sheets["Variables"][list(summaries)], pd.DataFrame(summaries))
    assert_same(sheets["Correlation matrix"], values.corr())
    assert_same(sheets["Covariance matrix"], values.cov())
    for first, second, r, covariance in sheets["Strongest pairs"].itertuples():
        assert (r, covariance) == pytest.approx((values[first].corr(values[second]), values[first].cov(values[second])))
    assert sheets["Strongest pairs"]["Correlation"].abs().is_monotonic_decreasing


def test_how_many(cases):
    for case in (cases.shops, cases.states):
        expected = {"recommended": 3, "kmo": case.truth.kmo, "chi square": case.truth.bartlett}
        expected |= counts_by_rule(case.truth)
        assert dict(case.sheets["How many"]["Result"][list(expected)]) == pytest.approx(expected)


def test_verdicts_are_those_of_the_report(case):
    sheet, shown = case.sheets["Verdicts"], case.page.table(wording.VERDICT_TABLE).text
    assert_same(sheet, case.truth.shares[case.kept].to_frame("Share"))
    assert ((sheet["Share, low"] < sheet["Share"]) & (sheet["Share"] < sheet["Share, high"])).all()
    assert list(sheet["Verdict"]) == list(shown["Verdict"].str.lower())
    assert sheet["Beats chance"].all()
    assert list(sheet["Tied with"].isna()) == list(shown["Distinct"] == "Yes")
    assert list(sheet["Rests on rows"].notna()) == list(shown["Rests on few rows"].str.fullmatch(r"Yes \(\d\)"))
    assert_prints(shown["Survives resampling"].str.extract(f"({wording.NUMBER})")[0], sheet["Congruence"])


def test_intervals(case):
    sheet = case.sheets["Intervals"]
    for components, row in sheet.iterrows():
        own = case.truth.correlations.loc[row["Variable"], names_in(components, case.kept)]
        assert row["Correlation"] == pytest.approx(own.iloc[0] if len(own) == 1 else np.linalg.norm(own))
    assert (sheet["Low"] < sheet["High"]).all()
    # A percentile interval can miss its own estimate, but seldom.
    assert sheet["Correlation"].between(sheet["Low"], sheet["High"]).mean() > 0.9
    assert sheet.loc[sheet["Low"] > 0.3, "Stable"].all()


@pytest.mark.parametrize("name", ["shops", "whitened"])
def test_groups_clusters_and_supplementary_columns(cases, name):
    case = getattr(cases, name)
    sheets, truth, clusters = case.sheets, case.truth, case.analysis.clusters
    assert_same(sheets["Supplementary"], truth.correlations_of(case.table[["complaints"]]))
    for category, levels in {"district": case.levels, "Cluster": clusters.map("Cluster {}".format)}.items():
        expected = truth.scores.groupby(levels).mean()
        expected.loc["η²"] = truth.eta_squared(levels)
        expected = expected.add_prefix("Mean ").assign(Rows=levels.value_counts())
        assert_same(sheets["Groups"].loc[category].set_index("Level"), expected)
    assert set(sheets["Clusters"].index) == {1, 2, 3}
    for number, row in sheets["Clusters"].iterrows():
        column = truth.values[row["Variable"]]
        assert row["Mean in cluster"] == pytest.approx(column[clusters == number].mean())
        assert row["Mean of all"] == pytest.approx(column.mean())


def test_unusual_rows(cases):
    sheet = cases.shops.sheets["Unusual rows"]
    assert_same(sheet, cases.shops.truth.distances(3).loc[["Shop 108", "Shop 131"]])
    assert set(names_in(sheet.at["Shop 131", "Stands out most in"], shops())) == {"price", "rent"}


def test_the_account_of_columns_and_rows():
    sheets = Case(shops(), group="district", supplementary=["complaints"], exclude_row=["Shop 150"], seed=7).sheets
    roles = sheets["Columns"]["Role"]
    assert list(roles[["name", "price", "district"]]) == ["Row label", "Measurement", "Group"]
    assert roles["complaints"].startswith("Supplementary")
    assert list(sheets["Dropped rows"].index) == ["Shop 150"]
    assert "Shop 150" not in sheets["Scores"].index
    assert sheets["About"].at["Seed", "Value"] == 7


def test_the_json_result(case, tmp_path):
    result = json.loads(case.analysis.save(tmp_path / "result.json").read_text(encoding="utf-8"))
    truth = case.truth
    assert (result["labels"], result["variables"]) == (list(truth.values.index), list(truth.values))
    assert result["eigenvalues"] == pytest.approx(list(truth.eigenvalues))
    assert result["explained"] == pytest.approx(list(truth.shares))
    assert result["total_variance"] == pytest.approx(truth.scaled.var().sum())
    for key, expected in {"weights": truth.weights, "correlations": truth.correlations}.items():
        assert_same(pd.DataFrame(result[key], index=expected.columns).T, expected)
    assert sorted(result["outliers"]) == sorted(case.sheets["Scores"].query("Unusual").index)
    recipe = result["projection"]
    scores = (truth.values - recipe["center"]) / recipe["scale"] @ np.array(recipe["matrix"])
    assert_same(scores.set_axis(recipe["columns"], axis=1), truth.scores)


def test_gaps_are_counted_and_left_out_of_the_summaries(tmp_path):
    values = shops().iloc[:, :10]
    values = values.mask(np.random.default_rng(0).random(values.shape) < 0.08)
    analysis = reportgen.analyze(values)
    sheet = pd.read_excel(analysis.save(tmp_path / "gaps.xlsx"), "Variables", index_col=0, engine="openpyxl")
    expected = {"Mean": values.mean(), "Standard deviation": values.std(), "Gaps": values.isna().sum()}
    assert_same(sheet[list(expected)], pd.DataFrame(expected))
    (claim,) = Page(analysis.to_html()).says(wording.GAPS)
    assert values.isna().to_numpy().mean() == printed(claim["share"])


def test_after_logarithms_the_ends_are_still_shown_in_the_original_units():
    values = np.exp(shops().iloc[:, :10] / 20).round(2)
    analysis = reportgen.analyze(values, log=True)
    scores = Truth(np.log(values), like=analysis.weights).scores
    assert_same(analysis.scores, scores)
    table, caption = Page(analysis.to_html()).tables(wording.ENDS_TABLE)[0]
    expected = values.assign(Score=scores[caption["pc"]])
    expected.loc["Average of all"] = expected.mean()
    for column in table.text:
        assert_prints(table.text[column], expected[column])
