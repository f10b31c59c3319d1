"""What is known of each column's numbers before any is given a role."""

from __future__ import annotations

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen

# Rounding can leave a constant with a last digit that wobbles: two steps of a float.
_WOBBLE = 4e-16
# A few rows rule out most columns as whole numbers, and spare them the full test.
_TRIAL_ROWS = 8
# NumPy goes through columns this short several times as fast if it can take them row by row.
_FEW_ROWS = 32
# So many cells stay in the processor's cache from one step to the next.
_CACHED_CELLS = 50_000


@frozen
class Profile:
    """The numbers of each column, over all rows."""

    count: Ints
    low: Floats
    high: Floats
    total: Floats
    whole: Flags

    @staticmethod
    def of(numbers: Floats) -> Profile:
        if len(numbers) < _FEW_ROWS:
            numbers = np.ascontiguousarray(numbers)
        count, total = np.full(numbers.shape[1], len(numbers)), numbers.sum(axis=0)
        if len(holed := np.flatnonzero(np.isnan(total))):
            gaps = np.isnan(numbers[:, holed])
            count[holed] -= gaps.sum(axis=0)
            total[holed] = np.where(gaps, 0, numbers[:, holed]).sum(axis=0)
        whole = np.ones(numbers.shape[1], bool)
        for rows in (numbers[:_TRIAL_ROWS], numbers):
            undecided, step = np.flatnonzero(whole & (count > 0)), _CACHED_CELLS // max(len(rows), 1) + 1
            for columns in np.split(undecided, range(step, len(undecided), step)):
                candidates = rows[:, columns]
                whole[columns] = ~(np.floor(candidates) < candidates).any(axis=0)
        low, high = np.fmin.reduce(numbers, initial=np.nan), np.fmax.reduce(numbers, initial=np.nan)
        return Profile(count, low, high, total, whole)

    def merge(self, other: Profile) -> Profile:
        return Profile(
            count=self.count + other.count,
            low=np.fmin(self.low, other.low),
            high=np.fmax(self.high, other.high),
            total=self.total + other.total,
            whole=self.whole & other.whole,
        )

    def constant(self, only_zero: bool = False) -> Flags:
        varies = self.high - self.low > _WOBBLE * np.abs(self.high)
        return ~(varies | (only_zero & (np.abs(self.high) > 0)))
