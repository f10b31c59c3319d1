"""Find rows that hide each other: together they bend an ordinary fit until none of them looks unusual."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.pca import shapes
from reportgen.pca.fit.leading import leading_components

# The fit rests on this share of the rows.
_CORE = 0.75
# Rows are set apart by their distance alone if they are at most this share of at least so many. More could be one side
# of a cloud, and a fit to part of a smaller table is too noisy. Those must also be a block, beyond an empty stretch.
MOST_STRAYS, _LEAST_FOR_STRAYS = 0.125, 60
# The nearest row of a block is this many times as far out as any other row. Equal clusters are closer than that.
_BLOCK_GAP = 1.5
# Not even a long tail leaves such a gap behind so many rows.
_NO_TAIL = 10
# So few far rows cannot hide each other.
TOO_FEW_TO_HIDE = 2
# A level of a category is a group in its own right with this share of the rows, and at least so many.
_GROUP_SHARE, _LEAST_IN_A_GROUP = 0.05, 5
# A covariance matrix needs so many rows per dimension.
_ROWS_PER_DIMENSION = 8
# Rows that bend the fit do so within its leading components.
_MOST_DIMENSIONS = 15
_MOST_STEPS = 10
_FITTED_ROWS = 3000
# The chance that a normal table has any row set apart.
_FALSE_ALARMS = 0.005


def rows_apart(values: Floats, worth: float) -> Flags:
    """The rows that lie far from a reweighted minimum covariance determinant fit (Rousseeuw and Van Driessen 1999).

    `worth` is the number of independent rows that they amount to. Gaps count as average.
    """
    rows, width = values.shape
    nobody = np.zeros(rows, bool)
    dimensions = min(width, _MOST_DIMENSIONS, int(worth) // _ROWS_PER_DIMENSION)
    if worth < shapes.LEAST_ROWS:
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
    block = _far_block(standard, apart)
    only_strays = max(apart.mean(), block.mean()) <= MOST_STRAYS and worth >= _LEAST_FOR_STRAYS
    return apart if only_strays else block


def outside_groups(apart: Flags, categories: Sequence[Ints]) -> Flags:
    """Without the rows of any sizeable level that mostly lies apart, as a species may: that is a pattern."""
    left = apart.copy()
    for codes in categories:
        for level in np.unique(codes[apart]):
            members = codes == level
            if members.sum() >= max(_GROUP_SHARE * len(codes), _LEAST_IN_A_GROUP) and apart[members].mean() > 0.5:
                left[members] = False
    return left


def _far_block(standard: Floats, apart: Flags) -> Flags:
    """The most rows that an empty stretch parts from the others. If they are few, all must be `apart` as well."""
    distances = np.linalg.norm(standard - np.median(standard[:_FITTED_ROWS], axis=0), axis=1)
    farthest = np.argsort(-distances)[: int((1 - _CORE) * len(apart)) + 1]
    sizes = np.arange(1, len(farthest))
    beyond_a_gap = distances[farthest[:-1]] > _BLOCK_GAP * distances[farthest[1:]]
    no_chance = (sizes >= _NO_TAIL) | np.logical_and.accumulate(apart[farthest[:-1]])
    block = np.zeros(len(apart), bool)
    block[farthest[: sizes[beyond_a_gap & no_chance & (sizes > TOO_FEW_TO_HIDE)].max(initial=0)]] = True
    return block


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
