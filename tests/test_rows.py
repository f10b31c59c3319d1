"""Rows that are no observations."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, words

from reportgen import ReportgenError, analyze

COUNTRIES = ["Chile", "Kenya", "Nepal", "Norway", "Peru", "Ghana", "Japan", "Spain", "South Africa"]
COUNTRIES += ["Central African Republic", "United Arab Emirates", "American Samoa"]
REGIONS = ["World", "High income", "Sub-Saharan Africa (excluding high income)", "Euro area", "East Asia & Pacific"]


def named(names, heading="area"):
    return (factors(len(names), (5,)) * 3 + 20).round(2).set_axis(pd.Index(names, name=heading))


@pytest.mark.slow
def test_regions_among_countries_are_left_out():
    table = named(sorted(COUNTRIES + REGIONS))
    analysis = analyze(table)
    assert list(analysis.scores.index) == sorted(COUNTRIES)
    assert_allclose(analysis.eigenvalues, eigenvalues(table.drop(REGIONS)))
    assert "Left out 5 rows (a region or group of countries" in words(analysis)
    assert analyze(table, keep_row="World").rows == len(COUNTRIES) + 1


def test_regions_are_known_by_their_codes_too():
    codes = ["CHL", "KEN", "NPL", "NOR", "PER", "GHA", "JPN", "ESP", "ZAF"]
    assert list(analyze(named([*codes, "WLD", "HIC", "EU27_2020"])).scores.index) == codes


def test_a_table_of_regions_keeps_them():
    names = [*REGIONS[1:], "South Asia", "North America", "Low income", "China", "India"]
    assert analyze(named(names)).rows == len(names)


@pytest.mark.parametrize("name", ["Whole country", "National average", "United States"])
@pytest.mark.slow
def test_an_average_of_the_whole_must_lie_near_the_middle(name):
    parts = named([f"District {letter}" for letter in "ABCDEFGHIJKL"])
    whole = np.average(parts, axis=0, weights=np.arange(5, 17)).round(2)
    table = pd.concat([pd.DataFrame([whole], [name], parts.columns), parts])
    assert_allclose(analyze(table).eigenvalues, eigenvalues(parts))
    table.iloc[0] -= 7
    assert analyze(table).rows == len(table)


def test_rows_that_were_not_analysed_are_left_out_but_rows_with_gaps_are_not():
    table = factors(40, (8,))
    unanalysed, holed = table.copy(), table.copy()
    unanalysed.iloc[18:, 1:] = holed.iloc[28:, 3:] = np.nan
    assert_allclose(analyze(unanalysed).eigenvalues, eigenvalues(table[:18]))
    assert analyze(holed).rows == 40


CORRELATIONS = factors().corr().round(2)


@pytest.mark.parametrize(
    ("matrix", "kind"),
    [
        (CORRELATIONS, "correlation"),
        (CORRELATIONS.reset_index(drop=True), "correlation"),
        (CORRELATIONS.where(np.tri(7, dtype=bool)), "correlation"),
        (pd.concat([CORRELATIONS, (factors() + 9).agg(["mean", "std"])]), "correlation"),
        ((factors() * np.arange(1, 8)).cov(), "covariance"),
    ],
    ids=["whole", "unlabelled", "triangle", "with means", "covariances"],
)
def test_a_matrix_of_correlations_is_refused(matrix, kind):
    with pytest.raises(ReportgenError, match=f"{kind} matrix"):
        analyze(matrix)


def test_other_square_tables_are_fitted_and_so_is_a_matrix_on_request():
    assert analyze(CORRELATIONS, column="*").rows == 7
    assert analyze(np.tanh(factors(7)).set_axis(CORRELATIONS.index)).rows == 7
    assert analyze(2 - CORRELATIONS).rows == 7


@pytest.mark.parametrize("name", ["Whole milk", "All-Bran", "Total Raisin Bran", "Turkey"])
@pytest.mark.slow
def test_a_food_in_the_middle_of_every_column_is_still_a_food(name):
    table = named([f"Food {letter}" for letter in "ABCDEFGHIJKL"], "food")
    table.loc[name] = table.median()
    analysis = analyze(table)
    assert analysis.rows == 13
    assert "named like a total" not in words(analysis)


@pytest.mark.slow
def test_a_large_row_with_total_in_its_name_draws_a_caution():
    table = named([f"Shop {letter}" for letter in "ABCDEFGHIJKL"])
    table.loc["Total North"], table.loc["Flagship"] = table.median() * 3.3, table.median() * 3.7
    assert "named like a total without adding up to one, and stayed in: Total North" in words(table)


def test_a_firm_whose_country_is_global_is_still_a_firm():
    table = named([f"Firm {number}" for number in range(26)], "firm").assign(country=[*COUNTRIES, "Global"] * 2)
    assert analyze(table).rows == 26


def test_quarters_are_no_quartiles():
    table = named(["Q1", "Q2", "Q3", "Q4"] * 4, "quarter").reset_index()
    table.iloc[4, 1:] = table[table.quarter.isin(["Q2", "Q4"])].iloc[:, 1:].max()
    assert analyze(table).rows == 16


@pytest.mark.slow
def test_duplicate_rows_are_not_blamed_on_the_variables():
    few = factors(5, (8,))
    said = words(pd.concat([few] * 4, ignore_index=True), "variance")
    assert "some rows have exactly the same values as others" in said and "worked out" not in said
    collinear = factors(30, (3,)).assign(blend=lambda frame: 2 * frame.x0 + frame.x1)
    assert "worked out exactly" in words(pd.concat([collinear] * 2, ignore_index=True), "variance")


EUROSTAT = ["AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "EL"]
IN_OTHER_WORDS = {
    "French": (
        "Allemagne,Brésil,Égypte,Espagne,États-Unis,Grèce,Pays-Bas,Suède,Afrique du Sud,Pays de Galles",
        "Monde,Union européenne à 27,Zone euro,Afrique subsaharienne,Revenu élevé,Asie de l’Est et Pacifique,OCDE",
    ),
    "German": (
        "Ägypten,Belgien,Dänemark,Frankreich,Italien,Österreich,Polen,Türkei,Südafrika,Niederlande",
        "Welt,Europäische Union,Euroraum,Nordamerika,Lateinamerika und Karibik,OECD-Länder",
    ),
    "Spanish": (
        "Alemania,Bélgica,España,Francia,Japón,México,Países Bajos,Perú,El Salvador,Estados Unidos de América",
        "Mundo,Unión Europea,Zona del Euro,América Latina y el Caribe,Países de ingreso bajo,América del Norte",
    ),
}
AREAS = {language: [names.split(",") for names in lists] for language, lists in IN_OTHER_WORDS.items()}
AREAS["Eurostat's keys"] = [[f"A,PC_GDP,{code}" for code in codes] for codes in (EUROSTAT, ["EU27_2020", "EA20"])]


@pytest.mark.parametrize("spelling", AREAS)
def test_regions_are_known_in_other_languages_and_codes(spelling):
    countries, regions = AREAS[spelling]
    assert list(analyze(named(sorted(countries + regions))).scores.index) == sorted(countries)
