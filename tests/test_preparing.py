"""Roles, totals, reshaping and transforms."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, roles, towns, words

from reportgen import ReportgenError, analyze

TOWNS = towns(30)
NUMBERS = TOWNS.set_index("town").select_dtypes("number")
RNG = np.random.default_rng(0)
COUNTS = pd.DataFrame(RNG.poisson(40, (12, 6)), [f"r{index}" for index in range(12)], list("abcdef"))

EXTRA_COLUMNS = {
    "n": (range(1, 31), "counter"),
    "PatientID": (RNG.permutation(9000)[:30], "identifier"),
    "county_fips": (RNG.integers(1000, 56000, 30), "identifier"),
    "postal": ([f"{code:05}" for code in RNG.integers(900, 20000, 30)], "code"),
    "Year": (RNG.integers(2001, 2005, 30), "year"),
    "built": (RNG.integers(1960, 2020, 30), "year"),
    "visited": (pd.date_range("2020-01-01", periods=30), "date"),
    "stamp": (20200101 + RNG.integers(0, 28, 30), "date"),
    "comment": ([f"the visitor wrote a long remark about item {index}" for index in range(30)], "free_text"),
    "contact": ([f"p{index}@example.org" for index in range(30)], "private"),
    "phone": (RNG.integers(10**9, 10**10, 30), "private"),
    "sparse": ([1.5, 2.5, 7.0] + [None] * 27, "mostly_empty"),
    "class": (RNG.integers(1, 4, 30), "coded_categories"),
    "flag": ([True, False] * 15, "categories"),
    "age_years": (RNG.integers(18, 80, 30), "numbers"),
    "Lines of code": (RNG.integers(1000, 9000, 30), "numbers"),
    "Sales to date": (RNG.integers(20000, 50000, 30), "numbers"),
    "Cell number": (RNG.permutation(90000)[:30], "numbers"),
    "Subject": (np.arange(30) // 3, "identifier"),
    "dose": (pd.Categorical([1, 2, 4] * 10), "coded_categories"),
    "lipid": (RNG.integers(100, 300, 30), "numbers"),
    "number_of_rooms": (RNG.integers(1, 7, 30), "numbers"),
    "time": (RNG.uniform(9, 12, 30), "numbers"),
    "total_phenols": (RNG.uniform(1, 4, 30), "numbers"),
    "income_per_year": (RNG.integers(20000, 90000, 30), "numbers"),
}


@pytest.mark.parametrize("name", EXTRA_COLUMNS)
@pytest.mark.slow
def test_roles_are_inferred(name):
    values, reason = EXTRA_COLUMNS[name]
    analysis = analyze(TOWNS.assign(**{name: values}))
    assert roles(analysis)[name][1] == reason
    assert (name in analysis.variables) == (reason == "numbers")
    assert roles(analysis)["town"][0] == "label"
    assert name in words(analysis, "details")


@pytest.mark.slow
def test_options_override_inference():
    table = TOWNS.assign(Year=EXTRA_COLUMNS["Year"][0])
    assert analyze(table, column=["r*", "Year"]).variables == ["rent", "rain", "Year"]
    assert analyze(table, exclude="r*").variables == ["people", "growth"]
    assert list(analyze(table, group="Year").groups) == ["Year", "coast"]
    with pytest.raises(ReportgenError, match="Did you mean 'growth'"):
        analyze(table, exclude="grwth")


@pytest.mark.slow
def test_options_override_a_plugin():
    assert analyze("senate", scale="standard").total_variance == pytest.approx(645)
    assert analyze("states", exclude="region").groups.shape[1] == 0


@pytest.mark.parametrize("name", ["Total", "Everything"])
@pytest.mark.parametrize("first", [False, True])
@pytest.mark.slow
def test_totals_are_recognised_by_their_sums(name, first):
    table = COUNTS.assign(**{name: COUNTS.sum(axis=1)})
    table.loc[name] = table.sum()
    analysis = analyze(table.iloc[::-1, ::-1] if first else table)
    assert_allclose(analysis.eigenvalues, eigenvalues(COUNTS))
    assert f"Left out 1 row (a total of other rows; --keep-row keeps it): {name}" in words(analysis)


def test_subtotals_averages_and_statistics():
    halves = COUNTS[:5], COUNTS[5:]
    rows = [halves[0], halves[0].sum().to_frame("North").T, halves[1], halves[1].sum().to_frame("South").T]
    rows += [COUNTS.agg(["sum", "mean", "std"]).round(2)]
    table = pd.concat(rows)
    table.insert(3, "abc", table[["a", "b", "c"]].sum(axis=1))
    table["Sum of some"] = table.a + table.e
    assert_allclose(analyze(table).eigenvalues, eigenvalues(COUNTS))


@pytest.mark.slow
def test_a_total_can_be_kept_and_a_name_alone_proves_nothing():
    table = pd.concat([COUNTS, COUNTS.sum().to_frame("Total").T])
    assert analyze(table, keep_row="Total").rows == 13
    analysis = analyze(COUNTS.rename({"r3": "Total"}).rename(columns={"c": "total"}))
    assert (analysis.rows, len(analysis.variables)) == (12, 6)
    assert "named like a total without adding up" in words(analysis)


@pytest.mark.parametrize(("name", "excess"), [("Total (with others)", 1.3), ("The nation", 1.03)])
def test_a_total_that_counts_unlisted_rows_is_still_dropped(name, excess):
    assert analyze(pd.concat([COUNTS, (COUNTS.sum() * excess).to_frame(name).T])).rows == 12


def test_an_appended_description_and_a_total_of_excluded_parts():
    assert analyze(pd.concat([COUNTS, COUNTS.describe()])).rows == 12
    assert analyze(COUNTS.assign(Total=COUNTS.sum(axis=1)), exclude="[ab]").variables == list("cdef")


def test_blanks_in_a_table_of_counts_may_be_zeros():
    sparse = COUNTS.where(COUNTS > 39)
    with pytest.raises(ReportgenError, match="--missing zero"):
        analyze(sparse)
    analysis = analyze(sparse, missing="zero")
    assert_allclose(analysis.eigenvalues, eigenvalues(sparse.fillna(0)))
    assert_allclose(analysis.project(sparse), analysis.scores)


def test_gene_annotations_are_not_samples():
    genes = COUNTS.reset_index(drop=True)
    genes.insert(0, "Length", RNG.integers(500, 9000, 12))
    genes.insert(0, "Gene", RNG.permutation(9000)[:12])
    analysis = analyze(genes, transpose=True)
    assert (list(analysis.scores.index), analysis.variables) == (list("abcdef"), list(genes.Gene.astype(str)))


@pytest.mark.parametrize("mean", [0.3, 1, 5, 100])
@pytest.mark.slow
def test_small_counts_do_not_add_up_by_luck(mean):
    for seed in range(25):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.poisson(mean, (rng.integers(6, 60), rng.integers(3, 12)))).add_prefix("c")
        table = table.loc[:, table.std() > 0]
        if table.shape[1] > 1:
            analysis = analyze(table)
            assert (analysis.rows, len(analysis.variables)) == table.shape


@pytest.mark.slow
def test_transposing_with_metadata(saved):
    about = TOWNS[["town", "coast"]].assign(depth=RNG.normal(size=30)).sample(frac=1, random_state=0)
    about = about.replace({"Town C": "Nowhere"})
    genes = saved(NUMBERS.T.rename_axis("gene").to_csv(), "genes.csv")
    analysis = analyze(genes, transpose=True, metadata=saved(about.to_csv(index=False), "about.csv"))
    assert_allclose(analysis.eigenvalues, eigenvalues(NUMBERS))
    assert list(analysis.groups.coast.drop("Town C")) == list(TOWNS.coast.drop(2))
    assert roles(analysis)["depth"] == ("supplementary", "metadata")
    assert "No metadata was found for 1 row: Town C." in words(analysis)
    assert "no row for 1 label in the metadata: Nowhere." in words(analysis)


def test_a_row_of_classes_becomes_a_group_when_transposed(saved):
    analysis = analyze(saved(TOWNS.set_index("town").T.to_csv()), transpose=True)
    assert_allclose(analysis.eigenvalues, eigenvalues(NUMBERS))
    assert list(analysis.groups.coast) == list(TOWNS.coast)


@pytest.mark.slow
def test_pivoting():
    long = TOWNS.melt(["town", "coast"]).sample(frac=1, random_state=0)
    with pytest.raises(ReportgenError, match="--label 'town' --pivot 'variable' 'value'"):
        analyze(long)
    assert "one below the other" in words(long.assign(error=RNG.random(120)), "findings")
    analysis = analyze(long, pivot=("variable", "value"))
    assert_allclose(analysis.eigenvalues, eigenvalues(NUMBERS))
    assert list(analysis.groups.coast[TOWNS.town]) == list(TOWNS.coast)
    with pytest.raises(ReportgenError, match="has more than one"):
        analyze(pd.concat([long, long[:1]]), label="town", pivot=("variable", "value"))


@pytest.mark.slow
def test_logs():
    positive = NUMBERS.drop(columns="growth")
    assert_allclose(analyze(positive, log=True).eigenvalues, eigenvalues(np.log(positive)))
    assert_allclose(analyze(NUMBERS, log="rent").eigenvalues, eigenvalues(NUMBERS.assign(rent=np.log(NUMBERS.rent))))
    assert_allclose(
        analyze(COUNTS - COUNTS.min().min(), log=True).eigenvalues, eigenvalues(np.log1p(COUNTS - COUNTS.min().min()))
    )
    with pytest.raises(ReportgenError, match="'growth' has negative values"):
        analyze(NUMBERS, log="growth")


@pytest.mark.slow
def test_a_dropped_row_cannot_spoil_the_logarithm():
    table = NUMBERS.astype(float)
    table.iloc[0, :2] = [-1, np.nan]
    assert "Logarithms were taken of people" in words(table, log="people", missing="drop")


def test_dummies():
    expected = eigenvalues(pd.get_dummies(TOWNS.drop(columns="town"), dtype=float))
    analysis = analyze(TOWNS, dummy="coast")
    assert_allclose(analysis.eigenvalues, expected[:-1])
    assert analysis.variables[-1] == "coast=west"


@pytest.mark.slow
def test_dropped_rows_are_accounted_for():
    table = TOWNS.copy()
    table.loc[2, NUMBERS.columns] = table.loc[5, "rain"] = table.loc[6, "coast"] = None
    assert analyze(table).rows == 29
    analysis = analyze(table, missing="drop", exclude_row="Town A")
    assert_allclose(analysis.eigenvalues, eigenvalues(TOWNS.drop([0, 2, 5])))
    dropped = {note.facts["reason"]: note.facts["labels"] for note in analysis.findings.account.dropped}
    assert dropped == {"excluded": ["Town A"], "no_measurement": ["Town C"], "incomplete": ["Town F"]}
    with pytest.raises(ReportgenError, match="Did you mean 'Town A'"):
        analyze(table, exclude_row="town a")


@pytest.mark.slow
def test_skew_and_dominance_are_pointed_out():
    assert "people alone has" in words(TOWNS, "findings", scale="none")
    assert "x0 is heavily skewed" in words(factors(200).assign(x0=lambda frame: np.exp(2 * frame.x0)), "data")


def test_bad_weights():
    with pytest.raises(ReportgenError, match="none of them negative"):
        analyze(TOWNS, weight="growth")
    assert analyze(TOWNS.assign(w=[0, None] + [2] * 28), weight="w").rows == 28


@pytest.mark.parametrize(
    ("own", "others", "nines", "cautioned"),
    [(12, 120, 1, False), (45, 6, 1, False), (6, 6, 1, True), (12, 120, 3, True)],
)
@pytest.mark.slow
def test_99_is_a_code_only_if_it_is_no_likely_count(own, others, nines, cautioned):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, [own, others, others, others], (40, 4)), columns=list("abcd"))
    table.iloc[:nines, 0] = 99
    assert ("99 in a looks like a code" in words(table)) == cautioned


def test_a_rare_yes_is_no_total_of_the_yeses_beside_it():
    table = factors(200, (4,)).round(4)
    level = np.arange(200) % 4
    table = table.assign(
        owner=(np.arange(200) % 10 == 3) * 1, **{f"edu{each}": (level == each) * 1 for each in range(4)}
    )
    assert "owner" in analyze(table, kind="plain").variables
