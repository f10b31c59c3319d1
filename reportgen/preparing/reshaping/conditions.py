"""Which cells of a column have one of some values, or lie in a range such as 2010..2017."""

import operator
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats
from reportgen.errors import ReportgenError, quoted
from reportgen.frozen import frozen
from reportgen.preparing.time.dates import LEAST_SHARE_READ
from reportgen.reading.cells.number_spelling import LARGEST_EXACT
from reportgen.reading.names import tidy
from reportgen.table.table import Chunk, Table

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_DATE = re.compile(r"\d{4}(-\d\d){0,2}")
# How a cell may spell a date, once its time is cut off and its separators are dashes. Two digits for a year come
# first, since %Y would take them for the first century.
_DATE_FORMATS = ("%d-%m-%y", "%m-%d-%y", "%d-%b-%y", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%Y", "%b-%d-%Y", "%Y-%m-%d")


@frozen
class Condition:
    """`spans` include both ends. They are of days since 1970 if the column has a `date_format`."""

    column: int
    texts: Sequence[str]
    spans: Sequence[tuple[float, float]]
    date_format: str | None

    def __call__(self, chunk: Chunk) -> Flags:
        met = np.zeros(len(chunk), bool)
        if self.column in chunk.texts:
            met |= chunk.texts[self.column].str.to_lowercase().is_in(self.texts).fill_null(False).to_numpy()
        values = _days(chunk.text(self.column), self.date_format) if self.date_format else chunk.numbers[:, self.column]
        for low, high in self.spans:
            met |= (values >= low) & (values <= high)
        return met


def condition(table: Table, column: int, values: Sequence[str]) -> Condition:
    """Capitals do not matter, and a code may be given by its label."""
    texts = [tidy(value).lower() for value in values]
    ranges = [ends for text in texts if (ends := _ends(text))]
    is_dated = [all(not end or _DATE.fullmatch(end) for end in ends) for ends in ranges]
    formats = _date_formats(table, column) if any(is_dated) else []
    if formats:
        spans = [_span_of_days(*ends) for ends, dated in zip(ranges, is_dated, strict=True) if dated]
        return _unambiguous(table, [Condition(column, texts, spans, each) for each in formats])
    spans = [(code, code) for code, label in table.hints.value_labels.get(column, {}).items() if label.lower() in texts]
    for low, high in ranges:
        is_exact = low != high or (_NUMBER.fullmatch(low) and abs(float(low)) < LARGEST_EXACT)
        if is_exact and all(not end or _NUMBER.fullmatch(end) for end in (low, high)):
            spans.append((float(low or "-inf"), float(high or "inf")))
    return Condition(column, texts, spans, None)


def _ends(text: str) -> tuple[str, str] | None:
    """A single value is a range from itself to itself. An open end is empty."""
    low, dots, high = (part.strip() for part in text.partition(".."))
    return ((low, high) if dots else (low, low)) if low or high else None


def _span_of_days(low: str, high: str) -> tuple[float, float]:
    """A year or a month counts whole: 2017 ends on its last day."""
    try:
        first = np.datetime64(low).astype("datetime64[D]").astype(float) if low else -np.inf
        last = np.inf
        if high:
            period = np.datetime64(high)
            unit: Any = np.datetime_data(period.dtype)[0]
            following = period + np.timedelta64(1, unit)
            last = following.astype("datetime64[D]").astype(float) - 1
    except ValueError as error:
        raise ReportgenError(f"{quoted(f'{low}..{high}')} is no range of dates. Write YYYY-MM-DD.") from error
    return float(first), float(last)


def _days(cells: pl.Series, date_format: str) -> Floats:
    dashed = cells.str.replace(r"[ T]\d\d?:\d\d.*$", "").str.replace_all(r"[-./, ]+", "-")
    dashed = dashed.str.replace(r"([A-Za-z]{3})[a-z]+", "$1")
    # A month or a quarter stands for its first day.
    for quarter, month in enumerate(("01", "04", "07", "10"), start=1):
        dashed = dashed.str.replace(rf"^(\d{{4}})-?[Qq]{quarter}$", f"${{1}}-{month}")
    dashed = dashed.str.replace(r"^(\d{4})[-M](\d\d?)$", "${1}-${2}-01")
    if date_format.endswith("%Y") or date_format.startswith("%Y"):
        dashed = dashed.set(~dashed.str.contains(r"\d{4}").fill_null(False), None)
    return dashed.str.to_date(date_format, strict=False).to_physical().cast(pl.Float64).to_numpy()


def _date_formats(table: Table, column: int) -> list[str]:
    """The spellings that read the most of the column's cells."""
    if not (words := table.text_cells.words[column]) or words < table.profile.count[column]:
        return []

    def count(chunk: Chunk) -> Floats:
        cells = chunk.text(column).drop_nulls().unique()
        return np.array([len(cells), *(np.isfinite(_days(cells, each)).sum() for each in _DATE_FORMATS)], float)

    cells, *read = table.reduce(count, operator.add, "Reading dates")
    most = max(read)
    return [each for each, found in zip(_DATE_FORMATS, read, strict=True) if found == most >= LEAST_SHARE_READ * cells]


def _unambiguous(table: Table, readings: Sequence[Condition]) -> Condition:
    first, *others = readings

    def differs(chunk: Chunk) -> Flags:
        return np.asarray(np.any([first(chunk) != other(chunk) for other in others], axis=0))

    if others and len(table.positions_where(differs, "Reading dates")):
        raise ReportgenError(
            f"The dates in {quoted(table.names[first.column])} could have the day or the month first, and that "
            "changes which rows are meant. Give whole years, or write the column's dates as YYYY-MM-DD."
        )
    return first
