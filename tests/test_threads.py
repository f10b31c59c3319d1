"""Work on a second thread gives what one thread would, and leaves the process as it was."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

from reportgen.threads import beside, in_halves, in_turn


def matrix_threads():
    return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")


@pytest.mark.parametrize("count", [1, 2, 7, 401])
def test_halves_give_the_whole_in_its_order(count):
    stack = np.random.default_rng(count).normal(size=(count, 120, 120))
    assert_array_equal(in_halves(lambda some: some.sum(axis=2), stack), stack.sum(axis=2))


def test_two_threads_share_the_cores_until_the_last_has_finished():
    with threadpool_limits(4):
        if matrix_threads() != 4:
            pytest.skip("This build of NumPy has a fixed number of threads.")
        outer = in_turn(lambda _: matrix_threads(), range(5))
        assert next(outer) == 2
        with pytest.raises(ZeroDivisionError), beside(lambda: 1 / 0) as failing:
            failing.result()
        assert list(outer) == [2] * 4
        assert matrix_threads() == 4
