"""Take tables from pandas and Polars, whole or in chunks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from reportgen import limits
from reportgen.errors import PluginError, ReportgenError
from reportgen.options import Options
from reportgen.reading.cells.number_spelling import LARGEST_EXACT, exact_text
from reportgen.reading.cells.numbers import NumberReader
from reportgen.reading.raw import RawTable, rows_per_chunk
from reportgen.table.table import Hints

if TYPE_CHECKING:
    import pandas as pd


def read(table: object, options: Options, hints: Hints | None = None) -> RawTable:
    """`table` is a DataFrame, a two-dimensional array, or an iterable of them with the same columns."""
    whole = hasattr(table, "shape") or isinstance(table, (dict, str)) or not isinstance(table, Iterable)
    pieces = iter([table] if whole or not isinstance(table, Iterable) else table)
    first = next(pieces, None)
    if first is None:
        raise (_not_a_table(table) if whole else ReportgenError("The table has no rows."))
    names, frame = _convert(first, options.decimal)
    limits.check_shape(frame.height, frame.width)

    def frames() -> Iterator[pl.DataFrame]:
        for own_names, piece in chain([(names, frame)], (_convert(each, options.decimal) for each in pieces)):
            if own_names != names:
                if sorted(own_names) != sorted(names):
                    raise PluginError("The chunks of the table have different columns. Yield the same ones each time.")
                piece = piece[:, _positions(names, own_names)]
            yield from piece.iter_slices(rows_per_chunk(piece.width))

    index = getattr(first, "index", None)
    labelled = index is not None and _labels_rows(index)
    return RawTable(
        names,
        frames(),
        NumberReader(options.decimal, options.na_value),
        hints=hints or Hints(categorical=_categorical(first, frame.width), index=frozenset({0} if labelled else ())),
        row_numbers=np.asarray(index) if whole and index is not None and not labelled else None,
    )


def is_dask(table: object) -> bool:
    """Told without importing Dask."""
    return hasattr(table, "to_delayed") and hasattr(table, "columns")


def _positions(wanted: list[str], names: list[str]) -> list[int]:
    """Where each of the `wanted` stands among `names`. A name that repeats is matched in order of appearance."""
    places: dict[str, list[int]] = defaultdict(list)
    for position, name in enumerate(names):
        places[name].append(position)
    return [places[name].pop(0) for name in wanted]


def _categorical(piece: Any, width: int) -> frozenset[int]:
    """The columns stored as unordered categories, counted from the end, since an index may be put before them."""
    dtypes = reversed(list(getattr(piece, "dtypes", ())))
    return frozenset(width - 1 - back for back, dtype in enumerate(dtypes) if getattr(dtype, "ordered", None) is False)


def _convert(piece: object, decimal: str | None) -> tuple[list[str], pl.DataFrame]:
    if isinstance(piece, pl.DataFrame):
        return piece.columns, piece
    import pandas as pd

    if isinstance(piece, np.ndarray) and piece.ndim == 2:
        piece = pd.DataFrame(piece, columns=[f"V{number + 1}" for number in range(piece.shape[1])])
    if not isinstance(piece, pd.DataFrame):
        raise _not_a_table(piece)
    names = [_joined(name) for name in piece.columns]
    kinds = np.array([dtype.kind for dtype in piece.dtypes], str)
    numeric = np.isin(kinds, list("iuf"))
    # Converting the numbers together spares a pandas lookup per column.
    block = iter(piece.loc[:, numeric].to_numpy(float, na_value=np.nan).T)
    columns = []
    for position, kind in enumerate(kinds):
        numbers = next(block) if numeric[position] else None
        if numbers is None or (kind != "f" and np.any(np.abs(numbers) >= LARGEST_EXACT)):
            columns.append(_other_cells(piece.iloc[:, position], decimal))
        else:
            columns.append(pl.Series(numbers))
    if _labels_rows(piece.index):
        names.insert(0, " ".join(str(name) for name in piece.index.names if name is not None))
        columns.insert(0, pl.Series([_joined(label) for label in piece.index], dtype=pl.String))
    return names, pl.DataFrame({str(position): column for position, column in enumerate(columns)})


def _other_cells(column: pd.Series[Any], decimal: str | None) -> pl.Series:
    """A column that floats cannot hold."""
    if column.dtype.kind == "m":
        return pl.Series(column.to_numpy("timedelta64[us]"))

    def spelled(cell: object) -> str | None:
        if isinstance(cell, float):
            return exact_text(cell, decimal)
        return None if cell is None else str(cell)

    cells = column.astype(object).where(column.notna(), None).tolist()
    texts = pl.Series(list(map(spelled, cells)), dtype=pl.String)
    return texts.str.strip_suffix(" 00:00:00") if column.dtype.kind == "M" else texts


def _labels_rows(index: pd.Index[Any]) -> bool:
    return index.dtype.kind not in "iu" or index.name is not None


def _joined(name: object) -> str:
    return " ".join(map(str, name)) if isinstance(name, tuple) else str(name).removesuffix(" 00:00:00")


def _not_a_table(value: object) -> PluginError:
    return PluginError(
        f"The table is a {type(value).__name__}. Give a pandas or Polars DataFrame or a file's path, "
        "or yield DataFrames."
    )
