"""The kind `survey`. reference/make_survey_values.R stores the figures of psych."""

import json
import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits
from survey_tables import SCALES, questionnaire

from reportgen import analyze

R = json.loads((Path(__file__).parent / "reference" / "survey_values.json").read_text())
ITEMS = [f"{scale}{item}" for scale in SCALES for item in range(1, 6)]


def kind_of(table, **options):
    return analyze(table, **options).findings.settings.kind


def scales_of(analysis):
    """By the name of each one's first item in the alphabet."""
    return {min(item.name for item in scale.items): scale for scale in analysis.findings.own.found}


def section(analysis, name):
    markup = re.search(rf'<section id="{name}".*?</section>', analysis.to_html(), re.DOTALL)[0]
    return " ".join(re.sub(r"<[^>]+>", "", markup).replace("&nbsp;", " ").split())


def test_items_are_fitted_and_rotated_and_the_rest_is_supplementary():
    analysis = analyze(questionnaire())
    report = analysis.findings
    assert (report.settings.kind, report.result.rotated.method) == ("survey", "oblimin")
    assert list(analysis.weights.index) == ITEMS
    assert report.account.named("supplementary") == ["education", "age"]
    for name in SCALES:
        scale = scales_of(analysis)[f"{name}1"]
        assert sorted(item.name for item in scale.items) == [f"{name}{item}" for item in range(1, 6)]
        assert [item.name for item in scale.reversed] == [f"{name}2"]


def test_psych():
    analysis = analyze(questionnaire())
    scale = scales_of(analysis)["calm1"]
    ours, order = scale.reliability, np.argsort([item.name for item in scale.items])
    assert_allclose([ours.alpha, ours.mean_r, *ours.interval], [R["alpha"], R["mean_r"], *R["interval"]], atol=1e-7)
    assert_allclose(ours.without[order], R["without"], atol=1e-7)
    assert_allclose(ours.with_rest[order], R["with_rest"], atol=1e-7)
    assert_allclose(analysis.findings.adequacy.by_variable, R["kmo"], atol=1e-7)


@pytest.mark.slow
def test_options_win():
    assert analyze(questionnaire(), kind="plain").findings.settings.kind == "plain"
    assert "age" in analyze(questionnaire(), measurement="age").weights.index
    assert "age" in analyze(questionnaire(), column=["calm*", "tidy*", "age"]).weights.index
    assert analyze(questionnaire(), rotate="varimax").findings.result.rotated.method == "varimax"
    assert analyze(questionnaire(), rotate="none").rotated_scores is None


@pytest.mark.parametrize("code", [9, 99, -9, 0])
@pytest.mark.slow
def test_values_off_the_scale_are_gaps(code):
    table = questionnaire().astype(float)
    holes = np.random.default_rng(0).random((len(table), 15)) < 0.004
    coded, blank = table.copy(), table.copy()
    coded[ITEMS], blank[ITEMS] = table[ITEMS].mask(holes, code), table[ITEMS].mask(holes)
    analysis = analyze(coded)
    assert_allclose(analysis.eigenvalues, analyze(blank).eigenvalues)
    assert not analysis.findings.account.cautions
    assert analyze(coded, missing="drop").findings.rows == len(blank.dropna())
    assert_allclose(analysis.project(coded).iloc[:, :3], analysis.scores.iloc[:, :3], atol=1e-8)


@pytest.mark.parametrize("shift", [-1, -3])
def test_other_scales(shift):
    assert kind_of(questionnaire()[ITEMS] + shift) == "survey"


@pytest.mark.slow
def test_items_named_by_adjectives_or_questions():
    adjectives = [
        "warm",
        "shy",
        "bold",
        "kind",
        "neat",
        "lazy",
        "calm",
        "tense",
        "witty",
        "rude",
        "frank",
        "vain",
        "loyal",
        "moody",
        "brisk",
    ]
    things = [a + b + c for a in "BCDFGHKL" for b in "aeiouyéèà" for c in "lmnrst"][:400]
    assert kind_of(questionnaire()[ITEMS].set_axis(adjectives, axis=1).assign(name=things)) == "plain"
    for names in (adjectives, [f"I think that I am {word}" for word in adjectives]):
        analysis = analyze(questionnaire().set_axis([*names, "education", "age"], axis=1))
        assert list(analysis.weights.index) == names


@pytest.mark.parametrize("name", ["votes", "coded votes", "genotypes", "counts", "pixels", "digits", "few items"])
@pytest.mark.slow
def test_other_tables_of_small_numbers_stay_plain(name):
    rng = np.random.default_rng(0)
    tables = {
        "votes": lambda: pd.DataFrame(rng.integers(-1, 2, (100, 30))).add_prefix("motion"),
        "coded votes": lambda: pd.DataFrame(rng.choice([1, 6, 9], (100, 30))).add_prefix("motion"),
        "genotypes": lambda: pd.DataFrame(rng.binomial(2, 0.4, (100, 30))).add_prefix("rs"),
        "counts": lambda: pd.DataFrame(rng.poisson(1.2, (200, 20))).add_prefix("shop"),
        "pixels": lambda: pd.DataFrame(rng.integers(0, 8, (100, 25))).add_prefix("pixel_"),
        "digits": lambda: load_digits(as_frame=True).data[:300],
        "few items": lambda: questionnaire()[[*ITEMS[:4], "age"]],
    }
    assert kind_of(tables[name]()) == "plain"


