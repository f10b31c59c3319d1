"""`project` flags new rows that do not fit, and reports on them."""

import html
import json
import re
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pdfplumber
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from tables import NASTY, STATES, factors, nasty, noise

from reportgen import analyze
from reportgen.pca.outliers.new_rows import FittedSpread, normal_limits
from reportgen.pca.outliers.value_bounds import bounds_of
from reportgen.writing.stored import read_earlier

REFERENCE = Path(__file__).parent / "reference"


@pytest.fixture
def placed(cli, saved):
    """The CSV's table, or the report's text."""

    def place(old, new, output="new.csv", *words, **options):
        analyze(old, **options).save("old.json")
        cli("project", "old.json", saved(new.to_csv(index=new.index.dtype != int)), "-o", output, *words)
        return pd.read_csv(output, index_col=0) if output.endswith("csv") else text_of(output)

    return place


def text_of(path):
    page = re.sub(r"(?s)<(style|svg)\b.*?</\1>", "", Path(path).read_text(encoding="utf-8"))
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def shops(rows, seed, word):
    return (factors(rows, seed=seed) * 10 + 100).round(1).rename(index=lambda row: f"{word} {row}")


def with_misfits():
    new = shops(20, 1, "Fresh")
    new.iloc[3] = [100, 170, 100, 100, 100, 100, 100]
    new.iloc[7] = [40, 40, 40, 40, 100, 100, 100]
    return new


def test_the_distances_are_those_of_the_textbook(placed):
    old, new = shops(200, 0, "Old"), with_misfits()
    table = placed(old, new, components=2, whiten=True)
    values, vectors = np.linalg.eigh(old.corr())
    scaled = ((new - old.mean()) / old.std()).to_numpy()
    assert_allclose(table.T2, np.sum((scaled @ vectors[:, -2:]) ** 2 / values[-2:], axis=1))
    assert_allclose(table.Q, np.sum((scaled @ vectors[:, :-2]) ** 2, axis=1))
    flagged = [list(table.index[table[flag]]) for flag in ("off_pattern", "far_out", "unusual")]
    assert flagged == [["Fresh 3"], ["Fresh 7"], ["Fresh 3", "Fresh 7"]]


def test_the_limit_of_t2_is_that_for_a_new_row():
    expected = 2 * (30**2 - 1) / (30 * 28) * stats.f.isf(0.0005, 2, 28)
    assert normal_limits(np.array([3.0, 2, 0.5, 0.5]), 2, 30, 4).t2 == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rows", "sizes", "shape", "options"),
    [
        (40, (4, 3), None, {}),
        (30, (100, 100), None, {}),
        (400, (4, 3), np.exp, {}),
        (100, (4, 3), lambda table: table + 20, {"center": False, "scale": "none"}),
    ],
)
@pytest.mark.slow
def test_rows_like_the_old_are_seldom_flagged(rows, sizes, shape, options, placed):
    table = (shape or pd.DataFrame)(factors(rows + 1000, sizes))
    assert placed(table[:rows], table[rows:], kind="plain", **options).unusual.mean() < 0.01


@pytest.mark.slow
def test_each_flag_is_explained(placed):
    text = placed(shops(200, 0, "Old"), with_misfits(), "new.html")
    assert "Two of the 20 new rows do not fit" in text
    expected = re.search(r"Fresh 3\. Its x1 is 170, where its other values suggest about (\d+)\.", text)
    assert 95 < int(expected[1]) < 105
    assert re.search(
        r"Fresh 7\. It lies \d\.\d standard deviations below .* on RC1\. It has low x[0-3] \(40, average", text
    )


@pytest.mark.slow
def test_a_row_without_scores_is_not_judged(placed):
    new = with_misfits()
    new.iloc[3, 0] = np.nan
    assert placed(shops(200, 0, "Old"), new, missing="drop").loc["Fresh 3"].isna().all()
    text = placed(shops(200, 0, "Old"), new, "new.html", missing="drop")
    assert "one further new row could not be placed: Fresh 3." in text


@pytest.mark.slow
def test_an_empty_row_is_named_and_its_cells_are_not_estimated(placed):
    new = shops(20, 1, "Fresh")
    new.iloc[4], new.iloc[9, :2] = np.nan, np.nan
    text = placed(shops(200, 0, "Old"), new, "new.html")
    assert "could not be placed: Fresh 4." in text and "The new rows have 2 gaps. Each was estimated" in text
    assert "Fresh" not in placed(shops(200, 0, "Old"), new, "new.html", anonymous=True)


def test_the_terminal_names_a_row_that_has_no_place(cli, saved):
    analyze(shops(60, 0, "Old")).save("old.json")
    new = shops(9, 1, "Fresh")
    new.iloc[4] = np.nan
    said = " ".join(cli("project", "old.json", saved(new.to_csv()), "-o", "new.csv").split())
    assert "could not be placed: Fresh 4." in said and "estimated" not in said


def test_a_filled_gap_adds_nothing_to_q():
    spread = FittedSpread(np.full((4, 1), 0.5), means=np.zeros(1), sd=np.ones(1))
    # The score is 4, so each cell is expected to be 2.
    _, q = spread.distances(np.array([[5.0, 1, 1, 1]] * 2), np.array([[True, False, False, False], [False] * 4]))
    assert_allclose(q, [3, 12])


