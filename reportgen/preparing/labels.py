"""Row labels, and finding rows by them."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.arrays import Ints
from reportgen.errors import ReportgenError, did_you_mean, quoted
from reportgen.options import flag
from reportgen.reading.names import tidy
from reportgen.reading.table import Chunk, Table


def labels_of(chunk: Chunk, column: int | None) -> pl.Series:
    """A row without a label goes by its number."""
    if column is None:
        return "Row " + pl.Series(chunk.row_numbers).cast(pl.String)
    cells = chunk.text(column).fill_null("")
    return cells if (cells != "").all() else cells.zip_with(cells != "", labels_of(chunk, None))


def find_rows(table: Table, column: int | None, wanted: Sequence[str], option: str, strict: bool = True) -> Ints:
    """The positions of the rows with these labels. Without a label column, `7` means `Row 7`."""
    if not wanted:
        return np.empty(0, np.int64)
    names = [f"Row {name}" if column is None and name.isdecimal() else tidy(name) for name in wanted]
    rows = table.positions_where(lambda chunk: labels_of(chunk, column).is_in(names).to_numpy(), "Finding rows")
    found = set(labels_of(table.take(rows), column))
    for name in names:
        if strict and name not in found:
            hint = did_you_mean(name, labels_of(table.head, column))
            raise ReportgenError(f"{flag(option)}: there is no row {quoted(name)}. {hint}")
    return rows
