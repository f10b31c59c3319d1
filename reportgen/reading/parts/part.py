"""Read one part of a table that comes in many files. A `Part` pickles, and is all that another process needs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import polars as pl

from reportgen.errors import EmptyFileError, ReportgenError
from reportgen.frozen import frozen
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading.cells.cell_types import CellClassifier
from reportgen.reading.cells.numbers import NumberReader
from reportgen.reading.formats.choice import raw_table
from reportgen.reading.names import tidy, unique_names
from reportgen.reading.parts.folders import PartFile
from reportgen.reading.raw import RawTable
from reportgen.table.table import STRAYS_LISTED, Chunk, Hints, Stray, TextCells


@frozen
class Schema:
    """What all parts share. The table's columns are the `names` in the files, and then the `keys` of the folders."""

    names: Sequence[str]
    keys: Sequence[str]
    hints: Hints

    @property
    def columns(self) -> list[str]:
        return unique_names([*self.names, *self.keys])[0]

    def differences(self, other: "Schema") -> tuple[list[str], list[str]]:
        """The columns that the `other` lacks, and those that it adds. `split` gives only its first part a header."""
        own, theirs = self.columns, other.columns
        if other.hints.headerless and len(other.names) == len(self.names):
            own, theirs = list(self.keys), list(other.keys)
        elif set(own) == set(theirs) and set(self.keys) != set(other.keys):
            own, theirs = [f"{key}=" for key in self.keys], [f"{key}=" for key in other.keys]
        missing, added = set(own) - set(theirs), set(theirs) - set(own)
        return [name for name in own if name in missing], [name for name in theirs if name in added]


@frozen
class PartSummary:
    """What reading found besides the chunks. It is small, whatever the size of the part."""

    rows: int
    text_cells: TextCells
    notes: Sequence[Note]
    files: int = 1


class OtherColumnsError(ReportgenError):
    """A part does not fit the schema."""


@frozen
class Part:
    """`decimal_mark` is that of the other parts. It decides a number such as 1,234 where this part's own do not."""

    file: PartFile
    schema: Schema
    options: Options
    decimal_mark: str | None = None

    def read(self, keep: Callable[[Chunk], None]) -> PartSummary | None:
        """Hand each chunk to `keep`, with its rows numbered from 1 in this part. An empty file gives None."""
        try:
            with _opened(self.file, self.options) as raw:
                return self.read_opened(raw, keep)
        except EmptyFileError:
            return None

    def read_opened(self, raw: RawTable, keep: Callable[[Chunk], None]) -> PartSummary:
        raw.numbers.assumed_mark = self.decimal_mark
        classifier = CellClassifier(self._in_order(raw), self.options)
        keys = _KeyColumns(self.file, self.schema, self.options)
        for chunk in filter(len, classifier.chunks()):
            keep(keys.added_to(chunk))
        return PartSummary(classifier.rows, keys.tallied(classifier.text_cells(), classifier.rows), classifier.notes())

    def _in_order(self, raw: RawTable) -> RawTable:
        if any(self.schema.differences(_schema(raw, self.file))):
            raise OtherColumnsError("Its columns differ from those of the other parts.")
        frames = raw.frames
        if not raw.hints.headerless and list(raw.names) != list(self.schema.names):
            position = {name: place for place, name in enumerate(unique_names(raw.names)[0])}
            order = [position[name] for name in unique_names(self.schema.names)[0]]
            frames = (frame[:, order] for frame in frames)
        notes = [note for note in raw.notes if note.kind != "no_header" or self.schema.hints.headerless]
        return replace(raw, names=self.schema.names, frames=frames, hints=self.schema.hints, notes=notes)


def schema_of(file: PartFile, options: Options) -> Schema | None:
    """From the top of the file alone. An empty file has none."""
    try:
        with _opened(file, options) as raw:
            return _schema(raw, file)
    except EmptyFileError:
        return None


def _schema(raw: RawTable, file: PartFile) -> Schema:
    # Some writers keep the keys in the files too.
    in_file = set(map(tidy, raw.names)) if file.keys else set()
    return Schema(raw.names, [key for key in file.keys if tidy(key) not in in_file], raw.hints)


@contextmanager
def _opened(file: PartFile, options: Options) -> Iterator[RawTable]:
    try:
        with raw_table(file.path, options) as raw:
            if not raw.names:
                raise EmptyFileError
            yield _without_counter(raw) if raw.has_counter else raw
    except ReportgenError as error:
        error.args = (f"In {file.name}: {error}",)
        raise


def _without_counter(raw: RawTable) -> RawTable:
    """pandas stores its row numbers only in the parts where some are missing, and they mean nothing across parts."""
    hints = Hints(categorical=frozenset(column - 1 for column in raw.hints.categorical if column))
    return replace(raw, names=raw.names[1:], frames=(frame[:, 1:] for frame in raw.frames), hints=hints)


class _KeyColumns:
    """The cells that a part's folders give to each of its rows."""

    def __init__(self, file: PartFile, schema: Schema, options: Options) -> None:
        self._first = len(schema.names)
        self._texts = [tidy(file.keys[key] or "") for key in schema.keys]
        reader = NumberReader(None, options.na_value)
        self._values, self._words = reader.read_roughly(pl.Series(self._texts, dtype=pl.String))
        self._words |= np.isinf(self._values)
        self._values[self._words | np.isin(self._values, reader.gap_numbers)] = np.nan

    def added_to(self, chunk: Chunk) -> Chunk:
        if not self._texts:
            return chunk
        numbers = np.empty((len(chunk), self._first + len(self._texts)), order="F")
        numbers[:, : self._first], numbers[:, self._first :] = chunk.numbers, self._values
        texts = {
            column: pl.repeat(text, len(chunk), dtype=pl.String, eager=True)
            for column, text in enumerate(self._texts, start=self._first)
        }
        return Chunk(numbers, {**chunk.texts, **texts}, chunk.row_numbers)

    def tallied(self, cells: TextCells, rows: int) -> TextCells:
        strays = {
            self._first + slot: [Stray(self._texts[slot], None, row + 1) for row in range(min(rows, STRAYS_LISTED))]
            for slot in np.flatnonzero(self._words).tolist()
        }
        return replace(cells, words=np.append(cells.words, rows * self._words), strays={**cells.strays, **strays})
