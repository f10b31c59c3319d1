"""The JSON result, projection and the workbook."""

import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import STATES, factors, noise, towns

from reportgen import ReportgenError, analyze, project
from reportgen.writing.stored import FORMAT

REFERENCE = Path(__file__).parent / "reference"


def test_the_keys_of_the_result(tmp_path):
    analysis = analyze("states", components=1)
    result = json.loads(analysis.save(tmp_path / "r.json").read_text())
    assert (result["format"], result["rows"], result["recommended"]) == (2, 50, analysis.recommended)
    assert result["variables"] == list(result["weights"]) == list(result["correlations"]) == analysis.variables
    assert result["labels"] == list(pd.read_csv(STATES).state) and set(result["outliers"]) <= set(result["labels"])
    assert sum(result["explained"]) == pytest.approx(1) and len(result["weights"]["Area"]) >= 3


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_result_of_any_format_still_opens(version):
    """Never regenerate the file. The expected scores follow from its own numbers, by the documented formula."""
    path = REFERENCE / f"format-{version}.json"
    stored, table = json.loads(path.read_text(encoding="utf-8")), pd.read_csv(STATES, index_col="state")
    values = (
        table.drop(columns="region")
        .assign(Area=np.log(table.Area))
        .join(pd.get_dummies(table.region, prefix="region", prefix_sep="="))
    )
    scaled = (values[stored["variables"]].astype(float) - stored["projection"]["center"]) / stored["projection"][
        "scale"
    ]
    scores = project(path, STATES)
    assert_allclose(scores.PC1, scaled @ [weights[0] for weights in stored["weights"].values()])
    assert scores.PC1.var() == pytest.approx(stored["eigenvalues"][0])
    assert list(scores.index) == stored["labels"] and "RC2" in scores
    assert project(path, table.assign(Frost=np.nan)).notna().all(axis=None)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scale": "range", "center": False},
        {"log": "rent", "whiten": True},
        {"dummy": "coast", "components": 2},
        {"weight": "people"},
    ],
)
@pytest.mark.slow
def test_projecting_the_fitted_rows_gives_their_scores(options, tmp_path):
    table = towns()
    table.loc[3, "rain"] = np.nan
    analysis = analyze(table, **options)
    rearranged = table.iloc[:, ::-1].assign(extra=1)
    pd.testing.assert_frame_equal(analysis.project(rearranged), analysis.scores)
    pd.testing.assert_frame_equal(project(analysis.save(tmp_path / "r.json"), rearranged), analysis.scores)
    assert_allclose(analysis.project(table[5:6]), analysis.scores[5:6])


@pytest.mark.slow
def test_projection_repeats_the_reshaping():
    analysis = analyze("food-items")
    assert_allclose(analysis.project(STATES.with_name("food-consumption.csv")), analysis.scores, atol=1e-12)
    long = towns().melt(["town", "coast"])
    analysis = analyze(long, pivot=("variable", "value"))
    assert_allclose(analysis.project(long), analysis.scores)


def test_a_result_without_components_projects(tmp_path):
    holed = noise(50, 6).mask(np.eye(50, 6, dtype=bool))
    analysis = analyze(holed)
    assert_allclose(project(analysis.save(tmp_path / "r.json"), holed), analysis.scores)


@pytest.mark.slow
def test_the_project_command(cli, saved, tmp_path):
    table = towns()
    cli("build", saved(table.to_csv(index=False)), "-o", "r.json")
    new = saved(table[:1].replace("Town A", "=1+1").to_csv(index=False, sep=";", decimal=","), "new.csv")
    cli("project", "r.json", new)
    scores = pd.read_csv(tmp_path / "scores.csv", index_col=0)
    assert list(scores.index) == ["'=1+1"]
    assert_allclose(scores.filter(like="PC"), analyze(table).scores[:1])
    assert "Did you mean 'Rent'" in cli(
        "project", "r.json", saved(table.rename(columns={"rent": "Rent"}).to_csv()), status=1
    )
    assert "is an input" in cli("project", "r.json", new, "-o", new, status=1)
    assert "not a whole result" in cli("project", saved("[1]", "other.json"), new, status=1)
    assert "newer reportgen" in cli("project", saved('{"format": 99}', "later.json"), new, status=1)


def test_dropping_leaves_incomplete_new_rows_unscored():
    table = factors()
    assert (
        analyze(table, missing="drop").project(table.mask(table == table.x0[0])).PC1.isna().tolist()
        == [True] + [False] * 59
    )
    with pytest.raises(ReportgenError, match="holds text"):
        analyze(table).project(table.assign(x0="high"))


@pytest.mark.slow
def test_the_workbook_has_scores_by_label_and_every_table(tmp_path):
    analysis = analyze("states", rotate="varimax", clusters=3, supplementary="Frost", components=3)
    sheets = pd.read_excel(analysis.save(tmp_path / "r.xlsx"), sheet_name=None, engine="openpyxl", index_col=0)
    assert_allclose(sheets["Scores"].loc[analysis.scores.index, analysis.scores.columns], analysis.scores)
    assert list(sheets["Scores"].Cluster) == list(analysis.clusters)
    assert list(sheets["Scores"].query("Unusual").index) == analysis.outliers
    assert_allclose(sheets["Weights"], analysis.weights)
    assert_allclose(sheets["Covariance matrix"], analysis.covariance_matrix)
    assert {"Variance", "Correlations", "Rotated", "Supplementary", "Verdicts", "Groups", "Clusters", "Columns"} <= set(
        sheets
    )
    assert openpyxl.load_workbook(tmp_path / "r.xlsx")["Scores"].freeze_panes == "B2"
