"""Make a table of cells that have been rearranged."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.arrays import Floats
from reportgen.errors import ReportgenError
from reportgen.notes import Note
from reportgen.reading.names import unique_names
from reportgen.reading.raw import rows_per_chunk
from reportgen.table.table import Chunk, Hints, Store, Table, TextCells


def rebuilt(
    table: Table,
    names: Sequence[str],
    numbers: Floats,
    *,
    texts: dict[int, pl.Series],
    first_new: int,
    notes: list[Note],
) -> Table:
    """The columns from `first_new` on were made from rows. `notes` are added to those of `table`."""
    if not len(numbers):
        raise ReportgenError("The table has no column of numbers to reshape.")
    distinct, unnamed, renamed = unique_names(names)
    words = np.zeros(len(names), np.int64)
    for column, cells in texts.items():
        words[column] = np.count_nonzero((cells.fill_null("") != "").to_numpy() & np.isnan(numbers[:, column]))
    whole = Chunk(numbers, texts, np.arange(1, len(numbers) + 1))
    step = len(whole) if len(names) > len(whole) else rows_per_chunk(len(names))
    parts = [np.arange(start, min(start + step, len(whole))) for start in range(0, len(whole), step)]
    return Table(
        names=distinct,
        store=Store([whole] if len(parts) == 1 else map(whole.rows, parts)),
        text_cells=TextCells(words),
        unnamed=unnamed,
        hints=Hints(),
        notes=[*table.notes, *notes, *renamed],
        reshaped=frozenset(range(first_new, len(names))),
    )
