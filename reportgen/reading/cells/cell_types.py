"""Sort every cell into number, word or gap, and take out the rows that are not records."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

import numpy as np
import polars as pl

from reportgen import limits
from reportgen.arrays import Flags, Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.progress import track
from reportgen.reading.cells.missing_codes import without_missing_codes
from reportgen.reading.cells.notations import TIME_UNITS, stands_in
from reportgen.reading.cells.number_spelling import LARGEST_EXACT
from reportgen.reading.layout.row_filter import RowFilter, TypedCells
from reportgen.reading.layout.side_by_side import refuse_second_table
from reportgen.reading.names import tidy_cells, tidy_columns, unique_names, with_unique_names
from reportgen.reading.raw import RawTable, columns_kept_as_text
from reportgen.table.convention import Convention
from reportgen.table.table import STRAYS_LISTED, Chunk, Store, Stray, Table, TextCells

_DITTO_MARKS = ['"', "〃", "”"]


def classify_cells(raw: RawTable, options: Options, conventions: Mapping[str, Convention] | None = None) -> Table:
    """`conventions` are those of an earlier table, whose texts this one's should be read like."""
    if not raw.names:
        raise ReportgenError("The table is empty.")
    classifier = CellClassifier(raw, options)
    store = Store(track(classifier.chunks(), "Reading", raw.expected_chunks), raw.expected_chunks)
    table = Table(raw.names, store, classifier.text_cells(), hints=raw.hints, notes=classifier.notes())
    table = settled(with_unique_names(table), options, conventions)
    if raw.first_line is not None and not (options.column or options.exclude):
        refuse_second_table(table, raw.names)
    return table


def settled(table: Table, options: Options, conventions: Mapping[str, Convention] | None) -> Table:
    """The table with numbers for the texts that stand for them. A clean one is spared even the import."""
    if not len(table):
        raise ReportgenError("The table has column names but no rows of data.")
    of_texts = {name: each for name, each in (conventions or {}).items() if each.reads_texts}
    candidates = _candidates(table, of_texts)
    if candidates or table.text_cells.dashes:
        from reportgen.reading.cells.text_to_numbers import read_texts

        table = read_texts(table, candidates, options, of_texts)
    return without_missing_codes(table, conventions or {}, options.keep_value)


def _candidates(table: Table, known: Collection[str]) -> list[int]:
    """The columns worth a closer look. A column of names or categories shows what it is in its first words."""
    cells = table.text_cells
    found = {column for column, units in cells.units.items() if len(units & TIME_UNITS) > 1}
    if known:
        found.update(column for column, name in enumerate(table.names) if name in known)
    if cells.strays:
        owners = np.array([column for column, strays in cells.strays.items() for _ in strays], int)
        texts = pl.Series([stray.text for strays in cells.strays.values() for stray in strays], dtype=pl.String)
        found.update(owners[stands_in(texts)].tolist())
        found.update(np.flatnonzero((cells.words > STRAYS_LISTED) & (cells.words < table.profile.count)).tolist())
    return sorted(found - table.hints.index)


