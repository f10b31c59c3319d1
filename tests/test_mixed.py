"""The kind `mixed`. reference/make_survey_values.R stores the figures of FactoMineR."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose
from survey_tables import ASSETS, households
from tables import same_signs

from reportgen import ReportgenError, analyze

R = json.loads((Path(__file__).parent / "reference" / "survey_values.json").read_text())["famd"]
ANSWERS = [*ASSETS, "goats", "cattle", "plough"]


@pytest.mark.slow
def test_factominer():
    analysis, larger = analyze(households()), np.sqrt(300 / 299)
    mixture = analysis.findings.own
    assert analysis.findings.settings.kind == "mixed"
    assert_allclose(analysis.eigenvalues[:3], R["eigenvalues"], rtol=1e-7)
    assert_allclose(same_signs(analysis.scores.iloc[:10, :3] * larger, R["scores"]), R["scores"], atol=1e-6)
    parts = {each.column: each.parts[:3] * 100 for each in mixture.contributions}
    assert_allclose([parts[column] for column in R["columns"]], R["contributions"], atol=1e-6)
    walls = [each.means[:3] * larger for each in mixture.levels if each.column == "walls"]
    assert_allclose(same_signs(walls, R["walls"]), R["walls"], atol=1e-6)


@pytest.mark.slow
def test_row_weights():
    assert_allclose(analyze(households(), weight="rooms").eigenvalues[:3], R["weighted_eigenvalues"], rtol=1e-7)


@pytest.mark.parametrize("spelling", [(True, False), ("Y", "N"), ("Oui", "Non"), (1, 0), ("Checked", "Unchecked")])
@pytest.mark.slow
def test_a_yes_no_column_is_one_variable_that_is_high_at_yes(spelling):
    table = households()
    owned = (table[list(ASSETS)] == "yes").sum(axis=1)
    table[ANSWERS] = np.where(table[ANSWERS] == "yes", *spelling)
    analysis = analyze(table)
    assert set(analysis.weights.index) == {*ANSWERS, "rooms", "hectares", "walls=brick", "walls=mud", "walls=timber"}
    assert np.corrcoef(analysis.scores.PC1, owned)[0, 1] > 0.9
    assert_allclose(analysis.eigenvalues[:3], R["eigenvalues"], rtol=1e-7)


@pytest.mark.slow
def test_labelled_codes_in_which_no_is_the_higher(tmp_path):
    table = households()
    table[ANSWERS] = np.where(table[ANSWERS] == "yes", 1.0, 2.0)
    labels = {name: {1: "Yes", 2: "No"} for name in ANSWERS}
    pyreadstat.write_sav(table, tmp_path / "h.sav", variable_value_labels=labels)
    assert_allclose(analyze(tmp_path / "h.sav").scores, analyze(households()).scores, atol=1e-8)


@pytest.mark.slow
def test_a_component_rises_with_yes_though_its_largest_weight_is_negative():
    table = households()
    table["need"] = -(table[list(ASSETS)] == "yes").sum(axis=1) + np.random.default_rng(0).normal(0, 0.2, len(table))
    first = analyze(table).weights.PC1
    assert first.abs().idxmax() == "need" and first.need < 0 < first[list(ASSETS)].min()
    assert analyze(table, positive="need").weights.PC1.need > 0


@pytest.mark.slow
def test_new_rows_are_projected_however_they_spell_yes():
    table = households()
    analysis = analyze(table)
    table[ANSWERS] = np.where(table[ANSWERS] == "yes", "TRUE", "FALSE")
    assert_allclose(analysis.project(table), analysis.scores, atol=1e-9)


@pytest.mark.slow
def test_gaps_are_imputed():
    table = households()
    table.loc[:9, ["radio", "walls"]] = None
    analysis = analyze(table)
    assert analysis.findings.gaps.cells == 40
    assert_allclose(analysis.eigenvalues[:2], R["eigenvalues"][:2], rtol=0.03)


@pytest.mark.slow
def test_the_users_roles_win():
    def columns(**options):
        return {each.column for each in analyze(households(), **options).findings.own.contributions}

    assert columns(dummy="village") == columns() | {"village"}
    assert columns(group="walls", exclude="radio", supplementary="goats") == columns() - {"walls", "radio", "goats"}
    assert columns(kind="mixed", column=["walls", "rooms", "t*"]) == {"walls", "rooms", "table", "television"}


@pytest.mark.slow
def test_dummy_takes_globs():
    fitted = analyze(households(), kind="plain", dummy=["t*", "w?lls"]).weights.index
    assert {name.split("=")[0] for name in fitted} == {"rooms", "hectares", "table", "television", "walls"}
    assert "rooms" in analyze(households(), kind="plain", dummy="*").weights.index
    with pytest.raises(ReportgenError, match="no column 'x\\*'"):
        analyze(households(), dummy="x*")


@pytest.mark.parametrize("name", ["few categories", "roll calls", "pixels"])
def test_other_tables_stay_plain(name):
    ones = np.random.default_rng(0).integers(0, 2, (60, 30))
    tables = {
        "few categories": households()[["rooms", "hectares", "walls", "radio", "goats"]],
        "roll calls": pd.DataFrame(ones).add_prefix("vote_"),
        "pixels": pd.DataFrame(ones).add_prefix("px"),
    }
    assert analyze(tables[name]).findings.settings.kind == "plain"


@pytest.mark.parametrize("suffix", ["html", "json", "xlsx"])
@pytest.mark.slow
def test_anonymous_outputs_have_no_level_that_was_not_named(cli, tmp_path, suffix):
    table = households().assign(yacht=["yes"] + ["no"] * 299)
    table.to_csv(tmp_path / "h.csv", index=False)

    def built(*words):
        said = cli("build", "h.csv", "--anonymous", "-o", f"r.{suffix}", *words)
        if suffix != "xlsx":
            return said + (tmp_path / f"r.{suffix}").read_text()
        with zipfile.ZipFile(tmp_path / "r.xlsx") as book:
            return said + " ".join(book.read(name).decode() for name in book.namelist())

    assert not re.search(r"timber|\bbrick\b|Hillside", built())
    assert "timber" in built("--dummy", "walls")
    assert "yacht" not in analyze(table, anonymous=True).weights.index


@pytest.mark.slow
def test_a_glob_does_not_name_a_category_for_an_anonymous_report():
    with pytest.raises(ReportgenError, match="a glob chose it"):
        analyze(households(), anonymous=True, dummy="w*")


@pytest.mark.slow
def test_the_first_page_speaks_of_answers():
    table = households()
    assert "with a “yes” in one column tend to have a “yes” in others" in analyze(table.iloc[:, :-3]).to_html()
    table[ANSWERS] = np.where(table[ANSWERS] == "yes", "own", "lack")
    page = " ".join(re.sub("<[^>]+>", "", analyze(table).to_html()).split())
    assert re.search(r"Households with \w+: (own|lack).* stand opposite those with", page)


@pytest.mark.slow
def test_an_arch_is_called_one():
    rng = np.random.default_rng(0)
    steps = np.digitize(rng.normal(size=(300, 1)) + rng.normal(0, 0.35, (300, 8)), (-0.5, 0.5))
    in_order = pd.DataFrame(np.array(["mud", "wood", "stone"])[steps], columns=list("abcdefgh"))
    assert "bent into an arch" in analyze(in_order).to_html()
    assert "bent into an arch" not in analyze(households()).to_html()


@pytest.mark.slow
def test_safi(fields):
    analysis = analyze(fields / "safi_assets.csv")
    assert_allclose(analysis.eigenvalues[:3], [5.236892, 3.286276, 1.765755], atol=1e-6)
    assert analysis.correlations.PC1[["fridge", "radio", "table", "car"]].min() > 0


def test_a_category_that_has_its_own_indicators_is_not_fitted_twice():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 2, (200, 6)), columns=list("uvwpqr"))
    table["admitted"] = rng.choice(["planned", "urgent", "emergency"], 200)
    assert "admitted=urgent" in analyze(table).variables
    table[["urgent", "emergency"]] = pd.get_dummies(table["admitted"], dtype=int)[["urgent", "emergency"]]
    assert analyze(table).variables == [*"uvwpqr", "urgent", "emergency"]
