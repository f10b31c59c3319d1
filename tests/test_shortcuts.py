"""The quick ways of the engine give what the plain ones do."""

import numpy as np
import pytest

from reportgen.arrays import largest
from reportgen.pca.fit.leading import followed_eigenvectors
from reportgen.pca.fit.stacked_systems import inverses
from reportgen.table.spool import Spool
from reportgen.threads import in_turn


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


@pytest.mark.parametrize("count", [0, 1, 5, 28, 30, 31])
def test_the_largest_values_are_those_of_a_stable_sort(count):
    for seed in range(20):
        values = np.random.default_rng(seed).choice([*range(6), np.nan], 30)
        by_size = sorted(range(30), key=lambda slot: np.inf if np.isnan(values[slot]) else -values[slot])
        assert largest(values, count).tolist() == by_size[:count]


def test_threads_keep_the_order_run_little_ahead_and_pass_errors_on():
    started = []

    def work(number):
        started.append(number)
        return 10 // (20 - number)

    outcomes = in_turn(work, range(100))
    assert [next(outcomes) for _ in range(20)] == [10 // (20 - number) for number in range(20)]
    with pytest.raises(ZeroDivisionError):
        next(outcomes)
    assert max(started) < 25


def test_a_spool_that_expects_too_much_goes_to_its_file_at_once_and_keeps_the_order(monkeypatch):
    monkeypatch.setattr("reportgen.table.spool.MEMORY_BYTES", 1000)
    spool, items = Spool(expected=20), [np.full(size, size) for size in (10, 11, 1, 12)]
    for item in items:
        spool.append(item, item.nbytes)
    assert [spool[slot].tolist() for slot in range(4)] == [item.tolist() for item in items]
    assert [spool[slot] is item for slot, item in enumerate(items)] == [True, False, False, False]
