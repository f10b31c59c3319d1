"""Rotations. reference/make_rotation_values.R stores the figures of psych."""

import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets

from reportgen import analyze

R = json.loads((Path(__file__).parent / "reference" / "rotation_values.json").read_text())
METHODS = ["varimax", "promax", "oblimin"]


def abilities(rows=400, sizes=(3, 3, 3), r=0.35, noise=0.6, seed=0):
    """Groups of tests a0, a1…, b0…, each measuring one of several correlated abilities."""
    rng = np.random.default_rng(seed)
    traits = np.sqrt(r) * rng.normal(size=(rows, 1)) + np.sqrt(1 - r) * rng.normal(size=(rows, len(sizes)))
    names = [f"{'abcde'[group]}{item}" for group, size in enumerate(sizes) for item in range(size)]
    return pd.DataFrame(np.repeat(traits, sizes, axis=1) + noise * rng.normal(size=(rows, sum(sizes))), columns=names)


def groups_of(analysis):
    return sorted(sorted(member.name for member in each.members) for each in analysis.findings.rotation.components)


@pytest.mark.parametrize("method", METHODS)
def test_psych(method):
    analysis = analyze("states", components=3, rotate=method)
    ours, theirs = analysis.findings.result.rotated, {key: np.array(value) for key, value in R[method].items()}
    signs = np.sign(np.sum(ours.pattern * theirs["pattern"], axis=0))
    assert_allclose(analysis.rotated_pattern * signs, theirs["pattern"], atol=1e-4)
    assert_allclose(analysis.rotated_correlations * signs, theirs["structure"], atol=1e-4)
    assert_allclose(analysis.rotated_scores * signs, theirs["scores"], atol=5e-4)
    assert_allclose(ours.between * np.outer(signs, signs), theirs["between"], atol=1e-4)
    assert_allclose(analysis.findings.components.shares[:3], theirs["shares"], atol=1e-4)
    assert_allclose(ours.communalities, theirs["communalities"], atol=1e-6)


@pytest.mark.parametrize("options", [{}, {"scale": "none"}, {"center": False}, {"whiten": True}])
@pytest.mark.parametrize("method", METHODS)
def test_the_matrices_are_those_of_the_scores(method, options):
    table = abilities(120) * np.arange(1, 10) + 2
    analysis = analyze(table, components=3, rotate=method, **options)
    scores, rotated = analysis.rotated_scores.to_numpy(), analysis.findings.result.rotated
    together = np.corrcoef(table.T, scores.T)
    assert_allclose(analysis.findings.components.correlations[:, :3], together[:9, 9:], atol=1e-8)
    assert_allclose(rotated.between, together[9:, 9:], atol=1e-8)
    assert_allclose(rotated.pattern, np.linalg.solve(together[9:, 9:], together[9:, :9]).T, atol=1e-8)
    assert analysis.findings.components.shares[:3].sum() == pytest.approx(analysis.explained[:3].sum())


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_two_equal_groups_are_parted(method, seed):
    pattern = analyze(abilities(1000, (4, 4), seed=seed), rotate=method).rotated_pattern
    assert np.sort(pattern.abs())[:, 0].max() < 0.22


def test_simple_structure_is_rotated_unasked():
    analysis = analyze(abilities())
    assert analysis.findings.result.rotated.unasked
    assert groups_of(analysis) == [["a0", "a1", "a2"], ["b0", "b1", "b2"], ["c0", "c1", "c2"]]
    assert [each.grade for each in analysis.findings.verdicts] == ["firm"] * 3
    assert analyze(abilities(), rotate="none").rotated_scores is None


@pytest.mark.parametrize("name", ["food", "food-items", "states", "iris", "wine", "apart", "few rows"])
def test_other_tables_are_not_rotated(name):
    tables = {
        "iris": datasets.load_iris(as_frame=True).data,
        "wine": datasets.load_wine(as_frame=True).data,
        "apart": abilities(2000, (8, 3), r=0),
        "few rows": abilities(30, noise=0.3),
    }
    assert analyze(tables.get(name, name)).rotated_scores is None


def test_most_variables_rise_with_their_component():
    table = abilities(sizes=(4, 3))
    table["a0"] = -(table.a1 + table.a2 + table.a3 + table.a0)
    first = analyze(table, rotate="oblimin").rotated_pattern.RC1
    assert first.abs().idxmax() == "a0" and first.a0 < 0 < first.a1


