"""Each kind of sentence on the first page, held against the table itself and against independently computed scores."""

import json
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
import wording
from oracle import Case, correlations_between
from pages import names_in, number_in, printed
from series_tables import yields
from tables import ROOT, factors, labelled, noise, shops, with_correlations, words

from reportgen import analyze

pytestmark = pytest.mark.slow

# The least correlation that is called a tendency (docs/methods.md).
TENDS = 0.2


def scores_of(case):
    """Of the principal components, and of the rotated ones as regression on the table gives them from the loadings."""
    if (rotated := case.analysis.rotated_correlations) is None:
        return case.truth.scores
    standardised = (case.truth.values - case.truth.values.mean()) / case.truth.values.std()
    weights = np.linalg.lstsq(case.truth.values.corr(), rotated)[0]
    return case.truth.scores.join(standardised @ pd.DataFrame(weights, rotated.index, rotated.columns))


def found(cases, pattern):
    """Each finding about a single component that says this, with that component's scores."""
    claims = []
    for case in cases:
        for text in case.page.findings:
            mark, claim = re.search(wording.MARK, text), re.search(pattern, text)
            if claim and mark["components"] in (scores := scores_of(case)):
                claims.append((case, claim, scores[mark["components"]]))
    assert claims, f"no first page says {pattern!r}; see tests/wording.py"
    return claims


def sides(case, claim):
    return (names_in(claim[side], case.truth.values) for side in ("first", "second"))


@pytest.fixture(scope="module")
def crabs():
    """Size dwarfs all else. Sex and weight show only in small components of shape."""
    rng = np.random.default_rng(0)
    sex, fat = np.resize([1, -1], 200), rng.normal(size=200)
    shape = np.outer(sex, [0.2, -0.2, 0, 0, 0]) + np.outer(fat, [0, 0, 0.1, -0.1, 0])
    table = noise(200, 5) * 0.04 + shape + rng.normal(size=(200, 1))
    table = labelled(table.assign(male=sex > 0, coin=rng.choice(["heads", "tails"], 200), fat=fat))
    return Case(table, supplementary=["fat"], components=1)


def test_the_headline_counts_what_is_kept_and_what_is_firm(cases):
    for case, claim in cases.saying(wording.HEADLINE):
        count = number_in(claim["count"])
        assert count == case.analysis.kept
        assert case.truth.shares.iloc[:count].sum() == printed(claim["share"])
        assert (int(claim["rows"]), int(claim["variables"])) == case.truth.values.shape
        if case.analysis.rotated_correlations is None:
            firm = (case.sheets["Verdicts"]["Verdict"] == "firm").sum()
            assert (count if claim["all_firm"] else number_in(claim["firm"])) == firm


def test_a_headline_counts_nothing_if_nothing_is_firm():
    page = Case(labelled(factors(40, (60,), strength=0.3, seed=7))).page
    assert page.says(wording.NOTHING_FIRM) and not page.says(wording.HEADLINE)


def test_the_first_page_and_the_terminal_tell_what_was_kept_and_rotated(cli):
    shops().to_csv("shops.csv")
    assert "Two rotated components hold" in cli("build", "shops.csv", "--components", 2, "--rotate", "varimax")
    text = words(shops(), "findings", components=2, rotate="varimax")
    assert re.search("Two (firm )?patterns hold", text) and "asked to keep two, of the three" in text
    assert "RC2" in text and not re.search(r"PC\d|RC3", text)


def test_the_share_in_a_findings_last_line(cases):
    for case, claim in cases.saying(wording.MARK):
        if names := names_in(claim["components"], case.truth.shares.index):
            assert case.truth.shares[names].sum() == printed(claim["share"])
        else:
            loadings = correlations_between(case.truth.values, scores_of(case))[claim["components"]]
            assert (loadings**2).mean() == printed(claim["share"])


def test_what_is_said_to_go_together_or_apart_does_so_in_the_table(cases):
    for pattern, sign in ((wording.AGAINST, -1), (wording.TOGETHER, 1)):
        for case, claim in cases.saying(pattern):
            pairs = list(product(*sides(case, claim)))
            assert pairs
            for first, second in pairs:
                assert sign * case.truth.values[first].corr(case.truth.values[second]) >= TENDS


