"""Limits for Hotelling's T² (far out along the components) and Q (far from them)."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats

# The chance that a clean normal table has any row beyond either limit.
FALSE_ALARMS = 0.02


@dataclass(frozen=True)
class Limits:
    """A limit is None where its statistic does not exist: T² with no components, Q with all of them."""

    components: int
    t2: float | None
    q: float | None


def outlier_limits(eigenvalues: Floats, components: int, rows: int) -> Limits:
    from scipy.special import betainccinv

    residual = eigenvalues[components:]
    has_t2 = 0 < components < rows - 1
    has_q = residual.sum() > 1e-10 * eigenvalues.sum()
    tail = FALSE_ALARMS / rows / max(has_t2 + has_q, 1)
    t2 = (rows - 1) ** 2 / rows * betainccinv(components / 2, (rows - components - 1) / 2, tail) if has_t2 else None
    return Limits(
        components,
        None if t2 is None else float(t2),
        _q_limit(residual, rows - 1 - components, tail) if has_q else None,
    )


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
