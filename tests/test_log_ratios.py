"""A row with gaps is centred on the parts that it has."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from reportgen import analyze
from reportgen.pca.count.row_constraints import log_ratios


def diluted():
    """The same four parts at many dilutions, and which cells to keep. Each dilution is in each column alike."""
    dilutions = np.tile([0.1, 10.0], 10)
    known = np.ones((20, 4), bool)
    known[:2, 0] = known[2:4, 1:3] = False
    return np.outer(dilutions, [1.0, 2.0, 5.0, 9.0]), known


def test_a_dilution_leaves_no_trace_in_the_tested_form():
    parts, known = diluted()
    assert_allclose(log_ratios(np.where(known, parts, np.nan))[known], 0, atol=1e-12)


@pytest.mark.slow
def test_a_diluted_row_with_a_gap_keeps_its_scores():
    table = pd.DataFrame(100 * np.random.default_rng(0).dirichlet([8, 6, 4, 3, 2], 40), columns=list("abcde"))
    analysis = analyze(table, kind="composition", components=2)
    rows = table[:5].assign(c=np.nan)
    assert_allclose(analysis.project(rows / 7), analysis.project(rows), atol=1e-9)
