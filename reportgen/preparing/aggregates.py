"""Recognise rows that stand for many of the others without being their sum: a region, or the whole country."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.preparing import countries, vocabulary
from reportgen.preparing.decisions import DropReason, Roles
from reportgen.preparing.labels import spread_rows
from reportgen.reading.table import Chunk, Table

# With this many countries a table is about countries. Among fewer, the EU may be listed as a peer of China.
_LEAST_COUNTRIES = 8
# Some of any list of countries are spelled in ways that we do not know.
_LEAST_SHARE_KNOWN = 0.25
# The names of the rows stand among the first columns of text.
_MOST_COLUMNS_SEARCHED = 6

# A whole needs this many parts for their middle to mean anything.
_LEAST_PARTS = 5
# A weighted average lies within a standard deviation of the plain one, in all but a few columns.
_MOST_DEVIATIONS = 1.0
_LEAST_SHARE_AGREEING = 0.75
# A list of areas has no more rows than this; a longer table is not searched for its whole.
_MOST_PARTS = 5000


def aggregate_rows(table: Table, roles: Roles) -> dict[int, DropReason]:
    """By position."""
    naming = roles.because("names", "identifier", "categories", "many_categories") + roles.of("label", "group")
    naming = sorted({column for column in naming if table.text_cells.words[column]})[:_MOST_COLUMNS_SEARCHED]
    found: dict[int, DropReason] = {}
    for column in naming:
        for row in _groups_of_countries(table, column).tolist():
            found[row] = "aggregate"
    label = roles.one("label")
    if label in naming and _LEAST_PARTS < len(table) <= _MOST_PARTS:
        for row in _wholes(table.take(np.arange(len(table))), label, roles.of("measurement")):
            found.setdefault(row, "whole")
    return found


def _plain(cells: pl.Series) -> pl.Series:
    return cells.fill_null("").str.to_lowercase().str.replace_all(r"\s*\(.*\)|[*:]", "").str.strip_chars()


def _groups_of_countries(table: Table, column: int) -> Ints:
    # A long table may give its first rows to a few countries, so rows are drawn from all over it.
    head = table.head if len(table.head) == len(table) else table.take(spread_rows(table, len(table.head)))
    texts = _plain(head.text(column).unique())
    least = max(_LEAST_COUNTRIES, _LEAST_SHARE_KNOWN * len(texts))
    if texts.is_in(countries.COUNTRIES).sum() >= least:
        pattern = countries.GROUP_NAME
    elif texts.is_in(countries.ISO_CODES).sum() >= least:
        pattern = countries.GROUP_CODE
    else:
        return np.empty(0, np.int64)

    def is_group(chunk: Chunk) -> Flags:
        cells = chunk.text(column)
        distinct = cells.unique()
        names = _plain(distinct)
        groups = distinct.filter(names.str.contains(pattern) & ~names.is_in(countries.LIKE_A_GROUP))
        return cells.is_in(groups.implode()).fill_null(False).to_numpy()

    return table.positions_where(is_group, "Looking for aggregates")


def _wholes(rows: Chunk, label: int, measurements: Sequence[int]) -> list[int]:
    """The rows at either end that are named for the whole, and whose values bear that out."""
    names = _plain(rows.text(label))
    named = names.str.contains(vocabulary.WHOLE).to_numpy().copy()
    is_country = names.is_in(countries.COUNTRIES).to_numpy()
    # The only country in a list of other things is the one that they make up.
    if np.count_nonzero(is_country) == 1:
        named |= is_country
    parts = np.flatnonzero(~named)
    if len(parts) < _LEAST_PARTS or not named.any():
        return []
    numbers = rows.numbers[:, measurements]
    ends = [row for row in np.flatnonzero(named).tolist() if row < parts[0] or row > parts[-1]]
    return [row for row in ends if _stands_for(numbers[row], numbers[parts])]


def _stands_for(whole: Floats, parts: Floats) -> bool:
    """Whether each value is near the middle of its column, as a rate would be, or is its sum, as a count would be."""
    known = ~np.isnan(whole) & (np.count_nonzero(~np.isnan(parts), axis=0) >= _LEAST_PARTS)
    if not known.any():
        return False
    whole, parts = whole[known], parts[:, known]
    central = np.abs(whole - np.nanmean(parts, axis=0)) <= _MOST_DEVIATIONS * np.nanstd(parts, axis=0)
    # The sum may count parts that are not listed, or be rounded.
    summed = (whole > np.nanmax(parts, axis=0)) & (2 * whole > np.nansum(parts, axis=0)) & (np.nanmin(parts, 0) >= 0)
    return bool(np.mean(central | summed) >= _LEAST_SHARE_AGREEING)
