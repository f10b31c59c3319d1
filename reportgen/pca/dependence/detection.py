"""Evidence that rows depend on each other, by which a time or a subject column is chosen."""

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.pca import shapes
from reportgen.pca.dependence.copies import scrambling
from reportgen.pca.dependence.row_correlations import Layout, sums_over_pairs, within

# The evidence is taken from so many variables.
PROBED = 40
# Rows of one group are alike from this correlation up, if it is so many standard errors; fewer if that was expected.
_LEAST_ALIKE, _ERRORS, _ERRORS_IF_EXPECTED = 0.02, 3.5, 1.5
# Rows follow each other in the file if three quarters of the components have this lag-1 correlation, and if that is
# so many standard errors. Sorting by a variable or a category gives it to the leading components only.
_SERIAL_LAG, _SERIAL_ERRORS = 0.25, 3.0
_LEAST_COMPONENTS = 3
# Nothing is looked for unless the typical variable has this lag-1 correlation.
_LEAST_LAG = 0.15
# Rows move in small steps if the typical variable has this lag-1 correlation, and if in two of the leading components
# the next row is clearly nearer than those a few rows on: more often than it is farther, by this share of the rows.
_PERSISTENT, _LEADING, _NEARER = 0.5, 6, 0.25
_FEW_ROWS_ON = range(4, 9)


def within_groups(values: Floats, groups: Ints, expected: bool) -> float:
    """The average correlation between two rows of one group, or 0 unless that is clearly above chance."""
    sums, pairs = sums_over_pairs(shapes.standardised(values), groups)
    least = max(_LEAST_ALIKE, (_ERRORS_IF_EXPECTED if expected else _ERRORS) / np.sqrt(max(pairs, 1)))
    correlation = float(sums.mean()) / max(pairs, 1)
    return correlation if correlation > least else 0.0


def to_previous(values: Floats, layout: Layout) -> float:
    """The average size of the lag-1 correlation in this order, with ties in an order that the values do not set."""
    order = layout.sorting(scrambling(values))
    series = layout.series(len(values))[order]
    return float(np.mean(np.abs(_lagged(shapes.standardised(within(values[order], series)), series))))


def may_be_serial(values: Floats) -> bool:
    """A quick look that rules out most tables."""
    return len(values) > shapes.LEAST_ROWS and _typical_lag(values, np.zeros(len(values), int)) > _LEAST_LAG


def serial_throughout(values: Floats, runs: Ints) -> bool:
    """Whether, within these runs, rows resemble the previous ones in nearly every direction."""
    pairs = np.count_nonzero(runs[1:] == runs[:-1])
    if pairs < shapes.LEAST_ROWS:
        return False
    # Smooth series have few real directions, and what lies beyond those is noise of any kind.
    scores = _leading_scores(values, runs, int(pairs) // 10)
    if scores.shape[1] < _LEAST_COMPONENTS:
        return False
    lagged = _lagged(shapes.standardised(scores), runs)
    return bool(np.quantile(lagged, 0.25, method="lower") > max(_SERIAL_LAG, _SERIAL_ERRORS / np.sqrt(pairs)))


def move_in_small_steps(values: Floats, runs: Ints) -> bool:
    """Whether, within these runs, a row is nearer to the next one than to those a few rows on.

    Sorting leaves close rows in a chance order in every direction but the one that was sorted by.
    """
    even = shapes.normal_scores(values)
    scores = _leading_scores(even, runs, _LEADING)
    votes = []
    for ahead, run in ((scores, runs), (scores[::-1], runs[::-1])):
        for lag in _FEW_ROWS_ON:
            rows = np.flatnonzero(run[lag:] == run[:-lag])
            votes.append(np.sign(np.abs(ahead[rows + lag] - ahead[rows]) - np.abs(ahead[rows + 1] - ahead[rows])))
    compared = np.mean([len(each) for each in votes])
    if compared < shapes.LEAST_ROWS or scores.shape[1] < 2 or _typical_lag(even, runs) < _PERSISTENT:
        return False
    return bool(np.sort(np.concatenate(votes).mean(axis=0))[-2] > max(_NEARER, _SERIAL_ERRORS / np.sqrt(compared)))


def _leading_scores(values: Floats, runs: Ints, most: int) -> Floats:
    standard = shapes.standardised(within(values, runs))
    sizes, vectors = np.linalg.eigh(standard.T @ standard)
    return np.asarray(standard @ vectors[:, np.flatnonzero(sizes > 1e-9 * sizes[-1])[-most:]])


def _typical_lag(values: Floats, runs: Ints) -> float:
    standard = shapes.standardised(within(values, runs))
    varying = standard[:, standard.any(axis=0)]
    return float(np.median(_lagged(varying, runs))) if varying.size else 0.0


def _lagged(standard: Floats, series: Ints) -> Floats:
    follows = series[1:] == series[:-1]
    return np.asarray(np.einsum("i,ij,ij->j", follows, standard[1:], standard[:-1]) / len(standard))
