"""The quick ways of the engine give what the plain ones do."""

import numpy as np
import pytest

from reportgen.pca.leading import followed_eigenvectors
from reportgen.pca.stacks import inverses


@pytest.mark.parametrize(("size", "count"), [(1, 50), (3, 5), (5, 200), (12, 200)])
def test_stacked_inverses_are_lapacks(size, count):
    roots = np.random.default_rng(size).normal(size=(count, size, size + 3))
    systems = roots @ roots.swapaxes(1, 2) * np.arange(1, size + 1)
    found = inverses(systems.transpose(1, 2, 0)).transpose(2, 0, 1)
    np.testing.assert_allclose(found, np.linalg.inv(systems), rtol=1e-8, atol=1e-12)


def test_followed_eigenvectors_track_a_matrix_whose_diagonal_shrinks():
    rng = np.random.default_rng(0)
    matrix = np.corrcoef((rng.normal(size=(500, 3)) @ rng.normal(size=(3, 90)) + rng.normal(size=(500, 90))).T)
    earlier = followed_eigenvectors(matrix, 3, None)[1]
    reduced = matrix - np.diag(rng.uniform(0, 0.5, 90))
    values, vectors = followed_eigenvectors(reduced, 3, earlier)
    exact_values, exact_vectors = np.linalg.eigh(reduced)
    assert vectors.shape[1] < 90
    np.testing.assert_allclose(values[-3:], exact_values[-3:], rtol=1e-8)
    np.testing.assert_allclose(np.abs(vectors[:, -3:]), np.abs(exact_vectors[:, -3:]), atol=1e-5)
