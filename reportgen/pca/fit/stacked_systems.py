"""Many small linear systems at once. The systems run along the last axis."""

import numpy as np

from reportgen.arrays import Floats

# LAPACK's cost per call outweighs the arithmetic of systems up to this size, if there are this many for each unknown.
_SMALL, _MANY = 8, 10


def solved(systems: Floats, right: Floats) -> Floats:
    """Shapes (k, k, n) and (k, r, n). Each system is positive definite but for a scaling, so none needs pivoting."""
    size, _, count = systems.shape
    if size > _SMALL or count < _MANY * size:
        return np.asarray(np.linalg.solve(systems.transpose(2, 0, 1), right.transpose(2, 0, 1)).transpose(1, 2, 0))
    both = np.concatenate([systems, right], axis=1)
    for pivot in range(size):
        row = both[pivot, pivot + 1 :] / both[pivot, pivot]
        # One equation at a time stays in the processor's cache.
        for equation in both:
            equation[pivot + 1 :] -= equation[pivot] * row
        both[pivot, pivot + 1 :] = row
    return both[:, size:]


def inverses(systems: Floats) -> Floats:
    return solved(systems, np.broadcast_to(np.eye(len(systems))[:, :, None], systems.shape))
