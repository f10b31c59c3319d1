"""Each kind of sentence, held against scores and correlations that were computed independently."""

import numpy as np
import pytest
import wording
from oracle import Case
from pages import names_in, number_in, printed
from tables import labelled, noise

pytestmark = pytest.mark.slow

# A variable is named from this correlation up, or from this part of the component's strongest (docs/methods.md).
NAMEABLE, PART_OF_STRONGEST = 0.4, 0.55


def assert_named_at_one_end(text, correlations):
    """The variables in the text rise with these correlations, by enough to be named, and the strongest is first."""
    named = correlations[names_in(text, correlations.index)]
    assert len(named)
    assert named.min() >= min(NAMEABLE, PART_OF_STRONGEST * correlations.abs().max())
    assert named.is_monotonic_decreasing
    assert named.iloc[0] == correlations.max()


def pairs_of(values):
    matrix = values.corr()
    return matrix.where(np.triu(np.ones(matrix.shape, bool), 1)).stack().dropna()


def test_three_planted_patterns_are_counted(cases):
    assert [number_in(claim["count"]) for claim in cases.shops.page.says(wording.RECOMMENDED)] == [3]
    assert not cases.shops.page.says(wording.NO_PATTERN)


def test_noise_is_given_no_meaning():
    page = Case(labelled(noise(60, 6))).page
    assert page.says(wording.NO_PATTERN)
    for claim in (wording.HEADLINE, wording.HIGH_SCORE, wording.MARK, wording.CONTRAST):
        assert not page.says(claim)


def test_the_share_of_a_component(cases):
    for case, claim in cases.saying(wording.COMPONENT_SHARE) + cases.saying(wording.FURTHER_SHARE):
        assert case.truth.shares[claim["pc"]] == printed(claim["share"])


def test_the_share_of_several_components(cases):
    for case, claim in cases.saying(wording.PLANE_SHARE) + cases.saying(wording.FURTHER_PAIR_SHARE):
        shares = case.truth.shares
        assert shares[names_in(claim["components"], shares.index)].sum() == printed(claim["share"])
    for case, claim in cases.saying(wording.KEPT_SHARE):
        assert case.truth.shares.iloc[: number_in(claim["count"])].sum() == printed(claim["share"])
    for case, claim in cases.saying(wording.MAP_SHARE):
        assert case.truth.shares[["PC1", "PC2"]].sum() == printed(claim["share"])
    for case, claim in cases.saying(wording.SMALLER_COMPONENTS):
        assert case.truth.shares[case.kept[-number_in(claim["count"]) :]].sum() == printed(claim["share"])


def test_the_rows_that_score_highest_and_lowest(cases):
    for case, claim in cases.saying(wording.RUNS_FROM):
        scores = case.truth.scores[claim["pc"]]
        assert names_in(claim["highest"], scores.index) == [scores.idxmax()]
        assert names_in(claim["lowest"], scores.index) == [scores.idxmin()]


def test_the_rows_at_the_ends_of_a_plane(cases):
    for case, claim in cases.saying(wording.ENDS_OF_A_PLANE):
        scores = case.truth.scores[claim["pc"]]
        assert names_in(claim["highest"], scores.index) == list(scores.nlargest(3).index)
        assert names_in(claim["lowest"], scores.index) == list(scores.nsmallest(3).index)


def test_what_a_high_score_goes_with(cases):
    claims = cases.saying(wording.HIGH_SCORE)
    assert any(claim["high"] and claim["low"] for _, claim in claims)
    for case, claim in claims:
        correlations = case.truth.correlations[claim["pc"]]
        if claim["high"]:
            assert_named_at_one_end(claim["high"], correlations)
        if claim["low"]:
            assert_named_at_one_end(claim["low"], -correlations)


def test_no_plainly_linked_variable_goes_unnamed(cases):
    claims = cases.shops.page.says(wording.HIGH_SCORE)
    assert [claim["pc"] for claim in claims] == ["PC1", "PC2", "PC3"]
    for claim in claims:
        correlations = cases.shops.truth.correlations[claim["pc"]]
        named = names_in(f"{claim['high']} {claim['low']}", correlations.index)
        assert set(named) >= set(correlations.index[correlations.abs() > 0.6])


def test_a_link_that_resampling_can_reverse_is_not_named(cases):
    """Frost correlates −0.41 with PC3, but the sign holds in only four resamples of five."""
    case = cases.states
    assert abs(case.truth.correlations.at["Frost", "PC3"]) > NAMEABLE
    (claim,) = (claim for claim in case.page.says(wording.HIGH_SCORE) if claim["pc"] == "PC3")
    assert "Frost" not in f"{claim['high']} {claim['low']}"


def test_a_contrast_sets_the_high_side_against_the_low(cases):
    for case, claim in cases.saying(wording.CONTRAST):
        assert_named_at_one_end(claim["high"], case.truth.correlations[claim["pc"]])
        assert_named_at_one_end(claim["low"], -case.truth.correlations[claim["pc"]])


def test_variables_that_a_component_follows_rise_together(cases):
    for case, claim in cases.saying(wording.BUNDLE):
        correlations = case.truth.correlations[claim["pc"]]
        assert_named_at_one_end(claim["names"], correlations * np.sign(correlations[correlations.abs().idxmax()]))


def test_the_strands_of_a_plane(cases):
    """Within the plane, the variables on one side of a strand point alike, and away from the other side."""
    for case, claim in cases.saying(wording.STRANDS):
        plane = next(tie["components"] for tie in case.page.says(wording.TIED) if claim["pc"] in tie["components"])
        arrows = case.truth.correlations[names_in(plane, case.kept)]
        matrix = arrows @ arrows.T
        for strand in claim["strands"].split(wording.BETWEEN_STRANDS):
            one, other = (names_in(side, matrix.index) for side in strand.partition(wording.BETWEEN_SIDES)[::2])
            assert (matrix.loc[one[0], one] > 0).all()
            assert (matrix.loc[one[0], other] < 0).all()


