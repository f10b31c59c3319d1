"""Each rule that makes a component tentative, on a table that breaks that rule alone, and the refits."""

import re

import numpy as np
import pytest
import wording
from oracle import Case, Truth, correlations_between
from pages import names_in, number_in, printed
from scipy.linalg import block_diag
from tables import factors, labelled, with_correlations

from reportgen import analyze

DOUBTS = {"narrow": wording.NARROW, "tied": wording.TIED, "unsteady": wording.UNSTEADY, "few rows": wording.FEW_ROWS}


def blocks(eigenvalues, size, rows):
    """Unrelated blocks of variables, each with one component of exactly this eigenvalue."""
    correlations = [(eigenvalue - 1) / (size - 1) for eigenvalue in eigenvalues]
    return Case(with_correlations(block_diag(*(r + (1 - r) * np.eye(size) for r in correlations)), rows), rotate="none")


def assert_verdict(case, component, doubt):
    """The table, the sentences and the workbook all give this doubt and no other. With None, it is firm."""
    row = case.page.table(wording.VERDICT_TABLE).text.loc[component]
    tabulated = {
        "narrow": row["Beats chance"] == "Narrowly",
        "tied": row["Distinct"] == "No",
        "unsteady": row["Survives resampling"].startswith("No"),
        "few rows": row["Rests on few rows"].startswith("Yes"),
    }
    expected = {name: name == doubt for name in DOUBTS}
    assert tabulated == expected
    said = {
        name: any(component in claim.get("components", claim["pc"]) for claim in case.page.says(sentence))
        for name, sentence in DOUBTS.items()
    }
    assert said == expected
    grade = "tentative" if doubt else "firm"
    assert row["Verdict"].lower() == case.sheets["Verdicts"].at[component, "Verdict"] == grade
    marks = [claim["mark"] for claim in case.page.says(wording.MARK) if component in claim["components"]]
    assert marks == [grade.capitalize()]


@pytest.mark.parametrize(("second", "doubt"), [(0.72, None), (0.78, "tied")])
@pytest.mark.slow
def test_components_within_a_quarter_of_each_other_are_tied(second, doubt):
    case = blocks([3.5, 3.5 * second], size=4, rows=200)
    assert_verdict(case, "PC1", doubt)
    assert_verdict(case, "PC2", doubt)


@pytest.mark.slow
def test_with_many_rows_a_smaller_gap_is_distinct():
    assert_verdict(blocks([3.5, 3.5 * 0.85], size=4, rows=2000), "PC2", None)


@pytest.mark.slow
def test_a_component_within_3_percent_of_chance_is_narrow():
    (claim,) = blocks([1.5], size=2, rows=80).page.says(wording.LAST_PASSED)
    needed = number_in(claim["needed"])
    shuffled = np.random.default_rng(0).normal(size=(1000, 2, 80))
    by_chance = [np.linalg.eigvalsh(np.corrcoef(table))[-1] for table in shuffled]
    assert needed == pytest.approx(np.percentile(by_chance, 98), rel=0.03)
    for part, near in ((0.985, True), (0.92, False)):
        short = blocks([part * needed], size=2, rows=80)
        assert short.analysis.recommended == 0
        assert bool(short.page.says(wording.NEAR_MISS)) == near
    assert_verdict(blocks([1.015 * needed], size=2, rows=80), "PC1", "narrow")
    assert_verdict(blocks([1.06 * needed], size=2, rows=80), "PC1", None)


@pytest.mark.slow
def test_a_component_that_resampling_moves_is_unsteady():
    case = Case(labelled(factors(40, (60,), strength=0.3, seed=7)))
    assert np.median([congruence for congruence, _, _ in case.truth.resampled(1, draws=100)]) < 0.84
    assert_verdict(case, "PC1", "unsteady")


@pytest.mark.slow
def test_a_component_made_by_two_rows_rests_on_few():
    table = labelled(factors(100, (6, 3), seed=1))
    table.loc[["Case 110", "Case 120"], ["x6", "x7", "x8"]] = [[9], [-8]]
    case = Case(table)
    parts = (case.truth.scores["PC2"] ** 2).nlargest(2) / (case.truth.scores["PC2"] ** 2).sum()
    assert parts.iloc[0] < 0.5 < parts.sum()
    assert_verdict(case, "PC1", None)
    assert_verdict(case, "PC2", "few rows")
    for claim in case.page.says(wording.FEW_ROWS):
        assert names_in(claim["names"], table.index) == ["Case 110", "Case 120"]


