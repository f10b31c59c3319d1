"""What the rules know of a column. Each fact is worked out when a rule first asks for it."""

import re
from collections import Counter
from functools import cached_property

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats
from reportgen.preparing import vocabulary
from reportgen.reading.table import Table

# With less than this filled, more of a column would be imputed than was measured.
LEAST_FILLED = 0.5
# This many columns with one scale, or with one name and a number, are a set of items or sites.
LEAST_IN_A_SET = 3
# What describes the rows stands at one end of a wide table, so only this many columns at each end are studied.
_OUTER_COLUMNS = 60
# Enough rows to measure a correlation to about 0.03.
_ROWS_CORRELATED = 1000
# A rank correlation counts if it is this strong, and its t is more than luck gives a code beside 20 measurements.
_LEAST_CORRELATION = 0.3
_LEAST_T = 3.5
# Columns on one scale have means within a standard deviation of each other, and spreads within this factor.
_MOST_SPREAD_RATIO = 2.0
# Classes that were meant to be equal lose a few rows. A measurement has far fewer at its ends than this.
LEAST_BALANCE = 0.75
# A list may start again for each of a few groups, and a subject may miss the first visit.
_LEAST_SHARE_IN_ORDER = 0.9
# Codes and rating scales have at most this many values; 0 to 10 is the longest common scale.
_FEW_VALUES = 11


class Evidence:
    """The facts that concern several columns. Values are those of `table.head`."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.numeric = holds_numbers(table)
        self._columns: dict[int, Column] = {}

    def column(self, position: int) -> "Column":
        if position not in self._columns:
            self._columns[position] = Column(self, position)
        return self._columns[position]

    @cached_property
    def outer_positions(self) -> list[int]:
        positions = range(len(self.table.names))
        return sorted({*positions[:_OUTER_COLUMNS], *positions[-_OUTER_COLUMNS:]})

    @cached_property
    def outer_columns(self) -> list["Column"]:
        """The columns of numbers that vary: all of them, or those at both ends of a wide table."""
        varying = self.numeric & ~self.table.profile.constant()
        columns = [self.column(position) for position in self.outer_positions if varying[position]]
        return [column for column in columns if len(column.values)]

    @cached_property
    def stems(self) -> Counter[str]:
        """How many columns are called `site 1`, `site 2` and so on, by `site`."""
        return Counter(self.column(position).stem for position in self.outer_positions)

    def count_names(self, pattern: re.Pattern[str]) -> int:
        return sum(1 for position in self.outer_positions if pattern.search(self.column(position).words))


class Column:
    def __init__(self, evidence: Evidence, position: int) -> None:
        self.evidence = evidence
        self.table = evidence.table
        self.position = position
        self.words = vocabulary.words_of(self.table.names[position])
        # "Income per year" is no year, so its name is no evidence.
        self.name = "" if vocabulary.QUANTITY.search(self.words) else self.words

    @property
    def stem(self) -> str:
        return re.sub(r" ?\d+$", "", self.words)

    @property
    def is_numbered_in_a_set(self) -> bool:
        """Whether it is one of "Site 1" to "Site 8", or of Q1 to Q20. V1, V2… are our own names, and say nothing."""
        numbered = self.stem != self.words and not self.table.hints.headerless
        return numbered and self.evidence.stems[self.stem] >= LEAST_IN_A_SET

    @property
    def is_row_name(self) -> bool:
        """Whether it leads the table without a name, as R and pandas write row names."""
        return self.position == 0 and self.position in self.table.unnamed

    @property
    def whole(self) -> bool:
        return bool(self.table.profile.whole[self.position])

    @property
    def low(self) -> float:
        return float(self.table.profile.low[self.position])

    @property
    def high(self) -> float:
        return float(self.table.profile.high[self.position])

    @property
    def count(self) -> int:
        return int(self.table.profile.count[self.position])

    @cached_property
    def cells(self) -> pl.Series:
        return self.table.head.text(self.position).drop_nulls()

    @cached_property
    def values(self) -> Floats:
        numbers = self.table.head.numbers[:, self.position]
        known: Floats = numbers[~np.isnan(numbers)]
        return known

    @cached_property
    def levels(self) -> set[float]:
        return set(self.values.tolist())

    @cached_property
    def steps(self) -> Floats:
        return np.diff(self.values)

    @property
    def unique(self) -> bool:
        return len(self.levels) == len(self.values)

    @property
    def rising(self) -> bool:
        return bool(np.all(self.steps > 0))

    @property
    def never_falls(self) -> bool:
        return bool(np.all(self.steps >= 0))

    @property
    def has_few_values(self) -> bool:
        return self.whole and len(self.levels) <= _FEW_VALUES

    @property
    def counts_rows(self) -> bool:
        """Whether the column holds each whole number of a range once."""
        if not self.whole or self.high - self.low + 1 != self.count:
            return False
        return self.table.profile.total[self.position] == (self.low + self.high) * self.count / 2 and self.unique

    @property
    def is_laid_out(self) -> bool:
        """Whether its values repeat as a study's subjects or visits do: equally often, in blocks, or counting up."""
        uses = np.unique(self.values, return_counts=True)[1]
        if not self.whole or len(uses) < 2:
            return False
        counts_up = (self.steps > 0) | (self.values[1:] == self.low)
        in_order = max(np.mean(counts_up), np.mean(self.steps >= 0)) >= _LEAST_SHARE_IN_ORDER
        # A count that is mostly 0 seldom falls either.
        in_order &= self.low > 0 or self.never_falls
        return bool(in_order or 1 < uses.min() >= LEAST_BALANCE * uses.max())

    @property
    def others(self) -> list["Column"]:
        return [column for column in self.evidence.outer_columns if column is not self]

    @cached_property
    def standard_ranks(self) -> Floats:
        """Centred, of length 1, and 0 at gaps: the product of two is their rank correlation."""
        values = self.table.head.numbers[:_ROWS_CORRELATED, self.position]
        known, centred = ~np.isnan(values), np.zeros(len(values))
        _, levels, uses = np.unique(values[known], return_inverse=True, return_counts=True)
        centred[known] = (np.cumsum(uses) - uses / 2 - len(levels) / 2)[levels]
        return centred / (float(np.linalg.norm(centred)) or 1)

    @cached_property
    def is_related(self) -> bool:
        """Whether it rises or falls with another column, as measurements do and arbitrary numbers do not."""
        rows = min(len(self.values), _ROWS_CORRELATED)
        if rows <= 3:
            return False
        needed = max(_LEAST_CORRELATION, _LEAST_T / np.sqrt(rows - 2 + _LEAST_T**2))
        others = [other for other in self.others if not vocabulary.IDENTIFIER.search(other.name)]
        return any(abs(self.standard_ranks @ other.standard_ranks) > needed for other in others)

    @cached_property
    def on_same_scale(self) -> int:
        """How many other columns have about its mean and spread, as the scores of one test do."""
        mean, spread = self.values.mean(), self.values.std()
        return sum(
            1
            for other in self.others
            if abs(other.values.mean() - mean) <= spread
            and spread / _MOST_SPREAD_RATIO <= other.values.std() <= spread * _MOST_SPREAD_RATIO
        )


def holds_numbers(table: Table) -> Flags:
    """Which columns have at least as many numbers as words."""
    return (table.profile.count > 0) & (table.profile.count >= table.text_cells.words)


def share_matching(cells: pl.Series, pattern: str) -> float:
    return float(cells.str.contains(pattern).sum()) / max(len(cells), 1)
