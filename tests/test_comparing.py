"""--compare keeps directions, and says what has changed beyond sampling noise."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import STATES, eigenvalues, factors, words

from reportgen import Dataset, ReportgenError, analyze
from reportgen.pca.matching import match_components, partners

REFERENCE = Path(__file__).parent / "reference"


@pytest.fixture
def compared(tmp_path):
    def compare(before, now, earlier_options=None, **options):
        saved = analyze(before, **earlier_options or {}).save(tmp_path / "earlier.json")
        return analyze(now, compare=saved, **options)

    return compare


def comparison(analysis):
    return analysis.findings.result.comparison()


def contrast(stronger, seed):
    """x0 and x1 lie at opposite ends. The stronger of them has the largest weight, which is made positive."""
    table = factors(300, (4,), strength=0.7, seed=seed)
    table[stronger] += table.mean(axis=1)
    return table * [1, -1, 1, -1]


def shops(rows=100, seed=0):
    return factors(rows, seed=seed).rename(index=lambda row: f"Marker {row}")


@pytest.mark.slow
def test_directions_are_kept_unless_the_author_turns_them(compared):
    before, now = contrast("x0", 0), contrast("x1", 1)
    assert analyze(before).weights.PC1.x0 > 0 > analyze(now).weights.PC1.x0
    analysis = compared(before, now)
    assert analysis.weights.PC1.x0 > 0
    assert_allclose(analysis.scores.PC1, -analyze(now).scores.PC1)
    assert_allclose(analysis.project(now), analysis.scores, atol=1e-10)
    assert compared(before, now, positive="x1").weights.PC1.x1 > 0


@pytest.mark.slow
def test_rotated_components_keep_their_directions_too(compared):
    table, options = factors(200) * [1, -1, 1, -1, 1, 1, 1], {"rotate": "varimax"}
    for guide in ("x0", "x1"):
        turned = compared(table, table[:150], options | {"positive": guide}, **options).rotated_correlations
        assert turned.loc[guide, turned.loc[guide].abs().idxmax()] > 0


@pytest.mark.slow
def test_components_that_trade_places_are_followed(compared):
    def table(first, second, seed):
        blocks = [factors(500, (4,), strength, seed + block) for block, strength in enumerate((first, second))]
        return pd.concat(blocks, axis=1).set_axis(list("abcdefgh"), axis=1)

    before, now = table(0.9, 0.6, 0), table(0.6, 0.9, 2)
    analysis = compared(before, now)
    first, second = comparison(analysis).pairs
    assert (first.before, first.now, second.before, second.now) == (1, 0, 0, 1)
    assert_allclose([first.share_before, first.share_now], [eigenvalues(before)[1] / 8, eigenvalues(now)[0] / 8])
    text = words(analysis, "comparison")
    assert "PC1 has grown" in text and "PC2 has shrunk" in text and "weighs" not in text


@pytest.mark.slow
def test_a_changed_weight_is_named(compared):
    now = factors(400, seed=1)
    now["x1"] = np.random.default_rng(9).normal(size=400)
    analysis = compared(factors(400), now, rotate="none")
    (change,) = [each for pair in comparison(analysis).pairs for each in pair.weights]
    assert change.variable == "x1" and change.before > 0.4 and abs(change.now) < 0.15
    assert re.search(r"clearest change is in x1\s*\(from 0\.[45]", words(analysis, "comparison"))


@pytest.mark.slow
def test_a_shifted_average_is_measured(compared):
    before, now = factors(300), factors(300, seed=1) - [1, 1, 1, 1, 0, 0, 0]
    analysis, old = compared(before, now), analyze(before)
    expected = old.project(now).RC1.mean() / old.project(before).RC1.std()
    assert comparison(analysis).pairs[0].shift == pytest.approx(expected)
    assert "now lie lower on RC1" in words(analysis, "comparison")


@pytest.mark.slow
def test_two_samples_of_one_population_seldom_differ(compared):
    found = [comparison(compared(factors(120, seed=seed), factors(80, seed=seed + 100))) for seed in range(40)]
    assert sum(any(pair.changed for pair in each.pairs) for each in found) <= 5


@pytest.mark.slow
def test_only_the_row_that_moved_is_listed(compared):
    before = shops()
    now = pd.concat([before[20:], shops(20, seed=1).rename(index=str.lower)])[::-1].copy()
    now.loc["Marker 50", :"x3"] += 2
    analysis, old = compared(before, now, {"whiten": True}), analyze(before, whiten=True)
    movers = comparison(analysis).movers
    (move,) = movers.farthest
    assert (movers.shared, move.label) == (80, "Marker 50")
    places = [old.project(each).RC1["Marker 50"] for each in (before, now)]
    assert_allclose([move.before, move.now], places, atol=1e-3)
    assert comparison(compared(before, shops(seed=2))).movers.unfollowed == "unrelated"


@pytest.mark.slow
def test_variables_may_differ(compared):
    before, now = shops(300), shops(300).drop(columns="x0").assign(extra=np.sin(np.arange(300.0)))
    analysis = compared(before, now)
    text = words(analysis, "comparison")
    assert re.search(r"adds one variable: extra.*lacks one of the earlier variables: x0.*among the six", text)
    assert "no change beyond" in text and "variables that are gone" in text
    assert "too few variables in common" in words(compared(before, before.add_prefix("y")), "comparison")


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({"scale": "none"}, "were standardised then, and are left unscaled now"),
        ({"log": "x0"}, "used the values as they stand; this one uses logarithms"),
        ({"center": False}, "Only the earlier analysis subtracts the averages"),
        ({"weight": "x6"}, "Only this analysis gives the rows weights"),
    ],
)
@pytest.mark.slow
def test_other_preparation_is_said_and_nothing_is_tested(options, sentence, compared):
    text = words(compared(factors() + 9, factors(seed=1) + 20, **options), "comparison")
    assert "prepared differently" in text and sentence in text and "now lie" not in text


@pytest.mark.parametrize("version", [1, 2])
def test_a_result_without_a_map_compares(version):
    analysis = analyze(STATES, dummy="region", log="Area", compare=REFERENCE / f"format-{version}.json")
    found = comparison(analysis)
    assert found.obstacle is None and not any(pair.changed for pair in found.pairs)
    assert_allclose([pair.agreement for pair in found.pairs], 1)


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("scale", ["standard", "none", "range", "pareto"])
@pytest.mark.slow
def test_the_preparation_of_a_result_without_a_map_is_inferred(scale, center, tmp_path):
    table, path = factors() * 7 + 30, tmp_path / "r.json"
    stored = json.loads(analyze(table, scale=scale, center=center).save(path).read_text())
    del stored["map"]
    path.write_text(json.dumps(stored))
    assert comparison(analyze(table, scale=scale, center=center, compare=path)).differences == []


@pytest.mark.slow
def test_an_anonymous_report_names_nothing_of_the_earlier_result(compared):
    before = shops().assign(Marker_lost=np.sin(np.arange(100.0)))
    now = shops()
    now.iloc[5, :4] += 3
    analysis = compared(before, now, anonymous=True)
    assert not re.search("Marker[ _]", analysis.to_html()) and "one moved far more" in words(analysis, "comparison")


@pytest.mark.slow
def test_the_command_and_a_plugin(cli, saved, tmp_path):
    cli("build", saved(shops().to_csv()), "-o", "earlier.json")
    assert "Against earlier.json: no component has changed" in cli("build", "table.csv", "--compare", "earlier.json")
    assert "is an input" in cli("build", "table.csv", "--compare", "earlier.json", "-o", "earlier.json", status=1)
    assert "What has changed" in words(Dataset("shops", "table.csv", options={"compare": tmp_path / "earlier.json"}))
    with pytest.raises(ReportgenError, match="not a whole result"):
        analyze(shops(), compare="table.csv")


def test_the_closest_pair_is_matched_first_and_none_twice():
    cosines = np.array([[0.8, 0.3], [-0.9, 0.4], [0.1, 0.2]])
    matches, matched = match_components(np.stack([cosines, cosines[::-1]]))
    assert matches.tolist() == [[1, 0, -1], [-1, 0, 1]] and matched[0].tolist() == [0.3, -0.9, 0]
    assert partners(cosines) == [(1, 0)]


@pytest.mark.parametrize("stores_noise", [True, False])
@pytest.mark.parametrize(("before", "now"), [(100, 1600), (1600, 100)])
@pytest.mark.slow
def test_the_noise_is_that_of_both_tables(before, now, stores_noise, tmp_path):
    """The reference is the spread of the share over fresh samples of each size."""
    path = analyze(factors(before, (5,), 0.7), rotate="none").save(tmp_path / "r.json")
    if not stores_noise:
        stored = json.loads(path.read_text())
        del stored["map"]["noise"]
        path.write_text(json.dumps(stored))
    margin = comparison(analyze(factors(now, (5,), 0.7, seed=1), compare=path)).pairs[0].share_margin
    shares = [[eigenvalues(factors(rows, (5,), 0.7, seed))[0] / 5 for seed in range(100)] for rows in (before, now)]
    # One test in a quarter of 5% reaches 2.5 standard errors, and a little more as they are estimated.
    assert margin / np.sqrt(np.var(shares, axis=1).sum()) == pytest.approx(2.8, rel=0.3)


@pytest.mark.slow
def test_an_extreme_earlier_row_is_no_change(compared):
    before = factors(200)
    before.iloc[0, :4] += 25
    found = comparison(compared(before, factors(200, seed=1), {"scale": "none"}, scale="none", rotate="none"))
    first = found.pairs[0]
    assert first.share_before - first.share_now > 0.25 and not first.share_changed


def scales(seed, rows=500):
    return factors(rows, (4, 4, 4), 0.8, seed).rename(index=lambda row: f"Marker {row}")


@pytest.mark.slow
def test_rotated_components_are_compared_under_their_names(compared):
    before, options = scales(0), {"rotate": "oblimin", "whiten": True}
    now = before.copy()
    now.loc["Marker 7", :"x3"] += 3
    old = analyze(before, **options)
    key = old.rotated_correlations.loc["x0"].abs().idxmax()
    analysis = compared(before, now, options | {"name": {key: "Size"}}, **options)
    found = comparison(analysis)
    (move,) = found.movers.farthest
    assert (move.label, found.earlier_names[move.component]) == ("Marker 7", "Size")
    assert_allclose([move.before, move.now], [old.project(each)[key]["Marker 7"] for each in (before, now)], atol=1e-3)
    assert_allclose([pair.share_now for pair in found.pairs], analysis.findings.result.components.shares[:3])
    assert "PC" not in words(analysis, "comparison")


@pytest.mark.parametrize(
    ("before", "now", "sentence"),
    [
        ("none", "varimax", "were not rotated as these are"),
        ("varimax", "promax", "were not rotated as these are"),
        ("oblimin", "none", "Only the earlier components were rotated"),
    ],
)
@pytest.mark.slow
def test_a_rotation_is_no_change(before, now, sentence, compared):
    analysis = compared(scales(0), scales(0), {"rotate": before}, rotate=now)
    pairs = comparison(analysis).pairs
    assert_allclose([(pair.agreement, pair.share_now / pair.share_before) for pair in pairs], 1, atol=1e-4)
    assert sentence in words(analysis, "comparison") and "no change beyond" in words(analysis, "comparison")


@pytest.mark.parametrize(
    ("change", "sentences"),
    [
        (lambda half: half.N3, []),
        (lambda half: half.N3.to_numpy()[::-1], ["N3 has left its scale"]),
        (
            lambda half: half.C2.where(half.index % 2 == 0, half.C1),
            ["N3 has left its scale", "N3 has joined the scale"],
        ),
        (lambda half: 7 - half.N3, ["N3 now runs the other way in its scale"]),
    ],
)
@pytest.mark.skipif("REPORTGEN_TEST_FIELDS" not in os.environ, reason="needs the tables of the fields")
@pytest.mark.slow
def test_an_item_that_changes_its_scale_is_named(change, sentences, compared):
    items = pd.read_csv(Path(os.environ["REPORTGEN_TEST_FIELDS"]) / "bfi.csv").filter(regex=r"^[ACENO]\d$")
    items = items.sample(frac=1, random_state=0).reset_index(drop=True)
    text = words(compared(items[:1400], items[1400:].assign(N3=change)), "comparison")
    assert sorted(
        re.findall(r"\w+ (?:has left its|has joined the|now runs the other way in its) scale", text)
    ) == sorted(sentences)
    assert ("no change beyond" in text) == (not sentences)