@pytest.mark.slow
def test_a_component_kept_on_request_could_be_chance():
    small = Case(labelled(factors(100, (6,))), components=2).page.table(wording.VERDICT_TABLE).text.loc["PC2"]
    assert (small["Verdict"], small["Beats chance"]) == ("Small", "Too small to count")
    case = Case(labelled(factors(100, (12,), 0.55)), components=2)
    row = case.page.table(wording.VERDICT_TABLE).text.loc["PC2"]
    assert (row["Verdict"], row["Beats chance"]) == ("Could be chance", "No")
    assert [claim["pc"] for claim in case.page.says(wording.HIGH_SCORE)] == ["PC1"]


def test_congruence_and_the_interval_of_a_share_are_those_of_a_plain_bootstrap(cases):
    case = cases.shops
    congruence, shares, _ = map(np.array, zip(*case.truth.resampled(3), strict=True))
    sheet = case.sheets["Verdicts"]
    assert list(sheet["Congruence"]) == pytest.approx(np.median(congruence, axis=0), abs=0.01)
    widths = np.ptp(np.percentile(shares, [2.5, 97.5], axis=0), axis=0)
    assert list(sheet["Share, high"] - sheet["Share, low"]) == pytest.approx(widths, rel=0.3)
    for component, row in case.page.table(wording.VERDICT_TABLE).text.iterrows():
        assert case.truth.shares[component] == printed(row["Share"])
        low, high = re.findall(wording.NUMBER, row["95% interval"])
        assert list(100 * sheet.loc[component, ["Share, low", "Share, high"]]) == [printed(low), printed(high)]


def refitted(case, change):
    values = case.truth.values
    if change == "outliers":
        return Truth(values.drop(index=case.analysis.outliers))
    if change == "logs":
        return Truth(values.assign(Area=np.log(values["Area"])))
    return Truth(values, scale="none" if change == "unscaled" else "standard")


@pytest.mark.parametrize(
    ("name", "change", "outcome"),
    [
        ("shops", "outliers", "same"),
        ("shops", "unscaled", "similar"),
        ("states", "outliers", "mixed"),
        ("states", "unscaled", "changed"),
        ("states", "logs", "changed"),
        ("unscaled", "standardised", "same"),
    ],
)
def test_would_the_conclusion_change(cases, name, change, outcome):
    case = getattr(cases, name)
    other = refitted(case, change)
    between = correlations_between(case.truth.scores.loc[other.scores.index, case.kept], other.scores[case.kept])
    agreement = np.abs(np.diag(between))
    within_span = np.linalg.norm(between, axis=1)
    earned = {
        "same": agreement.min() >= 0.95,
        "similar": 0.85 <= agreement.min() < 0.95,
        "mixed": agreement.min() < 0.85 <= within_span.min(),
        "changed": within_span.min() < 0.85,
    }
    assert earned[outcome]
    (claim,) = case.page.says(wording.REFIT.format(change=wording.CHANGES[change]))
    assert claim["answer"].startswith(wording.ANSWERS[outcome])
    assert agreement.min() == printed(claim["agreement"])
    assert other.shares["PC1"] == printed(claim["share"])
    moved = agreement < (0.95 if outcome == "similar" else 0.85)
    assert names_in(claim["answer"], case.kept) == list(between.index[moved])
    row = case.sheets["Checks"].loc[change]
    assert row["Outcome"] == outcome
    assert list(row[["Lowest agreement", "Share of PC1"]]) == pytest.approx(
        [agreement.min(), other.shares["PC1"]], abs=0.006
    )


def test_the_first_page_warns_of_a_component_that_a_refit_moves(cases):
    (claim,) = cases.states.page.says(wording.WOULD_CHANGE)
    assert claim["components"] == "PC3"
    for change in ("outliers", "logs"):
        assert re.search(wording.CHANGES[change], claim["changes"], re.IGNORECASE)
    assert not cases.shops.page.says(wording.WOULD_CHANGE)


def test_four_rows_make_nothing_firm():
    values = np.random.default_rng(0).normal(size=(4, 300)) + np.outer([-3, -3, 3, 3], np.ones(300))
    [verdict] = analyze(values, components=1).findings.verdicts
    assert verdict.beats_chance and (verdict.grade, verdict.few_rows) == ("tentative", 2)
