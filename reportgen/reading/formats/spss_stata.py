"""Read SPSS and Stata files. Codes stay numbers, and their labels go along as hints."""

import io
import re
import struct
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from reportgen import limits
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading import frames
from reportgen.reading.cells.answer_words import non_answers
from reportgen.reading.formats.periods import period_texts
from reportgen.reading.raw import RawTable
from reportgen.table.table import Hints

# Places in an SPSS file, from "System File Format" in the GNU PSPP Developers Guide.
_LAYOUT_CODE_AT = 64
_WEIGHT_INDEX_AT = 76
_VARIABLES_AT = 176
_VARIABLE_RECORD_BYTES = 32
_SPSS_EPOCH, _STATA_EPOCH = (1582, 10, 14), (1960, 1, 1)
_SPSS_DATE = re.compile(r"(?:[AEJS]?DATE|MOYR|QYR|WKYR|(?P<with_time>DATETIME|YMDHMS))[\d.]*")
_STATA_DATE = re.compile(r"%-?(?:t([cCdwmqhb])|d)")
_STATA_UNITS = {"c": "ms", "C": "ms", "d": "d", "m": "mo", "q": "q"}
_SECONDS_PER_DAY = 86_400


def read(content: bytes, options: Options) -> RawTable:
    import pyreadstat

    is_spss = content.startswith(b"$FL")
    reader = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    _, about = reader(io.BytesIO(content), metadataonly=True, output_format="dict", encoding=options.encoding)
    limits.check_in_memory((about.number_rows or 0) * len(about.column_names), "to be read")
    table, about = reader(io.BytesIO(content), output_format="polars", encoding=options.encoding)
    # pyreadstat converts only the commonest formats of dates.
    as_dates = _spss_dates if is_spss else _stata_dates
    numbers = [cells for cells in table if cells.dtype.is_numeric()]
    table = table.with_columns(as_dates(cells, about.original_variable_types[cells.name] or "") for cells in numbers)
    position = {name: index for index, name in enumerate(about.column_names)}
    hints = Hints(
        descriptions={position[name]: text for name, text in about.column_names_to_labels.items() if text},
        value_labels={position[name]: _numeric_codes(labels) for name, labels in about.variable_value_labels.items()},
        ordered=frozenset(position[name] for name, level in about.variable_measure.items() if level == "ordinal"),
    )
    if is_spss and (weight := _weight_among_numbers(content)) is not None:
        numeric = [name for name in about.column_names if about.readstat_variable_types[name] != "string"]
        hints = replace(hints, weight=position[numeric[weight]])
    return without_non_answers(frames.read(table, options, hints))


def _spss_dates(cells: pl.Series, shown_as: str) -> pl.Series:
    if not (found := _SPSS_DATE.fullmatch(shown_as)):
        return cells
    if found["with_time"]:
        return period_texts(cells, "s", _SPSS_EPOCH)
    return period_texts(cells // _SECONDS_PER_DAY, "d", _SPSS_EPOCH)


def _stata_dates(cells: pl.Series, shown_as: str) -> pl.Series:
    if not (found := _STATA_DATE.match(shown_as)):
        return cells
    match found[1] or "d":
        case "h":
            return period_texts(6 * cells, "mo", _STATA_EPOCH)
        case "w":
            # Every year has 52 weeks, the first of which starts on 1 January.
            years = period_texts(cells // 52, "y", _STATA_EPOCH).str.to_date("%Y")
            return years.dt.offset_by((cells % 52).cast(pl.Int64).cast(pl.String) + "w")
        case "b":
            # A business calendar is kept in another file.
            return ("Day " + cells.cast(pl.Int64).cast(pl.String)).alias(cells.name)
        case letter:
            return period_texts(cells, _STATA_UNITS[letter], _STATA_EPOCH)


def without_non_answers(raw: RawTable) -> RawTable:
    """The table with gaps for the codes that are labelled like "Don't know". It is held whole."""
    codes = {column: non_answers(labels) for column, labels in raw.hints.value_labels.items()}
    pieces, affected = [], set()
    for frame in raw.frames:
        for column, own in codes.items():
            cells = frame.to_series(column)
            if own and cells.dtype.is_numeric() and cells.cast(pl.Float64).is_in(own).any():
                affected.add(column)
                frame.replace_column(column, cells.cast(pl.Float64).replace(own, None))
        pieces.append(frame)
    notes = [Note("non_answers", names=[raw.names[column] for column in sorted(affected)])] if affected else []
    return replace(raw, frames=pieces, notes=[*raw.notes, *notes])


def _numeric_codes(labels: Mapping[Any, str]) -> dict[float, str]:
    """Stata's missing values .a to .z have letters for codes, and are gaps already."""
    return {float(code): str(text) for code, text in labels.items() if not isinstance(code, str)}


def _weight_among_numbers(content: bytes) -> int | None:
    """The place of an SPSS file's weight among its numeric variables. pyreadstat does not report it."""
    order = "<" if content[_LAYOUT_CODE_AT] else ">"
    (weight_index,) = struct.unpack_from(order + "i", content, _WEIGHT_INDEX_AT)
    if weight_index < 1:
        return None
    # The index counts records from 1, and a text variable has one for every eight bytes.
    at, numeric_before = _VARIABLES_AT, 0
    for _ in range(weight_index - 1):
        _, text_width, has_label, missing_values = struct.unpack_from(order + "4i", content, at)
        at += _VARIABLE_RECORD_BYTES
        if has_label:
            (length,) = struct.unpack_from(order + "i", content, at)
            at += 4 + length + -length % 4
        at += 8 * abs(missing_values)
        if text_width == 0:
            numeric_before += 1
    return numeric_before
