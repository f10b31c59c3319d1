"""The classroom rules and adequacy tests, shown for comparison."""

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.pca.fit.decomposition import Fit, leading_run

_ELBOW_WINDOW = 30
ADEQUACY_VARIABLES = 500


@frozen
class Rules:
    """The number of components by each rule; None where a rule is not defined."""

    elbow: int | None
    cumulative: int
    above_average: int
    flat_tail: int | None
    broken_stick: int


@frozen
class Adequacy:
    """`by_variable` has each variable's own KMO."""

    kmo: float
    chi_square: float
    freedom: int
    p_value: float
    by_variable: Floats


def classroom_rules(shares: Floats, variables: int, target: float) -> Rules:
    # The stick is broken into as many pieces as there are components.
    stick = np.cumsum(1 / np.arange(len(shares), 0, -1))[::-1] / len(shares)
    return Rules(
        elbow=_elbow(shares[:_ELBOW_WINDOW]),
        cumulative=reaching(shares, target),
        above_average=int(np.sum(shares > (1 + 1e-9) / variables)),
        flat_tail=_flat_tail(shares),
        broken_stick=leading_run(shares > stick) if len(shares) > 1 else 1,
    )


def reaching(shares: Floats, target: float) -> int:
    return min(int(np.searchsorted(np.cumsum(shares), target - 1e-12)) + 1, len(shares))


def _elbow(shares: Floats) -> int | None:
    """The components before the point that lies farthest below the line from the first to the last."""
    sag = np.linspace(shares[0], shares[-1], len(shares)) - shares
    return int(sag.argmax()) if sag.max() > 1e-12 else None


def _flat_tail(shares: Floats) -> int | None:
    """The components before the tail in which no step down is over a tenth of the first component."""
    steep = np.flatnonzero(-np.diff(shares) > 0.1 * shares[0])
    if len(shares) < 3 or (len(steep) and steep[-1] == len(shares) - 2):
        return None
    return int(steep[-1]) + 1 if len(steep) else 0


def adequacy(fit: Fit, rows: float) -> Adequacy | None:
    """Kaiser-Meyer-Olkin and Bartlett's test of sphericity. Both need a correlation matrix with an inverse.

    `rows` is how many independent ones the table is worth.
    """
    from scipy.special import chdtrc

    width = len(fit.scale)
    # Bartlett's correction can use up all of a few rows.
    corrected_rows = rows - 1 - (2 * width + 5) / 6
    if fit.rank < width or rows <= width or corrected_rows <= 0 or width > ADEQUACY_VARIABLES:
        return None
    correlation = fit.correlation(np.arange(width))
    values, vectors = np.linalg.eigh(correlation)
    if values[0] < 1e-12:
        return None
    inverse = vectors / values @ vectors.T
    partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    plain_squares, partial_squares = (np.sum(each**2 * (1 - np.eye(width)), axis=0) for each in (correlation, partial))
    if plain_squares.sum() < 1e-20:
        return None
    chi_square = corrected_rows * max(-float(np.log(values).sum()), 0)
    freedom = width * (width - 1) // 2
    kmo = float(plain_squares.sum() / np.sum(plain_squares + partial_squares))
    by_variable = plain_squares / np.maximum(plain_squares + partial_squares, 1e-300)
    return Adequacy(kmo, chi_square, freedom, float(chdtrc(freedom, chi_square)), by_variable)
