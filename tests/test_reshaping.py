"""Long tables with several keys, and what is no sample under --transpose."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import eigenvalues, factors, words

from reportgen import ReportgenError, analyze

KEYS = pd.MultiIndex.from_product([["Moor", "Fen", "Heath"], [0.5, 2, 8], [1, 2]], names=["site", "hours", "take"])
WIDE = (factors(len(KEYS), (5,)) + 10 * np.arange(1, 6)).set_axis(KEYS)
LONG = WIDE.reset_index().melt(KEYS.names, var_name="ion", value_name="level")


def test_a_long_table_with_several_keys_is_not_fitted_as_it_stands():
    with pytest.raises(ReportgenError, match="--pivot 'ion' 'level'"):
        analyze(LONG)
    assert analyze(LONG, column=["hours", "level"]).rows == len(LONG)


@pytest.mark.parametrize("label", [None, "site"])
def test_the_keys_together_identify_a_pivoted_row(label):
    analysis = analyze(LONG.sample(frac=1, random_state=0), pivot=("ion", "level"), label=label)
    assert_allclose(analysis.eigenvalues, eigenvalues(WIDE))
    assert analysis.scores.index.is_unique
    assert set(analysis.groups) == set(KEYS.names)


@pytest.mark.slow
def test_a_pivot_shows_no_private_key():
    long = LONG.rename(columns={"site": "Patient name"})
    analysis = analyze(long, pivot=("ion", "level"))
    assert_allclose(analysis.eigenvalues, eigenvalues(WIDE))
    assert "Heath" not in analysis.to_html()


def test_a_pivot_that_would_be_nearly_empty_is_refused():
    lines = np.arange(24_000)
    long = pd.DataFrame({"row": lines // 2, "name": (lines // 2 + lines % 2) % 12_000}).map("k{}".format)
    with pytest.raises(ReportgenError, match="12,000 rows and 12,000 columns"):
        analyze(long.assign(value=np.sin(lines)), pivot=("name", "value"))


SAMPLES = factors(40, (6,)).set_axis(list("abcdef"), axis=1)


@pytest.mark.parametrize("heading", ["Wavelength (nm)", "zz"])
@pytest.mark.parametrize("axis", [np.arange(40) * 2.5 + 900, (1e7 / np.arange(1000, 1400, 10)).round(1)])
def test_an_axis_names_the_variables(heading, axis):
    analysis = analyze(pd.DataFrame({heading: axis}).join(SAMPLES), transpose=True)
    assert list(analysis.scores.index) == list("abcdef")
    assert_allclose(np.array(analysis.variables, float), axis)


def test_a_sorted_sample_is_no_axis():
    assert analyze(SAMPLES.sort_values("a", ignore_index=True), transpose=True).rows == 6


@pytest.mark.parametrize("heading", ["End Site", "zz"])
@pytest.mark.slow
def test_an_annotation_is_known_by_its_name_or_by_its_values(heading):
    rng = np.random.default_rng(0)
    counts = pd.DataFrame(rng.poisson(rng.lognormal(4, 1, (80, 1)), (80, 6)), columns=list("abcdef"))
    table = counts.assign(**{heading: rng.integers(10**5, 10**7, 80)}, gene=[f"G{row}" for row in range(80)])
    analysis = analyze(table, transpose=True)
    assert list(analysis.scores.index) == list("abcdef")
    assert f"Left out when the table was reshaped: {heading}." in words(analysis, "data")
