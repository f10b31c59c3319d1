"""The first page's answers, against figures from pandas."""

import os
import re
from pathlib import Path

import lxml.html
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_score

from reportgen import analyze
from reportgen.roles.level_order import in_own_order
from reportgen.sections.findings.first_figure import opening_of
from reportgen.sections.shared.links import Ties
from reportgen.wording.formatting import names


def text(element):
    return " ".join(element.text_content().split())


def first_page(analysis):
    return lxml.html.fromstring(analysis.to_html()).get_element_by_id("findings")


def tables(page):
    return [[[text(cell) for cell in row] for row in table.iter("tr")] for table in page.xpath(".//table[thead]")]


def index_of(values):
    standard = (values - values.mean()) / values.std()
    weights = np.linalg.eigh(standard.corr())[1][:, -1]
    scores = standard @ (weights * np.sign(weights[0]))
    return 100 * (scores - scores.min()) / np.ptp(scores)


def towns(rows=60):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, 1)) + 0.6 * rng.normal(size=(rows, 4))
    return pd.DataFrame(values, [f"Town {row}x" for row in range(rows)], ["income", "rent", "cars", "shops"])


def panel():
    rng = np.random.default_rng(1)
    keys = pd.MultiIndex.from_product([[f"{a}{b}land" for a in "ABCDEFGH" for b in "aeiou"], range(2001, 2009)])
    level = np.repeat(rng.normal(size=40), 8) + 0.2 * np.tile(np.arange(8), 40)
    table = pd.DataFrame(level[:, None] + 0.3 * rng.normal(size=(320, 4)), keys, ["income", "rent", "cars", "shops"])
    table = table.rename_axis(["country", "year"]).reset_index()
    # The last year is still coming in.
    return table[(table.year < 2008) | (table.country < "B")].sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.mark.slow
def test_ranking_leads_with_its_ends_and_its_make_up():
    table = towns()
    index = index_of(table).sort_values(ascending=False)
    page = first_page(analyze(table, rank=True, positive="income", length="brief"))
    assert f"{index.index[0]} ranks highest and {index.index[-1]} lowest" in text(page.find_class("headline")[0])
    ends, make_up = tables(page)
    expected = [[index.index[at], f"{index.iloc[at]:.1f}", str(at + 1)] for at in [*range(5), *range(55, 60)]]
    assert [row[:3] for row in ends[1:]] == expected
    assert len(make_up) == 5
    for name, *figures in make_up[1:]:
        own = table[name][index.index]
        printed = [float(each.replace("−", "-")) for each in figures]
        assert printed == pytest.approx([own.corr(index), own[:12].mean(), own[-12:].mean()], abs=0.0051)


@pytest.mark.slow
def test_an_anonymous_ranking_names_nobody():
    page = first_page(analyze(panel(), rank=True, anonymous=True, length="brief"))
    assert "What the index is made of" in text(page) and "land" not in text(page)


@pytest.mark.slow
def test_a_panel_is_named_by_time_and_ranked_in_its_latest_full_period():
    table = panel()
    table["index"] = index_of(table.iloc[:, 2:])
    analysis = analyze(table.drop(columns="index"), kind="plain", rank=True, positive="income", length="brief")
    assert list(analysis.findings.plotted.labels) == list(table.country + ", " + table.year.astype(str))
    assert list(analysis.ranking.in_period) == list(table.groupby("year")["index"].rank(ascending=False))
    page, year = first_page(analysis), table[table.year == 2007].sort_values("index", ascending=False).country.tolist()
    assert f"In 2007, {year[0]} ranks highest of 40, and {year[-1]} lowest." in text(page)
    assert [(row[0], row[2]) for row in tables(page)[0][1:]] == [
        (year[at], str(at + 1)) for at in [*range(5), *range(35, 40)]
    ]
    figure, scores = opening_of(analysis.findings).figure, analysis.findings.plotted.scores
    assert len(figure.paths) > 1
    for label, (_, path) in zip(figure.labels, figure.paths, strict=True):
        own = table[table.country == label.text.split(",")[0]].sort_values("year")
        assert np.allclose(path, scores[own.index, :2])


@pytest.mark.slow
@pytest.mark.parametrize(("language", "opening"), [("en", "On 2007-06-30, "), ("fr", "Le 30/06/2007, ")])
def test_a_panel_of_dates_is_ranked_on_a_day(language, opening):
    table = panel().assign(year=lambda table: table.year.astype(str) + "-06-30").rename(columns={"year": "date"})
    assert opening in text(first_page(analyze(table, kind="plain", rank=True, length="brief", language=language)))


@pytest.mark.slow
def test_subjects_with_several_rows_in_a_period_are_ranked_over_all_periods():
    table = panel().assign(year=lambda table: 2001 + table.year % 3)
    analysis = analyze(table, kind="plain", subject="country", time="year", rank=True, length="brief")
    assert f"Of {len(table)} rows" in text(first_page(analysis))


@pytest.mark.slow
@pytest.mark.parametrize("heading", ["title", "subject"])
def test_a_few_names_that_recur_make_no_panel(heading):
    table = towns(600)
    table.iloc[555:] = table.iloc[:45].to_numpy() + 0.1
    names, years = [*table.index[:555], *table.index[:45]], [2001 + row % 9 for row in range(600)]
    analysis = analyze(table.reset_index(drop=True).assign(**{heading: names}, year=years), kind="plain")
    assert not opening_of(analysis.findings).figure.paths
    assert not any(", 200" in label for label in analysis.findings.plotted.labels)


