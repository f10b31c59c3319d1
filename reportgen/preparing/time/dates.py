"""Read a column of times, however they are written."""

from typing import NamedTuple

import numpy as np
import polars as pl

from reportgen.arrays import Floats
from reportgen.table.table import Chunk

# Dates that do not begin with the year, once their separators are dashes. A month alone is given a day and a year.
_DATE_FORMATS = ("%d-%m-%y", "%m-%d-%y", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%y", "%d-%b-%Y", "%b-%d-%Y", "%Y-%b-%d")
_WITHOUT_DAY = (("1-{}", "%d-%b-%y"), ("1-{}", "%d-%b-%Y"), ("1-{}", "%d-%Y-%b"), ("1-{}-2000", "%d-%b-%Y"))
_CLOCK = r"[ t]?(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?.*$"
# A few cells of a column of dates may say "unknown".
LEAST_SHARE_READ = 0.8
_MOST_NUMBERS_IN_TEXT = 3
# A letter or two may stand before a date, as in D-1/3/90.
PREFIX = r"^[A-Za-z]{1,2}[-_ ]"
_SECONDS_PER_DAY = 86_400
YEARS = (1800, 2100)


class Reading(NamedTuple):
    """One column's times. `parts` are numbers that order them, the most significant first.

    `elapsed` has them on one even scale, unless they are words. If they are `dated`, its unit is the day.
    """

    parts: list[Floats]
    elapsed: Floats | None = None
    dated: bool = False


def read_times(rows: Chunk, column: int) -> Reading:
    if ("times", column) not in rows.remembered:
        rows.remembered["times", column] = _read(rows, column)
    reading: Reading = rows.remembered["times", column]
    return reading


def _read(rows: Chunk, column: int) -> Reading:
    numbers = rows.numbers[:, column]
    if np.mean(~np.isnan(numbers)) > LEAST_SHARE_READ:
        days = _days_in_digits(numbers)
        return Reading([numbers], numbers if days is None else days, dated=days is not None)
    cells = rows.text(column).str.replace(PREFIX, "").str.to_lowercase().alias("cell")
    hour, minute, second, half = cells.str.extract_groups(_CLOCK).struct.unnest()
    hours = np.where(
        half.is_null(), _floats(hour), _floats(hour) % 12 + 12 * (half == "pm").fill_null(False).to_numpy()
    )
    clock = np.nan_to_num((hours * 60 + _floats(minute)) * 60 + np.nan_to_num(_floats(second)))
    parts, elapsed, dated = _days(cells.str.replace(_CLOCK, ""))
    if elapsed is None and not clock.any():
        return Reading(parts)
    return Reading([*parts, clock], (0 if elapsed is None else elapsed) + clock / _SECONDS_PER_DAY, dated)


def _days(cells: pl.Series) -> Reading:
    dashed = cells.str.replace_all(r"[-./, ]+", "-").str.replace(r"([a-z]{3})[a-z]+", "$1").to_frame()
    # A leading year needs no format, and could be mistaken for a day.
    if not cells.str.contains(r"^\d{4}\D+\d").any():
        attempts = [*(("{}", pattern) for pattern in _DATE_FORMATS), *_WITHOUT_DAY]
        read = dashed.select(
            pl.format(frame, "cell").str.to_date(pattern, strict=False).alias(str(slot))
            for slot, (frame, pattern) in enumerate(attempts)
        )
        # Where the day and the month could be either way round, the wrong way leaves the longer breaks.
        best = min(read, key=lambda dates: (dates.null_count(), dates.to_physical().sort().diff().max() or 0))
        if best.count() > LEAST_SHARE_READ * cells.count():
            days = _floats(best.to_physical())
            if cells.str.contains(r"\d").any():
                return Reading([days], days, dated=True)
            months = _floats(best.dt.month())
            return Reading([months], months)
    # Such as 2020-03-01, "Q1 2020" and "visit 3". Words alone are taken in the order in which they first appear.
    groups = cells.str.extract_all(r"\d+")
    parts = [_floats(groups.list.get(slot, null_on_oob=True)) for slot in range(_MOST_NUMBERS_IN_TEXT)]
    if np.isnan(parts[0]).all():
        _, appearances, inverse = np.unique(
            cells.fill_null("").rank("dense").to_numpy(), return_index=True, return_inverse=True
        )
        return Reading([appearances[inverse] * 1.0])
    # "Baseline" comes before "week 2".
    parts[0] = np.where(cells.is_null(), np.nan, np.nan_to_num(parts[0], nan=-1))
    first, second, third = parts = sorted(parts, key=lambda part: not np.any(part >= 1000))
    if np.isnan(second).all():
        return Reading(parts, first)
    if not np.any(first >= 1000):
        return Reading(parts)
    if cells.str.contains(r"w\D*\d\d?\b").all():
        return Reading(parts, calendar_days(first, None, 7 * second), dated=True)
    months = 3 * second if cells.str.contains("q").all() else second
    return Reading(parts, calendar_days(first, months, np.nan_to_num(third, nan=1)), dated=True)


def _floats(cells: pl.Series) -> Floats:
    return cells.cast(pl.Float64, strict=False).to_numpy()


def calendar_days(years: Floats, months: Floats | None, days: Floats | None) -> Floats:
    """Days since 1970. Months and days count from 1, and may run past the end of their year or month."""
    whole_months = 12 * (years - 1970) + (0 if months is None else months - 1)
    known = np.isfinite(whole_months)
    firsts = np.where(known, whole_months, 0).astype(int).astype("datetime64[M]").astype("datetime64[D]").astype(float)
    return np.asarray(np.where(known, firsts, np.nan) + (0 if days is None else days - 1))


def _days_in_digits(numbers: Floats) -> Floats | None:
    """Of numbers such as 202003, 20200301 and 202003011200, which leap at the end of each month or year."""
    known = ~np.isnan(numbers)
    digits = len(f"{numbers[known][0]:.0f}")
    if digits < len("yyyymm") or digits % 2:
        return None
    years, months, days, hours, minutes, seconds = (
        numbers // 10.0 ** (digits - end) % modulus if end <= digits else np.ones(len(numbers))
        for end, modulus in ((4, np.inf), (6, 100), (8, 100), (10, 100), (12, 100), (14, 100))
    )
    if not np.all(((years >= YEARS[0]) & (years <= YEARS[1]) & (months >= 1) & (days >= 1) & (days <= 31))[known]):
        return None
    if np.any(months > 12):
        # They are weeks.
        return calendar_days(years, None, 7 * months) if digits == len("yyyyww") else None
    return np.asarray(calendar_days(years, months, days) + ((hours * 60 + minutes) * 60 + seconds) / _SECONDS_PER_DAY)
