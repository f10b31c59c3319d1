"""Varimax rotation."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.pca.fit import Axes, leading_signs


@dataclass(frozen=True)
class Rotation:
    """`matrix` turns scores of variance 1 into the rotated scores. Components are in descending `variances`."""

    matrix: Floats
    loadings: Floats
    correlations: Floats
    variances: Floats


def varimax_matrix(loadings: Floats) -> Floats:
    """Kaiser's (1958) criterion on rows of unit length, with the stopping rule of R's `stats::varimax`."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    unit = loadings / np.where(lengths > 0, lengths, 1)
    matrix, reached = np.eye(loadings.shape[1]), 0.0
    for _ in range(1000):
        turned = unit @ matrix
        squares = turned**2
        left, singular, right = np.linalg.svd(unit.T @ (turned * (squares - squares.mean(axis=0))))
        matrix = left @ right
        if singular.sum() <= reached * (1 + 1e-5):
            break
        reached = singular.sum()
    return matrix


def mostly_positive(loadings: Floats) -> Floats:
    """Each column signed so that its large loadings are, on balance, positive."""
    return np.asarray(loadings * np.where(np.sum(loadings**3, axis=0) < 0, -1, 1))


def rotate(axes: Axes, eigenvalues: Floats, components: int, name_order: Ints) -> Rotation:
    loadings = axes.weights[:, :components] * np.sqrt(eigenvalues[:components])
    matrix = varimax_matrix(loadings)
    matrix = matrix[:, np.argsort(-np.sum((loadings @ matrix) ** 2, axis=0), kind="stable")]
    matrix = matrix * leading_signs(loadings @ matrix, name_order)
    turned = loadings @ matrix
    return Rotation(matrix, turned, axes.correlations[:, :components] @ matrix, np.sum(turned**2, axis=0))
