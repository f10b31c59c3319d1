"""T² and Q for rows that took no part in the fit.

Components lean towards the rows that made them, so a new row lies further off them than a fitted one: in a wide table,
many times further. Its limits are therefore found from rows that are held out of refits.
"""

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.fit.decomposition import Fit, fit_components
from reportgen.pca.fit.moments import OneBlock
from reportgen.pca.outliers.t2_and_q import Limits, distances

# The chance that a row like the fitted ones passes either limit. It is per row, so a flag owes nothing to the batch.
FALSE_ALARMS = 0.001
_TAIL = FALSE_ALARMS / 2
# With fewer rows than this beyond the number of components, their spread is unknown.
_SPARE_ROWS = 4
# Fewer held-out rows say too little about a tail.
_LEAST_HELD_OUT = 10
# A small table can afford more refits, and needs them: each must keep nearly all of its rows.
_SMALL_CELLS, _MANY_FOLDS, _FEW_FOLDS = 20_000, 15, 5
# The cube root makes a χ² variable normal (Wilson and Hilferty 1931). Longer tails need a lower power.
_POWERS = (1 / 3, 1 / 4, 1 / 6, 1 / 12, 1 / 100)
# Where the variables add up exactly, Q is rounding. Less than this share of the total variance never counts.
_LEAST_Q = 1e-6


@frozen
class FittedSpread:
    """`weights` has shape (variables, components). `means` and `sd` are those of the unwhitened scores."""

    weights: Floats
    means: Floats
    sd: Floats

    def distances(self, scaled: Floats, gaps: Flags) -> tuple[Floats, Floats]:
        """Each row's T² and Q. A filled gap adds nothing to Q."""
        scores = scaled @ self.weights
        _, q = distances(scaled, scores, self.sd**2)
        holed = gaps.any(axis=1)
        residuals = scaled[holed] - scaled[holed] @ self.weights @ self.weights.T
        q[holed] = np.sum(np.where(gaps[holed], 0, residuals) ** 2, axis=1)
        return np.sum(((scores - self.means) / self.sd) ** 2, axis=1), q


def spread_of(weights: Floats, eigenvalues: Floats, means: Floats, rows: int) -> FittedSpread:
    """Without centring, an eigenvalue also holds the square of its scores' mean."""
    squares = eigenvalues[: weights.shape[1]]
    variances = np.maximum(squares - means**2 * rows / (rows - 1), np.finfo(float).eps * squares)
    return FittedSpread(weights, means, np.sqrt(variances))


def normal_limits(eigenvalues: Floats, components: int, rows: int, variables: int) -> Limits:
    """The limits for normally spread rows, from the eigenvalues alone."""
    from scipy.special import fdtri

    freedom = rows - 1 - components
    if freedom + 1 < _SPARE_ROWS:
        return Limits(components, None, None)
    t2 = q = None
    if components:
        t2 = float(components * (rows**2 - 1) / rows / (freedom + 1) * fdtri(components, freedom + 1, 1 - _TAIL))
    if components < variables:
        q = _LEAST_Q * float(eigenvalues.sum())
        if (residual := eigenvalues[components:] * (rows - 1) / freedom).sum() > q:
            first = residual.sum()
            # Box's (1954) degrees of freedom, from an unbiased sum of the squared eigenvalues.
            second = max(residual @ residual - first**2 / freedom, first**2 / (variables - components))
            shape = first**2 / second
            # A new row also bears the errors of the fitted means, scales and components.
            mean = first * (rows + 1) / (rows - 3) * (1 + components / freedom)
            q = float(mean * fdtri(shape, freedom * np.sqrt(shape), 1 - _TAIL))
    return Limits(components, t2, q)


def tested_limits(
    fit: Fit, components: int, values: Floats, gaps: Flags, weights: Floats | None, usual: Flags
) -> Limits:
    """The limits for rows like `values`, whose `gaps` are filled. Those that are not `usual` are never held out.

    Neighbours are held out together, so rows that depend on each other should be neighbours.
    """
    width = values.shape[1]
    normal = normal_limits(fit.eigenvalues, components, fit.moments.rows, width)
    candidates = np.flatnonzero(usual)
    if len(candidates) < max(_LEAST_HELD_OUT, 2 * components + _SPARE_ROWS):
        return normal
    folds = min(len(candidates), _MANY_FOLDS if values.size <= _SMALL_CELLS else _FEW_FOLDS)
    found = [_held_out(fit, components, values, gaps, weights, rows) for rows in np.array_split(candidates, folds)]
    t2, q = (np.concatenate(each) for each in zip(*found, strict=True))
    # A row with gaps has fewer cells to leave something in.
    free = width - components - gaps[candidates].sum(axis=1)
    q = (q * (width - components) / np.maximum(free, 1))[free > 0]
    return Limits(components, _raised(normal.t2, t2), _raised(normal.q, q))


def _held_out(
    fit: Fit, components: int, values: Floats, gaps: Flags, weights: Floats | None, rows: Ints
) -> tuple[Floats, Floats]:
    rest = np.delete(values, rows, axis=0)
    masses = None if weights is None else np.delete(weights, rows) / np.delete(weights, rows).mean()
    if not np.ptp(rest, axis=0).any():
        return np.zeros(len(rows)), np.zeros(len(rows))
    refit = fit_components(OneBlock(rest, masses), rest.shape, fit.scaling, fit.name_order)
    axes = refit.axes(components).weights
    means = (refit.moments.mean - refit.center) / refit.scale @ axes
    # A variable that only the held-out rows vary in would have no scale.
    scale = np.where(np.ptp(rest, axis=0) > 0, refit.scale, fit.scale)
    spread = spread_of(axes, refit.eigenvalues, means, len(rest))
    return spread.distances((values[rows] - refit.center) / scale, gaps[rows])


def _raised(limit: float | None, held_out: Floats) -> float | None:
    """The normal `limit`, or the one to which the held-out distances point if that is higher."""
    from scipy.special import ndtri, stdtrit

    count = len(held_out)
    if limit is None or count < _LEAST_HELD_OUT:
        return limit
    # Only the upper half tells of the tail. It is set against the quantiles of a normal distribution.
    upper, expected = np.sort(held_out)[count // 2 :], ndtri((np.arange(count // 2, count) + 0.625) / (count + 0.25))
    power, reach = _POWERS[0], -float(ndtri(_TAIL))
    if upper[-1] > limit:
        # The rows are not normal, so the tail's shape is estimated too, and allowed its error.
        power = next((each for each in _POWERS if np.polyfit(expected, upper**each, 2)[0] <= 0), _POWERS[-1])
        reach = -float(stdtrit(count - 1, _TAIL))
    slope, middle = np.polyfit(expected, upper**power, 1)
    return max(limit, float(max(middle + slope * reach, 0) ** (1 / power)))
