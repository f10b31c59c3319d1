"""Stop where two tables stand side by side, since their rows have nothing to do with each other."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from reportgen.errors import ReportgenError, quoted
from reportgen.reading.names import tidy
from reportgen.table.table import Table

# Labels are nearly all different; categories are not.
_DISTINCT = 0.9
# Under two columns of numbers are no table.
_LEAST_MEASURES = 2


def refuse_second_table(table: Table, given_names: Sequence[str]) -> None:
    """Blocks of columns are parted by an empty one, or start where the first column's name comes again."""
    words = table.text_cells.words
    name = tidy(given_names[0])
    again = [
        column for column in np.flatnonzero(words).tolist() if column and name and tidy(given_names[column]) == name
    ]
    if not again and not table.unnamed - {0}:
        return
    filled = table.profile.count + words
    after_spacers = [column + 1 for column in table.unnamed if not filled[column]]
    edges = sorted({0, *again, *after_spacers, len(table.names)})
    measured = table.profile.count > words
    blocks = [[column for column in range(*span) if filled[column]] for span in pairwise(edges)]
    blocks = [block for block in blocks if measured[block].sum() >= _LEAST_MEASURES]
    for left, right in pairwise(blocks):
        heights = int(filled[left].max()), int(filled[right].max())
        # A few figures beside the table, such as its means, are set aside later as mostly empty.
        if heights[1] >= len(table) / 2 and _have_different_rows(table, left, right, heights):
            start = right[0]
            raise ReportgenError(
                f"A second table stands beside the first, from column {start + 1} ({quoted(table.names[start])}). "
                "Save each table in a file of its own, or choose the columns to fit with --column."
            )


def _have_different_rows(table: Table, left: list[int], right: list[int], heights: tuple[int, int]) -> bool:
    left_labels, right_labels = _labels(table, left[0]), _labels(table, right[0])
    if left_labels is not None and right_labels is not None:
        return bool((left_labels != right_labels).sum())
    if heights[0] == heights[1]:
        return False
    # The shorter block is whole as far as it goes, and then all its columns end at once.
    shorter = left if heights[0] < heights[1] else right
    last = table.take(np.arange(min(heights), len(table))[: len(table.head)])
    ends = np.isnan(last.numbers[:, shorter]).all()
    return bool(ends and (right_labels is not None or shorter is left or abs(heights[0] - heights[1]) > 1))


def _labels(table: Table, column: int) -> pl.Series | None:
    if table.text_cells.words[column] <= table.profile.count[column]:
        return None
    texts = table.head.text(column).fill_null("")
    given = texts.filter(texts != "")
    return texts if given.n_unique() >= _DISTINCT * len(given) else None
