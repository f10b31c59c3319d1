"""The first few components of a matrix, for refits where the exact engine would be wasted."""

import numpy as np

from reportgen.arrays import Floats

_EXACT_SIDE = 300
_SPARE = 10
# A matrix with fewer rows for each vector that is followed is as quickly decomposed whole.
_TIMES_THE_FOLLOWED = 6


def leading_components(matrix: Floats, count: int, start: Floats) -> tuple[Floats, Floats]:
    """The largest eigenvalues of `matrix.T @ matrix`, and their vectors. `start` is a guess at the vectors."""
    rows, width = matrix.shape
    if width <= min(rows, _EXACT_SIDE):
        values, vectors = np.linalg.eigh(matrix.T @ matrix)
        return values[::-1][:count], vectors[:, ::-1][:, :count]
    if rows <= _EXACT_SIDE:
        basis = np.linalg.eigh(matrix @ matrix.T)[1][:, ::-1][:, :count]
    else:
        # Subspace iteration (Halko, Martinsson and Tropp 2011); spare directions let a new component emerge.
        basis = matrix @ np.column_stack([start, np.random.default_rng(0).normal(size=(width, _SPARE))])
        for _ in range(3):
            basis = np.linalg.qr(matrix @ (matrix.T @ np.linalg.qr(basis)[0]))[0]
    images = matrix.T @ basis
    values, turn = np.linalg.eigh(images.T @ images)
    values = np.maximum(values[::-1][:count], 1e-300)
    return values, images @ turn[:, ::-1][:, :count] / np.sqrt(values)


def followed_eigenvectors(matrix: Floats, count: int, earlier: Floats | None) -> tuple[Floats, Floats]:
    """At least the `count` largest eigenvalues of a symmetric matrix, ascending, and their vectors.

    `earlier` are the vectors that this gave for a matrix close to it. The new ones are sought among those and their
    first two images, which for a large matrix is far quicker than starting afresh.
    """
    followed = count + _SPARE // 2
    if earlier is None or not count or len(matrix) < _TIMES_THE_FOLLOWED * followed:
        values, vectors = np.linalg.eigh(matrix)
        return values, vectors
    start = earlier[:, -followed:]
    image = matrix @ start
    basis = np.linalg.qr(np.column_stack([start, image, matrix @ image]))[0]
    values, turn = np.linalg.eigh(basis.T @ matrix @ basis)
    return values, basis @ turn