@pytest.mark.slow
def test_the_author_turns_and_names_rotated_components():
    table = abilities(sizes=(5, 3))
    table["b0"] *= -1
    analysis = analyze(table, positive=["a0", "b0"], name={"RC2": "Speed"})
    assert analysis.rotated_pattern.RC2["b0"] > 0 > analysis.rotated_pattern.RC2["b1"]
    assert analysis.rotated_scores.RC2.corr(table.b0) == pytest.approx(analysis.rotated_correlations.RC2["b0"])
    assert analysis.findings.rotation.components[1].name == "Speed"


@pytest.mark.slow
def test_components_of_noise_or_of_two_variables_are_tentative():
    forced = analyze(abilities(sizes=(5, 5)), components=3, rotate="oblimin").findings.rotation
    assert forced.components[-1].doubt == "chance"
    pair = analyze(abilities(sizes=(5, 2), r=0.1), rotate="oblimin").findings.rotation
    assert [each.doubt for each in pair.components] == [None, "few"]


@pytest.mark.parametrize("seed", range(3))
def test_a_circle_of_variables_has_no_firm_rotation(seed):
    rng, angles = np.random.default_rng(seed), np.arange(12) * np.pi / 12
    table = rng.normal(size=(300, 2)) @ [np.cos(angles), np.sin(angles)] + 0.5 * rng.normal(size=(300, 12))
    doubts = [each.doubt for each in analyze(pd.DataFrame(table), rotate="varimax").findings.rotation.components]
    assert set(doubts) <= {"shared", "unsteady"}


def test_weak_groups_in_few_rows_are_unsteady():
    found = analyze(abilities(60, (5, 5), r=0.5, noise=1.4), components=2, rotate="oblimin").findings.rotation
    assert found.components[0].doubt == "unsteady"


@pytest.mark.slow
def test_outputs_and_projection(cli, tmp_path):
    abilities(100).to_csv(tmp_path / "t.csv", index=False)
    analysis = analyze(tmp_path / "t.csv", rotate="promax")
    for suffix in ("json", "xlsx"):
        cli("build", "t.csv", "--rotate", "promax", "-o", f"r.{suffix}")
    cli("project", "r.json", "t.csv", "-o", "scores.csv")
    assert_allclose(pd.read_csv(tmp_path / "scores.csv")[["RC1", "RC2", "RC3"]], analysis.rotated_scores, atol=1e-6)
    stored = json.loads((tmp_path / "r.json").read_text())
    assert stored["rotation"]["method"] == "promax"
    assert_allclose(list(stored["rotation"]["pattern"].values()), analysis.rotated_pattern)
    assert_allclose(stored["rotation"]["between"], analysis.rotated_scores.corr(), atol=1e-9)
    sheet = list(openpyxl.load_workbook(tmp_path / "r.xlsx")["Rotated pattern"].values)
    assert_allclose([row[1:4] for row in sheet[1:]], analysis.rotated_pattern)


@pytest.mark.slow
def test_groups_and_supplementary_columns_on_the_rotated_scores():
    table = abilities()
    table = table.assign(side=np.where(table.b0 > 0, "up", "down"), aim=table.c0 + table.a1**2)
    analysis = analyze(table, supplementary="aim", whiten=True)
    report, scores = analysis.findings, analysis.rotated_scores.set_axis(table.index)
    assert_allclose([each.means[:3] for each in report.groups[0].levels], scores.groupby(table.side).mean(), atol=1e-9)
    assert_allclose(report.supplementary[0].correlations[:3], scores.corrwith(table.aim), atol=1e-9)
    assert 'id="meaning"' not in analysis.to_html()


def test_holzinger(fields):
    analysis = analyze(fields / "holzinger.csv")
    assert groups_of(analysis) == [["x1", "x2", "x3"], ["x4", "x5", "x6"], ["x7", "x8", "x9"]]


@pytest.mark.slow
def test_components_that_nearly_coincide_have_shares_of_the_whole():
    for seed in range(5):
        analysis = analyze(abilities(60, seed=seed) + 10, center=False, rotate="promax", components=4)
        shares = analysis.findings.components.shares[:4]
        assert shares.min() > 0
        assert shares.sum() == pytest.approx(analysis.findings.spectrum.shares[:4].sum())
