"""Whether two tables differ, along some directions, by more than two samples of one population would.

Eigenvectors are not compared with each other, since those of close eigenvalues mix freely. Instead a direction is
multiplied by each table's covariances, as shares of its total variance. Along the direction, the product is its share.
Across it, the product is zero for as long as the direction is a component. Both are linear in the covariances, so their
noise is nearly normal, whatever the gaps between eigenvalues. The same goes for the direction of a rotated component,
except that its product across need not be zero, only the same in both tables.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.frozen import frozen
from reportgen.pca.fit.decomposition import Scaling

# The chance that two samples of one population differ in anything. Shares, averages, single weights and the weights
# as a whole each have a quarter of it.
FALSE_ALARMS = 0.05
_KINDS_OF_TEST = 4
# A spread of products rests on fourth moments, for which this many rows give one degree of freedom.
_ROWS_PER_FREEDOM = 3
# With long tails a few rows set that spread, even in a large table. Each unit of weight costs as much as having only
# so many degrees of freedom (found by simulation).
_FREEDOM_OF_TAILS = 200
# Beyond this weight, long tails show in the resamples themselves.
_NORMAL_KURTOSIS, _MOST_TAIL_WEIGHT = 3, 4
# A variance below this is rounding error, as for a figure that no resample can move.
_NO_NOISE = 1e-30
# The standard deviation of normal values, in medians of their distance from the median.
_SD_PER_MEDIAN = 1.4826
# The median makes this much use of its rows, against a standard deviation (Rousseeuw and Croux 1993).
_MEDIAN_EFFICIENCY = 0.37


class Noise(NamedTuple):
    """The standard errors of one table's product with a direction: `along` it, and for each variable `across` it."""

    along: float
    across: Floats


def across(products: Floats, direction: Floats) -> Floats:
    return np.asarray(products - np.multiply.outer(products @ direction, direction))


class Resampler:
    """`masses`, shape (resamples, rows), says how much each of the `scaled` rows counts in each resample.

    `shrink` takes the spread of the resamples to that of the whole table.
    """

    def __init__(self, scaled: Floats, masses: Floats, shrink: float, scale: Floats, scaling: Scaling) -> None:
        self._scaled, self._centred, self._shrink = scaled, scaling.centred, shrink
        self._masses = masses / masses.sum(axis=1, keepdims=True)
        self._means, squares = self._masses @ scaled, self._masses @ scaled**2
        variances = np.maximum(squares - self._means**2, 0)
        # Cancellation leaves a column that became constant with a trace of variance.
        sd = np.sqrt(np.where(variances > 1e-12 * squares, variances, 0))
        spread = np.array([np.ptp(scaled[each > 0], axis=0) for each in masses]) if scaling.kind == "range" else sd
        self._divisors = scaling.divisors(sd * scale, spread * scale) / scale
        self._totals = np.sum((variances if scaling.centred else squares) / self._divisors**2, axis=1, keepdims=True)

    @cached_property
    def tail_weight(self) -> float:
        """The variables' mean kurtosis, over the normal one. Another sample may be that many times noisier."""
        squares = (self._scaled - self._scaled.mean(axis=0)) ** 2
        kurtosis = np.mean(squares**2, axis=0) / np.maximum(squares.mean(axis=0) ** 2, np.finfo(float).tiny)
        return float(np.clip(kurtosis.mean() / _NORMAL_KURTOSIS, 1, _MOST_TAIL_WEIGHT))

    def means(self) -> Floats:
        """How each resample's means depart from the others'. Shape (resamples, variables)."""
        return self._departures(self._means)

    def products(self, direction: Floats) -> Floats:
        """The same for its product with the `direction`, once it is scaled anew."""
        scores = direction / self._divisors @ self._scaled.T
        if self._centred:
            scores -= np.sum(self._masses * scores, axis=1, keepdims=True)
        return self._departures((self._masses * scores) @ self._scaled / self._divisors / self._totals.clip(1e-300))

    def noise(self, direction: Floats) -> Noise:
        products = self.products(direction)
        return Noise(float(np.std(products @ direction, ddof=1)), across(products, direction).std(axis=0, ddof=1))

    def _departures(self, figures: Floats) -> Floats:
        return np.asarray((figures - figures.mean(axis=0)) * self._shrink)


def widening(resampled: Floats, earlier_error: Floats | float, row_ratio: float) -> Floats:
    """The factor from the present table's noise to that of a difference between the two tables.

    `row_ratio` is the number of present rows for each earlier one.

    With long tails, a table that caught an extreme row has a large error, which must count in full: the errors add.
    A small table that caught none hides its error, which only the other's rows can show: the rows are pooled.
    Either may be the case, so the larger holds.
    """
    now = np.maximum(resampled.var(axis=0, ddof=1), _NO_NOISE)
    before = np.square(earlier_error)
    return np.asarray(np.sqrt(np.maximum(now + before, now * row_ratio + before / row_ratio) / now))


@frozen
class DifferenceTest:
    """`worth` is the number of independent rows that show the noise, and `directions` the number that are tested.

    `tail_weight` is the `Resampler`'s. The differences that `chance` makes between the tables lie along its first axis.
    """

    worth: float
    directions: int
    tail_weight: float

    def margin(self, chance: Floats) -> Floats:
        """How large a difference chance can make in each of the figures."""
        from scipy.special import stdtrit

        tail = FALSE_ALARMS / _KINDS_OF_TEST / self.directions / chance[0].size / 2
        return np.asarray(-stdtrit(self._freedom(len(chance)), tail) * chance.std(axis=0, ddof=1))

    def differ_as_a_whole(self, differences: Floats, chance: Floats) -> bool:
        """Whether many small differences add up to more than chance, by a scaled χ² with the resamples' two moments."""
        from scipy.special import fdtri

        sums = np.sum(chance**2, axis=1)
        if not sums.var():
            return False
        tail = FALSE_ALARMS / _KINDS_OF_TEST / self.directions
        ratio = fdtri(2 * sums.mean() ** 2 / sums.var(), self._freedom(len(chance)), 1 - tail)
        return bool(differences @ differences > ratio * sums.mean())

    def _freedom(self, resamples: int) -> float:
        return 1 / (_ROWS_PER_FREEDOM / self.worth + 1 / resamples + (self.tail_weight - 1) / _FREEDOM_OF_TAILS)


def far_movers(moves: Floats, least: float) -> Flags:
    """Which rows moved further than the others' moves explain, on some component, and by at least `least`.

    `moves` has shape (rows, components). What all rows did together is no move of one.
    """
    from scipy.special import stdtrit

    own = np.abs(moves - np.median(moves, axis=0))
    reach = -stdtrit(_MEDIAN_EFFICIENCY * len(moves), FALSE_ALARMS / _KINDS_OF_TEST / moves.size / 2)
    return np.asarray((own > np.maximum(reach * _SD_PER_MEDIAN * np.median(own, axis=0), least)).any(axis=1))
