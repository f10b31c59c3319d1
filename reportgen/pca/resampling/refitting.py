"""Refit under another choice, and measure how far each component moves."""

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.pca.fit.decomposition import Scaling
from reportgen.pca.fit.leading import leading_components
from reportgen.pca.matching import match_components
from reportgen.pca.rotation.rotating import Method, turn_of, variances_of


@frozen
class Refitted:
    """`scores` are given for all rows, including those that had no weight in the refit."""

    scores: Floats
    shares: Floats
    vectors: Floats

    def rotated(self, method: Method, like: Floats, weights: Floats) -> "Refitted":
        """A criterion has several peaks. The search starts nearest to the scores `like`, so that ending on another
        is not laid to the change."""
        roots = np.sqrt(np.maximum(self.shares, 1e-300))
        loadings = self.vectors * roots
        left, _, right = np.linalg.svd(_unit(self.scores, weights).T @ _unit(like, weights))
        start = left @ right
        turn = start @ turn_of(loadings @ start / np.sqrt(np.mean(loadings**2) * len(roots)), method)
        pattern, scores = loadings @ np.linalg.pinv(turn).T, self.scores / roots @ turn
        return Refitted(scores, variances_of(loadings, turn), pattern)

    def ordered(self, like: Floats, weights: Floats) -> "Refitted":
        """In the order of the scores that they are most `like`, in the rows that have `weights`."""
        order = match_components(_unit(like, weights).T @ _unit(self.scores, weights))[0]
        return Refitted(self.scores[:, order], self.shares[order], self.vectors[:, order])


@frozen
class Agreement:
    """For each original component: the absolute correlation of its scores with those of the refitted component in
    the same place, and their multiple correlation with all the refitted ones."""

    direct: Floats
    spanned: Floats


def refit(values: Floats, weights: Floats, scaling: Scaling, start: Floats) -> Refitted:
    shares = weights / weights.sum()
    mean = shares @ values
    scaled = values - mean
    sd = np.sqrt(np.einsum("i,ij,ij->j", shares, scaled, scaled))
    sd[sd <= 1e-13 * np.abs(mean)] = 0
    spread = np.ptp(values[weights > 0], axis=0) if scaling.kind == "range" else sd
    if not scaling.centred:
        scaled += mean
    scaled /= scaling.divisors(sd, spread)
    even = np.ptp(shares) == 0
    weighted = scaled if even else scaled * np.sqrt(shares)[:, None]
    eigenvalues, vectors = leading_components(weighted, start.shape[1], start)
    return Refitted(scaled @ vectors, eigenvalues / max(np.einsum("ij,ij->", weighted, weighted), 1e-300), vectors)


def agreement(original: Floats, other: Floats, weights: Floats) -> Agreement:
    ours, theirs = _unit(original, weights), _unit(other, weights)
    spanned = np.linalg.norm(theirs @ np.linalg.lstsq(theirs, ours)[0], axis=0)
    return Agreement(np.abs(np.einsum("ij,ij->j", ours, theirs)), np.minimum(spanned, 1))


def _unit(scores: Floats, weights: Floats) -> Floats:
    centred = (scores - np.average(scores, axis=0, weights=weights)) * np.sqrt(weights)[:, None]
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300))
