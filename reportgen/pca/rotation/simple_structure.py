"""Whether a rotation shows groups of variables that the components themselves mix up."""

import numpy as np

from reportgen.arrays import Floats
from reportgen.pca.fit.decomposition import Fit
from reportgen.pca.resampling.bootstrap import near_ties
from reportgen.pca.rotation.rotating import CROSS_LOADING, Rotation

# Three variables that load this much make a solid component (Costello and Osborne 2005).
_STRONG, LEAST_MEMBERS = 0.5, 3
# A structure is simple if so many variables load strongly on one component and on no other. Components are mixed if
# at most half do.
_SIMPLE, _MIXED = 0.8, 0.5
# Components that correlate more share half of their variance, and are better told as one.
_DISTINCT = 0.7
# With fewer rows a structure is often simple by luck. With more variables or components, it cannot be told by names.
_LEAST_ROWS, _ROWS_PER_VARIABLE = 50, 3
_MOST_VARIABLES, _MOST_COMPONENTS = 100, 10
# A smaller component is a detail of the larger ones, and no group of variables.
_LEAST_EIGENVALUE = 0.7


def might_be_simple(fit: Fit, components: int, rows: float) -> bool:
    """Whether a rotation is worth trying unasked. The table is worth so many independent `rows`."""
    variables = len(fit.scale)
    return (
        2 <= components <= min(_MOST_COMPONENTS, variables // LEAST_MEMBERS)
        and variables <= _MOST_VARIABLES
        and rows >= max(_LEAST_ROWS, _ROWS_PER_VARIABLE * variables)
        and fit.eigenvalues[components - 1] >= _LEAST_EIGENVALUE
    )


def clarifies(rotation: Rotation, fit: Fit, rows: float) -> bool:
    """Whether the rotated structure is simple, where the components are mixed or nearly tied."""
    sizes, components = np.abs(rotation.pattern), len(rotation.variances)
    members = np.bincount(sizes.argmax(axis=1)[sizes.max(axis=1) >= _STRONG], minlength=components)
    distinct = np.abs(rotation.between - np.eye(components)).max() <= _DISTINCT
    if _simple_share(sizes) < _SIMPLE or members.min() < LEAST_MEMBERS or not distinct:
        return False
    tied = near_ties(fit.eigenvalues, rows)[: components - 1].any()
    return bool(tied or _simple_share(np.abs(fit.axes(components).correlations)) <= _MIXED)


def _simple_share(sizes: Floats) -> float:
    ranked = np.sort(sizes, axis=1)
    return float(np.mean((ranked[:, -1] >= _STRONG) & (ranked[:, -2] < CROSS_LOADING)))
