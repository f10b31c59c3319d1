"""Read Parquet files, and what pandas records in them about the index, categories and periods."""

import base64
import json
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.reading.cells.numbers import NumberReader
from reportgen.reading.formats.periods import period_texts
from reportgen.reading.layout.top_rows import are_years
from reportgen.reading.raw import RawTable, read_ahead, rows_per_chunk
from reportgen.table.table import Hints

# Each scan has a fixed cost, which several chunks can share.
_CHUNKS_PER_SCAN = 4
# Enough rows from each end to see how long the texts are, and few enough to fit in memory however long.
_ROWS_PROBED = 16
# Scans are made smaller until their texts take about this much.
_TEXT_BYTES_PER_SCAN = 64 * limits.MB
_TEXT_TYPES = (pl.String, pl.Binary, pl.Categorical, pl.Enum)
_UNNAMED_INDEX = re.compile(r"__index_level_\d+__|__null_dask_index__")
_UTC_OFFSET = r"([+-])(\d\d):(\d\d)"
# pandas counts periods from 1970. These are the Polars units for its frequencies.
_PERIOD_UNITS = {"Y": "y", "A": "y", "Q": "q", "M": "mo", "W": "w", "D": "d", "h": "h", "min": "m", "s": "s"}


def read(source: Path | bytes, options: Options) -> RawTable:
    metadata = pl.read_parquet_metadata(source)
    if re.search(_UTC_OFFSET.encode(), base64.b64decode(metadata.get("ARROW:schema", ""))):
        # Polars panics at a time zone such as +05:30, and has no other switch for that.
        os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")
    scan = pl.scan_parquet(source, glob=False, hive_partitioning=False)
    schema = scan.collect_schema()
    rows = scan.select(pl.len()).collect().item()
    limits.check_shape(rows, len(schema))
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    # Runs of equal values take almost no room, so a tiny file can stand for billions of cells.
    limits.check_compression(rows * len(schema), size)
    about = json.loads(metadata.get("pandas", "{}"))
    stored_index = [level for level in about.get("index_columns", ()) if isinstance(level, str)]
    index = [name for name in schema if name in stored_index or _UNNAMED_INDEX.fullmatch(name)]
    counted = _range_index(about, schema.names(), rows)
    index = [*counted, *index]
    # pandas stores its index last.
    names = [*index, *(name for name in schema if name not in index)]
    unnamed = len(index) == 1 and bool(_UNNAMED_INDEX.fullmatch(index[0]))
    return RawTable(
        ["" if _UNNAMED_INDEX.fullmatch(name) else name for name in names],
        read_ahead(_frames(scan, names, rows, size, counted)),
        NumberReader(options.decimal, options.na_value),
        hints=Hints(index=frozenset(range(len(index))), categorical=_unordered_categories(about, names)),
        expected_chunks=math.ceil(rows / rows_per_chunk(len(names))),
        has_counter=unnamed and (bool(counted) or schema[index[0]].is_integer()),
    )


def _range_index(about: Mapping[str, Any], columns: Sequence[str], rows: int) -> dict[str, range]:
    """pandas stores evenly spaced labels as their ends alone. Without a name, they only count rows unless years."""
    for level in about.get("index_columns", ()):
        if isinstance(level, dict) and level.get("kind") == "range":
            labels = range(level["start"], level["stop"], level["step"])
            name = "__index_level_0__" if level["name"] is None else str(level["name"])
            tells = level["name"] is not None or are_years(np.array([labels.start, labels.stop])).all()
            # Another program may have dropped rows and kept the description.
            if tells and len(labels) == rows and name not in columns:
                return {name: labels}
    return {}


def _unordered_categories(about: Mapping[str, Any], names: Sequence[str]) -> frozenset[int]:
    stored = {
        column.get("field_name")
        for column in about.get("columns", ())
        if column.get("pandas_type") == "categorical" and not (column.get("metadata") or {}).get("ordered")
    }
    return frozenset(position for position, name in enumerate(names) if name in stored)


def _frames(
    scan: pl.LazyFrame, names: list[str], rows: int, file_size: int, counted: Mapping[str, range]
) -> Iterator[pl.DataFrame]:
    schema = scan.collect_schema()
    textual = [name for name, dtype in schema.items() if dtype in _TEXT_TYPES or dtype.is_nested()]
    unusual = [name for name, dtype in schema.items() if isinstance(dtype, (pl.Datetime, pl.Extension))]
    chunk_rows = rows_per_chunk(len(names))
    step = _CHUNKS_PER_SCAN * chunk_rows
    text_bytes = 0
    try:
        if textual:
            step = min(step, _rows_per_scan(scan.select(textual)))
        for start in range(0, rows, step):
            labels = [pl.Series(name, each[start : start + step]) for name, each in counted.items()]
            frame = scan.slice(start, step).collect().hstack(labels)[names]
            for name in textual:
                text_bytes += _text_bytes(frame[name])
            limits.check_repeated_text(text_bytes, file_size)
            if unusual:
                frame = frame.with_columns(_plain(frame[name]) for name in unusual)
            yield from frame.iter_slices(chunk_rows)
    except pl.exceptions.PolarsError as error:
        raise ReportgenError(f"The Parquet file is damaged ({error}).") from error


def _rows_per_scan(texts: pl.LazyFrame) -> int:
    ends = pl.concat([texts.head(_ROWS_PROBED).collect(), texts.tail(_ROWS_PROBED).collect()])
    row_bytes = sum(map(_text_bytes, ends)) / max(ends.height, 1)
    return math.ceil(_TEXT_BYTES_PER_SCAN / max(row_bytes, 1))


def _text_bytes(cells: pl.Series) -> int:
    """The room that the texts would take with every repeat written out."""
    if cells.dtype == pl.Struct:
        return sum(map(_text_bytes, cells.struct.unnest()))
    if cells.dtype.is_nested():
        return _text_bytes(cells.explode(empty_as_null=False))
    if cells.dtype not in _TEXT_TYPES:
        return 0
    if cells.dtype == pl.Binary:
        sizes = cells.bin.size()
    elif cells.dtype == pl.String:
        sizes = cells.str.len_bytes()
    else:
        sizes = cells.cat.len_bytes()
    return int(sizes.cast(pl.Int64).sum())


def _plain(cells: pl.Series) -> pl.Series:
    """The column in a type that the rest of Polars can work with."""
    dtype = cells.dtype
    if isinstance(dtype, pl.Extension):
        if dtype.ext_name() == "pandas.period":
            return _periods(cells.ext.storage(), json.loads(dtype.ext_metadata() or "{}").get("freq", ""))
        return cells.ext.storage()
    if isinstance(dtype, pl.Datetime) and (offset := re.fullmatch(_UTC_OFFSET, dtype.time_zone or "")):
        sign, hours, minutes = offset.groups()
        return cells.to_physical().cast(pl.Datetime(dtype.time_unit)).dt.offset_by(f"{sign}{hours}h{minutes}m")
    return cells


def _periods(ordinals: pl.Series, frequency: str) -> pl.Series:
    unit = _PERIOD_UNITS.get(frequency.lstrip("0123456789").partition("-")[0])
    if unit is None:
        return "Period " + ordinals.cast(pl.String)
    # Week 1 is the first whole week of 1970.
    return period_texts(ordinals - 1 if unit == "w" else ordinals, unit)
