"""Times are put in order however they are written."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest

from reportgen.preparing.time.ordering import Timing
from reportgen.preparing.time.timeline import Timeline
from reportgen.table.table import Chunk


def places(texts):
    rows = Chunk(np.full((len(texts), 1), np.nan), {0: pl.Series(texts, dtype=pl.String)}, np.arange(len(texts)))
    return Timing((0,)).keys(rows).tolist()


@pytest.mark.parametrize(
    ("pattern", "hours"),
    [
        *((each, 24 * 17) for each in ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %B %Y", "%b %d, %Y")),
        *((each, 24 * 31) for each in ("%Y-%m", "%m/%Y", "%b-%y", "%B %Y", "%Y %b", "%YM%m")),
        *((each, 7) for each in ("%Y-%m-%dT%H:%M:%S", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M")),
    ],
)
def test_dates_are_ordered(pattern, hours):
    order = np.random.default_rng(0).permutation(40).tolist()
    texts = [
        (datetime(1998, 12, 25 if hours < 700 else 1) + timedelta(hours=hours * step)).strftime(pattern)
        for step in order
    ]
    assert places(texts) == order


def test_other_words_for_times_are_ordered():
    assert places(["Q1 2021", "Q4 2020", "Q2 2021"]) == [1, 0, 2]
    assert places(["week 10", "baseline", "week 2", None]) == [2, 0, 1, 3]
    assert places(["March", "January", "February"]) == [2, 0, 1]
    assert places(["pre", "post", "pre", "follow-up"]) == [0, 1, 0, 2]
    assert places(["13:05", "9:30", "10:00"]) == [2, 0, 1]


def after_holes(moments, **patterns):
    """The rows that have none before them, but for the first."""
    columns = [pl.Series(moments.strftime(pattern).tolist()) for pattern in patterns.values()]
    numbers = np.column_stack([each.cast(pl.Float64, strict=False).to_numpy() for each in columns])
    rows = Chunk(numbers, dict(enumerate(columns)), np.arange(len(moments)))
    pairs = Timeline(list(patterns)).pairs(rows, list(patterns), np.ones(len(moments), bool))
    return sorted(set(range(1, len(moments))) - set(pairs.now.tolist()))


@pytest.mark.parametrize(
    ("every", "patterns"),
    [
        *(("B", {"date": each}) for each in ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%Y%m%d", "%b %d, %Y")),
        *(("MS", {"date": each}) for each in ("%Y-%m", "%m/%d/%Y", "%d/%m/%Y", "%Y%m", "%b-%y", "%YM%m")),
        *(("h", {"date": each}) for each in ("%Y-%m-%d %H:%M", "%Y%m%d%H", "%d.%m.%Y %H:%M")),
        *(("W", {"date": each}) for each in ("%G-W%V", "%G%V")),
        ("YS", {"year": "%Y"}),
        ("MS", {"year": "%Y", "month": "%m"}),
        ("MS", {"year": "%Y", "month": "%B"}),
        ("D", {"year": "%Y", "month": "%m", "day": "%d"}),
        ("D", {"year": "%Y", "date": "%Y-%m-%d"}),
    ],
)
def test_a_hole_is_found_however_times_are_written(every, patterns):
    moments = pd.date_range("1999-12-29", periods=100, freq=every)
    assert after_holes(moments, **patterns) == []
    assert after_holes(moments.delete([10, 11, *range(32, 62)]), **patterns) == [30]


def test_nights_weekends_and_holidays_are_no_holes():
    minutes = pd.date_range("2020-01-01", "2020-03-31", freq="10min")
    open_hours = minutes[(minutes.day_of_week < 5) & (minutes.hour >= 9) & (minutes.hour < 17)]
    assert after_holes(open_hours, date="%Y-%m-%d %H:%M") == []
    assert len(after_holes(open_hours[open_hours.month != 2], date="%Y-%m-%d %H:%M")) == 1
    assert after_holes(pd.date_range("2020-01-01", periods=100).delete(range(20, 30)), date="%Y-%m-%d") == []
