"""Measures of rows that are taken as curves. `curves` has shape (curves, points), with NaN at the gaps."""

import numpy as np

from reportgen.arrays import Floats

# So many curves stand for all. Long ones are measured so precisely that fewer show how smooth they are.
CURVES_READ = 60
_POINTS_READ, _LEAST_CURVES = 120_000, 9


def smoothness(curves: Floats) -> float:
    """The correlation of each point with the next, in the typical curve.

    A few wild points at a detector's edge spoil that of the values, and a noisy baseline that of their ranks, so the
    higher of the two is taken.
    """
    values = _standard(curves)
    values = values[:: max(len(values) // max(_POINTS_READ // curves.shape[1], _LEAST_CURVES), 1)]
    if not len(values):
        return 0
    # Equal values share a rank, or their order would make a curve of them.
    ranks = _standard(np.array([np.searchsorted(np.sort(curve), curve) for curve in values], float))
    return max(1 - float(np.median(np.sum(np.diff(each) ** 2, axis=1))) / 2 for each in (values, ranks))


def likeness(curves: Floats) -> float:
    """The correlation between two typical curves."""
    values = _standard(curves)
    return float(np.median((values @ values.T)[np.triu_indices(len(values), 1)])) if len(values) > 1 else 0


def _standard(curves: Floats) -> Floats:
    """The curves that vary, each with a mean of 0 and a length of 1. A gap is put at the mean."""
    curves = curves[:CURVES_READ]
    known = ~np.isnan(curves)
    means = np.nansum(curves, axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    centred = np.where(known, curves - means, 0)
    lengths = np.linalg.norm(centred, axis=1)
    return np.asarray(centred[lengths > 0] / lengths[lengths > 0, None])
