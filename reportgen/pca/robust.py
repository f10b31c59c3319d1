"""Find rows that hide each other: together they bend an ordinary fit until none of them looks unusual."""

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.pca import shapes
from reportgen.pca.leading import leading_components

# The fit rests on this share of the rows.
_CORE = 0.75
# More rows than this share are a group in their own right.
_MOST_APART = 0.125
# A covariance matrix from part of the rows is too noisy with fewer rows, in all and per dimension.
_LEAST_ROWS, _ROWS_PER_DIMENSION = 60, 8
# Rows that bend the fit do so within its leading components.
_MOST_DIMENSIONS = 15
_MOST_STEPS = 10
_FITTED_ROWS = 3000
# The chance that a normal table has any row set apart.
_FALSE_ALARMS = 0.005


def rows_apart(values: Floats, worth: float) -> Flags:
    """The few rows that lie far from a reweighted minimum covariance determinant fit (Rousseeuw and Van Driessen 1999).

    `worth` is the number of independent rows that they amount to. Gaps count as average.
    """
    rows, width = values.shape
    nobody = np.zeros(rows, bool)
    dimensions = min(width, _MOST_DIMENSIONS, int(worth) // _ROWS_PER_DIMENSION)
    if worth < _LEAST_ROWS:
        return nobody
    standard = shapes.standardised(values)
    sizes, vectors = leading_components(standard, dimensions, standard[:dimensions].T)
    real = sizes > 1e-8 * sizes[0]
    scores = standard @ (vectors[:, real] / np.sqrt(sizes[real] / rows))
    fitted = scores[:_FITTED_ROWS]
    # Far rows show in plain distance if they are few, and along one component if they are many.
    departures = np.abs(fitted - np.median(fitted, axis=0))
    departures /= np.maximum(np.median(departures, axis=0), 1e-9)
    starts = (departures**2 @ sizes[real], departures.max(axis=1))
    core = min((_concentrated(fitted, start) for start in starts), key=lambda rows: _volume(fitted[rows]))
    squares = _squared_distances(scores, fitted[core])
    # The tightest rows understate the spread, so all that are near them are taken back before the last judgement.
    near = squares <= _limit(squares, scores.shape[1], _CORE * worth, 0.01)
    squares = _squared_distances(scores, scores[near])
    apart = squares > _limit(squares, scores.shape[1], worth * near.mean(), _FALSE_ALARMS / rows)
    return apart if apart.mean() <= _MOST_APART else nobody


def _concentrated(scores: Floats, distances: Floats) -> Flags:
    core = _nearest(distances)
    for _ in range(_MOST_STEPS):
        previous, core = core, _nearest(_squared_distances(scores, scores[core]))
        if np.array_equal(previous, core):
            break
    return core


def _nearest(distances: Floats) -> Flags:
    last = int(_CORE * (len(distances) - 1))
    return np.asarray(distances <= np.partition(distances, last)[last])


def _centre_and_scatter(core: Floats) -> tuple[Floats, Floats]:
    centre = np.ones(len(core)) @ core / len(core)
    # The scores have variance 1; the trace that is added keeps a flat core from having no inverse.
    return centre, (core.T @ core / len(core) - np.outer(centre, centre) + 1e-9 * np.eye(core.shape[1]))


def _volume(core: Floats) -> float:
    return float(np.linalg.slogdet(_centre_and_scatter(core)[1])[1])


def _squared_distances(scores: Floats, core: Floats) -> Floats:
    centre, scatter = _centre_and_scatter(core)
    centred = scores - centre
    return np.asarray(np.einsum("ij,ij->i", centred @ np.linalg.inv(scatter), centred))


def _limit(squares: Floats, dimensions: int, fitted: float, tail: float) -> float:
    """The F limit for a row outside the fit, stretched if the bulk of the distances is more spread out than that."""
    from scipy.special import fdtri

    middle, upper, limit = fdtri(dimensions, max(fitted - dimensions, 2), np.array([0.4, _CORE, 1 - tail]))
    seen_middle, seen_upper = np.maximum(np.quantile(squares, [0.4, _CORE]), 1e-300)
    stretch = np.clip(np.log(seen_upper / seen_middle) / np.log(upper / middle), 1, 10)
    return float(seen_middle * (limit / middle) ** stretch)
