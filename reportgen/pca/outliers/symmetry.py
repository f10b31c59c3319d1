"""Put skewed and heavy-tailed variables on a scale where they are roughly normal, yet a slip still stands out."""

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen

# The tails are judged at these quantiles, where a few wrong values cannot reach.
_QUANTILES = (0.025, 0.25, 0.5, 0.75, 0.975)
# A normal tail is 2.9 times as long as the quartile. If even the shorter one is longer than this, both are heavy.
_HEAVY_TAIL = 3.0
# A logarithm's origin is uncertain, and one too far away would leave false alarms. It is moved only this part of the
# way from the short tail to its estimate.
_TRUSTED = 0.5


@frozen
class Symmetry:
    """These `columns` become `factor` · asinh((x − `origin`) / `knee`), as in Johnson (1949).

    That is a logarithm far from the origin and a straight line near it.
    """

    columns: Ints
    origin: Floats
    knee: Floats
    factor: Floats

    def apply(self, values: Floats) -> Floats:
        """In place."""
        values[:, self.columns] = np.arcsinh((values[:, self.columns] - self.origin) / self.knee) * self.factor
        return values


def learn_symmetry(values: Floats, misshapen: Flags) -> Symmetry:
    """Each variable keeps its standard deviation, which matters in an unscaled fit."""
    chosen = values[:, misshapen]
    ordered, known = np.sort(chosen, axis=0), np.count_nonzero(~np.isnan(chosen), axis=0)
    places = np.round(np.outer(_QUANTILES, np.maximum(known - 1, 0))).astype(int)
    lowest, lower, median, upper, highest = np.take_along_axis(ordered, places, axis=0)
    rising = highest - median >= median - lowest
    long, short = np.maximum(highest - median, median - lowest), np.minimum(highest - median, median - lowest)
    # The origin of a lognormal variable with these two tails, as a distance beyond the short one.
    beyond = _TRUSTED * short**2 / np.maximum(long - short, short / 4 + 1e-300)
    origin, knee = median + np.where(rising, -1, 1) * (short + beyond), 2 * beyond
    quartile = np.where(rising, median - lower, upper - median)
    # One variable's tails are too noisy to tell, so the typical variable decides for all.
    heavy = np.median(short / np.where(quartile > 0, quartile, np.inf)) > _HEAVY_TAIL
    # A variable that is mostly one value has no short tail at all.
    central = heavy | (short == 0)
    if central.any():
        distances = np.sort(np.where(chosen == median, np.nan, np.abs(chosen - median)), axis=0)
        typical = distances[np.count_nonzero(~np.isnan(distances), axis=0) // 2, np.arange(len(median))]
        origin, knee = np.where(central, median, origin), np.where(central, np.nan_to_num(typical, nan=1.0), knee)
    spread = np.nanstd(np.arcsinh((chosen - origin) / knee), axis=0)
    return Symmetry(np.flatnonzero(misshapen), origin, knee, np.nanstd(chosen, axis=0) / np.maximum(spread, 1e-300))
