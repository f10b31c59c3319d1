"""Guess what each column is, from its name and its values together."""

import re
from collections import Counter

import numpy as np
import polars as pl

from reportgen.arrays import Floats
from reportgen.preparing import vocabulary as words
from reportgen.preparing.decisions import NUMBERS, Guess, LabelRank
from reportgen.reading.numbers import GAP_MARKS
from reportgen.reading.table import Table

__all__ = ["MOST_LEVELS", "NUMBERS", "guess_columns"]

MOST_LEVELS = 30
# A rule that goes by values alone must single a column out. If it fits more than this, they are measurements.
_MOST_ALIKE = 3
_RULES = (words.IDENTIFIER, words.INDEX, words.SERIAL, words.BOOKKEEPING, words.PRIVATE_NUMBER, words.CATEGORY)
_NAMED = re.compile(
    "|".join(f"(?:{rule.pattern})" for rule in (*_RULES, words.YEAR, words.DATE, words.CALENDAR, words.TIME))
)


def guess_columns(table: Table, constants_count: bool) -> list[Guess]:
    """`constants_count` in a fit that neither centres nor scales, where they are part of every row's length."""
    profile, strays = table.profile, table.text_cells.words
    guesses = [NUMBERS] * len(table.names)
    numeric = (profile.count > 0) & (profile.count >= strays)
    for column in np.flatnonzero(~numeric).tolist():
        guesses[column] = (
            _guess_text(table, column)
            if strays[column]
            else Guess("aside", "blank" if column in table.unnamed else "empty")
        )
    by_values = _by_values(table, np.flatnonzero(numeric & profile.whole).tolist())
    constant = profile.constant(constants_count)
    doubtful = (strays > 2) & (strays > profile.count / 4)
    sparse = profile.count < len(table) / 2
    # Fractions are measurements, short of a name such as "timestamp", which a very wide table need not be searched for.
    notable = profile.whole | constant | doubtful | sparse | (len(table.names) <= 1000)
    for column in np.flatnonzero(numeric & notable).tolist():
        guess = None
        if constant[column]:
            guess = Guess("aside", "constant")
        elif column not in table.reshaped:
            guess = _by_name(table, column) or by_values.get(column)
        if guess is None and doubtful[column]:
            as_text = _guess_text(table, column)
            guess = as_text if as_text.label_rank and column == 0 else Guess("aside", "mixed")
        if guess is None and sparse[column]:
            guess = Guess("aside", "mostly_empty")
        guesses[column] = guess or NUMBERS
    return guesses


def _guess_text(table: Table, column: int) -> Guess:
    name = words.words_of(table.names[column])
    cells = table.head.text(column).drop_nulls()
    cells = cells.filter(~cells.str.to_lowercase().is_in([mark for mark in GAP_MARKS if mark != "na"]))
    filled = (table.profile.count[column] + table.text_cells.words[column]) / len(table)
    levels = cells.n_unique()
    distinct = levels / max(len(cells), 1)
    if cells.str.contains(words.PRIVATE_TEXT).any() or (words.PRIVATE.search(name) and distinct > 0.5):
        return Guess("aside", "private")
    if filled < 0.5:
        return Guess("aside", "mostly_empty")
    if levels <= 1 and len(table.head) == len(table):
        return Guess("aside", "constant")
    if cells.str.contains(words.DATE_TEXT).sum() > 0.8 * len(cells):
        return Guess("aside", "date", LabelRank.DATE if distinct == 1 else LabelRank.NONE)
    spaces = cells.str.count_matches(" ", literal=True).sum() / max(len(cells), 1)
    if distinct > 0.5 and (words.FREE_TEXT.search(name) or spaces > (12 if column == 0 else 5)):
        return Guess("aside", "free_text", LabelRank.REPEATED_TEXT if column == 0 else LabelRank.NONE)
    named = bool(words.LABEL.search(name))
    if distinct >= 0.9 or (distinct > 0.67 and (named or column == 0)):
        code = bool(words.IDENTIFIER.search(name))
        rank = LabelRank(11 if column in table.unnamed else 7 if code else 8 + named + (column == 0 or "name" in name))
        return Guess("aside", "identifier" if code else "names", rank)
    if levels <= MOST_LEVELS and distinct <= 0.67:
        return Guess("group", "categories")
    return Guess("aside", "many_categories", LabelRank.REPEATED_TEXT if named else LabelRank.NONE)


def _by_name(table: Table, column: int) -> Guess | None:
    """What the column's name, or what the file says of it, suggests and its values bear out."""
    if table.names[column] in words.SURVEY_EXPORT and "ResponseId" in table.names:
        return Guess("aside", "bookkeeping")
    name = words.words_of(table.names[column])
    name = "" if words.QUANTITY.search(name) else name
    declared = column in table.hints.value_labels or column in table.hints.categorical
    if not (declared or (column == 0 and column in table.unnamed) or _NAMED.search(name)):
        return None
    values = table.head.numbers[:, column]
    values = values[~np.isnan(values)]
    return (
        _as_identifier(table, column, name, values)
        or _as_time(table, column, name, values)
        or _as_category(table, column, name, values)
    )


