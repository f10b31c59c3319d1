"""Sort every cell into number, word or gap, and take out the rows that are not records."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from reportgen import limits
from reportgen.arrays import Flags, Floats
from reportgen.errors import ReportgenError
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.progress import track
from reportgen.reading.names import tidy_cells, unique_names
from reportgen.reading.raw import RawTable
from reportgen.reading.row_filter import RowFilter
from reportgen.reading.table import Chunk, Store, Stray, Table, TextCells

_STRAYS_LISTED = 20


def classify_cells(raw: RawTable, options: Options) -> Table:
    names, unnamed, renamed = unique_names(raw.names)
    classifier = _Classifier(raw, names, options)
    store = Store(classifier.chunks())
    if store.starts[-1] == 0:
        raise ReportgenError("The table has column names but no rows of data." if names else "The table is empty.")
    notes = [*raw.notes, *renamed]
    if raw.numbers.mark == ",":
        notes.append(Note("decimal_comma"))
    notes += [Note(kind, lines=lines) for kind, lines in classifier.row_filter.skipped.items() if lines]
    text_cells = TextCells(
        classifier.words, dict(classifier.strays), frozenset(classifier.padded), dict(raw.numbers.units)
    )
    subheaders = [[*row, *[""] * len(names)][: len(names)] for row in raw.hints.subheaders]
    return Table(names, store, text_cells, unnamed, replace(raw.hints, subheaders=subheaders), notes)


class _Classifier:
    def __init__(self, raw: RawTable, names: list[str], options: Options) -> None:
        self._raw, self._names = raw, names
        asked = {options.label, *options.group, *options.dummy}
        self._spelled = {0} | {position for position, name in enumerate(names) if name in asked}
        self._seen = self._records = 0
        self.row_filter = RowFilter(raw.names, raw.numbers)
        self.words = np.zeros(len(names), np.int64)
        self.strays: dict[int, list[Stray]] = defaultdict(list)
        self.padded: set[int] = set()

    def chunks(self) -> Iterator[Chunk]:
        for frame in track(self._raw.frames, "Reading", self._raw.expected_chunks):
            if frame.height and frame.width:
                yield self._classify(frame)

    def _classify(self, frame: pl.DataFrame) -> Chunk:
        numbers, words, texts = self._read(frame)
        places = self._seen + np.arange(frame.height)
        self._seen += frame.height
        limits.check_shape(self._seen, frame.width)
        records = np.arange(frame.height)
        if self._raw.first_line is not None:
            places += self._raw.first_line
            records = self.row_filter.records(numbers, words, texts, places)
        given = self._raw.row_numbers
        row_numbers = np.zeros(frame.height, np.int64)
        row_numbers[records] = self._records + 1 + np.arange(len(records)) if given is None else given[places]
        self._records += len(records)
        for column, flags in words.items():
            rows = records[flags[records]]
            self.words[column] += len(rows)
            for row in rows[: _STRAYS_LISTED - len(self.strays[column])].tolist():
                line = None if self._raw.first_line is None else int(places[row])
                self.strays[column].append(Stray(texts[column][row], line, int(row_numbers[row])))
        chunk = Chunk(numbers, texts, row_numbers)
        return chunk if len(records) == len(chunk) else chunk.rows(records)

    def _read(self, frame: pl.DataFrame) -> tuple[Floats, dict[int, Flags], dict[int, pl.Series]]:
        """The numbers; which cells are words, for the columns that have any; and the texts worth keeping."""
        names, dtypes = frame.columns, frame.dtypes
        written = [column for column, dtype in enumerate(dtypes) if not dtype.is_numeric()]
        cells = {column: _as_text(frame.to_series(column)) for column in written}
        # Columns of text get a placeholder, so that one copy lays out the whole chunk.
        stored, gaps = frame.clone(), pl.Series(np.full(frame.height, np.nan))
        for column in written:
            stored.replace_column(column, gaps.alias(names[column]))
        if any(dtype.is_numeric() and dtype != pl.Float64 for dtype in set(dtypes)):
            stored = stored.cast(pl.Float64)
        numbers = stored.to_numpy(order="fortran", writable=True)
        words: dict[int, Flags] = {}
        if written:
            read = self._raw.numbers.read(pl.concat(list(cells.values())), written, self._names)
            numbers.T[written] = read.values.T
            words = {written[slot]: read.words[:, slot] for slot in np.flatnonzero(read.words.any(axis=0))}
            self.padded.update(np.array(written)[read.padded].tolist())
        if len(self._raw.numbers.gap_numbers):
            numbers[np.isin(numbers, self._raw.numbers.gap_numbers)] = np.nan
        if not (finite := np.isfinite(numbers)).all():
            infinite = np.isinf(numbers)
            for column in np.flatnonzero(infinite.any(axis=0)).tolist():
                words[column] = infinite[:, column] | words.get(column, False)
                cells.setdefault(column, frame.to_series(column).cast(pl.String))
            # This also replaces R's NA, a signalling NaN that NumPy's fmin and fmax mishandle.
            np.copyto(numbers, np.nan, where=~finite)
        # A chunk in which a category is "NA" throughout has no words, and no numbers either.
        empty = {column for column in written if np.isnan(numbers[0, column]) and np.isnan(numbers[:, column]).all()}
        kept = cells.keys() & (words.keys() | self.padded | self._spelled | empty)
        return numbers, words, {column: tidy_cells(cells[column]) for column in sorted(kept)}


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        return column
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object, pl.Duration):
        return pl.Series([None if cell is None else str(cell) for cell in column.to_list()], dtype=pl.String)
    return column.cast(pl.String)
