"""How far outside its fitted range a new row's value may lie.

T² and Q are sums over all variables, in which one wrong value is lost among hundreds. So each variable also has bounds:
some times as far from its median as its farthest fitted value. How many times depends on how far the variables'
farthest values outreach their next farthest, since a new record outreaches the old one in the same way.
"""

from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats

# The chance that a row like the fitted ones has any value beyond its bound.
_FALSE_ALARMS = 0.001
# Less than twice the fitted reach is not far outside it, and ten times is far however long the tails are. Fewer rows
# than these show less of the tails, and are allowed more in proportion.
_LEAST_TIMES, _MOST_TIMES, _ENOUGH_ROWS = 2, 10, 100
# A side on which the values stop short, as counts do at 0, is still given this many standard deviations.
_LEAST_REACH = 1.5
# The tail of the records is read from this share of them, or at least so many.
_TAIL_SHARE, _LEAST_IN_TAIL = 0.1, 10
# A bound is moved out to one of so many steps for each doubling, so that no row's value can be worked back from it.
_STEPS_PER_DOUBLING = 4


class Bounds(NamedTuple):
    low: Floats
    high: Floats

    def excess(self, values: Floats) -> Floats:
        """Above 1 for a value beyond its bounds."""
        return np.asarray(np.abs(2 * values - self.low - self.high) / (self.high - self.low))


def bounds_of(values: Floats, sd: Floats, table_rows: int) -> Bounds:
    """`values` are two or more of the table's rows, without gaps. `sd` is that of the whole table, and above 0."""
    rows, mean, ordered = len(values), values.mean(axis=0), np.sort(values, axis=0)
    median = ordered[(rows - 1) // 2] / 2 + ordered[rows // 2] / 2
    farthest, next_farthest = (
        np.maximum(np.abs(ordered[[place, -1 - place]] - median), _LEAST_REACH * sd) for place in (0, 1)
    )
    reach = _times(np.log(farthest / next_farthest).ravel(), rows) * farthest
    if rows < table_rows:
        # Where the sample missed most of the variance, one unseen row may hold it all.
        reach = np.where(values.var(axis=0) < sd**2 / 2, _LEAST_TIMES * sd * np.sqrt(table_rows), reach)
    doublings = np.log2(np.abs(median + reach * [[-1], [1]] - mean) / sd)
    below, above = sd * 2 ** (np.ceil(doublings * _STEPS_PER_DOUBLING) / _STEPS_PER_DOUBLING)
    return Bounds(mean - below, mean + above)


def _times(records: Floats, rows: int) -> float:
    """`records` are logarithms of ratios. Their tail is taken to be exponential, and followed to the rate allowed."""
    count = min(max(round(_TAIL_SHARE * len(records)), _LEAST_IN_TAIL), len(records) - 1)
    largest = np.sort(records)[::-1][: count + 1]
    # A new row sets each record with a chance of one in `rows`.
    beyond = np.mean(largest[:-1] - largest[-1]) * np.log(count / rows / _FALSE_ALARMS)
    most = _MOST_TIMES * max(_ENOUGH_ROWS / rows, 1)
    return float(np.exp(np.clip(largest[-1] + beyond, np.log(_LEAST_TIMES), np.log(most))))