def test_a_habit_of_agreeing_is_no_scale():
    table = questionnaire(4000)[ITEMS]
    also_reversed = [f"{scale}3" for scale in SCALES]
    table[also_reversed] = 6 - table[also_reversed]
    agreeing = np.random.default_rng(1).normal(0, 0.45, (len(table), 1))
    report = analyze(np.clip(np.round(table + agreeing), 1, 5)).findings
    assert (report.count.recommended, report.kept) == (4, 3)


@pytest.mark.slow
def test_a_component_with_too_few_items_is_not_said_to_be_chance():
    rng = np.random.default_rng(0)
    traits = rng.normal(size=(1000, 2))[:, [0] * 8 + [1] * 2] + rng.normal(0, 0.8, (1000, 10))
    table = pd.DataFrame(np.clip(np.round(traits + 3), 1, 5)).add_prefix("Q")
    analysis = analyze(table, length="full")
    assert (analysis.findings.count.recommended, analysis.findings.kept) == (2, 1)
    assert "Components after PC1 have too few items for a scale" in section(analysis, "maps")
    for options in ({"components": 2}, {"components": 3, "center": False}, {"variance": 0.9, "rotate": "varimax"}):
        assert "RC2" in section(analyze(table, length="full", **options), "rotation")


@pytest.mark.slow
def test_one_scale_rises_with_most_of_its_items():
    table = questionnaire()[ITEMS[:5]].assign(calm1=lambda table: 6 - table.calm1)
    analysis = analyze(table)
    assert analysis.rotated_scores is None
    assert sorted(item.name for item in analysis.findings.own.found[0].reversed) == ["calm1", "calm2"]
    assert f"α = {R['alpha']:.2f}".replace("0.", ".") in section(analysis, "scales")


@pytest.mark.slow
def test_the_section_names_the_items_to_review():
    table, rng = questionnaire(), np.random.default_rng(2)
    table["both1"] = np.round((table.calm1 + table.tidy1 + rng.random(len(table)) - 0.5) / 2).astype(int)
    table["stray1"] = rng.integers(1, 6, len(table))
    text = section(analyze(table, components=3), "scales")
    assert "both1 also loads on RC" in text and "stray1 has no loading of 0.40" in text
    assert "conducted on the 17 items (N = 400) with oblique (direct oblimin) rotation" in text


@pytest.mark.slow
def test_the_first_page_names_each_scale():
    text = section(analyze(questionnaire()), "findings")
    assert re.search(r"(calm[1345](, | and )?){4} form one scale with calm2, which runs the other way", text)
    assert f"reliability (α) of {R['alpha']:.2f}" in text and "15 items across 400 respondents" in text


@pytest.mark.slow
def test_an_anonymous_survey_keeps_its_scales():
    table = questionnaire()
    table.loc[:2, "tidy1"] = 99
    text = section(analyze(table, anonymous=True), "findings")
    assert "Three values off that scale" in text and "form one scale" in text


@pytest.mark.slow
def test_many_scales_are_tabulated_by_their_highest_loadings():
    table = pd.concat(
        [questionnaire(900, seed)[ITEMS].add_prefix(f"{letter}_") for seed, letter in enumerate("abcd")], axis=1
    )
    analysis = analyze(table)
    assert [each.grade for each in analysis.findings.verdicts] == ["firm"] * 12
    home = analysis.rotated_pattern.loc["d_tidy1"]
    assert re.search(rf"d_tidy1 ?{home.idxmax()} ?{home.max():.2f}", section(analysis, "rotation"))
    assert "Across the 12 scales, α ranged from" in section(analysis, "scales")


@pytest.mark.slow
def test_workbook_and_json(cli, tmp_path):
    questionnaire().to_csv(tmp_path / "q.csv", index=False)
    cli("build", "q.csv", "-o", "r.json")
    cli("build", "q.csv", "-o", "r.xlsx")
    (calm,) = [each for each in json.loads((tmp_path / "r.json").read_text())["scales"] if "calm1" in each["items"]]
    assert (calm["reversed"], calm["alpha"]) == (["calm2"], pytest.approx(R["alpha"]))
    items = {row[0]: row for row in openpyxl.load_workbook(tmp_path / "r.xlsx")["Items"].values}
    assert_allclose([items[name][-1] for name in ITEMS], R["kmo"], atol=1e-7)


@pytest.mark.slow
def test_bfi(fields):
    assert [
        "".join(sorted({item.name[0] for item in scale.items}))
        for scale in analyze(fields / "bfi.csv").findings.own.found
    ] == list("NECAO")
    analysis = analyze(fields / "bfi.csv", missing="drop")
    marked, scales = ["A2", "C2", "E2", "N1", "O5"], scales_of(analysis)
    assert_allclose(analysis.eigenvalues[:3], [5.134311, 2.751887, 2.142702], atol=1e-6)
    assert_allclose(
        analysis.rotated_pattern.loc[marked].abs().max(axis=1), [0.718, 0.757, 0.722, 0.832, 0.678], atol=6e-4
    )
    alphas = [scales[f"{letter}1"].reliability.alpha for letter in "ACENO"]
    assert_allclose(alphas, [0.716, 0.737, 0.765, 0.817, 0.608], atol=6e-4)
    assert analysis.findings.adequacy.by_variable[0] == pytest.approx(0.7541, abs=6e-5)
    promax = analyze(fields / "bfi.csv", missing="drop", rotate="promax").rotated_pattern
    assert_allclose(promax.loc[marked].abs().max(axis=1), [0.706, 0.777, 0.748, 0.854, 0.684], atol=6e-4)


@pytest.mark.slow
def test_an_spss_questionnaire(real_tables):
    report = analyze(real_tables / "saq_likert.sav").findings
    assert (report.settings.kind, len(report.own.found)) == ("survey", 4)
