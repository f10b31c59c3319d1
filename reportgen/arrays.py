"""Names for the array types in signatures, and searches that NumPy lacks."""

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


def distinct_rows(flags: Flags) -> tuple[Ints, Ints]:
    """The position of the first row of each pattern, and each row's pattern."""
    packed = np.ascontiguousarray(np.packbits(flags, axis=1))
    keys = packed.view(f"S{packed.shape[1]}")[:, 0]
    _, firsts, patterns = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, patterns
