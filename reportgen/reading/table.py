"""A table of numbers and texts, stored in chunks of rows. One that fits in memory is just a short list of chunks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import TypeVar

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.notes import Note
from reportgen.progress import track
from reportgen.reading.convention import Convention
from reportgen.reading.raw import Hints
from reportgen.reading.spool import Spool

Summary = TypeVar("Summary")

# Enough to show what is wrong with a column, and more than any message has room for.
STRAYS_LISTED = 20
# Columns are recognised by so many first rows: the most, unless that takes too many cells, but never under the least.
_MOST_HEAD_ROWS = 5000
_LEAST_HEAD_ROWS = 200
_HEAD_CELLS = 500_000
# Rounding can leave a constant with a last digit that wobbles: two steps of a float.
_WOBBLE = 4e-16
# A few rows rule out most columns as whole numbers, and spare them the full test.
_TRIAL_ROWS = 8
# Polars keeps this much for each text, besides its characters.
_BYTES_PER_TEXT = 16


@dataclass(frozen=True)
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

    def text(self, column: int) -> pl.Series:
        if column in self.texts:
            return self.texts[column]
        return pl.Series(self.numbers[:, column]).fill_nan(None).cast(pl.String).str.strip_suffix(".0")

    def only(self, columns: Sequence[int]) -> Chunk:
        texts = {slot: self.texts[column] for slot, column in enumerate(columns) if column in self.texts}
        return Chunk(self.numbers[:, columns], texts, self.row_numbers)

    def rows(self, positions: Ints) -> Chunk:
        texts = {column: cells.gather(positions) for column, cells in self.texts.items()}
        return Chunk(self.numbers.T.take(positions, axis=1).T, texts, self.row_numbers[positions])


def stacked(chunks: Sequence[Chunk]) -> Chunk:
    if len(chunks) == 1:
        return chunks[0]
    spelled = sorted({column for chunk in chunks for column in chunk.texts})
    return Chunk(
        np.concatenate([chunk.numbers.T for chunk in chunks], axis=1).T,
        {column: pl.concat([chunk.text(column) for chunk in chunks]) for column in spelled},
        np.concatenate([chunk.row_numbers for chunk in chunks]),
    )


class Store:
    def __init__(self, chunks: Iterable[Chunk]) -> None:
        self.chunks: Spool[Chunk] = Spool()
        self.starts = [0]
        for chunk in filter(len, chunks):
            self.append(chunk)

    def append(self, chunk: Chunk) -> None:
        text_bytes = sum(_BYTES_PER_TEXT * len(cells) + cells.estimated_size() for cells in chunk.texts.values())
        self.chunks.append(chunk, chunk.numbers.nbytes + int(text_bytes))
        self.starts.append(self.starts[-1] + len(chunk))


@dataclass(frozen=True)
class Stray:
    """A word or an infinity in a column that has numbers."""

    text: str
    line: int | None
    row: int


@dataclass(frozen=True)
class TextCells:
    """What reading found in each column besides numbers, by position. Only the first strays are listed."""

    words: Ints
    strays: Mapping[int, Sequence[Stray]] = field(default_factory=dict)
    padded: frozenset[int] = frozenset()
    units: Mapping[int, set[str]] = field(default_factory=dict)
    dashes: Mapping[int, int] = field(default_factory=dict)
    decimal_mark: str | None = None


@dataclass(frozen=True)
class Profile:
    """The numbers of each column, over all rows."""

    count: Ints
    low: Floats
    high: Floats
    total: Floats
    whole: Flags

    @staticmethod
    def of(chunk: Chunk) -> Profile:
        numbers = chunk.numbers
        count, total = np.full(numbers.shape[1], len(chunk)), numbers.sum(axis=0)
        if len(holed := np.flatnonzero(np.isnan(total))):
            gaps = np.isnan(numbers[:, holed])
            count[holed] -= gaps.sum(axis=0)
            total[holed] = np.where(gaps, 0, numbers[:, holed]).sum(axis=0)
        whole = np.ones(numbers.shape[1], bool)
        for rows in (numbers[:_TRIAL_ROWS], numbers):
            candidates = rows[:, whole & (count > 0)]
            whole[whole & (count > 0)] = ~(np.floor(candidates) < candidates).any(axis=0)
        low, high = np.fmin.reduce(numbers, initial=np.nan), np.fmax.reduce(numbers, initial=np.nan)
        return Profile(count, low, high, total, whole)

    def merge(self, other: Profile) -> Profile:
        return Profile(
            count=self.count + other.count,
            low=np.fmin(self.low, other.low),
            high=np.fmax(self.high, other.high),
            total=self.total + other.total,
            whole=self.whole & other.whole,
        )

    def constant(self, only_zero: bool = False) -> Flags:
        varies = self.high - self.low > _WOBBLE * np.abs(self.high)
        return ~(varies | (only_zero & (np.abs(self.high) > 0)))


@dataclass(frozen=True)
class Table:
    """`keep` marks the stored rows that are still in the table; positions always count those rows alone."""

    names: Sequence[str]
    store: Store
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

    def reduce(
        self, summarise: Callable[[Chunk], Summary], merge: Callable[[Summary, Summary], Summary], task: str
    ) -> Summary:
        """Summarise each chunk by itself, and merge the summaries from first to last. `task` names the progress bar.

        Summaries are plain values that pickle, and `summarise` changes nothing outside itself, so that chunks could
        as well be visited elsewhere. `merge` may reuse its first argument. An empty table is one empty chunk.
        """
        if not len(self):
            return summarise(self.take(np.empty(0, np.int64)))
        return reduce(merge, self.map(summarise, task))

    def map(self, convert: Callable[[Chunk], Summary], task: str) -> Iterator[Summary]:
        """The first half of `reduce`, for what has one entry per row and so is streamed instead of merged."""
        filled = np.flatnonzero(np.diff(self._starts)).tolist()
        return (convert(self._chunk(index)) for index in track(filled, task, len(filled)))

    def positions_where(self, test: Callable[[Chunk], Flags | np.bool_], task: str) -> Ints:
        """The positions of the rows that pass `test`."""
        return self.reduce(lambda chunk: chunk.start + np.flatnonzero(test(chunk)), np.append, task)

    def take(self, positions: Ints) -> Chunk:
        """The rows at these ascending positions."""
        homes = np.searchsorted(self._starts, positions, side="right") - 1
        parts = []
        for home in sorted(set(homes.tolist())):
            chunk, wanted = self._chunk(home), positions[homes == home] - self._starts[home]
            parts.append(chunk if len(wanted) == len(chunk) else chunk.rows(wanted))
        return stacked(parts) if parts else Chunk(np.empty((0, len(self.names))), {}, np.empty(0, np.int64))

    def without(self, dropped: Flags) -> Table:
        if not dropped.any():
            return self
        keep = np.ones(len(dropped), bool) if self.keep is None else self.keep.copy()
        keep[keep.copy()] = ~dropped
        return replace(self, keep=keep)

    @cached_property
    def head(self) -> Chunk:
        """The first rows, by which columns are recognised."""
        rows = min(_MOST_HEAD_ROWS, max(_LEAST_HEAD_ROWS, _HEAD_CELLS // len(self.names)))
        return self.take(np.arange(min(len(self), rows)))

    @cached_property
    def profile(self) -> Profile:
        return self.reduce(Profile.of, Profile.merge, "Surveying")

    def _chunk(self, index: int) -> Chunk:
        chunk = self.store.chunks[index]
        if self.keep is not None and self._starts[index + 1] - self._starts[index] < len(chunk):
            chunk = chunk.rows(np.flatnonzero(self.keep[self.store.starts[index] : self.store.starts[index + 1]]))
        return replace(chunk, start=int(self._starts[index]))