def test_the_rows_that_a_sentence_describes_are_those_with_high_scores(cases):
    for case, claim, scores in found(cases, wording.AGAINST) + found(cases, wording.RELATIVE):
        first, second = (case.truth.values[names].corrwith(scores) for names in sides(case, claim))
        assert first.min() > 0 > second.max()
    for case, claim, scores in found(cases, wording.TOGETHER):
        for names in sides(case, claim):
            assert (case.truth.values[names].corrwith(scores) > 0).all() == (claim["level"] == "higher")


def test_variables_that_rise_together_are_not_opposed_for_lying_at_opposite_ends():
    size = np.random.default_rng(9).normal(size=(300, 1))
    case = Case(labelled(factors(300, (12,)) * np.repeat([1, -1], 6) + 1.1 * size), rotate="none")
    assert case.truth.values.corr().min().min() > 0
    assert case.page.says(wording.RELATIVE) and not case.page.says(wording.AGAINST)


def test_an_overall_level(cases, crabs):
    for case, claim, scores in found([*cases, crabs], wording.OVERALL):
        rising = case.truth.values.corr().to_numpy()[np.triu_indices(case.truth.values.shape[1], 1)] > 0
        assert rising.mean() >= 0.75 and (claim["how_many"] == "all") == rising.all()
        assert (case.truth.scaled.mean(axis=1).corr(scores) > 0) == (claim["level"] == "higher")


def test_a_component_that_is_turned_over_is_told_from_its_high_end():
    table = labelled(factors(200, (8,)).assign(lone=lambda made: -made.x0 * 0.3 + noise(200, 1, seed=3).iloc[:, 0]))
    case = Case(table, positive="lone")
    ((_, claim, scores),) = found([case], wording.FURTHEST_ROWS)
    assert claim["highest"] == scores.idxmax() and table.loc[claim["highest"], "x0":"x7"].mean() < 0
    assert "Rows that are lower in" in case.page.findings[0]


def test_a_pattern_that_one_variable_makes():
    matrix = np.eye(21)
    matrix[0, 1:] = matrix[1:, 0] = -0.18
    ((case, claim, scores),) = found([Case(with_correlations(matrix, 3000), rotate="none")], wording.ALONE)
    assert claim["name"] == "x0"
    assert (case.truth.values["x0"].corr(scores) > 0) == (claim["level"] == "high")


def test_changes_are_told_as_rises_and_falls():
    walks = (factors(300, (4,)) * [1, 1, 1, -1]).cumsum()
    table = walks.assign(date=pd.date_range("2020-01-01", periods=300))
    text = words(table, "findings", positive="x0")
    assert re.search(r"see a rise in x[012].* tend to see a fall in x3\.", text)


def test_among_levels_a_change_is_named_as_one():
    table = factors(300, (4,)).assign(x0=lambda made: made.x0.cumsum(), x1=lambda made: made.x1.cumsum())
    table = table.assign(x3=-table.x3, date=pd.date_range("2020-01-01", periods=300))
    text = words(table, "findings", kind="series")
    assert "the change in x0" in text and "the change in x3" not in text


def test_answers_are_told_by_the_labels_of_their_scale():
    answers = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    steps = (factors(200, (6,)) * [1, 1, 1, 1, 1, -1] + 2).round().clip(0, 4).astype(int)
    text = words(steps.map(answers.__getitem__), "findings", kind="plain", positive="x0")
    assert re.search(r"nearer to “Strongly agree” on x[0-4].* nearer to “Strongly disagree” on x5\.", text)


def test_one_variable_against_very_many_is_no_contrast():
    table = factors(100, (60,)) * np.where(np.arange(60) == 7, -1, 1)
    assert "contrast" not in words(table, "meaning")
    assert "higher in most of the others" in words(table, "findings")


def test_the_rows_at_the_ends(cases):
    rotated = Case(labelled(factors(60, (4, 4))), rotate="oblimin")
    claims = found([*cases, rotated], wording.FURTHEST_ROWS)
    assert any(scores.name.startswith("RC") for _, _, scores in claims)
    for _, claim, scores in claims:
        assert (claim["highest"], claim["lowest"]) == (scores.idxmax(), scores.idxmin())


def test_the_rows_at_the_high_and_low_end_of_a_curve():
    table = yields().set_index("date")
    analysis = analyze(table, positive="30Y")
    high, low = re.search(r"(\S+) is at the high end, and (\S+) at the low end", words(analysis, "findings")).groups()
    changes = table.diff().dropna()
    level = (changes / changes.std()).sum(axis=1)
    assert (high, low) == (level.idxmax(), level.idxmin())


