"""Count the different texts in the columns where they may stand for numbers."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from reportgen.frozen import frozen
from reportgen.reading.cells.notations import TIME_UNITS, bounds, notation_of
from reportgen.reading.cells.numbers import NumberReader
from reportgen.table.convention import Notation
from reportgen.table.table import Chunk, Table

_RANGE = r"^\d[\d.,]* ?(?:[-–]|to) ?\d"
_SCHEMA = {"column": pl.Int64, "row": pl.Int64, "text": pl.String, "is_number": pl.Boolean}


@frozen
class ColumnTexts:
    """One column. `texts` has a row for each different `text`, with its `count`, `notation` and `is_word`.

    It also has the `limit` that a text states, whether it lies `below` that, and whether it `is_range` like 18-25.
    Thousands of columns may have limits, so these are worked out for all at once.
    `numbers` counts the plain numbers, which lie between `low` and `high`.
    """

    position: int
    name: str
    texts: pl.DataFrame
    numbers: int
    low: float
    high: float
    whole: bool

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """`texts` as plain values. For a handful, these are far quicker than a query."""
        return self.texts.to_dicts()

    @cached_property
    def notations(self) -> set[Notation]:
        return {row["notation"] for row in self.rows} - {None}

    @cached_property
    def words(self) -> int:
        return sum(row["count"] for row in self.rows if row["is_word"])

    def written_as(self, notation: Notation) -> pl.DataFrame:
        """For one of the column's `notations`."""
        return self.texts if len(self.rows) == 1 else self._by_notation[notation,]

    @cached_property
    def _by_notation(self) -> dict[tuple[object, ...], pl.DataFrame]:
        return self.texts.partition_by("notation", as_dict=True)


def column_texts(table: Table, columns: Sequence[int], reader: NumberReader) -> list[ColumnTexts]:
    # "45 min" was read as a number, but beside "1h 20m" it must be read again.
    timed = [column for column in columns if table.text_cells.units.get(column, set()) & TIME_UNITS]
    counts = table.reduce(partial(_count, columns, timed), _merge, "Reading texts").sort("column", "text")
    is_gap = reader.gaps(counts["text"]) | counts["text"].cast(pl.Float64, strict=False).is_in(reader.gap_numbers)
    is_gap = is_gap.fill_null(False)
    counts = counts.with_columns(
        notation=pl.when(~is_gap).then(notation_of(counts["text"])), is_word=~is_gap & ~counts["is_number"]
    )
    limit, below = bounds(counts["text"], reader.mark)
    counts = counts.with_columns(limit=limit, below=below, is_range=pl.col("text").str.contains(_RANGE))
    profile = table.profile
    return [
        ColumnTexts(
            position=column,
            name=table.names[column],
            texts=texts,
            numbers=int(profile.count[column]),
            low=float(profile.low[column]),
            high=float(profile.high[column]),
            whole=bool(profile.whole[column]),
        )
        for (column,), texts in counts.partition_by("column", as_dict=True).items()
    ]


def cells_of(chunk: Chunk, columns: Sequence[int]) -> pl.DataFrame:
    """The `column`, `row`, `text` and `is_number` of each cell whose text was kept. One frame serves all columns."""
    kept = [column for column in columns if column in chunk.texts]
    if not kept:
        return pl.DataFrame(schema=_SCHEMA)
    cells = {
        "column": np.repeat(kept, len(chunk)),
        "row": np.tile(np.arange(len(chunk)), len(kept)),
        "text": pl.concat([chunk.texts[column] for column in kept]),
        "is_number": ~np.isnan(chunk.numbers.T[kept]).ravel(),
    }
    return pl.DataFrame(cells, _SCHEMA)


def _count(columns: Sequence[int], timed: Sequence[int], chunk: Chunk) -> pl.DataFrame:
    cells = cells_of(chunk, columns).filter(pl.col("text") != "", ~pl.col("is_number") | pl.col("column").is_in(timed))
    return cells.group_by("column", "text", "is_number").agg(count=pl.len().cast(pl.Int64))


def _merge(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([first, second]).group_by("column", "text", "is_number").agg(pl.col("count").sum())
