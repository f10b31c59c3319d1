"""Decide, from a whole column, whether its texts stand for numbers."""

import re

import numpy as np
import polars as pl

from reportgen.name_words import spaced
from reportgen.reading.cells import answer_words, notations
from reportgen.reading.cells.column_texts import ColumnTexts
from reportgen.reading.cells.notations import CLOCK, SECONDS
from reportgen.reading.cells.number_spelling import MONEY, matching
from reportgen.table.convention import Convention

# Categories such as 5K and 10K, or 24h and 48h, have no more levels than this, and repeat them.
_MOST_LEVELS = 10
# The longest answer scales run from 0 to 10.
_HIGHEST_ANSWER = 10
# "950" beside "1.2K" is one scale. "12" beside "14B" is not.
_WIDEST_STEP = 1000
# No clock shows more, and few times of day in a table all come before six.
_LAST_HOUR = 24
_SMALL_HOURS = 6
_DURATION_NAME = re.compile(
    r"\b(?:duration|dauer|durée|duración|elapsed|length|laps?|pace|splits?|run|swim|bike|marathon|minutes|mins|mp|toi"
    r"|spent|taken|(?:finish|chip|gun|net|official|total|race|moving|wait|waiting) time|\d+ ?(?:m|k|km))\b"
)
_CLOCK_NAME = re.compile(r"\b(?:start|end|clock|arrival|departure|sunrise|sunset|timestamp|of day|utc|bedtime|at)\b")


def find_notations(column: ColumnTexts) -> Convention | None:
    tests = {"limit": _has_limits, "magnitude": _has_magnitudes, "duration": _has_durations, "numbered": _is_numbered}
    borne_out = tuple(each for each in sorted(column.notations) if tests[each](column, column.written_as(each)))
    if borne_out == ("limit",) and not column.numbers:
        return None
    read = sum(row["count"] for row in column.rows if row["is_word"] and row["notation"] in borne_out)
    if not borne_out or column.numbers + read <= column.words - read:
        return None
    return Convention(
        notations=borne_out,
        below_limit=_below_unstated_limit(column) if "limit" in borne_out else None,
        time_unit=_time_unit(column) if "duration" in borne_out else "seconds",
    )


def _has_limits(column: ColumnTexts, _: pl.DataFrame) -> bool:
    """Beside ranges, as in <18, 18-25 and >65, a bound is one more bracket."""
    return not any(row["is_range"] for row in column.rows)


def _below_unstated_limit(column: ColumnTexts) -> float | None:
    """Half the lowest limit or value in the column, to one digit, so that it gives no row's value away."""
    limits = column.written_as("limit")["limit"].to_numpy()
    if not np.isnan(limits).any():
        return None
    lowest = np.fmin.reduce(limits, initial=column.low)
    return float(f"{lowest / 2:.0e}") if lowest >= 0 else None


def _has_magnitudes(column: ColumnTexts, written: pl.DataFrame) -> bool:
    texts = written["text"]
    if matching(texts, rf"{MONEY}|[a-z]{{2}}").any():
        return True
    # Flats, seats and school classes.
    if matching(texts, r"^\d+ ?[BT]$").all():
        return False
    # 950K beside 1.2M.
    if matching(texts, r"\d[.,]\d").any() and texts.str.tail(1).str.to_uppercase().n_unique() > 1:
        return True
    if column.numbers > written["count"].sum():
        return bool(np.nanmin(np.abs(notations.magnitudes(texts, None)[0])) <= _WIDEST_STEP * column.high)
    return _varies(written)


def _has_durations(column: ColumnTexts, written: pl.DataFrame) -> bool:
    texts = written["text"]
    amounts = notations.durations(texts)
    on_clock = matching(texts, CLOCK)
    units = ~np.isnan(amounts[~on_clock])
    if units.any(axis=0).sum() == 1 and not on_clock.any():
        # Numbers that all carry one unit are read already, and a bare m may be metres.
        return bool(written["is_word"].any()) and _varies(written) and not matching(texts, r"\d ?m$").all()
    # Bare numbers can only be the seconds of times under a minute.
    if column.numbers > written["count"].filter(written["is_number"]).sum() and column.high >= SECONDS["minutes"]:
        return False
    if units.any():
        return bool((units.sum(axis=1) > 1).any() or written["is_number"].any() or _varies(written))
    return _clock_shows_durations(column.name, written)


def _clock_shows_durations(name: str, written: pl.DataFrame) -> bool:
    """Whether texts such as 4:30 are neither times of day nor ratios such as 1:10 and 70:30, which repeat."""
    texts = written["text"]
    name = answer_words.folded(spaced(name))
    if not _varies(written) and not _DURATION_NAME.search(name):
        return False
    first = texts.str.extract(r"^(\d+)").cast(pl.Int64, strict=False).to_numpy()
    if first.max() > _LAST_HOUR or matching(texts, r"^\d+:\d\d[.,]").any():
        return True
    if _CLOCK_NAME.search(name):
        return False
    # A logger's clock starts at midnight, or ticks in whole minutes.
    ticks = matching(texts, r"^[0:]+$").any() or matching(texts, r":00$").all()
    return bool(_DURATION_NAME.search(name)) or bool(first.max() < _SMALL_HOURS and not ticks)


def _time_unit(column: ColumnTexts) -> str:
    """The unit in which all are written, or else seconds."""
    written = ~np.isnan(notations.durations(column.written_as("duration")["text"])).all(axis=0)
    return list(SECONDS)[written.argmax()] if written.sum() == 1 else "seconds"


def _is_numbered(column: ColumnTexts, written: pl.DataFrame) -> bool:
    """Whether the numbers are steps of a scale, and not codes as in "1 - Male" or amounts as in "3 rooms"."""
    numbers, labels = notations.numbered(written["text"])
    steps = {(number, answer_words.folded(label)) for number, label in zip(numbers.tolist(), labels, strict=True)}
    steps = {(number, label) for number, label in steps if not answer_words.is_non_answer(label)}
    if len(steps) != len(dict(steps)) or len(steps) != len({label for _, label in steps}):
        return False
    if any(abs(number) > _HIGHEST_ANSWER for number, _ in steps):
        return False
    if column.numbers:
        return column.whole and column.high <= _HIGHEST_ANSWER
    return sum(1 for _, label in steps if label in answer_words.phrases()) > len(steps) / 2


def _varies(written: pl.DataFrame) -> bool:
    """Whether the texts differ as measurements do, and do not repeat as categories do."""
    return bool(written.height > min(_MOST_LEVELS, int(written["count"].sum()) / 2))