def test_the_groups_at_the_ends(cases):
    rotated = Case(shops().drop(columns="complaints"), rotate="oblimin")
    claims = found([*cases, rotated], wording.GROUPS_LEAN) + found(cases, wording.DIFFER_BY)
    assert any(scores.name.startswith("RC") for _, _, scores in claims)
    for case, claim, scores in claims:
        by_level = scores.groupby(case.table[claim["category"]])
        assert (claim["high"], claim["low"]) == (by_level.mean().idxmax(), by_level.mean().idxmin())
        assert by_level.transform("mean").var() / scores.var() == printed(claim["share"])


def test_true_and_false_are_named_with_their_column():
    table = labelled(factors(100, (6,)))
    case = Case(table.assign(smoker=table.x0 + table.x1 > 0))
    high = case.truth.scores["PC1"].groupby(case.table["smoker"]).mean().idxmax()
    assert f"those with smoker = {high} lean this way".lower() in case.page.findings[0].lower()
    assert not re.search("separates (true|false)", case.page.prose, re.IGNORECASE)


def test_a_column_that_was_not_fitted(cases, crabs):
    ((_, claim, scores),) = found([crabs], wording.DIFFER_BY_NUMBER)
    assert crabs.table[claim["name"]].corr(scores) == printed(claim["r"])
    for case, claim, scores in found(cases, wording.FOLLOWS):
        r = case.table[claim["name"]].corr(scores)
        assert r == printed(claim["r"]) and (r > 0) == (claim["level"] == "higher")


def test_the_map_of_a_rotation_shows_the_rotated_scores(cases):
    drawing = cases.rotated.page.figure(wording.MAIN_MAP)
    (panel,) = drawing.panels
    for _, scores in scores_of(cases.rotated)[["RC1", "RC2"]].iterrows():
        assert min(np.linalg.norm(dot.at - panel.spot(scores)) for dot in panel.dots) < 0.5


def test_a_small_component_is_called_small_and_shows_its_category(crabs, tmp_path):
    marks = [(claim["mark"], claim["components"]) for claim in crabs.page.says(wording.MARK)]
    assert marks == [("Firm", "PC1"), ("Small", "PC2"), ("Small", "PC3")]
    ((_, claim, scores),) = found([crabs], wording.DIFFER_BY)
    means = scores.groupby(crabs.table["male"]).mean()
    assert claim["high"].lower() == f"male = {means.idxmax()}".lower()
    assert crabs.page.table(wording.ETA_TABLE).text.at["male", "PC2"].endswith("*")
    assert not crabs.page.says(wording.ONLY_ACROSS)
    (panel,) = crabs.page.figure(wording.SMALL_MAP).panels
    assert all(panel.dot_at(row) for row in crabs.truth.scores[["PC2", "PC3"]].to_numpy())
    stored = json.loads(crabs.analysis.save(tmp_path / "result.json").read_text())
    assert stored["separations"] == {"male": [2], "coin": []}


@pytest.mark.parametrize("crossed", [True, False])
def test_two_categories_on_one_component_are_both_named(crossed):
    treated = np.repeat([1, -1], 60)
    late = np.resize([1, -1], 120) if crossed else np.where(np.arange(120) % 10, treated, -treated)
    table = noise(120, 6) * 0.5 + (1.2 * treated + late)[:, None]
    case = Case(
        labelled(table.assign(arm=np.where(treated > 0, "drug", "placebo"), batch=np.where(late > 0, "late", "early")))
    )
    ((_, claim, _),) = found([case], wording.RIVAL)
    assert claim["category"] == "batch"
    assert case.truth.eta_squared(case.table["batch"])["PC1"] == printed(claim["share"])
    confounded = {(claim["category"], claim["others"]) for claim in case.page.says(wording.CONFOUNDED)}
    assert confounded == (set() if crossed else {("arm", "batch")})


def test_a_level_of_one_row_makes_no_separation():
    assert "accounts for" not in words(ROOT / "tests" / "cases" / "claims" / "one_extreme_level.csv")
    assert analyze(ROOT / "tests" / "cases" / "claims" / "one_extreme_level.csv").findings.groups
