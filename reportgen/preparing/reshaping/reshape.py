"""Bring a table into the shape that the options ask for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.notes import Note
from reportgen.options import Options
from reportgen.preparing.reshaping.narrowing import narrowed, with_rows_kept
from reportgen.preparing.reshaping.pivoting import pivot
from reportgen.preparing.reshaping.transposing import transpose
from reportgen.table.table import Table


def reshape(table: Table, options: Options, fitted: Sequence[str] = ()) -> tuple[Table, Options]:
    """The table in the shape asked for, and the options that still apply to it.

    `fitted` names the columns that are known to hold numbers, even if these rows have none.
    """
    # The columns of a table that is yet to be turned are rows, which have no codes of their own.
    table, options = (with_rows_kept if options.transpose and not options.pivot else narrowed)(table, options)
    if options.pivot:
        table, options = narrowed(*pivot(table, options, *options.pivot))
    if options.transpose:
        table, options = narrowed(*transpose(table, options))
    return (_with_zeros(table, fitted) if options.missing == "zero" else table), options


def _with_zeros(table: Table, fitted: Sequence[str]) -> Table:
    numeric = table.profile.count > table.text_cells.words
    if fitted:
        numeric |= np.isin(table.names, fitted)
    filled = table.converted(
        lambda chunk: replace(chunk, numbers=np.where(np.isnan(chunk.numbers) & numeric, 0, chunk.numbers)), "Filling"
    )
    return replace(filled, notes=[*table.notes, Note("zero_filled")])
