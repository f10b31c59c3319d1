"""Parts of a whole."""

import numpy as np
import pandas as pd
import pytest
from lab_tables import rocks
from numpy.testing import assert_allclose
from tables import words

from reportgen import analyze


def parts(count=8):
    table = rocks().iloc[:, -count:]
    return (100 * table.div(table.sum(axis=1), axis=0)).set_axis(list("abcdefgh")[:count], axis=1)


def recognised(table):
    settings = analyze(table).findings.settings
    return settings.kind, settings.perhaps


@pytest.mark.slow
def test_findings_are_ratios_with_their_true_figures():
    table = rocks()
    analysis = analyze(table)
    logs = np.log(table.iloc[:, 2:])
    expected = np.linalg.eigvalsh(logs.sub(logs.mean(axis=1), axis=0).cov())[::-1]
    assert_allclose(analysis.eigenvalues, expected[:7])
    assert "differ most in the ratio of MgO and CaO to K2O" in words(analysis, "findings")
    ratio, scores = logs.MgO - logs.K2O, analysis.scores["PC1"]
    factor = np.exp(np.polyfit(scores / scores.std(), ratio, 1)[0])
    assert f"MgO / K2O {factor:.2f} {np.corrcoef(ratio, scores)[0, 1]:.2f}" in words(analysis, "meaning")
    assert f"that of MgO to K2O, by a factor of {np.exp(ratio.std()):.2f}" in words(analysis, "ratios")
    assert f" {ratio.var():.2f} " in words(analysis, "ratios")


LOSSES = np.random.default_rng(0).normal(0.99, 0.008, 60)
COMPOSITIONS = {
    "whole percents": lambda: parts().round(),
    "fractions": lambda: (parts() / 100).round(3),
    "a constant total": lambda: parts().round(1).assign(Total=100),
    "a measured total": lambda: parts().mul(LOSSES, axis=0).round(2).assign(Total=lambda table: table.sum(axis=1)),
    "oxides that miss 100": lambda: rocks().iloc[:, 2:].mul(LOSSES, axis=0).round(2),
    "a gain on ignition": lambda: rocks().assign(LOI=np.linspace(-0.5, 2, 60)),
    "a depth": lambda: parts().assign(depth=np.random.default_rng(0).uniform(5, 90, 60)),
    "a depth amid the parts": lambda: COMPOSITIONS["a depth"]()[[*"abcd", "depth", *"efgh"]].round(1),
    "oxides in rows": lambda: rocks().drop(columns="rock").set_index("sample").T,
}


@pytest.mark.parametrize("name", COMPOSITIONS)
@pytest.mark.slow
def test_a_composition_as_people_save_it(name):
    analysis = analyze(COMPOSITIONS[name]())
    assert analysis.findings.settings.kind == "composition" and analysis.weights.shape[0] == 8
    assert abs(np.corrcoef(analysis.scores["PC1"], analyze(rocks()).scores["PC1"])[0, 1]) > 0.95


def test_doubtful_sums_get_a_hint():
    assert recognised(parts() * 0.37) == ("plain", "composition")
    assert recognised(parts().mul(LOSSES, axis=0)) == ("plain", "composition")


def test_oxides_without_a_sum_get_a_hint_and_are_the_parts_when_told():
    table = rocks().assign(Zr=np.random.default_rng(0).uniform(50, 400, 60)).drop(columns="SiO2")
    assert recognised(table) == ("plain", "composition")
    assert analyze(table, kind="composition").findings.account.named("supplementary") == ["Zr"]


@pytest.mark.slow
def test_rankings_indicators_and_steady_measurements_stay_plain():
    rng = np.random.default_rng(0)
    for values in (parts().rank(axis=1), np.eye(4)[rng.integers(0, 4, 50)], rng.normal(25, 0.5, (50, 4))):
        assert "composition" not in recognised(pd.DataFrame(np.asarray(values)).add_prefix("part "))


@pytest.mark.slow
def test_three_parts_are_drawn_in_a_triangle_unless_anonymous():
    table = parts(3)
    assert_allclose(analyze(table).document.sections["ratios"].figures["ternary"].shares, table / 100)
    assert not analyze(table, anonymous=True).document.sections["ratios"].figures


@pytest.mark.slow
def test_without_log_ratios_nothing_is_told_as_a_ratio():
    assert "ratio of" not in words(rocks(), log=True)


@pytest.mark.slow
def test_skye(fields):
    analysis = analyze(fields / "skye.csv")
    assert_allclose(100 * analysis.explained, [98.569, 1.431], atol=5e-4)
    assert "the ratio of M to A" in words(analysis, "findings")


def test_chlorine_is_a_part_of_an_analysis_of_oxides():
    parts = np.random.default_rng(0).dirichlet([60, 10, 12, 8, 5, 1], 40) * 100
    table = pd.DataFrame(parts, columns=["SiO2", "Na2O", "CaO", "K2O", "MgO", "Cl"])
    assert "Cl" in analyze(table).variables
