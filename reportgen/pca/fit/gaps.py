"""Covariances from a table with gaps. Filled cells have no noise, so the filled table's own are too strong."""

from dataclasses import replace

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.pca.fit.decomposition import Fit, with_covariance, with_variances
from reportgen.pca.fit.impute import FARTHEST, Imputer
from reportgen.pca.fit.observed_pairs import LEAST_TOGETHER
from reportgen.pca.fit.restraint import bounds_on_estimates
from reportgen.pca.fit.stacked_systems import inverses
from reportgen.pca.shapes import standardising

# A full covariance matrix needs this many rows per variable, and costs too much beyond so many variables.
_ROWS_PER_VARIABLE, _MOST_VARIABLES = 2, 200
# A test needs fewer rounds than the figures that a report prints.
_MOST_ROUNDS, ROUNDS_FOR_A_TEST = 40, 10
# No correlation moves by more than this in the last round, which is below what a report shows.
_SETTLED = 2e-4
# For a test, it is enough that no variable's unexplained variance moves by more than this share.
_SETTLED_FOR_A_TEST = 0.01
# The operations that one round may take: about a fiftieth of a second.
_ROUND_COST = 30_000_000


def can_estimate(rows: int, width: int) -> bool:
    return width <= _MOST_VARIABLES and rows >= _ROWS_PER_VARIABLE * width


def affordable_rows(values: Floats) -> int:
    """How many rows like these `expected_covariance` can take, and stay quick."""
    width, gaps = values.shape[1], np.count_nonzero(np.isnan(values), axis=1)
    return max(int(_ROUND_COST / np.mean(gaps**3 + 30 * gaps**2 + width**2)), 10 * width)


def expected_covariance(
    values: Floats, weights: Floats | None = None, test_rounds: int | None = None
) -> tuple[Floats, Floats]:
    """The covariance matrix by EM (Dempster, Laird and Rubin 1977), and the table with its gaps filled by it.

    Each round fills the gaps by regression on the row's other cells, and adds back the variance that this leaves
    unexplained. A small ridge keeps the regressions from fitting noise. `test_rounds` asks for a rougher result.
    """
    rows, width = values.shape
    gaps = np.isnan(values)
    shares = np.full(rows, 1 / rows) if weights is None else weights / weights.sum()
    start, origin, unit = standardising(values, weights)
    # Rows with equally many gaps are solved together.
    counts = np.count_nonzero(gaps, axis=1)
    batches = [np.flatnonzero(counts == count) for count in np.unique(counts[counts > 0])]
    holes = [np.nonzero(gaps[batch])[1].reshape(len(batch), -1).T.copy() for batch in batches]
    everywhere, missing_shares, missing = np.flatnonzero(gaps), shares @ gaps, gaps.mean()
    # Each row is weighted once and for all, which the regressions do not notice.
    roots = np.sqrt(np.maximum(shares, 1e-200))
    mean, filled = np.zeros(width), np.multiply(start, roots[:, None], order="C")
    covariance, noise = filled.T @ filled, np.zeros(width)
    np.fill_diagonal(covariance, 1)
    for _ in range(test_rounds or _MOST_ROUNDS):
        sizes, vectors = np.linalg.eigh(covariance)
        ridge = max(float(np.median(sizes)) * width * missing / rows, 1e-9)
        precision = vectors / (np.maximum(sizes, 0) + ridge) @ vectors.T
        filled.put(everywhere, 0)
        pulls, unexplained = filled @ precision, np.zeros(width * width)
        for batch, columns in zip(batches, holes, strict=True):
            pairs, cells = columns[:, None] * width + columns, batch * width + columns
            left = inverses(precision.take(pairs))
            filled.put(cells, -np.einsum("jki,ki->ji", left, pulls.take(cells)))
            unexplained += np.bincount(pairs.ravel(), (left * shares[batch]).ravel(), width * width)
        shift = roots @ filled
        filled -= np.outer(roots, shift)
        mean += shift
        previous, covariance = covariance, filled.T @ filled + unexplained.reshape(width, width)
        covariance -= np.diag(ridge * missing_shares)
        earlier_noise, noise = noise, 1 / np.diag(precision)
        will_do = test_rounds and np.abs(earlier_noise / noise - 1).max() < _SETTLED_FOR_A_TEST
        if will_do or np.abs(covariance - previous).max() < _SETTLED:
            break
    return covariance * np.outer(unit, unit) * rows / (rows - 1), (filled / roots[:, None] + mean) * unit + origin


