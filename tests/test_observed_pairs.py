"""Under gaps, what is said of two variables comes from the rows that have both."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import factors, words

from reportgen import analyze
from reportgen.pca.fit.moments import OneBlock
from reportgen.pca.fit.observed_pairs import observed_pairs


def holed(rows, seed=0):
    """Gaps that depend on another variable, so that no estimate of the whole table equals the observed pairs."""
    data = factors(rows, seed=seed)
    data.iloc[data.iloc[:, 0] > 0.3, 1] = np.nan
    data.iloc[np.random.default_rng(seed).random(rows) < 0.2, 4] = np.nan
    return data


@pytest.mark.parametrize("seed", range(3))
def test_weighted_pairs_are_those_of_the_shared_rows(seed):
    values, weights = holed(50, seed).to_numpy() + 1e6, np.random.default_rng(seed).lognormal(size=50)
    found = observed_pairs(OneBlock(values, weights), np.nanmean(values, axis=0))
    for pair in ([0, 1], [4, 1], [2, 3]):
        shared = ~np.isnan(values[:, pair]).any(axis=1)
        expected, rows = np.cov(values[shared][:, pair].T, aweights=weights[shared], ddof=0), shared.sum()
        assert found.rows[tuple(pair)] == rows
        assert_allclose(found.covariance[tuple(pair)], expected[0, 1] * rows / (rows - 1))
        assert_allclose(found.correlation[tuple(pair)], expected[0, 1] / np.sqrt(expected[0, 0] * expected[1, 1]))


def test_too_few_shared_rows_or_a_constant_give_no_correlation():
    gap = np.nan
    values = np.array([[1, 2, 4, 3, gap, gap], [gap, gap, 5, 1, 2, 7], [0.1, 0.1, 0.1, 0.1, 3, 9]]).T
    found = observed_pairs(OneBlock(values), np.nanmean(values, axis=0))
    assert_allclose(found.correlation, pd.DataFrame(values).corr(min_periods=3))
    assert np.isnan(found.correlation[0, 1:]).all() and np.isnan(found.covariance[0, 1])
    assert found.covariance[0, 2] == 0


@pytest.mark.slow
@pytest.mark.parametrize("rows", [80, 24_000])
def test_the_matrices_are_those_of_pandas_even_beyond_the_rows_in_memory(rows):
    data = holed(rows)
    analysis = analyze([data[:30], data[30:]])
    assert_allclose(analysis.correlation_matrix, data.corr(), atol=1e-10)
    assert_allclose(analysis.covariance_matrix, data.cov(), atol=1e-10)


@pytest.mark.slow
def test_the_strongest_pair_comes_with_its_rows():
    data = factors(60).assign(twin=lambda table: (table.iloc[:, 0] ** 3 / 20 + table.iloc[:, 0])[:40])
    said = words(analyze(data), "correlations")
    assert f"{data.corr().iloc[0, -1]:.2f}, between {data.columns[0]} and twin, in the 40 rows with both" in said
    assert "only the rows that have both values" in said


@pytest.mark.slow
@pytest.mark.slow
def test_an_index_is_tied_to_a_variable_as_its_observed_cells_are():
    data = holed(200)
    analysis = analyze(data, rank=True)
    observed = data.corrwith(analysis.ranking["index"].set_axis(data.index))
    assert_allclose(analysis.findings.result.ranking().correlations, observed, atol=1e-6)
    assert abs(analysis.findings.components.correlations[1, 0] - observed.iloc[1]) > 0.05


def test_parts_that_were_never_measured_together_have_no_ratio():
    parts = pd.DataFrame(100 * np.random.default_rng(0).dirichlet([6] * 6, 40), columns=list("abcdef"))
    parts.iloc[:20, 4] = parts.iloc[20:, 5] = np.nan
    said = words(analyze(parts, kind="composition"), "ratios")
    assert "steadiest ratio" in said and "e to f" not in said and "f to e" not in said
