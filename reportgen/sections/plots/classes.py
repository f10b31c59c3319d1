"""Cut a column of numbers into a few classes with round bounds."""

import math

import numpy as np

from reportgen.arrays import Floats

# Equal steps show little of a skewed column, since most rows then have one colour.
_MOST_IN_A_CLASS = 0.5
_ROUND_STEPS = (1, 2, 2.5, 5, 10, 20)


def class_edges(values: Floats, most: int) -> list[float]:
    """The rising bounds between at most so many classes. A value on a bound belongs to the class above it."""
    edges = _equal_steps(float(values.min()), float(values.max()), most)
    if edges and np.bincount(np.searchsorted(edges, values, side="right")).max() <= _MOST_IN_A_CLASS * len(values):
        return edges
    # The lowest value has a class to itself if it is common, as zero often is.
    return _equal_counts(values[values > values.min()], float(values.min()), most)


def _equal_steps(low: float, high: float, most: int) -> list[float]:
    power = math.floor(math.log10((high - low) / most))
    for factor in _ROUND_STEPS:
        step = factor * 10.0**power
        multiples = range(math.floor(low / step) + 1, math.ceil(high / step))
        if len(multiples) < most:
            break
    return [round(multiple * step, 1 - power) for multiple in multiples]


def _equal_counts(values: Floats, lowest: float, most: int) -> list[float]:
    quantiles = np.unique([lowest, *np.quantile(values, np.arange(1, most) / most, method="lower")])
    # Each is rounded no further than keeps it clear of its neighbours.
    gaps = np.diff(quantiles)
    room = np.minimum(gaps, [*gaps[1:], np.inf])
    edges = {
        round(float(edge), -math.floor(math.log10(gap / 2))) for edge, gap in zip(quantiles[1:], room, strict=True)
    }
    return sorted(edges)
