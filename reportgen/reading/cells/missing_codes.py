"""Read a code such as -999 as a gap, where the rest of its column shows that it is no value."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from reportgen.arrays import Floats, Ints
from reportgen.notes import Note
from reportgen.table.convention import Convention
from reportgen.table.table import Chunk, Table

_NINES = (-99999, -9999, -999.99, -999.9, -999, -99.99, -99.9, -99)
# A round number may as well be a fee or a lost stake, so it must stand out in several columns.
_OTHER_CODES = (-888, -200)
_LEAST_COLUMNS = 3
NEGATIVE_CODES = (*_NINES, *_OTHER_CODES)
# Fewer other values than these say nothing of a column's range.
_LEAST_VALUES = 5
# A code that occurs once, or among other negative values, lies this many times their range away.
_LEAST_RANGES_AWAY = 2


class _Uses(NamedTuple):
    """For each column, how often it has its code, and the lowest of its other values."""

    counts: Ints
    next_lowest: Floats

    def merge(self, other: "_Uses") -> "_Uses":
        return _Uses(self.counts + other.counts, np.fmin(self.next_lowest, other.next_lowest))


def without_missing_codes(table: Table, known: Mapping[str, Convention], kept: Sequence[str]) -> Table:
    """`known` has the conventions of an earlier file by column name. The user says that the `kept` are values."""
    values = pl.Series(kept, dtype=pl.String).cast(pl.Float64, strict=False).to_list()
    codes = _find_codes(table, [code for code in NEGATIVE_CODES if code not in values])
    for column, name in enumerate(table.names if known else ()):
        if name in known and (code := known[name].missing_code) is not None and table.profile.low[column] <= code:
            codes[column] = code
    if not codes:
        return table
    conventions = dict(table.conventions)
    names: dict[float, list[str]] = {}
    for column, code in sorted(codes.items()):
        name = table.names[column]
        conventions[name] = replace(conventions.get(name, Convention()), missing_code=code)
        names.setdefault(code, []).append(name)
    notes = [Note("missing_code", value=f"{code:g}", names=each) for code, each in names.items()]
    converted = table.converted(partial(_with_gaps, codes), "Reading codes")
    return replace(converted, notes=[*table.notes, *notes], conventions=conventions)


def _find_codes(table: Table, possible: Sequence[float]) -> dict[int, float]:
    profile = table.profile
    columns = np.flatnonzero(np.isin(profile.low, possible))
    if not len(columns):
        return {}
    codes = profile.low[columns]
    counts, next_lowest = table.reduce(partial(_uses, columns, codes), _Uses.merge, "Looking for codes")
    far = next_lowest - codes > _LEAST_RANGES_AWAY * (profile.high[columns] - next_lowest)
    stands_out = (far | (next_lowest >= 0)) & (profile.count[columns] - counts >= _LEAST_VALUES)
    found: dict[int, float] = {}
    for code in set(codes[stands_out].tolist()):
        shown = stands_out & (codes == code)
        repeats = counts[shown].sum() > 1
        if (repeats or far[shown].any()) if code in _NINES else shown.sum() >= _LEAST_COLUMNS:
            # A column with next to nothing else shows no range, but the code means the same there.
            coded = shown | ((codes == code) & ~(next_lowest < 0))
            found |= dict.fromkeys(columns[coded].tolist(), code)
    return found


def _uses(columns: Ints, codes: Floats, chunk: Chunk) -> _Uses:
    values = chunk.numbers[:, columns]
    coded = values == codes
    return _Uses(coded.sum(axis=0), np.fmin.reduce(np.where(coded, np.nan, values), axis=0))


def _with_gaps(codes: Mapping[int, float], chunk: Chunk) -> Chunk:
    numbers = chunk.numbers.copy(order="F")
    for column, code in codes.items():
        numbers[numbers[:, column] == code, column] = np.nan
    return Chunk(numbers, chunk.texts, chunk.row_numbers)