def test_the_groups_that_a_component_separates(cases):
    for case, claim in cases.saying(wording.SEPARATION):
        means = case.truth.scores[claim["pc"]].groupby(case.table[claim["category"]]).mean()
        assert (claim["high"], claim["low"]) == (means.idxmax(), means.idxmin())
        eta_squared = case.truth.eta_squared(case.levels)[claim["pc"]]
        assert eta_squared == printed(claim["share"])
        assert bool(claim["partly"]) == (eta_squared < 0.6)


def test_groups_that_lie_apart_on_the_map(cases):
    for case, claim in cases.saying(wording.LIE_APART):
        means = case.truth.scores[claim["pc"]].groupby(case.levels).mean()
        assert set(names_in(claim["names"], means.index)) == {means.idxmax(), means.idxmin()}
        assert bool(claim["partly"]) == (case.truth.eta_squared(case.levels)[claim["pc"]] < 0.6)


def test_a_component_that_is_essentially_a_category(cases):
    for case, claim in cases.saying(wording.ESSENTIALLY):
        assert case.truth.eta_squared(case.table[claim["category"]])[claim["pc"]] >= 0.8


def test_links_are_called_weak_only_if_none_could_usually_be_named(cases):
    for case, claim in cases.saying(wording.WEAK_LINKS):
        assert case.truth.correlations[claim["pc"]].abs().max() < NAMEABLE


def test_the_map_warns_when_only_one_direction_is_a_finding(cases):
    assert [bool(case.page.says(wording.ONLY_ACROSS)) for case in cases] == [len(case.kept) == 1 for case in cases]
    assert len(cases.parties.kept) == 1


def test_the_number_of_points_that_are_named(cases):
    for case in (cases.whitened, cases.states):
        claim, drawing = case.page.says(wording.NAMED_POINTS)[0], case.page.figure(wording.MAIN_MAP)
        assert int(claim["named"]) == sum(label.text in case.table.index for label in drawing.labels)
        assert int(claim["rows"]) == len(case.table)


def test_only_the_planted_separation_is_claimed(cases):
    assert {claim["pc"] for claim in cases.shops.page.says(wording.SEPARATION)} == {"PC1"}


def test_the_strongest_pair(cases):
    for case, claim in cases.saying(wording.STRONGEST_PAIR) + cases.saying(wording.LESSON_PAIR):
        pairs = pairs_of(case.truth.values)
        strongest = pairs.abs().idxmax()
        assert set(names_in(claim["names"], case.truth.values)) == set(strongest)
        assert pairs[strongest] == printed(claim["r"])


def test_the_number_of_strong_pairs(cases):
    for case, claim in cases.saying(wording.STRONG_PAIRS):
        pairs = pairs_of(case.truth.values)
        assert int(claim["pairs"]) == len(pairs)
        assert int(claim["strong"]) == (pairs.abs() >= float(claim["level"])).sum()


def test_what_one_axis_keeps_of_a_pair(cases):
    for case, claim in cases.saying(wording.LESSON_SHARE):
        pair = list(pairs_of(case.truth.values).abs().idxmax())
        assert np.linalg.eigvalsh(case.truth.values[pair].corr())[-1] / 2 == printed(claim["share"])


def test_the_total_variance(cases):
    for case, claim in cases.saying(wording.TOTAL_VARIANCE):
        assert case.truth.values.var().sum() == printed(claim["total"])


def test_the_last_component_to_pass_and_the_first_to_fail(cases):
    for case, claim in cases.saying(wording.LAST_PASSED):
        assert claim["pc"] == f"PC{case.analysis.recommended}"
        assert case.truth.eigenvalues[claim["pc"]] == printed(claim["eigenvalue"])
        assert number_in(claim["eigenvalue"]) >= number_in(claim["needed"])
    for case, claim in cases.saying(wording.FIRST_FAILED):
        assert claim["pc"] == f"PC{case.analysis.recommended + 1}"
        assert case.truth.eigenvalues[claim["pc"]] == printed(claim["eigenvalue"])
        assert number_in(claim["eigenvalue"]) <= number_in(claim["needed"])


def test_kmo_and_bartlett(cases):
    for case, claim in cases.saying(wording.KMO):
        assert case.truth.kmo == printed(claim["kmo"])
    for case, claim in cases.saying(wording.BARTLETT):
        assert case.truth.bartlett == printed(claim["chi_square"])
        assert int(claim["freedom"]) == len(pairs_of(case.truth.values))


def test_the_variable_that_the_map_shows_best(cases):
    for case, claim in cases.saying(wording.BEST_SHOWN):
        shown = (case.truth.correlations[["PC1", "PC2"]] ** 2).sum(axis=1)
        assert claim["name"] == shown.idxmax()
        assert shown.max() == printed(claim["share"])


def test_the_planted_rows_are_the_unusual_ones(cases):
    (claim,) = cases.shops.page.says(wording.UNUSUAL_ROWS)
    assert number_in(claim["count"]) == 2
    assert sorted(names_in(claim["names"], cases.shops.table.index)) == ["Shop 108", "Shop 131"]


def test_the_most_unusual_row_is_farthest_past_its_limit(cases):
    for case, claim in cases.saying(wording.MOST_UNUSUAL):
        limits = case.page.table(wording.UNUSUAL_TABLE).text.loc["Limit", ["T²", "Q"]].map(number_in)
        excess = (case.truth.distances(len(case.kept)) / limits).max(axis=1)
        assert claim["name"] == excess.idxmax()