def completed(fit: Fit, values: Floats, filler: Imputer, weights: Floats | None, observed_sd: Floats) -> Fit:
    """The `fit` of a table that `filler` has filled, with the covariances that it would have without gaps.

    `values` are rows of it in a fair order. If they are not all, they show how much the filling has changed.
    """
    some = values[: affordable_rows(values)]
    known = np.count_nonzero(~np.isnan(some), axis=0)
    if fit.moments.covariance is None or not can_estimate(*some.shape) or not LEAST_TOGETHER <= known.min() < len(some):
        return with_variances(fit, np.maximum(observed_sd, fit.moments.sd) ** 2)
    their_weights = None if weights is None else weights[: len(some)]
    as_filled = _covariance(filler.fill(some.copy()), their_weights)
    covariance = fit.moments.covariance + _restrained_covariance(some, their_weights) - as_filled
    # The correction is an estimate, and may leave a direction with less than no variance.
    units = np.outer(fit.moments.sd, fit.moments.sd)
    sizes, vectors = np.linalg.eigh(covariance / np.where(units > 0, units, 1))
    return with_covariance(fit, vectors * np.maximum(sizes, 0) @ vectors.T * units)


def _restrained_covariance(values: Floats, weights: Floats | None) -> Floats:
    """EM's, with the estimates kept from running beyond what was observed."""
    covariance, filled = expected_covariance(values, weights)
    unexplained = covariance - _covariance(filled, weights)
    _, mean, sd = standardising(values, weights)
    # A variable's range may itself be cut short by its gaps, so estimates may go as far as a normal one would.
    low = np.fmin(np.fmin.reduce(values), mean - FARTHEST * sd)
    high = np.fmax(np.fmax.reduce(values), mean + FARTHEST * sd)
    np.clip(filled, low, high, out=filled)
    np.clip(filled, *bounds_on_estimates(values, filled, weights, unexplained), out=filled, where=np.isnan(values))
    drawn_in = _covariance(filled, weights) + unexplained
    # Estimates that were drawn in are less certain, so the variable keeps its observed variance, as noise.
    np.fill_diagonal(drawn_in, np.maximum(np.diag(drawn_in), np.minimum(np.diag(covariance), sd**2)))
    return drawn_in


def restrained(filler: Imputer, values: Floats, weights: Floats | None) -> Imputer:
    """With bounds under which the filled `values` have no link that the observed ones contradict."""
    if values.shape[1] > _MOST_VARIABLES or not len(filler.shrinkage):
        return filler
    low, high = bounds_on_estimates(values, filler.fill(values.copy()), weights)
    return replace(filler, low=np.clip(filler.low, low, high), high=np.clip(filler.high, low, high))


def _covariance(filled: Floats, weights: Floats | None) -> Floats:
    return np.asarray(np.cov(filled.T, aweights=weights, ddof=0) * len(filled) / (len(filled) - 1))


def rows_together(values: Floats) -> Floats:
    """For each pair of variables, the rows in which both are known."""
    known = (~np.isnan(values)).astype(np.float32)
    return np.asarray(known.T @ known, float)


def never_together(values: Floats) -> Flags:
    """Which pairs of variables share too few rows to have a correlation."""
    known = ~np.isnan(values)
    # Two variables that are each known in over half of the rows must share some.
    sparse = np.flatnonzero(2 * known.sum(axis=0) < len(values) + LEAST_TOGETHER)
    apart = np.zeros((values.shape[1],) * 2, bool)
    if len(sparse):
        apart[sparse] = known[:, sparse].T.astype(np.float32) @ known < LEAST_TOGETHER
    np.fill_diagonal(apart, False)
    return apart | apart.T


def pairwise_correlations(columns: Floats, known: Floats) -> Floats:
    """Each pair's correlation over the rows that it shares, or 0 if there are too few.

    `columns` has shape (..., variables, rows), is centred, and has 0 where `known` has.
    """
    crossed = columns @ columns.swapaxes(-1, -2)
    squares = (columns * columns) @ known.T
    spread = np.sqrt(squares * squares.swapaxes(-1, -2))
    return np.asarray(crossed / np.where((spread > 0) & (known @ known.T >= LEAST_TOGETHER), spread, np.inf))
