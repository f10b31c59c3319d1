"""Small whole numbers that are fitted, though they behave like the codes of classes that have no order.

A quantity can behave so too, which is why they only get a caution.
"""

from collections.abc import Collection

import numpy as np

from reportgen.arrays import Floats
from reportgen.preparing import vocabulary
from reportgen.preparing.guessing.evidence import LEAST_IN_A_SET, Column, Evidence
from reportgen.reading.table import Table

# Two classes can be fitted as a yes or no, so order matters from three.
_LEAST_LEVELS = 3
_HIGHEST_CODE = 20
# A class needs this many rows to have a mean worth comparing.
_LEAST_ROWS = 5
# A dip in the counts is this many standard errors deep, and falls to this share of the lower peak beside it.
_LEAST_Z_OF_COUNTS = 3
_MOST_SHARE_OF_PEAK = 0.65
# Many columns are searched for a turn in their means, so it must be surer. It is also large, in standard deviations.
_LEAST_Z_OF_MEANS = 4
_LEAST_TURN = 0.5


def unordered_columns(table: Table, fitted: Collection[int]) -> list[int]:
    profile = table.profile
    possible = profile.whole & np.isin(profile.low, (0, 1)) & (profile.high <= _HIGHEST_CODE)
    possible &= profile.high - profile.low + 1 >= _LEAST_LEVELS
    wanted = set(np.flatnonzero(possible).tolist()).intersection(fitted) - table.reshaped
    if not wanted:
        return []
    columns = [column for column in Evidence(table).outer_columns if column.position in wanted]
    return [each.position for each in columns if _could_be_codes(each) and (_counts_dip(each) or _means_turn(each))]


def _could_be_codes(column: Column) -> bool:
    """Items of one scale, and counts that are named so, are quantities whatever their shape."""
    if len(column.levels) < _LEAST_LEVELS or not column.has_few_values:
        return False
    if vocabulary.MEASURE.search(column.words) or column.is_numbered_in_a_set:
        return False
    alike = sum(1 for other in column.others if other.whole and (other.low, other.high) == (column.low, column.high))
    return alike < LEAST_IN_A_SET and column.position not in column.table.hints.ordered


def _counts_dip(column: Column) -> bool:
    """Whether a value is much rarer than one below it and one above it. A count or a rating has a single peak."""
    counts = np.unique(column.values, return_counts=True)[1]
    peaks = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    deep = peaks - counts > _LEAST_Z_OF_COUNTS * np.sqrt(peaks + counts)
    return bool(np.any(deep & (counts <= _MOST_SHARE_OF_PEAK * peaks)))


def _means_turn(column: Column) -> bool:
    """Whether another column is far higher, or far lower, at one value than at both of its neighbours."""
    # Against another column of codes, even a quantity turns.
    ordered = [other for other in column.others if not other.has_few_values or len(other.levels) < _LEAST_LEVELS]
    if not ordered:
        return False
    ranks: Floats = np.column_stack([other.standard_ranks for other in ordered])
    own = column.table.head.numbers[: len(ranks), column.position]
    members = np.array([own == level for level in sorted(column.levels)])
    members = members[members.sum(axis=1) >= _LEAST_ROWS]
    sizes = members.sum(axis=1, keepdims=True)
    steps = np.diff(members @ ranks * np.sqrt(len(ranks)) / sizes, axis=0)
    least = np.maximum(_LEAST_TURN, _LEAST_Z_OF_MEANS * np.sqrt(1 / sizes[1:] + 1 / sizes[:-1]))
    directions = np.sign(steps) * (np.abs(steps) > least)
    return bool(np.any(directions[1:] * directions[:-1] < 0))
