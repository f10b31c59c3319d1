"""Read Parquet files and JSON records."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.reading import frames
from reportgen.reading.numbers import NumberReader
from reportgen.reading.raw import RawTable, read_ahead, rows_per_chunk


def read_parquet(source: Path | bytes, options: Options) -> RawTable:
    scan = pl.scan_parquet(source, glob=False, hive_partitioning=False)
    names = scan.collect_schema().names()
    rows = scan.select(pl.len()).collect().item()
    limits.check_shape(rows, len(names))
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    # Runs of equal values take almost no room, so a tiny file can stand for billions of cells.
    limits.check_compression(rows * len(names), size)
    # pandas stores its index last, under this name if it had none.
    names.sort(key=lambda name: name != "__index_level_0__")
    step = 4 * rows_per_chunk(len(names))

    def chunks() -> Iterator[pl.DataFrame]:
        for start in range(0, rows, step):
            try:
                frame = scan.slice(start, step).collect()[names]
            except pl.exceptions.PolarsError as error:
                raise ReportgenError(f"The Parquet file is damaged ({error}).") from error
            yield from frame.iter_slices(step // 4)

    shown = ["" if name == "__index_level_0__" else name for name in names]
    numbers = NumberReader(options.decimal, options.na_value)
    return RawTable(shown, read_ahead(chunks()), numbers, expected_chunks=-(-4 * rows // step))


def read_json(content: bytes, options: Options) -> RawTable:
    """A list of records, one record per line, or a table as pandas writes it."""
    import pandas as pd

    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        document = [json.loads(line) for line in io.BytesIO(content) if line.strip()]
    if isinstance(document, dict):
        if {"format", "eigenvalues"} <= document.keys():
            raise ReportgenError("This is a saved result, not a table. Score new rows with `reportgen project`.")
        if {"columns", "data"} <= document.keys():
            return frames.read(pd.DataFrame(document["data"], document.get("index"), document["columns"]), options)
        lists = [
            value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)
        ]
        if len(lists) != 1:
            # pandas writes a mapping of mappings by columns or by rows. Only a row mixes texts and numbers.
            inner: Any = next(iter(document.values()), None)
            by_rows = isinstance(inner, dict) and not all(map(str.isdecimal, inner))
            by_rows = by_rows and (len(document) > len(inner) or {str, float} <= set(map(type, inner.values())))
            return frames.read(pd.DataFrame.from_dict(document, "index" if by_rows else "columns"), options)
        document = lists[0]
    if document and isinstance(document[0], dict):
        return frames.read(pd.json_normalize(document), options)
    return frames.read(pd.DataFrame(document).rename(columns=lambda position: f"V{position + 1}"), options)
