"""--rank, against ranks from pandas and a plain bootstrap."""

import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from survey_tables import households

from reportgen import analyze


def towns(rows=80, noise=1.0, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, 1)) + noise * rng.normal(size=(rows, 6))
    return pd.DataFrame(values * np.arange(1, 7), [f"Town {row}x" for row in range(rows)], list("abcdef"))


def section(table, **options):
    markup = re.search('<section id="ranking".*?</section>', analyze(table, rank=True, **options).to_html(), re.DOTALL)
    return " ".join(re.sub("<[^>]+>", " ", markup[0]).split())


def first_component(values, of):
    weights = np.linalg.eigh(np.corrcoef(of.T))[1][:, -1]
    return values / of.std(axis=0) @ weights * np.sign(weights.sum())


@pytest.mark.slow
def test_index_ranks_and_fifths():
    table = towns()
    ours, scores = analyze(table, rank=True).ranking, pd.Series(first_component(table.to_numpy(), table.to_numpy()))
    assert list(ours.index) == list(table.index)
    assert_allclose(ours["index"], 100 * (scores - scores.min()) / np.ptp(scores), atol=1e-6)
    assert_array_equal(ours["rank"], scores.rank(ascending=False))
    assert_array_equal(ours["fifth"], pd.qcut(scores, 5, labels=False) + 1)
    assert_array_equal(analyze(table.assign(a=-table.a), rank=True, positive="a").ranking["rank"], 81 - ours["rank"])
    assert analyze(table).ranking is None


@pytest.mark.parametrize("rows", [80, pytest.param(12_000, marks=pytest.mark.slow)])
def test_ranges_are_those_of_a_plain_bootstrap(rows):
    table, rng = towns(rows, noise=1.5), np.random.default_rng(1)
    values, ours = table.to_numpy(), analyze(table, rank=True).ranking
    ranks = [(-first_component(values, values[rng.integers(rows, size=rows)])).argsort().argsort() for _ in range(300)]
    widths = np.diff(np.percentile(ranks, [2.5, 97.5], axis=0), axis=0)[0]
    assert (ours.best <= ours["rank"]).all() and (ours["rank"] <= ours.worst).all()
    assert (ours.worst - ours.best).mean() == pytest.approx(widths.mean(), rel=0.25)
    assert np.corrcoef(ours.worst - ours.best, widths)[0, 1] > 0.85


@pytest.mark.slow
def test_equal_rows_share_a_rank_and_a_fifth():
    table = households().drop(columns=["rooms", "hectares"])
    ranking = analyze(table, rank=True).ranking.reset_index(drop=True)
    alike = ranking.groupby([table[column] for column in table.columns[2:]])
    assert alike.size().max() > 5 and (alike.nunique() == 1).all().all()


def test_fifths_are_of_the_weights():
    table = towns(200)
    table["people"] = np.where(table.a > 0, 9.0, 1.0)
    ranking = analyze(table, rank=True, weight="people").ranking
    assert_allclose(table.people.groupby(ranking.fifth).sum() / table.people.sum(), 0.2, atol=0.012)


@pytest.mark.slow
def test_a_weak_or_tied_component_is_said_to_be_so():
    assert "This ranking" not in section(towns())
    assert "should not be used" in section(towns(noise=100))
    tied = towns(200, 0.5).join(towns(200, 0.5, seed=1).add_suffix("z"))
    assert "one of several that fit equally well" in section(tied)
    moving = [analyze(each, rank=True).findings.result.ranking().typical_range for each in (tied, towns(200, 0.5))]
    assert moving[0] > 10 * moving[1]


@pytest.mark.slow
def test_the_report_and_the_workbook(cli, tmp_path):
    table = towns(40)
    table.to_csv(tmp_path / "t.csv", index_label="town")
    ranking = analyze(table, rank=True).ranking
    top = ranking.sort_values("rank").iloc[0]
    assert f"{top.name} Highest 100.0 1 1 to {top.worst:.0f}" in section(table)
    cli("build", "t.csv", "--rank", "-o", "r.xlsx")
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    assert_allclose([row[1:] for row in list(book["Ranking"].values)[1:]], ranking)
    assert_allclose([row[1:] for row in list(book["Fifths"].values)[1:]], table.groupby(ranking.fifth).mean().T)


@pytest.mark.slow
def test_an_anonymous_ranking_has_no_row(cli, tmp_path):
    text = section(towns(), anonymous=True)
    assert "Averages in each fifth" in text and "Town" not in text and "95% range" not in text
    assert "Averages in each fifth" not in section(towns(20), anonymous=True)
    towns(20).to_csv(tmp_path / "t.csv")
    cli("build", "t.csv", "--rank", "--anonymous", "-o", "r.xlsx")
    assert not {"Ranking", "Fifths"} & set(openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames)
