"""Read a data frame or matrix from an R file.

rdata parses the file. Its conversion is used a column at a time, since for a whole data frame it loses repeated names
and attributes, and for a whole workspace it fails at models and functions.
"""

import warnings
from collections.abc import Iterator
from dataclasses import field, replace
from typing import Any
from zoneinfo import available_timezones

import numpy as np
import pandas as pd
import polars as pl
import rdata
from rdata.parser import RObject, RObjectType

from reportgen.errors import ReportgenError, did_you_mean
from reportgen.frozen import frozen
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading import frames
from reportgen.reading.formats.periods import period_texts
from reportgen.reading.formats.spss_stata import without_non_answers
from reportgen.reading.raw import RawTable

# The periods in a year, for zoo's classes, and the Polars unit for each such number.
_PERIODS_PER_YEAR = {"yearmon": 12, "yearqtr": 4}
_PERIOD_UNITS = {12: "mo", 4: "q"}
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}


@frozen
class _Column:
    name: str
    cells: Any
    description: str = ""
    value_labels: dict[float, str] = field(default_factory=dict)


def read(content: bytes, options: Options) -> RawTable:
    with warnings.catch_warnings():
        # rdata warns of each class that it has no constructor for.
        warnings.simplefilter("ignore")
        parsed = rdata.parser.parse_data(content, extension=".rda" if content.startswith(b"RD") else ".rds")
        converter = _Converter(options.encoding or parsed.extra.encoding or "utf-8")
        tables = converter.tables(parsed.object)
        if not tables:
            raise ReportgenError("The R file holds no data frame or matrix.")
        name = options.sheet or next(iter(tables))
        if name not in tables:
            raise ReportgenError(f"The R file has no table {name!r}. {did_you_mean(name, tables)}")
        columns = list(converter.columns("", tables[name]))
        row_names = converter.row_names(tables[name])
    table = pd.DataFrame({position: column.cells for position, column in enumerate(columns)})
    table.columns = pd.Index([column.name for column in columns])
    table.index = pd.RangeIndex(1, len(table) + 1) if row_names is None else pd.Index(row_names)
    raw = frames.read(table, options)
    # Row names take the first place.
    placed = dict(enumerate(columns, start=len(raw.names) - len(columns)))
    hints = replace(
        raw.hints,
        descriptions={position: column.description for position, column in placed.items() if column.description},
        value_labels={position: column.value_labels for position, column in placed.items() if column.value_labels},
    )
    others = [other for other in tables if other != name]
    notes = [Note("sheet", name=name, others=others, told=bool(options.sheet))] if others else []
    return without_non_answers(replace(raw, hints=hints, notes=notes))


def _clock_times(seconds: np.ndarray, zone: Any) -> pd.DatetimeIndex:
    """As R shows them. An empty zone is that of the author's machine, which the file does not name."""
    times = pd.DatetimeIndex(pd.to_datetime(seconds, unit="s", utc=True))
    if zone is not None and zone[0] in available_timezones():
        times = times.tz_convert(str(zone[0]))
    return times.tz_localize(None)


def _periods(years: np.ndarray, per_year: float) -> np.ndarray:
    """Months and quarters are stored as fractions of a year. Other fractions have no better name."""
    if per_year not in _PERIOD_UNITS:
        return np.array([f"{year:.10g}" for year in years], object)
    return period_texts(pl.Series(np.round((years - 1970) * per_year)), _PERIOD_UNITS[int(per_year)]).to_numpy()


