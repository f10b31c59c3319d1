"""Numbers that say when."""

import numpy as np

from reportgen.preparing import vocabulary
from reportgen.preparing.decisions import Guess, LabelRank
from reportgen.preparing.guessing.evidence import Column

# What a column may span to be years: if its name says so, if it counts them off one by one, and on no other ground.
_NAMED_YEARS = (1700, 2100)
CALENDAR_YEARS = (1800, 2100)
_RECENT_YEARS = (1950, 2035)
# Spreadsheets count days from 1900; these are the years 1954 to 2064.
_SPREADSHEET_DAYS = (20_000, 60_000)
# Without a name, only 2000 to 2034: in steps as even as months are, or within ten years.
_RECENT_SPREADSHEET_DAYS = (36_526, 49_000)
_MOST_DAYS_UNEVEN = 3
_MOST_DAYS_SPANNED = 3653
# Seconds and milliseconds since 1970; these are the years 2001 to 2033.
_UNIX_TIMES = ((10**9, 2 * 10**9), (10**12, 2 * 10**12))
_YYYYMMDD = (19000101, 21001231)
_DAYS_OF_A_YEAR = (0, 366)
# Fewer rows than these may fall in such a range, or look like dates or the ticks of a clock, by luck.
_LEAST_YEARS_IN_ORDER = 8
_LEAST_YEARS = 10
_LEAST_DATES = 5
# Each half of a year, a week or a day has at least this share of the rows.
_LEAST_SHARE_PER_HALF = 0.25


def by_name(column: Column) -> Guess | None:
    name = column.name
    short_years = column.whole and name in ("year", "yr", "model year")
    if vocabulary.YEAR.search(name) and (_are_years_or_unknown(column) or short_years):
        return Guess("aside", "year", _rank(column, LabelRank.YEAR))
    # Numbers beyond yyyymmdd are seconds.
    stamps = _within(column, _SPREADSHEET_DAYS) or column.low >= _YYYYMMDD[0]
    if vocabulary.DATE.search(name) and (" " not in name or stamps):
        return Guess("aside", "date", _rank(column, LabelRank.DATE) if column.whole else LabelRank.NONE)
    calendar = vocabulary.CALENDAR.search(name) and column.whole and _within(column, _DAYS_OF_A_YEAR)
    occasion = vocabulary.OCCASION.search(name) and column.is_laid_out
    if calendar or occasion or _runs_through_a_cycle(column) or (vocabulary.TIME.search(name) and _ticks(column)):
        return Guess("aside", "date", _rank(column, LabelRank.DATE))
    return None


def by_values(column: Column) -> Guess | None:
    """For a column of whole numbers."""
    if column.count >= _LEAST_YEARS_IN_ORDER and _within(column, CALENDAR_YEARS) and column.counts_rows:
        return Guess("aside", "year", LabelRank.YEAR)
    if column.count >= _LEAST_YEARS and _within(column, _RECENT_YEARS):
        return Guess("aside", "year")
    if len(column.values) >= _LEAST_DATES and _within(column, _YYYYMMDD):
        month, day = column.values // 100 % 100, column.values % 100
        if np.all((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)):
            return Guess("aside", "date")
    if len(column.values) < _LEAST_YEARS or vocabulary.MEASURE.search(column.words):
        return None
    is_clock = column.never_falls and any(_within(column, span) for span in _UNIX_TIMES)
    return Guess("aside", "date") if is_clock or _are_spreadsheet_days(column) else None


def _are_years_or_unknown(column: Column) -> bool:
    """A year that is unknown, or a rebuilding that never was, is often written as 0."""
    if column.low != 0 or not column.whole:
        return _within(column, _NAMED_YEARS)
    years = column.values[column.values != 0]
    return len(years) > 1 and _NAMED_YEARS[0] <= years.min() and column.high <= _NAMED_YEARS[1]


def _runs_through_a_cycle(column: Column) -> bool:
    """Whether it spans the months, weekdays or hours about evenly. A count per month thins out towards its top."""
    spans = next((spans for name, spans in vocabulary.CYCLES.items() if name.search(column.name)), ())
    if not column.whole or (column.low, column.high) not in spans or vocabulary.MEASURE.search(column.words):
        return False
    # The first rows of a long table, in order of time, may not get through the cycle.
    if len(column.values) < column.count and column.never_falls:
        return True
    upper = np.mean(column.values > (column.low + column.high) / 2)
    return bool(_LEAST_SHARE_PER_HALF <= upper <= 1 - _LEAST_SHARE_PER_HALF)


def _are_spreadsheet_days(column: Column) -> bool:
    """Salaries lie in this range too, but are often rounded, spread more widely, and follow other columns."""
    if not _within(column, _RECENT_SPREADSHEET_DAYS) or np.all(column.values % 10 == 0):
        return False
    if column.rising and np.ptp(column.steps) <= _MOST_DAYS_UNEVEN:
        return True
    return column.high - column.low <= _MOST_DAYS_SPANNED and not column.is_related


def _within(column: Column, span: tuple[int, int]) -> bool:
    return span[0] <= column.low and column.high <= span[1]


def _ticks(column: Column) -> bool:
    return len(column.values) >= _LEAST_DATES and column.rising and np.allclose(column.steps, column.steps[0])


def _rank(column: Column, rank: LabelRank) -> LabelRank:
    return rank if column.unique and not vocabulary.BIRTH.search(column.words) else LabelRank.NONE
