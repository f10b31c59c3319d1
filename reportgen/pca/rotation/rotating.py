"""Turn the kept components so that each variable leans on as few of them as possible."""

from typing import Literal, assert_never

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.pca.fit.decomposition import Fit, leading_signs
from reportgen.pca.rotation.varimax_oblimin import oblimin_turn, promax_turn, varimax_matrix

Method = Literal["varimax", "promax", "oblimin"]

# A loading from which a variable is said to belong to a component (Stevens's rule), and the one from which it shares
# a tenth of its variance with a second (Tabachnick and Fidell's).
SALIENT, CROSS_LOADING = 0.4, 0.32


@frozen
class Rotation:
    """`turn` takes scores of variance 1 to the rotated scores. Components are in descending `variances`.

    `pattern` regresses each standardised variable on the rotated components, and `structure` correlates it with
    them; both have shape (variables, components). `between` correlates the components with each other.
    """

    method: Method
    turn: Floats
    pattern: Floats
    structure: Floats
    between: Floats
    variances: Floats

    def signed(self, before: Floats, after: Floats) -> "Rotation":
        """The same, with the principal components turned by the signs `before` and the rotated ones by `after`."""
        turn, between = self.turn * np.outer(before, after), self.between * np.outer(after, after)
        return Rotation(self.method, turn, self.pattern * after, self.structure * after, between, self.variances)


def turn_of(loadings: Floats, method: Method) -> Floats:
    """The matrix with columns of unit length that takes scores of variance 1 to rotated ones.

    `loadings` has shape (…, variables, components), so that many resamples can be turned at once.
    """
    match method:
        case "varimax":
            return varimax_matrix(loadings)
        case "promax":
            return promax_turn(loadings)
        case "oblimin":
            return oblimin_turn(loadings)
        case _:
            assert_never(method)


def rotate(fit: Fit, components: int, method: Method) -> Rotation:
    axes, roots = fit.axes(components), np.sqrt(fit.eigenvalues[:components])
    loadings = axes.weights * roots
    turn = turn_of(loadings, method)
    turned = loadings @ np.linalg.inv(turn).T
    variances = variances_of(loadings, turn)
    order = np.argsort(-variances, kind="stable")
    turn = (turn * _signs(turned, fit))[:, order]

    # Uncentred scores have a mean, which is no part of a correlation.
    rows = fit.moments.rows
    means = (fit.moments.mean - fit.center) / fit.scale @ axes.weights / roots * np.sqrt(rows / (rows - 1))
    covariance = np.eye(components) - np.outer(means, means)
    sd, turned_sd = (np.sqrt(np.maximum(np.diag(each), 1e-16)) for each in (covariance, turn.T @ covariance @ turn))
    between = turn.T @ covariance @ turn / np.outer(turned_sd, turned_sd)
    structure = np.clip(axes.correlations * sd @ turn / turned_sd, -1, 1)
    return Rotation(method, turn, structure @ np.linalg.pinv(between), structure, between, variances[order])


def variances_of(loadings: Floats, turn: Floats) -> Floats:
    """Each rotated component's part of the variance. Correlated ones share some, yet the parts add up to the whole."""
    as_in_psych: Floats = np.sum((loadings @ np.linalg.pinv(turn).T) * (loadings @ turn), axis=0)
    if as_in_psych.min() > 0:
        return as_in_psych
    # That split can be negative where components nearly coincide. Those of the nearest uncorrelated ones never are.
    left, _, right = np.linalg.svd(turn)
    return np.asarray(np.sum((loadings @ left @ right) ** 2, axis=0))


def mostly_positive(loadings: Floats) -> Floats:
    """Each column signed so that its large loadings are, on balance, positive."""
    return np.asarray(loadings * np.where(np.sum(loadings**3, axis=0) < 0, -1, 1))


def _signs(pattern: Floats, fit: Fit) -> Floats:
    """Most of a component's own variables rise with it, so that the reverse-keyed are the few. A draw goes to the
    largest loading."""
    sizes = np.abs(pattern)
    own = (sizes == sizes.max(axis=1, keepdims=True)) & (sizes >= sizes.max(axis=0) / 2)
    votes = np.sum(np.sign(pattern) * own, axis=0)
    return np.where(votes == 0, leading_signs(pattern, fit.name_order), np.sign(votes))
