"""Names for the array types in signatures, and the one way to find an array's largest values."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.signedinteger]
Flags = NDArray[np.bool_]


def largest(values: Floats, count: int) -> Ints:
    """The positions of the `count` largest values, from the top. Equals keep their order. The rest is not sorted."""
    contenders = np.arange(len(values))
    if 0 < count < len(values):
        # A gap sorts last, and is no contender unless there are too few others.
        contenders = np.flatnonzero(~(-values > np.partition(-values, count - 1)[count - 1]))
    return contenders[np.argsort(-values[contenders], kind="stable")[:count]]
