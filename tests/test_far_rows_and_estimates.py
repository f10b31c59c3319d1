"""Neither the estimates of gaps nor a block of far rows may make a pattern that the other cells do not show."""

import numpy as np
import pandas as pd
import pytest
from tables import factors, noise, words

from reportgen import analyze
from reportgen.pca.dependence.design import Design
from reportgen.pca.fit.gaps import restrained
from reportgen.pca.fit.impute import learn_imputer
from reportgen.pca.fit.restraint import bounds_on_estimates


def fitted_correlations(analysis):
    """As all the components together have them."""
    return analysis.correlations @ analysis.correlations.T


def extreme_rows_lack_y(seed):
    """y rises with a and falls with b. In four rows without y, a is far out and b twice as far."""
    rng = np.random.default_rng(seed)
    a, b, error = rng.normal(size=(3, 400))
    table = pd.DataFrame({"a": a, "b": b, "y": 0.4 * a - 0.7 * b + 0.5 * error})
    table.loc[:3, ["a", "b"]] = rng.normal([30, 60], size=(4, 2))
    table.loc[:99, "y"] = np.nan
    return table.join(factors(400, (4,), seed=seed + 10))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_extreme_rows_with_gaps_turn_no_correlation_round(seed):
    table = extreme_rows_lack_y(seed)
    analysis = analyze(table, kind="plain")
    assert table.corr().loc["a", "y"] > 0.2
    assert fitted_correlations(analysis).loc["a", "y"] > 0 > fitted_correlations(analysis).loc["b", "y"]
    assert np.diag(fitted_correlations(analysis)) == pytest.approx(1)


def test_only_the_estimates_that_contradict_the_observed_pairs_are_bounded():
    table = extreme_rows_lack_y(0)
    table.iloc[200:240, -1] = np.nan
    filled = table.fillna({"y": 0.4 * table.a - 0.7 * table.b}).fillna(0)
    low, high = bounds_on_estimates(table.to_numpy(), filled.to_numpy(), None)
    assert list(table.columns[np.isfinite(low)]) == ["y"]
    assert filled.a.corr(filled.y) < 0 < filled.a.corr(filled.y.where(table.y.notna(), filled.y.clip(low[2], high[2])))


@pytest.mark.slow
def test_gaps_that_depend_on_another_variable_are_still_allowed_for():
    whole = factors(2000)
    table = whole.copy()
    table.iloc[whole.iloc[:, 0] > 0, 1] = np.nan
    truth = whole.corr().iloc[0, 1]
    assert table.corr().iloc[0, 1] < truth - 0.1
    assert fitted_correlations(analyze(table)).iloc[0, 1] == pytest.approx(truth, abs=0.04)


@pytest.mark.slow
def test_the_penn_world_table_keeps_its_directions(fields):
    path = fields / "more" / "pwt.csv.gz"
    observed, fitted = pd.read_csv(path).corr(numeric_only=True).ctfp, fitted_correlations(analyze(path)).ctfp
    clear = fitted.index[observed[fitted.index].abs() > 0.1]
    assert {"csh_i", "csh_m"} < set(clear) and (observed[clear] * fitted[clear] > 0).all()


def test_imputed_cells_keep_the_observed_directions():
    """b and y are opposed, but both go with the factor, which is all that an imputer of one component knows."""
    rng = np.random.default_rng(0)
    level, own = rng.normal(size=(2, 1000))
    table = pd.DataFrame(level[:, None] + 0.5 * rng.normal(size=(1000, 6))).add_prefix("m")
    table = table.assign(b=level + 1.15 * own, y=level - 1.15 * own)
    table.loc[:749, "y"] = np.nan
    values = table.to_numpy()
    free = learn_imputer(values, None, np.nanmean(values, axis=0), np.ones((8, 1)) / np.sqrt(8))
    before, after = (np.corrcoef(each.fill(values.copy()).T) for each in (free, restrained(free, values, None)))
    assert table.corr().loc["b", "y"] < -0.1 and after[-2, -1] < 0 < before[-2, -1]


def with_block(rows, width, seed=0):
    table = noise(rows, width, seed)
    table.iloc[: rows // 5] += 12
    return table


def apart(values):
    design = Design(np.asarray(values), np.arange(values.shape[1]), len(values))
    return sorted(design.rows[design.apart])


@pytest.mark.parametrize("shape", [(20, 4), (30, 40), (45, 6), (75, 4), (400, 10)])
def test_a_far_fifth_of_the_rows_lies_apart(shape):
    assert all(apart(with_block(*shape, seed)) == list(range(shape[0] // 5)) for seed in range(3))


@pytest.mark.slow
@pytest.mark.parametrize("rows", [20, 35, 55])
def test_small_clean_tables_have_no_block(rows):
    tables = [noise(rows, 5, seed) for seed in range(50)]
    assert sum(bool(apart(form)) for table in tables for form in (table, np.exp(table))) <= 2


def test_one_of_five_equal_clusters_is_no_block():
    assert not apart(noise(200, 5) + 12 * np.tile(np.eye(5), (40, 1)))


@pytest.mark.slow
def test_a_far_block_is_unusual_unless_it_is_a_known_group():
    table = with_block(60, 5)
    unexplained = analyze(table.assign(site=["north", "south"] * 30))
    assert (len(unexplained.outliers), unexplained.recommended) == (12, 0)
    assert "leaves out 12 rows that lie far from the rest" in words(unexplained, "count")
    rest = np.linalg.eigvalsh(table[12:].corr())[-1] / 5
    assert unexplained.findings.count.first_share == pytest.approx(rest)
    assert rest < unexplained.findings.count.chance_share < 0.4
    species = analyze(table.assign(species=["giant"] * 12 + ["common"] * 48))
    assert (len(species.outliers), species.recommended) == (0, 1)


@pytest.mark.slow
def test_the_outliers_of_hawkins_bradu_and_kass(fields):
    analysis = analyze(pd.read_csv(fields / "more" / "hbk.csv"))
    assert set(analysis.outliers) == {f"Row {row}" for row in range(14)} and analysis.recommended == 0


@pytest.mark.slow
def test_bartletts_test_needs_rows_beyond_its_correction():
    table = pd.DataFrame({"a": [1.0, 2.5, 4.0], "b": [2.0, 1.5, 3.5], "w": [500, 1, 500]})
    assert analyze(table, weight="w").findings.adequacy is None


@pytest.mark.slow
def test_the_first_page_does_not_put_down_to_chance_what_far_rows_make():
    table = with_block(60, 5)
    whole, rest = (np.linalg.eigvalsh(rows.corr())[-1] / 5 for rows in (table, table[12:]))
    said = words(analyze(table), "findings")
    assert f"holds {whole:.0%} of the variation, but far rows" in said
    assert "Far rows inflate the largest component" in said and "orange mark" not in said
    assert f"finds {rest:.0%}, which unrelated variables could give" in said
    assert f"holds {rest:.0%} of the variation, which unrelated" in words(analyze(table[12:]), "findings")
