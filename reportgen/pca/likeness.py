"""Evidence that rows depend on each other, by which a time or a subject column is chosen."""

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.pca import shapes
from reportgen.pca.copies import scrambling
from reportgen.pca.dependence import Layout, sums_over_pairs, within

# Rows of one group are alike from this correlation up, if it is so many standard errors; fewer if that was expected.
_LEAST_ALIKE, _ERRORS, _ERRORS_IF_EXPECTED = 0.02, 3.5, 1.5
# Rows follow each other in the file if three quarters of the components have this lag-1 correlation, and if that is
# so many standard errors. Sorting by a variable or a category gives it to the leading components only.
_SERIAL_LAG, _SERIAL_ERRORS = 0.25, 3.0
_LEAST_COMPONENTS = 3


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


def serial_throughout(values: Floats, runs: Ints) -> bool:
    """Whether, within these runs, rows resemble the previous ones in nearly every direction."""
    values, runs = values[: shapes.ENOUGH_ROWS], runs[: shapes.ENOUGH_ROWS]
    pairs = np.count_nonzero(runs[1:] == runs[:-1])
    if pairs < shapes.LEAST_ROWS:
        return False
    standard = shapes.standardised(within(values, runs))
    sizes, vectors = np.linalg.eigh(standard.T @ standard)
    # Smooth series have few real directions, and what lies beyond those is noise of any kind.
    real = np.flatnonzero(sizes > 1e-9 * sizes[-1])[-(pairs // 10) :]
    if len(real) < _LEAST_COMPONENTS:
        return False
    lagged = _lagged(shapes.standardised(standard @ vectors[:, real]), runs)
    return bool(np.quantile(lagged, 0.25, method="lower") > max(_SERIAL_LAG, _SERIAL_ERRORS / np.sqrt(pairs)))


def _lagged(standard: Floats, series: Ints) -> Floats:
    follows = series[1:] == series[:-1]
    return np.asarray(np.einsum("i,ij,ij->j", follows, standard[1:], standard[:-1]) / len(standard))
