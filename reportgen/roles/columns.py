"""What is known of a column. Each fact is worked out when it is first asked for."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, cached_property, partial

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.name_words import words_of
from reportgen.roles import lexicon
from reportgen.table.table import Table

# With less than this filled, more of a column would be imputed than was measured.
LEAST_FILLED = 0.5
# This many columns with one scale, or with one name and a number, are a set of items or sites.
LEAST_IN_A_SET = 3
# What describes the rows stands at one end of a wide table, so only this many columns at each end are studied.
_OUTER_COLUMNS = 60
# A rank correlation counts if it is this strong, and its t is more than luck gives a code beside 20 measurements.
_LEAST_CORRELATION, _LEAST_T = 0.3, 3.5
# Codes and rating scales have at most this many values; 0 to 10 is the longest common scale.
_FEW_VALUES = 11
_NUMBERED = re.compile(r"(.*\D)\d+|(.*[\W_])(?:[a-z]|[ivx]+[a-c]?)")


class TableFacts:
    """The facts that concern several columns. Values are those of `table.head`."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.numeric = holds_numbers(table)
        self.column = cache(partial(Column, self))
        self.count_names = cache(self._count_names)
        positions = range(len(table.names))
        self.outer_positions = sorted({*positions[:_OUTER_COLUMNS], *positions[-_OUTER_COLUMNS:]})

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

    @cached_property
    def ranges(self) -> Counter[tuple[float, float]]:
        """How many columns of whole numbers have each lowest and highest value."""
        return Counter((column.low, column.high) for column in self.outer_columns if column.whole)

    @cached_property
    def texts(self) -> list["Column"]:
        return [self.column(position) for position in self.outer_positions if not self.numeric[position]]

    @cached_property
    def ranks(self) -> Floats:
        """The standard ranks of the outer columns, one to a row, with zeros for those that are named as identifiers."""
        return np.array([each.standard_ranks * (each.meaning.sense != "identifier") for each in self.outer_columns])

    def _count_names(self, pattern: re.Pattern[str]) -> int:
        return sum(1 for position in self.outer_positions if pattern.search(self.column(position).words))


class Column:
    def __init__(self, facts: TableFacts, position: int) -> None:
        self.facts = facts
        self.table = facts.table
        self.position = position
        profile = self.table.profile
        self.whole, self.count = bool(profile.whole[position]), int(profile.count[position])
        self.low, self.high = float(profile.low[position]), float(profile.high[position])
        self.span = self.high - self.low + 1
        # How far the mean of all rows is from the middle of the range.
        self.off_centre = abs(float(profile.total[position]) / max(self.count, 1) - (self.low + self.high) / 2)
        self.words = words_of(self.table.names[position])

    @cached_property
    def meaning(self) -> lexicon.Name:
        return lexicon.read_name("" if self.position in self.table.unnamed else self.table.names[self.position])

    @cached_property
    def stem(self) -> str:
        """What stands before the number, numeral or letter that ends its name. V1, V2… are our own, and say nothing."""
        numbered = _NUMBERED.fullmatch(self.table.names[self.position].lower())
        return (numbered[1] or numbered[2]) if numbered and not self.table.hints.headerless else ""

    @property
    def is_numbered_in_a_set(self) -> bool:
        """Whether it is one of "Site 1" to "Site 8", or of Q1 to Q20."""
        return bool(self.stem) and self.facts.stems[self.stem] >= LEAST_IN_A_SET

    @cached_property
    def cells(self) -> pl.Series:
        return self.table.head.text(self.position).drop_nulls()

    @cached_property
    def values(self) -> Floats:
        numbers = self.table.head.numbers[:, self.position]
        known: Floats = numbers[~np.isnan(numbers)]
        return known

    @cached_property
    def levels(self) -> Floats:
        return np.unique(self.values)

    @cached_property
    def uses(self) -> Ints:
        """How often each of the levels occurs."""
        return np.unique(self.values, return_counts=True)[1]

    @cached_property
    def labels(self) -> Mapping[float, str]:
        """What the file says that its codes stand for, if it says so of all."""
        labels = self.table.hints.value_labels.get(self.position, {})
        return labels if labels and labels.keys() >= set(self.levels.tolist()) else {}

    @property
    def unique(self) -> bool:
        return len(self.levels) == len(self.values)

    @property
    def has_few_values(self) -> bool:
        return self.whole and len(self.levels) <= _FEW_VALUES

    @property
    def counts_rows(self) -> bool:
        """Whether the column holds each whole number of a range once."""
        return self.whole and self.span == self.count and not self.off_centre and self.unique

    @cached_property
    def codes(self) -> Ints:
        """Its different numbers or texts, counted from 1, with 0 for a gap."""
        if not self.facts.numeric[self.position]:
            return self.table.head.text(self.position).rank("dense").fill_null(0).to_numpy().astype(np.int64)
        numbers = self.table.head.numbers[:, self.position]
        return np.where(np.isnan(numbers), 0, np.searchsorted(self.levels, numbers) + 1)

    @cached_property
    def kinds(self) -> int:
        return len(self.levels) if self.facts.numeric[self.position] else int(self.codes.max(initial=0))

    def pairs_with(self, other: "Column") -> Ints:
        """How often each pair of their values occurs."""
        return np.unique(
            (self.codes * (other.kinds + 1) + other.codes)[self.codes * other.codes > 0], return_counts=True
        )[1]

    def within(self, span: tuple[int, int]) -> bool:
        return span[0] <= self.low and self.high <= span[1]

    @property
    def others(self) -> list["Column"]:
        return [column for column in self.facts.outer_columns if column is not self]

    @cached_property
    def standard_ranks(self) -> Floats:
        """Centred, of length 1, and 0 at gaps: the product of two is their rank correlation."""
        centred: Floats = np.append(0, np.cumsum(self.uses) - self.uses / 2 - len(self.values) / 2)[self.codes]
        return centred / (float(np.linalg.norm(centred)) or 1)

    @cached_property
    def correlations(self) -> Floats:
        """The size of its rank correlation with each outer column, or 0 with itself and where luck could give it."""
        sizes = np.abs(self.facts.ranks.reshape(-1, len(self.standard_ranks)) @ self.standard_ranks)
        is_other = np.array([column is not self for column in self.facts.outer_columns], bool)
        return np.where(is_other & (sizes > _LEAST_T / np.sqrt(max(len(self.values) - 2, 0) + _LEAST_T**2)), sizes, 0)

    def is_related(self, least: float = _LEAST_CORRELATION) -> bool:
        """Whether it rises or falls with another column, as measurements do and arbitrary numbers do not."""
        return bool(self.correlations.max(initial=0) > least)


def holds_numbers(table: Table) -> Flags:
    """Which columns have at least as many numbers as words."""
    return (table.profile.count > 0) & (table.profile.count >= table.text_cells.words)


def share_matching(cells: pl.Series, pattern: str) -> float:
    return float(cells.str.contains(pattern).sum()) / max(len(cells), 1)
