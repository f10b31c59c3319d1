"""Limits for Hotelling's T² (far out along the components) and Q (far from them)."""

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.frozen import frozen

Gross = dict[int, tuple[int, float]]

# The chance that a clean normal table has any row beyond either limit.
FALSE_ALARMS = 0.015
# Up to this many rows, one gross value can inflate its own limit and so hide from T² and Q.
SMALL_TABLE = 150
# A count or a rating is a slip if it is this many times as far from the median as any other.
_DWARFS = 8


@frozen
class Limits:
    """A limit is None where its statistic does not exist: T² with no components, Q with all of them."""

    components: int
    t2: float | None
    q: float | None


def outlier_limits(eigenvalues: Floats, components: int, rows: int, filled_share: float = 0) -> Limits:
    """Filled gaps have no noise, so the spread of complete rows is that much larger than the table's."""
    from scipy.special import betainccinv

    residual = eigenvalues[components:]
    has_t2 = 0 < components < rows - 1
    has_q = residual.sum() > 1e-10 * eigenvalues.sum()
    tail = FALSE_ALARMS / rows / max(has_t2 + has_q, 1)
    t2 = (rows - 1) ** 2 / rows * betainccinv(components / 2, (rows - components - 1) / 2, tail) if has_t2 else None
    q = _q_limit(residual, rows - 1 - components, tail) if has_q else None
    t2_limit, q_limit = (None if limit is None else float(limit / (1 - filled_share)) for limit in (t2, q))
    return Limits(components, t2_limit, q_limit)


def gross_cells(values: Floats, stepped: Flags) -> Gross:
    """Rows with a value far beyond all the others of its column: the column, and how many times over the limit.

    In a small table such a value inflates its column's spread, and so hides from T² and Q. This is Grubbs' test, for
    one to three values at a time, with a limit of at least ten standard deviations of the rest. In a `stepped`
    variable, whose tail can be long by nature, the value must also dwarf the next.
    """
    from scipy.special import stdtrit

    rows, width = values.shape
    ordered = np.sort(np.asfortranarray(values), axis=0)
    # In votes and rare counts, a lone dissent is not a slip.
    steps = np.count_nonzero(ordered[1:] != ordered[:-1], axis=0)
    continuous = np.flatnonzero(steps >= np.where(stepped, 2, min(5, rows - 1)))
    centred = values[:, continuous] - ordered[rows // 2, continuous]
    each, farthest = np.arange(len(continuous)), []
    found: Gross = {}
    for count in range(1, min(3, rows // 5) + 1):
        farthest.append(np.abs(centred).argmax(axis=0))
        suspects = centred[farthest[-1], each]
        # What is set to the median drops out of the sums below.
        centred[farthest[-1], each] = 0
        mean = centred.sum(axis=0) / (rows - count)
        scatter = np.maximum(np.einsum("ij,ij->j", centred, centred) - (rows - count) * mean**2, 0)
        limit = max(10, -stdtrit(rows - count - 1, 0.002 / width / rows**count))
        reach = np.where(stepped[continuous], _DWARFS * np.abs(centred).max(axis=0), 0)
        reach = np.maximum(limit * np.sqrt(scatter / (rows - count - 1)), reach)
        ratios = np.abs(suspects - mean) / np.where(reach > 0, reach, np.inf)
        for slot in np.flatnonzero(ratios > 1).tolist():
            for row in (int(suspect[slot]) for suspect in farthest):
                if ratios[slot] > found.get(row, (0, 0))[1]:
                    found[row] = int(continuous[slot]), float(ratios[slot])
    # If many rows have such a value, the variables are skewed and no row is special.
    return found if len(found) <= max(3, rows // 10) else {}


def _q_limit(residual: Floats, freedom: int, tail: float) -> float:
    """Box's (1954) scaled χ², raised to the saddlepoint value where its tail is too light.

    Box matches two moments, which is not enough far out in the tail when one residual eigenvalue stands out.
    """
    from scipy.special import chdtri

    first = residual.sum()
    # Sampling spreads eigenvalues out; the rows' own Q values vary only as this unbiased estimate says.
    second = max(residual @ residual - first**2 / (freedom + 1), first**2 / max(len(residual), freedom) ** 2)
    box = float(second / first * chdtri(first**2 / second, tail))
    if len(residual) >= freedom:
        return box
    spread = np.sum((residual - residual.mean()) ** 2)
    kept = np.sqrt(np.clip((second - first**2 / len(residual)) / spread, 0, 1)) if spread > 0 else 0
    return max(box, _saddlepoint(residual.mean() + kept * (residual - residual.mean()), tail))


def _saddlepoint(weights: Floats, tail: float) -> float:
    """The upper quantile of a weighted sum of χ²₁ variables (Kuonen 1999)."""
    from scipy.special import ndtri

    target, low, high = -ndtri(tail), 0.0, 0.5 / weights.max()
    for _ in range(40):
        tilt = (low + high) / 2
        tilted = weights / (1 - 2 * tilt * weights)
        value = float(tilted.sum())
        root = np.sqrt(2 * tilt * value + np.log1p(-2 * tilt * weights).sum())
        deviate = root + np.log(tilt * np.sqrt(2 * tilted @ tilted) / root) / root
        low, high = (tilt, high) if deviate < target else (low, tilt)
    return value


def distances(scaled: Floats, scores: Floats, eigenvalues: Floats) -> tuple[Floats, Floats]:
    """T² and Q of each row, given its scores on the kept components."""
    squares = scores**2
    q = np.einsum("ij,ij->i", scaled, scaled) - squares.sum(axis=1)
    return squares @ (1 / eigenvalues[: scores.shape[1]]), np.maximum(q, 0)


def excess(t2: Floats, q: Floats, limits: Limits) -> Floats:
    """How many times over its nearer limit each row is. Above 1 it is flagged."""
    return np.asarray(np.maximum(t2 / (limits.t2 or np.inf), q / (limits.q or np.inf)))


def contributions(scaled_row: Floats, weights: Floats, eigenvalues: Floats, off_plane: bool) -> Floats:
    """Each variable's part in one row's Q, or else in its T². They sum to the statistic."""
    scores = scaled_row @ weights
    if off_plane:
        return np.asarray((scaled_row - weights @ scores) ** 2)
    return np.asarray(scaled_row * (weights @ (scores / eigenvalues[: len(scores)])))
