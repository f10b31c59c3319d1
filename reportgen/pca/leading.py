"""The first few components of a matrix, for refits where the exact engine would be wasted."""

import numpy as np

from reportgen.arrays import Floats

_EXACT_SIDE = 300
_SPARE = 10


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
