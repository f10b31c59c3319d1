"""Tell whether a dash among numbers is a zero, as in tables of counts, or a gap."""

import operator
from collections import Counter
from collections.abc import Mapping
from functools import partial

import numpy as np

from reportgen.arrays import Flags, Ints
from reportgen.errors import AmbiguousError, listed
from reportgen.notes import Note
from reportgen.options import Options, matches
from reportgen.table.convention import Convention
from reportgen.table.table import Chunk, Table

# Counts that pile up on 1 must have had zeros too: for a Poisson mean up to 2, over 30% of the other values are 1, and
# there are at least half as many zeros as ones.
_SHARE_OF_ONES = 0.3
_ZEROS_PER_ONE = 0.5
# Fewer ones than this pile up by chance.
_LEAST_ONES = 3
# Ratings start at 1 too. They show in several columns that end at one of these.
_RATING_TOPS = (3, 4, 5, 6, 7, 9, 10)
_LEAST_RATINGS = 3
# Dashes rarer than this are ordinary gaps, short of evidence for zero: the zeros of real counts are commoner.
_RARE = 0.1


def zero_columns(
    table: Table, dashes: Mapping[int, int], options: Options, known: Mapping[str, Convention]
) -> set[int]:
    """Of the columns with these numbers of `dashes`, those in which a dash is 0. `known` is from an earlier file."""
    earlier = {name: convention.dash for name, convention in known.items() if convention.dash}
    new = {column: count for column, count in dashes.items() if table.names[column] not in earlier}
    as_before = {column for column in dashes if earlier.get(table.names[column]) == "zero"}
    return as_before | _guess_zeros(table, new, options, set(earlier.values()))


def dash_notes(table: Table, dashes: Mapping[int, int], zero: set[int]) -> list[Note]:
    notes = []
    for reading, columns in (("zero", zero), ("gap", dashes.keys() - zero)):
        if columns:
            names = [table.names[column] for column in sorted(columns)]
            notes.append(Note("dashes", setting=reading, names=names, count=sum(dashes[column] for column in columns)))
    return notes


def _guess_zeros(table: Table, dashes: Mapping[int, int], options: Options, earlier: set[str]) -> set[int]:
    """`earlier` is what dashes meant in an earlier file. That has answered the question that would stop this one."""
    columns, counts = np.array(list(dashes), int), np.array(list(dashes.values()), int)
    if not len(columns):
        return set()
    zeros, ones = table.reduce(partial(_count_zeros_and_ones, columns), operator.add, "Reading dashes")
    low, high, numbers = table.profile.low[columns], table.profile.high[columns], table.profile.count[columns]
    # Zero is out of reach of numbers, such as temperatures in kelvin, that lie further from it than from each other.
    possible = (zeros == 0) & ((low <= high / 2) | (low == 1) | (numbers == 0))
    if not possible.any():
        return set()
    whole = table.profile.whole[columns]
    counted = possible & whole & (low == 1) & ~_are_ratings(np.where(whole, high, np.nan))
    piled = (ones >= _LEAST_ONES) & (ones >= _SHARE_OF_ONES * numbers) & (counts >= _ZEROS_PER_ONE * ones)
    # A file that writes 0 beside dashes in many columns means something else by a dash.
    if np.count_nonzero(zeros) > possible.sum():
        return set()
    if "zero" in earlier or np.any(counted & piled):
        return set(columns[possible].tolist())
    doubtful = [
        column
        for column in columns[possible & (numbers > 0) & (counts >= _RARE * len(table))].tolist()
        if _may_be_fitted(table.names[column], options)
    ]
    if doubtful and options.missing is None and not earlier and not zeros.any():
        raise AmbiguousError(
            f"There are many dashes and no 0 in {listed([table.names[column] for column in doubtful], 3)}, so a dash "
            "may mean zero or a gap.",
            "Say which with --missing zero or --missing impute.",
            [{"missing": "zero"}, {"missing": "impute"}],
        )
    return set()


def _count_zeros_and_ones(columns: Ints, chunk: Chunk) -> Ints:
    values = chunk.numbers[:, columns]
    return np.array([np.count_nonzero(values == 0, axis=0), np.count_nonzero(values == 1, axis=0)])


def _are_ratings(highs: np.ndarray) -> Flags:
    tops = Counter(high for high in highs.tolist() if high in _RATING_TOPS)
    shared = [top for top, count in tops.items() if count >= max(_LEAST_RATINGS, len(highs) / 2)]
    return np.asarray(highs <= max(shared, default=0))


def _may_be_fitted(name: str, options: Options) -> bool:
    if any(matches(name, pattern) for pattern in options.exclude):
        return False
    return not options.column or any(matches(name, pattern) for pattern in options.column)
