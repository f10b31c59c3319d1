"""Times are put in order however they are written."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from reportgen.preparing.ordering import Timing
from reportgen.reading.table import Chunk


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