@pytest.mark.slow
@pytest.mark.parametrize("weighted", [False, True])
def test_clusters_lead_with_sizes_marks_and_the_outcome(weighted):
    rng, table = np.random.default_rng(2), towns(200)
    rich = np.arange(200) < 60
    table = table.add(6 * rich, axis=0).assign(pool=1 * (rng.random(200) < 0.1 + 0.8 * rich))
    table["left"] = np.where(rng.random(200) < 0.2 + 0.5 * rich, "Yes", "No")
    table["income"] -= 6 * rich
    table["rent"] -= 6 * rich
    mass = rng.uniform(1, 2, 200) if weighted else np.ones(200)
    given = table.assign(mass=mass) if weighted else table
    options = {"weight": "mass"} if weighted else {}
    analysis = analyze(given, kind="plain", clusters=2, group="left", length="brief", **options)
    header, *lines, _ = tables(first_page(analysis))[0]
    assert header[-1] == "left: Yes" and len(lines) == 2
    for number, higher, lower, size, share, left in lines:
        own = (analysis.clusters == int(number)).to_numpy()
        assert (int(size), share) == (own.sum(), f"{own.mean():.0%}")
        assert left == f"{np.average(table.left[own] == 'Yes', weights=mass[own]):.0%}"
        inside, overall = np.average(table.pool[own], weights=mass[own]), np.average(table.pool, weights=mass)
        assert f"pool {inside:.0%} ({overall:.0%})" in (higher if inside > overall else lower)


@pytest.mark.slow
def test_comparison_leads_with_what_changed(tmp_path):
    table = towns(200)
    earlier = analyze(table, positive="income").save(tmp_path / "old.json")
    page = text(first_page(analyze(table + 1, compare=earlier, length="brief")).find_class("answer")[0])
    moved = float(re.search(r"now higher on PC1, by ([\d.]+) standard", page)[1])
    variances, axes = np.linalg.eigh(table.corr())
    assert moved == pytest.approx(abs(axes[:, -1] @ (1 / table.std())) / variances[-1] ** 0.5, abs=0.06)


def test_midnight_is_not_printed():
    table = towns(12).reset_index(drop=True)
    times = [f"2020-01-{day:02} {'10:30' if day == 2 else '00:00'}:00" for day in range(1, 13)]
    labels = analyze(table.assign(date=times), label="date", kind="plain").findings.plotted.labels
    assert list(labels[:3]) == ["2020-01-01", "2020-01-02 10:30:00", "2020-01-03"]


def test_names_with_commas_are_parted_by_semicolons():
    assert names(["Peru, 1999", "Chad, 2000", "Mali, 2001"]).striptags() == "Peru, 1999; Chad, 2000 and Mali, 2001"


@pytest.mark.parametrize(
    "levels",
    [
        ["Jan", "Feb", "March", "Dec", "Unknown"],
        ["Poorest", "Poorer", "Middle", "Richer", "Richest"],
        ["Lowest fifth", "Second fifth", "Middle fifth", "Fourth fifth", "Highest fifth"],
        ["April", "Bob", "June", "Zoe"],
    ],
)
def test_levels_keep_their_own_order(levels):
    assert in_own_order(sorted(levels)) == levels


def from_corpus(name):
    path = Path(os.environ.get("REPORTGEN_TEST_CORPUS", "unset")) / "tables" / f"{name}.csv.gz"
    if not path.is_file():
        pytest.skip("REPORTGEN_TEST_CORPUS does not name the corpus")
    return analyze(path, length="brief")


@pytest.mark.slow
def test_an_uncounted_finding_names_the_row_that_makes_it():
    analysis = from_corpus("openintro.lego_sample")
    finding = next(each for each in map(text, first_page(analysis).find_class("finding")) if "Also: PC2" in each)
    assert analysis.scores.PC2.abs().idxmax() in finding.split("Half of PC2")[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["wooldridge.hprice2", "lme4.schizophrenia"])
def test_a_finding_names_its_strongest_variable(name):
    analysis = from_corpus(name)
    for finding in analysis.findings.findings:
        if finding.statements and not finding.names[1:]:
            strongest = analysis.correlations[finding.names[0]].abs().idxmax()
            assert strongest in [leader.name for leader in finding.statements[0].leaders]


@pytest.mark.parametrize(("second", "named"), [(0.88, ["a", "b"]), (0.6, ["a"])])
def test_no_variable_is_named_alone_if_an_unsteady_one_is_almost_as_strong(second, named):
    resampled = np.tile([[0.9], [second]], (100, 1, 1))
    resampled[:30, 1] = -0.1
    ties = Ties(["a", "b"], np.array([[0.9], [second]]), np.arange(2), resampled, *np.ones((2, 2), bool))
    assert ties.bundles()[0].high.names == named


@pytest.mark.parametrize(("lone", "two_sided"), [(0.7, True), (0.45, False)])
def test_one_variable_against_twenty_is_a_side_only_if_it_is_the_strongest(lone, two_sided):
    correlations = np.array([[lone]] + [[-0.55]] * 20)
    names = [f"v{number}" for number in range(21)]
    ties = Ties(names, correlations, np.arange(21), np.tile(correlations, (100, 1, 1)), *np.ones((2, 21), bool))
    assert ties.bundles()[0].is_two_sided == two_sided


@pytest.mark.slow
def test_the_silhouette_says_that_it_leaves_out_copies():
    table = towns(80)
    analysis = analyze(pd.concat([table, *[table[:5]] * 12], ignore_index=True), clusters=2, components=2)
    width = silhouette_score(analysis.scores[["PC1", "PC2"]][:80], analysis.clusters[:80])
    expected = f"width is {width:.2f}, on a scale where 1 is perfectly separate. That leaves out rows that seem"
    assert expected in text(lxml.html.fromstring(analysis.to_html()))
