"""The rotated components."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.pca.rotated_stability import RotatedStability
from reportgen.pca.rotation import Method


class Rotated(NamedTuple):
    """`matrix` turns the kept scores, at variance 1, into rotated scores of variance 1.

    `pattern` and `correlations` (the structure) have shape (variables, components), and are equal under varimax.
    `between` correlates the components with each other. `unasked` says that no option and no kind called for it.
    """

    method: Method
    unasked: bool
    names: Sequence[str]
    matrix: Floats
    pattern: Floats
    correlations: Floats
    between: Floats
    shares: Floats
    stability: Callable[[], RotatedStability | None]

    @property
    def oblique(self) -> bool:
        return self.method != "varimax"

    @property
    def communalities(self) -> Floats:
        return np.asarray(np.sum(self.pattern * self.correlations, axis=1))
