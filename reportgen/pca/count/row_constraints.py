"""What ties the cells of one row together without being a pattern: a constant sum, and the row's own noisiness."""

from typing import Literal

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.pca.fit import gaps
from reportgen.pca.fit.decomposition import leading_run
from reportgen.pca.fit.leading import leading_components
from reportgen.pca.shapes import LEAST_ROWS, standardised

# "parts" are positive shares of a whole. "sum" is any other constant sum, as of ranks or of log-ratios.
Closure = Literal["open", "parts", "sum"]

# Rounded shares miss their total by this fraction of what unrelated parts would.
_CLOSED = 0.1
# More variables than the larger number are channels or genes that a step has levelled, and no parts of a whole.
_LEAST_PARTS, _MOST_PARTS = 3, 200
# With more zeros than this, logarithms would mostly show how the zeros were replaced.
_MOST_ZEROS = 0.25
# A zero is replaced by this fraction of the part's least value (Martín-Fernández and others 2003).
_BELOW_LEAST = 0.65
# Rows differ in noisiness if the variance of their log distances exceeds that of normal rows by this much, and by
# this many standard errors.
_UNEVEN, _UNEVEN_ERRORS = 0.04, 4.0
# Where rows are too few for distances that allow for all correlations, up to so many components are taken out,
# each this many times larger than noise would make it.
_TAKEN_OUT, _CLEARLY_REAL = 10, 1.5
# In a smaller table, the scales would be mostly noise themselves.
_LEAST_CELLS = 500
# So many rows of a long table can show that it is nowhere near uneven, and spare it the full test.
_TRIAL_ROWS, _TRIAL_ROWS_PER_VARIABLE = 1500, 20


def closure_of(values: Floats) -> Closure:
    totals = values.sum(axis=1)
    complete = ~np.isnan(totals)
    if not _LEAST_PARTS <= values.shape[1] <= _MOST_PARTS or np.count_nonzero(complete) < LEAST_ROWS // 2:
        return "open"
    rows = values if complete.all() else values[complete]
    # The sum must vary far less than the parts do, and than the typical part: two large ones that cancel are a pattern.
    variances = rows.var(axis=0)
    if totals[complete].var() > _CLOSED**2 * np.median(variances) * rows.shape[1]:
        return "open"
    # Ranks and points to be shared out are whole and small, and differ by steps rather than by ratios.
    stepped = rows.max() <= values.shape[1] and np.array_equal(rows, np.round(rows))
    return "parts" if rows.min() >= 0 and np.mean(rows == 0) <= _MOST_ZEROS and not stepped else "sum"


def log_ratios(parts: Floats) -> Floats:
    """Centred log-ratios (Aitchison 1982). A row with gaps is centred on the parts that it has."""
    least = np.where(parts > 0, parts, np.inf).min(axis=0)
    logs = np.log(np.maximum(parts, _BELOW_LEAST * np.where(np.isfinite(least), least, 1)))
    known = ~np.isnan(logs)
    logs -= np.nansum(logs, axis=0) / np.maximum(known.sum(axis=0), 1)
    return np.asarray(logs - (np.nansum(logs, axis=1) / np.maximum(known.sum(axis=1), 1))[:, None])


def row_scales(values: Floats, fair: Ints) -> Floats | None:
    """How noisy each row is, or None if the rows differ no more than normal ones do.

    The scales are those of a multivariate t distribution, whose degrees of freedom match the spread of the distances.
    `fair` orders the rows so that the first few are a fair sample.
    """
    if len(values) < LEAST_ROWS or values.size < _LEAST_CELLS:
        return None
    if len(values) >= 2 * (tried := max(_TRIAL_ROWS, _TRIAL_ROWS_PER_VARIABLE * values.shape[1])):
        excess, error, _ = _unevenness(*_squared_distances(values[fair[:tried]]))
        if excess + _UNEVEN_ERRORS * error < _UNEVEN:
            return None
    squares, freedom = _squared_distances(values)
    excess, error, typical = _unevenness(squares, freedom)
    if excess < max(_UNEVEN, _UNEVEN_ERRORS * error):
        return None
    tail_freedom = 1 + 2 / excess
    return np.asarray(np.sqrt((tail_freedom + squares / typical) / (tail_freedom + freedom)))


def _unevenness(squares: Floats, freedom: Floats) -> tuple[float, float, float]:
    """The variance of the log distances beyond that of normal rows, its standard error, and the typical square."""
    from scipy.special import polygamma

    usable = (freedom >= 2) & (squares > 0)
    if np.count_nonzero(usable) < LEAST_ROWS:
        return 0, np.inf, 1
    each, rows = np.unique(freedom[usable], return_counts=True)
    expected = float(np.average(polygamma(1, each / 2), weights=rows))
    ratios = squares[usable] / freedom[usable]
    return float(np.log(ratios).var()) - expected, expected * np.sqrt(3 / len(squares)), float(np.median(ratios))


def _squared_distances(values: Floats) -> tuple[Floats, Floats]:
    """Each row's squared distance from the centre, in a measure that no strong pattern dominates, and its freedom."""
    rows, width = values.shape
    known = ~np.isnan(values)
    freedom = known.sum(axis=1).astype(float)
    standard = standardised(values)
    if gaps.can_estimate(rows, width):
        if not known.all() and rows <= gaps.affordable_rows(values):
            standard = standardised(gaps.expected_covariance(values, test_rounds=gaps.ROUNDS_FOR_A_TEST)[1])
        sizes, vectors = np.linalg.eigh(standard.T @ standard / rows)
        real = sizes > 1e-9 * sizes[-1]
        return (standard @ vectors[:, real]) ** 2 @ (1 / sizes[real]), np.minimum(freedom, real.sum())
    # On rows of equal length, a noisy row cannot make a component of its own.
    even = standard / np.maximum(np.linalg.norm(standard, axis=1, keepdims=True), 1e-300)
    most = max(min(_TAKEN_OUT, width // 4), 1)
    sizes, vectors = leading_components(even, most, even[:most].T)
    # Taking out a component of noise would shrink the rows that lie along it, and so strengthen it.
    left = rows - np.cumsum(np.concatenate([[0], sizes[:-1]]))
    count = leading_run(sizes > _CLEARLY_REAL * left / width * (1 + np.sqrt(width / rows)) ** 2)
    residuals = (standard - standard @ vectors[:, :count] @ vectors[:, :count].T) * known
    return np.einsum("ij,ij->i", residuals, residuals), np.maximum(freedom - count, 0)
