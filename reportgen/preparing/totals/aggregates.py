"""Recognise rows that stand for many of the others without being their sum: a region, or the whole country."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.name_words import words_of
from reportgen.preparing.labels import spread_rows
from reportgen.preparing.totals import countries
from reportgen.roles import lexicon
from reportgen.roles.decisions import DropReason, Roles
from reportgen.table.table import Chunk, Table

# With this many countries a table is about countries. Among fewer, the EU may be listed as a peer of China.
_LEAST_COUNTRIES = 8
# Some of any list of countries are spelled in ways that we do not know.
_LEAST_SHARE_KNOWN = 0.25
# Countries that name the rows recur about equally, once a year. Those of firms or customers are far less even.
_MOST_USES_OF_MEDIAN = 5
# The names of the rows stand among the first columns of text.
_MOST_COLUMNS_SEARCHED = 6

# A whole needs this many parts for their middle to mean anything.
_LEAST_PARTS = 5
# A weighted average lies within a standard deviation of the plain one, in all but a few columns.
_MOST_DEVIATIONS = 1.0
_LEAST_SHARE_AGREEING = 0.75
# A country's name is weaker evidence than "National", so its row must be among the most central too.
_MOST_SHARE_NEARER = 0.2
# A list of areas has no more rows than this; a longer table is not searched for its whole.
_MOST_PARTS = 5000


def aggregate_rows(table: Table, roles: Roles) -> dict[int, DropReason]:
    """By position."""
    naming = roles.because("names", "identifier", "categories", "many_categories") + roles.of("label", "group")
    naming = sorted({column for column in naming if table.text_cells.words[column]})[:_MOST_COLUMNS_SEARCHED]
    found: dict[int, DropReason] = {}
    label = roles.one("label")
    for column in naming:
        if not _could_name_rows(table, column, label if label in naming else None):
            continue
        for row in _groups_of_countries(table, column).tolist():
            found[row] = "aggregate"
    if label in naming and _LEAST_PARTS < len(table) <= _MOST_PARTS:
        for row in _wholes(table, label, roles.of("measurement")):
            found.setdefault(row, "whole")
    return found


def _could_name_rows(table: Table, column: int, label: int | None) -> bool:
    """A firm whose country is "Global" is still a firm."""
    uses = table.head.text(column).drop_nulls().unique_counts().to_numpy()
    if not len(uses) or uses.max() > _MOST_USES_OF_MEDIAN * np.median(uses):
        return False
    return label is None or len(uses) >= table.head.text(label).drop_nulls().n_unique()


def _plain(cells: pl.Series) -> pl.Series:
    return cells.fill_null("").str.to_lowercase().str.replace_all(r"\s*\(.*\)|[*:]", "").str.strip_chars()


def _area_names(cells: pl.Series) -> pl.Series:
    """Without accents, and without the keys that Eurostat joins to the area, as in "A,PC_GDP,DE"."""
    names = _plain(cells).str.normalize("NFD").str.replace_all(r"\p{Mn}", "")
    return names.str.replace(r"^(?:[^\s,]+,)+([^\s,]+)$", "$1")


def _groups_of_countries(table: Table, column: int) -> Ints:
    # A long table may give its first rows to a few countries, so rows are drawn from all over it.
    head = table.head if len(table.head) == len(table) else table.take(spread_rows(table, len(table.head)))
    texts = _area_names(head.text(column).unique()).unique()
    least = max(_LEAST_COUNTRIES, _LEAST_SHARE_KNOWN * len(texts))
    if texts.is_in(countries.IN_ANY_LANGUAGE).sum() >= least:
        pattern = countries.GROUP_NAME
    elif texts.is_in(countries.ISO_CODES).sum() >= least:
        pattern = countries.GROUP_CODE
    else:
        return np.empty(0, np.int64)

    def is_group(chunk: Chunk) -> Flags:
        cells = chunk.text(column)
        distinct = cells.unique()
        names = _area_names(distinct)
        groups = distinct.filter(names.str.contains(pattern) & ~names.is_in(countries.LIKE_A_GROUP))
        return cells.is_in(groups.implode()).fill_null(False).to_numpy()

    return table.positions_where(is_group, "Looking for aggregates")


def _wholes(table: Table, label: int, measurements: Sequence[int]) -> list[int]:
    """The rows that are named for the whole, and whose values bear that out."""
    names = _plain(pl.concat(table.map(lambda chunk: chunk.text(label), "Looking for aggregates")))
    named = names.str.contains(lexicon.WHOLE).to_numpy()
    country = _lone_country(names, table.names[label])
    parts = np.flatnonzero(~named & (np.arange(len(names)) != country))
    if not _LEAST_PARTS <= len(parts) < len(names):
        return []
    numbers = table.take(np.arange(len(table))).numbers[:, measurements]
    ends = [row for row in np.flatnonzero(named).tolist() if row < parts[0] or row > parts[-1]]
    found = [row for row in ends if _stands_for(numbers[row], numbers[parts])]
    if country is not None and _stands_for(numbers[country], numbers[parts], most_nearer=_MOST_SHARE_NEARER):
        found.append(country)
    return found


def _lone_country(names: pl.Series, heading: str) -> int | None:
    """The only country in a list of other things may be the one that they make up."""
    rows = np.flatnonzero(names.is_in(countries.COUNTRIES).to_numpy()).tolist()
    if len(rows) != 1 or names[rows[0]] in countries.ALSO_OTHER_THINGS:
        return None
    # The other rows may be countries too, in a language that we do not know.
    if lexicon.COUNTRY.search(words_of(heading)):
        return None
    is_sorted_in = names[rows[0]].startswith("united ")
    return rows[0] if is_sorted_in or rows[0] in (0, len(names) - 1) else None


def _stands_for(whole: Floats, parts: Floats, most_nearer: float = 1) -> bool:
    """Whether each value is near the middle of its column, as a rate would be, or is its sum, as a count would be.

    At most the share `most_nearer` of the parts may lie nearer to the middle.
    """
    known = ~np.isnan(whole) & (np.count_nonzero(~np.isnan(parts), axis=0) >= _LEAST_PARTS)
    if not known.any():
        return False
    whole, parts = whole[known], parts[:, known]
    middle, spread = np.nanmean(parts, axis=0), np.nanstd(parts, axis=0)
    central = np.abs(whole - middle) <= _MOST_DEVIATIONS * spread
    # The sum may count parts that are not listed, or be rounded.
    summed = (whole > np.nanmax(parts, axis=0)) & (2 * whole > np.nansum(parts, axis=0)) & (np.nanmin(parts, 0) >= 0)
    rates = ~summed & (spread > 0)
    own, *others = np.nansum(np.abs(np.vstack([whole, parts]) - middle)[:, rates] / spread[rates], axis=1)
    return bool(np.mean(central | summed) >= _LEAST_SHARE_AGREEING and np.mean(np.less(others, own)) <= most_nearer)