@frozen
class _Converter:
    encoding: str

    def tables(self, stored: RObject) -> dict[str, RObject]:
        """The tables of a workspace or a list by name, or else the one that is the whole file."""
        if self._is_table(stored):
            return {"": stored}
        members = self._members(stored) if stored.info.type is RObjectType.VEC else self._pairs(stored).items()
        return {name: member for name, member in members if self._is_table(member)}

    def row_names(self, table: RObject) -> Any:
        if (times := self._times(table)) is not None:
            return pd.Index(times, name="Time")
        names = self._attribute(table, "row.names")
        if names is None:
            return self._dimension_names(table)[0]
        # R stores the default 1, 2, 3… as NA and a count.
        return None if np.ma.is_masked(names) else names

    def columns(self, name: str, stored: RObject) -> Iterator[_Column]:
        """A column of a data frame can itself be a matrix, as `scale()` makes it, or a data frame."""
        if "data.frame" in self._classes(stored):
            # The package foreign keeps the labels of an SPSS or Stata file with the whole frame.
            labels = self._attribute(stored, "variable.labels", "var.labels")
            members = self._members(stored)
            if labels is None or len(labels) != len(members):
                labels = [""] * len(members)
            for (inner, member), label in zip(members, labels, strict=True):
                for column in self.columns(f"{name}.{inner}" if name else inner, member):
                    yield replace(column, description=column.description or str(label or ""))
        elif self._is_table(stored):
            yield from self._matrix_columns(name, stored)
        else:
            yield self._column(name, stored)

    def _times(self, table: RObject) -> Any:
        """The times of the rows of a `ts`, `zoo` or `xts` series."""
        if (span := self._attribute(table, "tsp")) is not None:
            start, end, per_year = span
            return _periods(np.linspace(start, end, self._attribute(table, "dim")[0]), per_year)
        index = self._pairs(table.attributes).get("index")
        if index is None or "zoo" not in self._classes(table):
            return None
        if "xts" not in self._classes(table):
            return self._column("", index).cells
        # xts counts seconds, whatever the class of its times. Older versions keep the zone with the table.
        zone = self._attribute(index, "tzone")
        return _clock_times(self._cells(index), self._attribute(table, "tzone", ".indexTZ") if zone is None else zone)

    def _matrix_columns(self, name: str, stored: RObject) -> Iterator[_Column]:
        matrix = np.reshape(self._cells(stored), self._attribute(stored, "dim"), order="F")
        names = self._dimension_names(stored)[1]
        for position, cells in enumerate(matrix.T):
            inner = f"V{position + 1}" if names is None else str(names[position])
            if not name:
                yield _Column(inner, cells)
            else:
                yield _Column(name if matrix.shape[1] == 1 else f"{name}.{inner}", cells)

    def _column(self, name: str, stored: RObject) -> _Column:
        classes = self._classes(stored)
        label = self._attribute(stored, "label")
        description = "" if label is None else " ".join(map(str, label))
        if "factor" in classes:
            levels = self._attribute(stored, "levels")
            texts = np.array([*levels, None], object)[np.nan_to_num(self._cells(stored)).astype(int) - 1]
            return _Column(name, pd.Categorical(texts, ordered="ordered" in classes), description)
        cells = self._cells(stored)
        if cells.dtype.kind != "f":
            return _Column(name, cells, description)
        if "Date" in classes:
            return _Column(name, pd.to_datetime(cells, unit="D"), description)
        if "POSIXct" in classes:
            return _Column(name, _clock_times(cells, self._attribute(stored, "tzone")), description)
        if per_year := next((_PERIODS_PER_YEAR[each] for each in classes if each in _PERIODS_PER_YEAR), None):
            return _Column(name, _periods(cells, per_year), description)
        if "difftime" in classes:
            seconds = cells * _SECONDS[self._attribute(stored, "units")[0]]
            return _Column(name, pd.to_timedelta(seconds, unit="s"), description)
        if "integer64" in classes:
            whole = cells.view(np.int64)
            return _Column(name, pd.arrays.IntegerArray(whole, whole == np.iinfo(np.int64).min), description)
        return _Column(name, self._without_missing_codes(stored, cells), description, self._value_labels(stored))

    def _without_missing_codes(self, stored: RObject, cells: np.ndarray) -> np.ndarray:
        """haven keeps the missing codes that an SPSS file declared."""
        if (codes := self._attribute(stored, "na_values")) is not None:
            cells = np.where(np.isin(cells, codes), np.nan, cells)
        if (bounds := self._attribute(stored, "na_range")) is not None:
            cells = np.where((bounds[0] <= cells) & (cells <= bounds[1]), np.nan, cells)
        return cells

    def _value_labels(self, stored: RObject) -> dict[float, str]:
        attributes = self._pairs(stored.attributes)
        labels = attributes.get("labels") or attributes.get("value.labels")
        if labels is None or (texts := self._attribute(labels, "names")) is None:
            return {}
        codes = pd.to_numeric(self._cells(labels), errors="coerce").tolist()
        return {code: str(text) for code, text in zip(codes, texts, strict=True) if not np.isnan(code)}

    def _cells(self, stored: RObject) -> np.ndarray:
        """A vector without its attributes; numbers as floats with NaN for NA."""
        if stored.info.type is RObjectType.VEC:
            return np.full(len(stored.value), None)
        cells = self._converted(stored)
        if cells.dtype.kind == "b":
            return np.ma.filled(cells.astype(object), np.nan)
        return np.ma.filled(cells.astype(float), np.nan) if cells.dtype.kind in "if" else cells

    def _dimension_names(self, matrix: RObject) -> list[Any]:
        names = self._pairs(matrix.attributes).get("dimnames")
        return [None, None] if names is None else [self._converted(each) for each in names.value]

    def _is_table(self, stored: RObject) -> bool:
        shape = self._attribute(stored, "dim")
        return "data.frame" in self._classes(stored) or (shape is not None and len(shape) == 2)

    def _classes(self, stored: RObject) -> list[str]:
        classes = self._attribute(stored, "class")
        return [] if classes is None else list(classes)

    def _members(self, stored: RObject) -> list[tuple[str, RObject]]:
        names = self._attribute(stored, "names")
        if names is None:
            names = range(1, len(stored.value) + 1)
        return list(zip(map(str, names), stored.value, strict=True))

    def _attribute(self, stored: RObject, *names: str) -> Any:
        """The first that it has of these."""
        attributes = self._pairs(stored.attributes)
        return next((self._converted(attributes[name]) for name in names if name in attributes), None)

    def _pairs(self, node: RObject | None) -> dict[str, RObject]:
        """The entries of a linked list, in which R keeps attributes and the objects of a workspace."""
        entries = {}
        while node is not None and node.info.type is RObjectType.LIST:
            if node.tag is not None:
                entries[str(self._converted(node.tag))] = node.value[0]
            node = node.value[1]
        return entries

    def _converted(self, stored: RObject) -> Any:
        return rdata.conversion.convert(replace(stored, attributes=None), default_encoding=self.encoding)
