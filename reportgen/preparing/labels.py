"""Row labels, and finding rows by them."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Ints
from reportgen.errors import ReportgenError, did_you_mean, quoted
from reportgen.options import flag
from reportgen.reading.names import tidy
from reportgen.roles.decisions import Roles
from reportgen.table.table import Chunk, Table

_MIDNIGHT = r"^(.*\d[-/.]\w+[-/.]\d+)[ T]0?0:00(?::00(?:\.0+)?)?(?:Z|\+00:?00)?$"


def labels_of(chunk: Chunk, column: int | None) -> pl.Series:
    """A row without a label goes by its number."""
    if column is None:
        return "Row " + pl.Series(chunk.row_numbers).cast(pl.String)
    cells = chunk.text(column).fill_null("")
    return cells if (cells != "").all() else cells.zip_with(cells != "", labels_of(chunk, None))


def without_midnight(texts: pl.Series) -> pl.Series:
    """Programs write a day as its first moment, which tells a reader nothing."""
    return texts.str.replace(_MIDNIGHT, "$1")


def find_rows(table: Table, roles: Roles, wanted: Sequence[str], option: str, strict: bool = True) -> Ints:
    """The positions of the rows with these labels.

    What is no label is looked for among names that are withheld, and last among the row numbers, as `Row 7` or `7`.
    """
    label = roles.one("label")
    missing = [tidy(name) for name in wanted]
    found = np.empty(0, np.int64)
    for column in [*roles.of("label"), *roles.because("personal_names"), None]:
        if not missing:
            break
        spelled = {name: f"Row {name}" if column is None and name.isdecimal() else name for name in missing}
        rows = _rows_called(table, column, list(spelled.values()))
        seen = set(labels_of(table.take(rows), column))
        missing = [name for name in missing if spelled[name] not in seen]
        found = np.union1d(found, rows)
    if strict and missing:
        hint = did_you_mean(missing[0], labels_of(table.head, label))
        raise ReportgenError(f"{flag(option)}: there is no row {quoted(missing[0])}. {hint}")
    return found


def _rows_called(table: Table, column: int | None, names: list[str]) -> Ints:
    def is_called(chunk: Chunk) -> Flags:
        return labels_of(chunk, column).is_in(names).to_numpy()

    return table.positions_where(is_called, "Finding rows")


def spread_rows(table: Table, most: int) -> Ints:
    """The positions of up to `most` rows, evenly spaced from the first to the last."""
    return np.unique(np.linspace(0, len(table) - 1, most).astype(np.int64))