class CellClassifier:
    """Tells what can be told of each cell by itself. Texts such as "Agree" and "<0.01" are still words.

    `rows`, `text_cells` and `notes` describe the chunks that have been taken so far.
    """

    def __init__(self, raw: RawTable, options: Options) -> None:
        self._raw, self._names = raw, unique_names(raw.names)[0]
        self._spelled = {0, *raw.hints.index, *columns_kept_as_text(self._names, options)}
        self._seen = self.rows = 0
        self._last_cells: dict[int, pl.Series] = {}
        self._row_filter = RowFilter(raw.names, raw.numbers)
        self._words = np.zeros(len(raw.names), np.int64)
        self._strays: dict[int, list[Stray]] = defaultdict(list)
        self._dashes: Counter[int] = Counter()
        self._padded: set[int] = set()
        self._durations: set[int] = set()
        self._dittos: set[int] = set()

    def chunks(self) -> Iterator[Chunk]:
        return (self._classify(frame) for frame in self._raw.frames if frame.height)

    def text_cells(self) -> TextCells:
        return TextCells(
            words=self._words,
            strays=dict(self._strays),
            padded=frozenset(self._padded),
            units=dict(self._raw.numbers.units),
            dashes=dict(self._dashes),
            decimal_mark=self._raw.numbers.mark,
        )

    def notes(self) -> list[Note]:
        notes = list(self._raw.notes)
        if self._raw.numbers.mark == ",":
            notes.append(Note("decimal_comma"))
        notes += [Note(kind, lines=lines) for kind, lines in self._row_filter.skipped.items() if lines]
        if self._durations:
            notes.append(Note("durations", names=self._named(self._durations), setting="seconds"))
        if self._dittos:
            notes.append(Note("dittos", names=self._named(self._dittos)))
        return notes

    def _named(self, columns: set[int]) -> list[str]:
        return [self._names[column] for column in sorted(columns)]

    def _classify(self, frame: pl.DataFrame) -> Chunk:
        cells = self._read(frame)
        places = self._seen + np.arange(frame.height)
        self._seen += frame.height
        limits.check_shape(self._seen, frame.width)
        records = np.arange(frame.height)
        if self._raw.first_line is not None:
            places += self._raw.first_line
            records = self._row_filter.records(cells, places)
        given = self._raw.row_numbers
        row_numbers = np.zeros(frame.height, np.int64)
        row_numbers[records] = self.rows + 1 + np.arange(len(records)) if given is None else given[places]
        self.rows += len(records)
        self._tally(cells, records, places, row_numbers)
        chunk = Chunk(cells.numbers, cells.texts, row_numbers)
        return chunk if len(records) == len(chunk) else chunk.rows(records)

    def _tally(self, cells: TypedCells, records: Ints, lines: Ints, row_numbers: Ints) -> None:
        for column, flags in cells.words.items():
            rows = records[flags[records]]
            self._words[column] += len(rows)
            for row in rows[: STRAYS_LISTED - len(self._strays[column])].tolist():
                line = None if self._raw.first_line is None else int(lines[row])
                self._strays[column].append(Stray(cells.texts[column][row], line, int(row_numbers[row])))
        for column, flags in cells.dashes.items():
            if count := int(np.count_nonzero(flags[records])):
                self._dashes[column] += count

    def _read(self, frame: pl.DataFrame) -> TypedCells:
        frame, dtypes = self._with_seconds(frame)
        written = [column for column, dtype in enumerate(dtypes) if not dtype.is_numeric()]
        texts = {column: _as_text(frame.to_series(column)) for column in written}
        numbers = _stored_numbers(frame, dtypes, written)
        words: dict[int, Flags] = {}
        dashes: dict[int, Flags] = {}
        if written:
            read = self._raw.numbers.read(self._joined(texts), written, self._names)
            numbers.T[written] = read.values.T
            words = {written[slot]: read.words[:, slot] for slot in np.flatnonzero(read.words.any(axis=0))}
            dashes = {written[slot]: read.dashes[:, slot] for slot in np.flatnonzero(read.dashes.any(axis=0))}
            self._padded.update(np.array(written)[read.padded].tolist())
        if len(self._raw.numbers.gap_numbers):
            numbers[np.isin(numbers, self._raw.numbers.gap_numbers)] = np.nan
        if not (finite := np.isfinite(numbers)).all():
            infinite = np.isinf(numbers)
            for column in np.flatnonzero(infinite.any(axis=0)).tolist():
                words[column] = infinite[:, column] | words.get(column, False)
                texts.setdefault(column, frame.to_series(column).cast(pl.String))
            # This also replaces R's NA, a signalling NaN that NumPy's fmin and fmax mishandle.
            np.copyto(numbers, np.nan, where=~finite)
        # A chunk in which a category is "NA" throughout has no words, and no numbers either.
        empty = {column for column in written if np.isnan(numbers[0, column]) and np.isnan(numbers[:, column]).all()}
        timed = {column for column, units in self._raw.numbers.units.items() if units & TIME_UNITS}
        needed = {*words, *dashes, *self._padded, *self._spelled, *empty, *timed}
        kept = tidy_columns({column: texts[column] for column in sorted(texts.keys() & needed)})
        for column in _rounded_columns(numbers, dtypes):
            kept[column] = tidy_cells(_as_text(frame.to_series(column)))
        return TypedCells(numbers, words, dashes, kept)

    def _with_seconds(self, frame: pl.DataFrame) -> tuple[pl.DataFrame, list[pl.DataType]]:
        """The frame with its durations as numbers, and its types, which take time to list for a wide one."""
        dtypes = frame.dtypes
        if durations := [column for column, dtype in enumerate(dtypes) if isinstance(dtype, pl.Duration)]:
            self._durations.update(durations)
            frame = frame.with_columns(pl.nth(durations).dt.total_seconds(fractional=True))
            dtypes = frame.dtypes
        return frame, dtypes

    def _joined(self, texts: dict[int, pl.Series]) -> pl.Series:
        """The columns end to end. Long texts are cut and ditto marks replaced, in `texts` too."""
        joined = pl.concat(list(texts.values()))
        lengths = joined.str.len_bytes()
        too_long, dittos = (lengths > limits.TEXT_CHARACTERS).any(), joined.is_in(_DITTO_MARKS).any()
        if too_long or dittos:
            for column, cells in texts.items():
                texts[column] = self._without_dittos(column, cells.str.head(limits.TEXT_CHARACTERS))
            joined = pl.concat(list(texts.values()))
        self._last_cells = texts
        return joined

    def _without_dittos(self, column: int, cells: pl.Series) -> pl.Series:
        if not cells.is_in(_DITTO_MARKS).any():
            return cells
        before = self._last_cells[column].tail(1) if column in self._last_cells else cells.head(1)
        run = pl.concat([before, cells])
        is_ditto = run.is_in(_DITTO_MARKS).fill_null(False).to_numpy()
        sources = np.maximum.accumulate(np.where(is_ditto, 0, np.arange(len(run))))
        self._dittos.add(column)
        return run.gather(sources[1:])


def _stored_numbers(frame: pl.DataFrame, dtypes: list[pl.DataType], written: list[int]) -> Floats:
    # Columns of text get a placeholder, so that one copy lays out the whole chunk.
    stored, names, gaps = frame.clone(), frame.columns, pl.Series(np.full(frame.height, np.nan))
    for column in written:
        stored.replace_column(column, gaps.alias(names[column]))
    if any(dtype.is_numeric() and dtype != pl.Float64 for dtype in set(dtypes)):
        stored = stored.cast(pl.Float64)
    return stored.to_numpy(order="fortran", writable=True)


def _rounded_columns(numbers: Floats, dtypes: list[pl.DataType]) -> list[int]:
    """The columns with whole numbers too long for a float. They are identifiers, whose every digit counts."""
    exact = np.array([column for column, dtype in enumerate(dtypes) if not dtype.is_float()], int)
    if not len(exact):
        return []
    largest = np.fmax.reduce(numbers[:, exact] if len(exact) < len(dtypes) else numbers)
    rounded: list[int] = exact[largest >= LARGEST_EXACT].tolist()
    return rounded


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        return column
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
        return pl.Series([None if cell is None else str(cell) for cell in column.to_list()], dtype=pl.String)
    return column.cast(pl.String)
