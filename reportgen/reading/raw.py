"""What every reader returns."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import field

import polars as pl

from reportgen.arrays import Ints
from reportgen.frozen import frozen
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading.cells.numbers import NumberReader
from reportgen.table.table import Hints

# 16 MB of numbers: large enough that a chunk's fixed costs vanish, small enough to copy freely.
CHUNK_CELLS = 2_000_000
# Every chunk costs something per column, so wide tables take more cells at a time.
_LEAST_CHUNK_ROWS = 500


@frozen
class RawTable:
    """Named columns whose cells are not yet sorted into numbers, words and gaps.

    An empty name is an unnamed column. `first_line` is the file's line or sheet's row of the first record, for
    formats that have lines. `row_numbers` replaces 1, 2, 3… as the numbers of the rows. `has_counter` says that the
    first column is a stored index of whole numbers, without a name.
    """

    names: Sequence[str]
    frames: Iterable[pl.DataFrame]
    numbers: NumberReader
    first_line: int | None = None
    notes: list[Note] = field(default_factory=list)
    hints: Hints = field(default_factory=Hints)
    row_numbers: Ints | None = None
    expected_chunks: int | None = None
    has_counter: bool = False


def read_ahead(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Parse the next chunk on another thread while this one is stored. Polars releases the interpreter lock."""
    with ThreadPoolExecutor(1) as beside:
        coming = beside.submit(next, frames, None)
        while (frame := coming.result()) is not None:
            coming = beside.submit(next, frames, None)
            yield frame


def rows_per_chunk(columns: int) -> int:
    return max(CHUNK_CELLS // max(columns, 1), _LEAST_CHUNK_ROWS)


def columns_kept_as_text(names: Sequence[str], options: Options) -> set[int]:
    """The columns that the user has called labels or categories. Their spelling stays, whatever it looks like."""
    asked = {options.label, *options.group, *options.dummy, *(options.pivot or ())[:1]}
    return {position for position, name in enumerate(names) if name.strip() in asked}
