"""A table of numbers and texts, stored in chunks of rows. One that fits in memory is just a short list of chunks."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.errors import ClusterError
from reportgen.frozen import frozen
from reportgen.notes import Note
from reportgen.progress import track
from reportgen.table.convention import Convention
from reportgen.table.profile import Profile
from reportgen.table.spool import Spool
from reportgen.threads import in_turn

if TYPE_CHECKING:
    from reportgen.table.dask.store import DaskStore

Summary = TypeVar("Summary")

# Enough to show what is wrong with a column, and more than any message has room for.
STRAYS_LISTED = 20
# Columns are recognised by so many first rows: the most, unless that takes too many cells, but never under the least.
_MOST_HEAD_ROWS = 5000
_LEAST_HEAD_ROWS = 200
_HEAD_CELLS = 500_000
# Polars keeps this much for each text, besides its characters.
_BYTES_PER_TEXT = 16
# Numbers come back from disk for nothing, but texts are checked on every pass. So they have memory of their own.
_ROOM_FOR_TEXTS = 0.5
# Fewer chunks are not worth a second thread. With more columns, each thread's cross-products would take too much room.
_LEAST_CHUNKS_SHARED, _MOST_COLUMNS_SHARED = 3, 2000


@frozen
class Chunk:
    """`numbers` has every column, NaN where a cell is no number. `texts` has those whose spelling may matter.

    `start` is the position in the table of the first row, for a chunk that `Table.map` or `reduce` hands out.
    """

    numbers: Floats
    texts: Mapping[int, pl.Series]
    row_numbers: Ints
    start: int = 0

    def __len__(self) -> int:
        return len(self.numbers)

    def __sizeof__(self) -> int:
        """A spool and a Dask worker both go by this when they move chunks to disk."""
        text_bytes = sum(_BYTES_PER_TEXT * len(cells) + cells.estimated_size() for cells in self.texts.values())
        return self.numbers.nbytes + int(text_bytes)

    @cached_property
    def remembered(self) -> dict[Hashable, Any]:
        """What a later stage has worked out from these very rows, and may be asked for again."""
        return {}

    def text(self, column: int) -> pl.Series:
        if column in self.texts:
            return self.texts[column]
        return pl.Series(self.numbers[:, column]).fill_nan(None).cast(pl.String).str.strip_suffix(".0")

    def is_filled(self, column: int) -> Flags:
        if column in self.texts:
            return (self.texts[column].fill_null("") != "").to_numpy()
        return ~np.isnan(self.numbers[:, column])

    def is_word(self, column: int) -> Flags:
        return self.is_filled(column) & np.isnan(self.numbers[:, column])

    def only(self, columns: Sequence[int]) -> Chunk:
        texts = {slot: self.texts[column] for slot, column in enumerate(columns) if column in self.texts}
        return Chunk(self.numbers[:, columns], texts, self.row_numbers)

    def rows(self, positions: Ints) -> Chunk:
        texts = {column: cells.gather(positions) for column, cells in self.texts.items()}
        return Chunk(self.numbers.T.take(positions, axis=1).T, texts, self.row_numbers[positions])


# The two halves of a pass: what is made of each chunk, and how two such summaries become one.
Visit = Callable[[Chunk], Summary]
Merge = Callable[[Summary, Summary], Summary]


def stacked(chunks: Sequence[Chunk]) -> Chunk:
    if len(chunks) == 1:
        return chunks[0]
    spelled = sorted({column for chunk in chunks for column in chunk.texts})
    return Chunk(
        np.concatenate([chunk.numbers.T for chunk in chunks], axis=1).T,
        {column: pl.concat([chunk.text(column) for chunk in chunks]) for column in spelled},
        np.concatenate([chunk.row_numbers for chunk in chunks]),
    )


@frozen
class Selection:
    """The rows of the stored chunk `index` that a pass visits: by flag or position, or all if `rows` is None."""

    index: int
    start: int
    rows: Flags | Ints | None

    def positions(self, stored_rows: int) -> Ints:
        return np.arange(stored_rows)[slice(None) if self.rows is None else self.rows]

    def of(self, chunks: Store | Sequence[Chunk]) -> Chunk:
        stored = chunks[self.index]
        chunk = stored if self.rows is None else stored.rows(self.positions(len(stored)))
        return replace(chunk, start=self.start)


class Store:
    """Chunks on this machine. A `DaskStore` has the same `starts`, `map`, `reduce` and `converted`."""

    def __init__(self, chunks: Iterable[Chunk], expected: int | None = None) -> None:
        self._numbers: Spool[Chunk] = Spool(expected)
        self._texts: Spool[Mapping[int, pl.Series]] = Spool(expected, _ROOM_FOR_TEXTS)
        self.starts = [0]
        for chunk in filter(len, chunks):
            self.append(chunk)

    def append(self, chunk: Chunk) -> None:
        self._numbers.append(replace(chunk, texts={}), chunk.numbers.nbytes)
        self._texts.append(chunk.texts, sys.getsizeof(chunk) - chunk.numbers.nbytes)
        self.starts.append(self.starts[-1] + len(chunk))

    def __getitem__(self, index: int) -> Chunk:
        return replace(self._numbers[index], texts=self._texts[index])

    def map(self, convert: Visit[Summary], visited: list[Selection], task: str) -> Iterator[Summary]:
        return (convert(each.of(self)) for each in track(visited, task, len(visited)))

    def reduce(self, summarise: Visit[Summary], merge: Merge[Summary], visited: list[Selection], task: str) -> Summary:
        if len(visited) < _LEAST_CHUNKS_SHARED or self._numbers[0].numbers.shape[1] > _MOST_COLUMNS_SHARED:
            return reduce(merge, self.map(summarise, visited, task))
        summaries = in_turn(lambda each: summarise(each.of(self)), visited)
        return reduce(merge, track(summaries, task, len(visited)))

    def converted(self, convert: Visit[Chunk], visited: list[Selection], task: str) -> Store:
        return Store(self.map(convert, visited, task), len(visited))


@frozen
class Hints:
    """What a file says about its columns, by position."""

    descriptions: Mapping[int, str] = field(default_factory=dict)
    # What each code stands for: declared in the file, or the words from which answers were scored.
    value_labels: Mapping[int, Mapping[float, str]] = field(default_factory=dict)
    # Columns whose codes are steps of a scale.
    ordered: frozenset[int] = frozenset()
    # Columns stored as categories without an order.
    categorical: frozenset[int] = frozenset()
    # The levels of a stored index. They say which row it is, and measure nothing.
    index: frozenset[int] = frozenset()
    # The column by which the file says that its rows are weighted.
    weight: int | None = None
    # Rows of words between the header and the numbers: units, or classes of the columns.
    subheaders: Sequence[Sequence[str]] = ()
    headerless: bool = False


@frozen
class Stray:
    """A word or an infinity in a column that has numbers."""

    text: str
    line: int | None
    row: int


@frozen
class TextCells:
    """What reading found in each column besides numbers, by position. Only the first strays are listed."""

    words: Ints
    strays: Mapping[int, Sequence[Stray]] = field(default_factory=dict)
    padded: frozenset[int] = frozenset()
    units: Mapping[int, set[str]] = field(default_factory=dict)
    dashes: Mapping[int, int] = field(default_factory=dict)
    decimal_mark: str | None = None


@frozen
class Table:
    """`keep` marks the stored rows that are still in the table; positions always count those rows alone."""

    names: Sequence[str]
    store: Store | DaskStore
    text_cells: TextCells
    unnamed: frozenset[int] = frozenset()
    hints: Hints = field(default_factory=Hints)
    notes: Sequence[Note] = ()
    keep: Flags | None = None
    # Columns made from rows are measurements, whatever they are called.
    reshaped: frozenset[int] = frozenset()
    # Columns joined from a metadata file describe the rows and stay out of the fit.
    joined: frozenset[int] = frozenset()
    # How texts were read as numbers, by the name of their column in the file.
    conventions: Mapping[str, Convention] = field(default_factory=dict)

    @cached_property
    def _starts(self) -> Ints:
        stored = np.array(self.store.starts)
        if self.keep is None or len(stored) == 1:
            return stored
        return np.concatenate([[0], np.cumsum(np.add.reduceat(self.keep, stored[:-1], dtype=np.int64))])

    def __len__(self) -> int:
        return int(self._starts[-1])

    def reduce(self, summarise: Visit[Summary], merge: Merge[Summary], task: str) -> Summary:
        """Summarise each chunk by itself, and merge the summaries from first to last. `task` names the progress bar.

        Both functions may run on another machine or thread. So they hold no table and change nothing outside
        themselves, and summaries are plain values that pickle. `merge` is associative, and may reuse its first
        argument. An empty table is one empty chunk.
        """
        if not len(self):
            return summarise(self.take(np.empty(0, np.int64)))
        return self.store.reduce(summarise, merge, self._every_row(), task)

    def map(self, convert: Visit[Summary], task: str) -> Iterator[Summary]:
        """The first half of `reduce`, for what has one entry per row and so is streamed instead of merged."""
        return self.store.map(convert, self._every_row(), task)

    def converted(self, convert: Visit[Chunk], task: str) -> Table:
        """The same rows with other cells, stored where these are."""
        return replace(self, store=self.store.converted(convert, self._every_row(), task), keep=None)

    @property
    def on_dask(self) -> bool:
        return not isinstance(self.store, Store)

    def require_here(self, step: str, other_way: str = "") -> None:
        """Call before a `step` that needs all rows in one process. Its name starts a sentence."""
        if self.on_dask:
            raise ClusterError(
                f"{step} needs all rows in one place, so it cannot run by parts on a cluster. Run it on one machine: "
                f"leave out --scheduler, or call compute() on a Dask DataFrame. {other_way}".rstrip()
            )

    def positions_where(self, test: Visit[Flags | np.bool_], task: str) -> Ints:
        """The positions of the rows that pass `test`."""
        return self.reduce(lambda chunk: chunk.start + np.flatnonzero(test(chunk)), np.append, task)

    def take(self, positions: Ints, columns: Sequence[int] | None = None) -> Chunk:
        """The rows at these ascending positions, whole or in some `columns`."""

        def fetched(chunk: Chunk) -> Chunk:
            return chunk if columns is None else chunk.only(columns)

        parts = list(self.map_rows(positions, fetched))
        return stacked(parts) if parts else fetched(Chunk(np.empty((0, len(self.names))), {}, np.empty(0, np.int64)))

    def map_rows(self, positions: Ints, convert: Visit[Summary]) -> Iterator[Summary]:
        """Like `map`, for the rows at these ascending positions."""
        homes = np.searchsorted(self._starts, positions, side="right") - 1
        visited = [self._some_rows(home, positions[homes == home]) for home in sorted(set(homes.tolist()))]
        return self.store.map(convert, visited, "Fetching rows")

    def without(self, dropped: Flags) -> Table:
        if not dropped.any():
            return self
        keep = np.ones(len(dropped), bool) if self.keep is None else self.keep.copy()
        keep[keep.copy()] = ~dropped
        return replace(self, keep=keep)

    @cached_property
    def remembered(self) -> dict[Hashable, Any]:
        """What a later stage has worked out from this very table, and may be asked for again."""
        return {}

    @cached_property
    def head(self) -> Chunk:
        """The first rows, by which columns are recognised."""
        rows = min(_MOST_HEAD_ROWS, max(_LEAST_HEAD_ROWS, _HEAD_CELLS // len(self.names)))
        return self.take(np.arange(min(len(self), rows)))

    @cached_property
    def profile(self) -> Profile:
        return self.reduce(lambda chunk: Profile.of(chunk.numbers), Profile.merge, "Surveying")

    def _every_row(self) -> list[Selection]:
        return [self._kept_rows(index) for index in np.flatnonzero(np.diff(self._starts)).tolist()]

    def _kept_rows(self, index: int) -> Selection:
        first, end = self.store.starts[index : index + 2]
        kept = None if self.keep is None else self.keep[first:end]
        return Selection(index, int(self._starts[index]), None if kept is None or kept.all() else kept)

    def _some_rows(self, index: int, positions: Ints) -> Selection:
        kept = self._kept_rows(index)
        if len(positions) == self._starts[index + 1] - kept.start:
            return kept
        rows = positions - kept.start
        return replace(kept, rows=rows if kept.rows is None else np.flatnonzero(kept.rows)[rows])
