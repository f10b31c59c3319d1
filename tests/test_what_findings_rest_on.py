"""A finding names its strongest variables, and the few rows or made-up cells that make it."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from tables import factors, labelled, noise, words

from reportgen import analyze


def first_scores(table):
    return pd.Series(PCA(1).fit_transform((table - table.mean()) / table.std())[:, 0], table.index)


@pytest.mark.parametrize("seed", range(12))
def test_a_finding_names_its_strongest_variable_and_skips_none_in_a_contrast(seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(150, 2)) @ rng.normal(size=(2, 6)) + rng.normal(size=(150, 6))).add_prefix(
        "x"
    )
    analysis = analyze(table, rotate="none")
    for finding in (each for each in analysis.findings.findings if len(each.names) == 1):
        ties = table.corrwith(analysis.scores[finding.names[0]].set_axis(table.index))
        (statement,) = finding.statements
        assert ties.abs().idxmax() in [leader.name for leader in statement.leaders]
        if statement.form == "against":
            assert [each.name for each in statement.first] == list(ties.nlargest(len(statement.first)).index)
            assert [each.name for each in statement.second] == list(ties.nsmallest(len(statement.second)).index)


@pytest.mark.slow
def test_an_extreme_row_is_named_though_none_is_flagged(fields):
    analysis = analyze(fields / "more" / "treasury.csv")
    label, deviations, name = re.search(
        r"(\S+) lies ([\d.]+) standard deviations out on (PC\d)", words(analysis, "findings")
    ).groups()
    scores = analysis.scores[name]
    assert label == scores.abs().idxmax() and float(deviations) == pytest.approx(
        scores.abs().max() / scores.std(), abs=0.05
    )


@pytest.mark.slow
def test_the_one_value_that_makes_a_rank():
    table = labelled(factors(80, (5,)))
    row = first_scores(table).abs().idxmin()
    table.loc[row, "x2"] = 30
    analysis = analyze(table, rank=True, positive="x0")
    mended = table.copy()
    mended.loc[row, "x2"] = table.x2.median()
    scores = first_scores(mended)
    otherwise = int((scores * np.sign(scores.corr(table.x0))).rank(ascending=False)[row])
    rank = analysis.ranking.loc[row, "rank"]
    assert f"{row} rests on one value, its x2 of 30: at the median it would be {otherwise}, not {rank}." in words(
        analysis, "ranking"
    )
    assert "one value" not in words(analyze(mended, rank=True), "ranking")


@pytest.mark.slow
def test_a_group_that_lacks_a_named_variable():
    kind = np.repeat(["van", "car", "cab"], [12, 44, 44])
    table = labelled(factors(100, (4,)).add(np.repeat([3, 0, -1], [12, 44, 44]), axis=0))
    assert "estimated" not in words(analyze(table.assign(kind=kind)), "findings")
    named = analyze(table.assign(kind=kind)).findings.findings[0].statements[0].first[0].name
    table.loc[kind == "van", named] = np.nan
    analysis = analyze(table.assign(kind=kind), column=[named, *table.columns.drop(named)[:1]], group="kind")
    assert f"In the van group, {named} was never recorded" in words(analysis, "findings")


@pytest.mark.slow
def test_a_component_of_replaced_zeros_is_tentative(fields):
    glass = pd.read_csv(fields / "more" / "fgl.csv")
    analysis = analyze(glass, kind="composition")
    assert [each.grade for each in analysis.findings.verdicts[:1]] == ["tentative"]
    assert analysis.findings.verdicts[0].estimated
    assert f"Ba are zero in {(glass.Ba == 0).mean():.0%} of the rows" in words(analysis, "findings")


@pytest.mark.slow
def test_a_component_has_one_eigenvalue_though_it_was_tested_in_another_form():
    skewed = words(analyze(np.exp(factors(200, (4, 3)))), "count")
    assert "times the size that it needed" in skewed and "has an eigenvalue of" not in skewed
    assert "has an eigenvalue of" in words(analyze(factors(200, (4, 3))), "count")


@pytest.mark.parametrize(("within", "named"), [(0, "tissue"), (4, "run")])
def test_of_nested_categories_the_coarser_is_named_if_it_explains_as_much(within, named):
    tissue, run = np.repeat([0, 1], 40), np.repeat(range(4), 20)
    table = labelled(noise(80, 5).add(6 * tissue + within * (run % 2), axis=0))
    table = table.assign(run=[f"run {'abcd'[each]}" for each in run], tissue=np.array(["liver", "lung"])[tissue])
    report = analyze(table).findings
    separates = report.findings[0].separates
    assert (separates.group, report.groups[0].name, separates.confounded_with) == (named, named, [])


@pytest.mark.slow
def test_depths_that_hardly_differ_are_not_blamed(fields):
    analysis = analyze(fields / "more" / "marioni.csv.gz", metadata=fields / "more" / "marioni_meta.csv")
    assert abs(analysis.findings.own.correlations[0]) > 0.5
    assert "technical" not in words(analysis) and "TissueRun" not in words(analysis, "findings")


@pytest.mark.slow
def test_a_clusters_average_is_printed_so_that_it_differs_from_that_of_all():
    text = words(analyze(labelled(factors(90, (4, 3)) / 10 + 130), clusters=2), "clusters")
    pairs = re.findall(r"x\d: ([\d.]+) \(([\d.]+)\)", text)
    assert pairs and all(own != overall for own, overall in pairs)


@pytest.mark.slow
def test_a_category_can_differ_where_no_component_is_kept():
    table = noise(60, 4)
    table["x0"] += 2.5 * (np.arange(60) % 2)
    analysis = analyze(table.assign(side=["left", "right"] * 30))
    assert analysis.kept == 0 and "side" in words(analysis, "groups")
