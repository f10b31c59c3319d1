"""A code such as -999 is a gap where its column shows that it is no value, and a number elsewhere."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tables import factors, words

from reportgen import analyze

SIZES = (factors(40, (4,)) * 2 + 10).round(2).set_axis(["length", "width", "mass", "depth"], axis=1)


def having(code, cells, table=SIZES):
    table = table.copy()
    for row, name in cells:
        table.loc[table.index[row], name] = code
    return table


CODES = {
    "once, far away": (-999, [(3, "mass")], SIZES),
    "twice, among large amounts": (-99, [(3, "mass"), (8, "mass")], SIZES * 1000),
    "among values of both signs": (-9999, [(3, "mass"), (5, "width")], SIZES - 10),
    "a round one in several columns": (-200, [(3, "mass"), (3, "width"), (9, "depth")], SIZES),
}
VALUES = {
    "one small loss": (-99, [(3, "mass")], SIZES * 1000),
    "among other losses": (-99, [(3, "mass"), (8, "mass")], (SIZES - 10) * 15),
    "a round one in one column": (-200, [(3, "mass"), (8, "mass")], SIZES),
}


@pytest.mark.parametrize("kind", CODES)
@pytest.mark.slow
def test_a_code_gives_the_result_of_an_empty_cell(kind):
    code, cells, table = CODES[kind]
    analysis = analyze(having(code, cells, table))
    assert_allclose(analysis.eigenvalues, analyze(having(np.nan, cells, table)).eigenvalues)
    assert f"{code} was read as a code" in words(analysis)


@pytest.mark.parametrize("kind", VALUES)
def test_what_could_be_a_value_stays_one(kind):
    assert analyze(having(*VALUES[kind])).findings.gaps is None


@pytest.mark.slow
def test_a_listed_code_adds_to_the_guess():
    table = having(77, [(5, "width")], having(-999, [(3, "mass")]))
    expected = having(np.nan, [(5, "width"), (3, "mass")])
    assert_allclose(analyze(table, na_value=77).eigenvalues, analyze(expected).eigenvalues)


def test_a_code_can_be_declared_a_value():
    table = having(-999, [(3, "mass")])
    assert_allclose(analyze(table, keep_value=-999).means["mass"], table["mass"].mean())


def test_a_new_row_has_the_same_code():
    table = having(-999, [(3, "mass")])
    analysis = analyze(table)
    assert_allclose(analysis.project(table.iloc[3:4]).iloc[0, 0], analysis.scores.iloc[3, 0])
