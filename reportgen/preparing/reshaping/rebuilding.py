"""Make a table of cells that have been rearranged."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.arrays import Floats
from reportgen.errors import ReportgenError
from reportgen.notes import Note
from reportgen.reading.names import with_unique_names
from reportgen.reading.raw import rows_per_chunk
from reportgen.table.table import Chunk, Store, Table, TextCells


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
    whole = Chunk(numbers, texts, np.arange(1, len(numbers) + 1))
    words = np.zeros(len(names), np.int64)
    for column in texts:
        words[column] = np.count_nonzero(whole.is_word(column))
    step = len(whole) if len(names) > len(whole) else rows_per_chunk(len(names))
    parts = [np.arange(start, min(start + step, len(whole))) for start in range(0, len(whole), step)]
    store = Store([whole] if len(parts) == 1 else map(whole.rows, parts))
    reshaped = frozenset(range(first_new, len(names)))
    return with_unique_names(Table(names, store, TextCells(words), notes=[*table.notes, *notes], reshaped=reshaped))