def _as_identifier(table: Table, column: int, name: str, values: Floats) -> Guess | None:
    whole, low = table.profile.whole[column], table.profile.low[column]
    leads = column == 0 and column in table.unnamed
    unique, rising = len(set(values.tolist())) == len(values), np.all(np.diff(values) > 0)
    coded = words.IDENTIFIER.search(name) or words.INDEX.search(name)
    # R calls an unnamed index X, but so is many a measurement.
    serial = words.SERIAL.search(name) and (name != "x" or (column == 0 and len(table) >= 10))
    if _counts_rows(table, column) and (leads or coded or serial):
        return Guess("aside", "counter")
    if leads and unique and (whole or rising):
        return Guess("aside", "identifier", LabelRank.ROW_NAME)
    if (coded and whole) or name in ("id", "code") or (name == "ticket" and table.text_cells.words[column]):
        return Guess("aside", "identifier")
    if serial and name != "x" and whole and unique and (column == 0 or (rising and len(values) >= 10)):
        return Guess("aside", "identifier")
    if words.BOOKKEEPING.search(name):
        return Guess("aside", "bookkeeping")
    return Guess("aside", "private") if words.PRIVATE_NUMBER.search(name) and whole and low >= 1e6 else None


def _as_time(table: Table, column: int, name: str, values: Floats) -> Guess | None:
    whole, low, high = table.profile.whole[column], table.profile.low[column], table.profile.high[column]
    unique = len(set(values.tolist())) == len(values)
    if words.YEAR.search(name) and (1700 <= low <= high <= 2100 or (whole and name in ("year", "yr", "model year"))):
        return Guess("aside", "year", LabelRank.YEAR if unique else LabelRank.NONE)
    # Spreadsheets count days from 1900; larger numbers are yyyymmdd or seconds.
    if words.DATE.search(name) and (" " not in name or 20_000 < low <= high < 60_000 or low > 19_000_000):
        return Guess("aside", "date", LabelRank.DATE if unique and whole else LabelRank.NONE)
    steps = np.diff(values)
    ticks = len(steps) > 3 and np.all(steps > 0) and np.allclose(steps, steps[0])
    if (words.CALENDAR.search(name) and whole and 0 <= low <= high <= 366) or (words.TIME.search(name) and ticks):
        return Guess("aside", "date", LabelRank.DATE if unique else LabelRank.NONE)
    return None


def _as_category(table: Table, column: int, name: str, values: Floats) -> Guess | None:
    levels = set(values.tolist())
    few = table.profile.whole[column] and len(levels) <= min(MOST_LEVELS, len(values) / 2)
    if few and (column in table.hints.categorical or words.CATEGORY.search(name)) and not _is_item(table, column):
        return Guess("group", "coded_categories")
    if table.profile.whole[column] and name in ("class", "group", "cluster", "batch", "site"):
        return Guess("aside", "identifier")
    labels = table.hints.value_labels.get(column)
    if not labels or not levels <= labels.keys():
        return None
    graded = column in table.hints.ordered or words.ORDERED_ANSWERS.search(" ".join(labels.values()))
    is_scale = _is_item(table, column) or (len(levels) > 2 and graded)
    return Guess("measurement", "survey_item") if is_scale else Guess("group", "coded_categories")


def _is_item(table: Table, column: int) -> bool:
    """Whether the column shares its answer scale with others, as the items of a questionnaire do."""
    scales = table.hints.value_labels
    if not scales.get(column):
        return False
    return sum(scale == scales[column] for scale in scales.values()) >= (3 if len(scales[column]) <= 2 else 2)


def _by_values(table: Table, whole_columns: list[int]) -> dict[int, Guess]:
    profile, head = table.profile, table.head.numbers
    found: dict[int, Guess] = {}
    mostly_fractions = len(whole_columns) < len(table.names) / 2
    class_places = (0, len(table.names) - 1) if table.hints.headerless and mostly_fractions else ()
    for column in whole_columns:
        low, high, count = profile.low[column], profile.high[column], profile.count[column]
        # Two or three digits are as often padded to line up.
        if column in table.text_cells.padded and (column == 0 or table.head.text(column).str.len_bytes().gt(3).any()):
            unique = table.head.text(column).n_unique() == len(table.head)
            found[column] = Guess("aside", "code", LabelRank.YEAR if unique and column == 0 else LabelRank.NONE)
        elif count >= 8 and _counts_rows(table, column) and (count >= 20 or np.all(np.diff(head[:, column]) == 1)):
            if low in (0, 1) or (column == 0 and count >= 20 and not 1800 <= low <= 2100):
                found[column] = Guess("aside", "counter")
            elif 1800 <= low <= 2100:
                found[column] = Guess("aside", "year", LabelRank.YEAR)
        elif count >= 10 and low >= 1950 and high <= 2035:
            found[column] = Guess("aside", "year")
        elif low >= 19000101 and high <= 21001231 and _are_dates(head[:, column]):
            found[column] = Guess("aside", "date")
        elif column in class_places and count >= 30 and high - low < 10 and _in_blocks(head[:, column]):
            # Classes are listed one after another; a measurement among fractions rarely is.
            found[column] = Guess("group", "coded_categories")
    alike = Counter(guess.reason for guess in found.values())
    most = {"code": max(_MOST_ALIKE, len(table.names) // 2)}
    return {
        column: guess for column, guess in found.items() if alike[guess.reason] <= most.get(guess.reason, _MOST_ALIKE)
    }


def _counts_rows(table: Table, column: int) -> bool:
    """Whether the column holds each whole number of a range once."""
    profile = table.profile
    low, high, count = profile.low[column], profile.high[column], profile.count[column]
    if not (profile.whole[column] and high - low + 1 == count and profile.total[column] == (low + high) * count / 2):
        return False
    values = pl.Series(table.head.numbers[:, column]).drop_nans()
    return values.n_unique() == len(values)


def _in_blocks(values: Floats) -> bool:
    return int(np.count_nonzero(np.diff(values))) == len(set(values.tolist())) - 1


def _are_dates(values: Floats) -> bool:
    month, day = values // 100 % 100, values % 100
    return len(values) >= 5 and not np.any((month < 1) | (month > 12) | (day < 1) | (day > 31))