@pytest.mark.parametrize("options", [{}, {"anonymous": True}, {"scale": "none"}])
@pytest.mark.slow
def test_one_far_value_is_flagged_among_very_many(options, placed):
    table = (factors(80, (1000, 1000), 0.5) * 10 + 100).round(1)
    old, new = table[:30], table[30:].copy()
    new.iloc[3, 17], new.iloc[8, 1500] = 250, -50
    flags = placed(old, new, kind="plain", **options)
    assert np.flatnonzero(flags.unusual).tolist() == [3, 8]
    assert flags.Q.max() < json.loads(Path("old.json").read_text())["map"]["q_limit"]
    if not options:
        assert "Its x17 is 250, far above the earlier range" in placed(old, new, "new.html", kind="plain")


@pytest.mark.parametrize("seed", range(3))
def test_clean_skewed_rows_seldom_pass_the_bounds(seed):
    values = np.exp(0.7 * np.random.default_rng(seed).normal(size=(1060, 300)))
    old, new = values[:60], values[60:]
    bounds = bounds_of(old, old.std(axis=0, ddof=1), 60)
    assert np.mean(bounds.excess(new).max(axis=1) > 1) < 0.01
    assert (bounds.excess(30 * old.max(axis=0)) > 1).all()


def test_a_bound_does_not_give_away_the_farthest_value():
    """Tables with the same mean, spread and median, and another maximum, have the same bounds."""
    tables = [
        np.array([-top, -np.sqrt(20 - top**2), *[-1, 0, 1] * 20, np.sqrt(20 - top**2), top]) for top in (3.2, 3.3)
    ]
    first, second = (bounds_of(each[:, None], each.std(keepdims=True), len(each)) for each in tables)
    assert_allclose(first, second)


@pytest.mark.parametrize("sizes", [(4, 3), (3,) * 7])
@pytest.mark.slow
def test_the_report_is_of_the_rotated_components(sizes, placed):
    old, options = factors(400, sizes), {"rotate": "oblimin", "components": len(sizes)}
    fitted = analyze(old, **options)
    key = fitted.rotated_correlations.loc["x0"].abs().idxmax()
    new = factors(40, sizes, seed=1)
    new.iloc[:, : sizes[0]] += 1
    new.iloc[0, : sizes[0]] = 8
    text, scores = placed(old, new, "new.html", name={key: "Size"}, **options), fitted.project(new)[key]
    assert f"On Size, their average is {scores.mean():.1f} standard deviations above" in text
    assert f"lies {scores.iloc[0]:.1f} standard deviations above the earlier average on Size" in text
    assert not re.search(r"\bPC\d", re.sub(r"base64,[^\"')]*", "", Path("new.html").read_text("utf-8")))
    points = read_earlier(Path("old.json")).components.points
    assert_allclose(np.sort(points[:, 1]), np.sort(fitted.project(old).RC2), atol=1e-3)


@pytest.mark.parametrize(
    ("old", "options", "rows", "sentence"),
    [
        (noise(60, 7), {}, 1, "The new row fits"),
        (factors(), {"components": 7}, 5, "None of the five"),
        (factors(4), {"components": 2}, 5, "too few to say"),
        (factors() - 9, {}, 9, "the table as a whole has changed"),
        (factors(), {"anonymous": True}, 2, "so few new rows are not drawn"),
    ],
)
@pytest.mark.slow
def test_the_edges(old, options, rows, sentence, placed):
    assert sentence in placed(old, factors(rows, seed=1) / 2, "new.html", **options)


@pytest.mark.slow
def test_an_anonymous_result_stores_and_shows_no_row(placed):
    old = shops(200, 0, "Marker")
    text = placed(old, with_misfits(), "new.html", anonymous=True)
    stored = Path("old.json").read_text(encoding="utf-8")
    assert "Two of the 20" in text and not re.search("Marker|Fresh", Path("new.html").read_text("utf-8") + stored)
    points = np.array(json.loads(stored)["map"]["scores"])
    assert np.abs(points[:, None] - analyze(old).scores.to_numpy()[:, :2]).max(axis=2).min() > 1e-4
    assert "Fresh 3" in placed(old, with_misfits(), "new.html", "--no-anonymous", anonymous=True)


def test_the_stored_map_is_bounded(tmp_path):
    stored = json.loads(analyze(factors(12_000)).save(tmp_path / "r.json").read_text())["map"]
    assert 2500 <= len(stored["scores"]) <= 5000


@pytest.mark.parametrize("version", [1, 2])
def test_a_result_without_a_map_still_gives_a_report(version, cli, saved):
    new = pd.read_csv(STATES)[2:7]
    new.loc[3, "Murder"] = 60
    cli("project", REFERENCE / f"format-{version}.json", saved(new.to_csv(index=False)), "-o", "new.html")
    text = text_of("new.html")
    assert "Arkansas. Its Murder is 60" in text and "the outline would hold 95%" in text


@pytest.mark.slow
def test_users_text_stays_text_in_every_format(cli, saved):
    table = nasty()
    analyze(table).save("old.json")
    table.iloc[0, 1] = 40
    for suffix in ("html", "pdf", "docx"):
        cli("project", "old.json", saved(table.to_csv(index=False)), "-o", f"new.{suffix}")
    assert "<b>" not in Path("new.html").read_text(encoding="utf-8")
    with pdfplumber.open("new.pdf") as pdf:
        texts = [text_of("new.html"), " ".join(page.extract_text() for page in pdf.pages)]
    texts.append(" ".join(each.text for each in docx.Document("new.docx").paragraphs))
    assert all(f"Its {NASTY[0]} is 40" in text for text in texts)
    assert "must name a file that ends in" in cli("project", "old.json", "table.csv", "-o", "new.xlsx", status=2)
