"""Read the parts in a folder one after another, and merge them into one table."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from reportgen import limits
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.notes import Note, NoteKind
from reportgen.options import Options
from reportgen.progress import track
from reportgen.reading.names import with_unique_names
from reportgen.reading.parts.folders import Folder, PartFile
from reportgen.reading.parts.part import OtherColumnsError, Part, PartSummary, Schema, schema_of
from reportgen.reading.parts.small_parts import read_as_one, runs_of
from reportgen.reading.raw import rows_per_chunk
from reportgen.table.table import STRAYS_LISTED, Chunk, Store, Stray, Table, TextCells, stacked

if TYPE_CHECKING:
    from reportgen.table.dask.store import DaskStore

# A message has room for this many parts that disagree, and as many columns of each.
_MOST_NAMED = 4
# Parts often differ only in the end of a long name.
_LONGEST_NAME = 200
# These notes cite lines, which mean nothing without their file.
_ABOUT_LINES: tuple[NoteKind, ...] = ("title_rows", "subheader", "blank_rows", "note_rows")


def read_here(folder: Folder, options: Options) -> Table:
    schema = first_schema(folder, options)
    gathered = _Gathered(len(schema.columns))
    summaries, mark = [], None
    for run in runs_of(track(folder.parts, "Reading", len(folder.parts))):
        if joined := read_as_one(run, Part(run[0].file, schema, options, mark), gathered.add):
            summaries.append(joined)
            mark = mark or joined.text_cells.decimal_mark
            continue
        for file, _ in run:
            try:
                summary = Part(file, schema, options, mark).read(gathered.add)
            except OtherColumnsError:
                raise disagreement(folder.parts, options) from None
            if summary:
                summaries.append(summary)
                mark = mark or summary.text_cells.decimal_mark
    return folder_table(gathered.finished(), schema, summaries, folder)


def first_schema(folder: Folder, options: Options) -> Schema:
    """The first part that is not empty gives the columns and their order."""
    schema = next((schema for _, schema in _schemas(folder.parts, options)), None)
    if schema is None:
        raise ReportgenError("Every file in the folder is empty.")
    return schema


def folder_table(store: Store | DaskStore, schema: Schema, summaries: Sequence[PartSummary], folder: Folder) -> Table:
    table = merged_table(store, schema, summaries)
    skipped = sum(_lines_in(note) for summary in summaries for note in summary.notes if note.kind in _ABOUT_LINES)
    keys = table.names[len(schema.names) :]
    files = sum(summary.files for summary in summaries)
    about_parts = Note("parts", count=files, names=keys, skipped=skipped, ignored=folder.other_files)
    return replace(table, notes=[about_parts, *table.notes])


def merged_table(
    store: Store | DaskStore, schema: Schema, summaries: Sequence[PartSummary], renumber: bool = True
) -> Table:
    """`store` has the chunks of the parts that the `summaries` describe, in the same order.

    With `renumber`, each summary counts its rows from 1.
    """
    names = [*schema.names, *schema.keys]
    distinct = {repr(note): note for summary in summaries for note in summary.notes if note.kind not in _ABOUT_LINES}
    # A key sorts rows into categories, even where it is a number.
    hints = replace(schema.hints, categorical=schema.hints.categorical.union(range(len(schema.names), len(names))))
    cells = _merged_cells(summaries, renumber)
    return with_unique_names(Table(names, store, cells, hints=hints, notes=list(distinct.values())))


def _lines_in(note: Note) -> int:
    return len(note.facts["lines"]) if "lines" in note.facts else int(note.facts.get("count", 1))


def _merged_cells(summaries: Sequence[PartSummary], renumber: bool) -> TextCells:
    strays: dict[int, list[Stray]] = defaultdict(list)
    units: dict[int, set[str]] = defaultdict(set)
    dashes: Counter[int] = Counter()
    rows_before = 0
    for summary in summaries:
        for column, own in summary.text_cells.strays.items():
            room = STRAYS_LISTED - len(strays[column])
            strays[column] += [Stray(stray.text, None, rows_before + stray.row) for stray in own[:room]]
        for column, own_units in summary.text_cells.units.items():
            units[column] |= own_units
        dashes.update(summary.text_cells.dashes)
        rows_before += summary.rows if renumber else 0
    cells = [summary.text_cells for summary in summaries]
    return TextCells(
        words=np.sum([each.words for each in cells], axis=0),
        strays=dict(strays),
        padded=frozenset(column for each in cells for column in each.padded),
        units=dict(units),
        dashes=dict(dashes),
        decimal_mark=next((each.decimal_mark for each in cells if each.decimal_mark), None),
    )


class _Gathered:
    """Numbers the rows through all parts, and joins small parts, since every pass pays for each chunk."""

    def __init__(self, columns: int) -> None:
        self._columns = columns
        self._store = Store(())
        self._waiting: list[Chunk] = []
        self._rows = 0

    def add(self, chunk: Chunk) -> None:
        if self._rows - self._store.starts[-1] + len(chunk) > rows_per_chunk(self._columns):
            self._store_waiting()
        self._waiting.append(replace(chunk, row_numbers=self._rows + 1 + np.arange(len(chunk))))
        self._rows += len(chunk)
        limits.check_shape(self._rows, self._columns)

    def finished(self) -> Store:
        self._store_waiting()
        return self._store

    def _store_waiting(self) -> None:
        if self._waiting:
            self._store.append(stacked(self._waiting))
            self._waiting = []


def _schemas(files: Iterable[PartFile], options: Options) -> Iterator[tuple[PartFile, Schema]]:
    return ((file, schema) for file in files if (schema := schema_of(file, options)))


def disagreement(files: Sequence[PartFile], options: Options) -> ReportgenError:
    """The first part may be the odd one, so each is compared with the commonest kind."""
    schemas = list(_schemas(track(files, "Comparing", len(files)), options))
    kinds = [frozenset(schema.columns) for _, schema in schemas]
    commonest = schemas[kinds.index(Counter(kinds).most_common(1)[0][0])]
    # A first part without a header fits the others, though they do not fit it.
    model_file, model = commonest if _faults(commonest[1], schemas) else schemas[0]
    faults = _faults(model, schemas)
    more = f"; {len(faults) - _MOST_NAMED:,} more differ" if len(faults) > _MOST_NAMED else ""
    return ReportgenError(
        f"The folder's files do not have the same columns. Compared with {quoted(model_file.name, _LONGEST_NAME)}, "
        f"{'; '.join(faults[:_MOST_NAMED])}{more}. Move or mend such files, or name the files for a report on each."
    )


def _faults(model: Schema, schemas: Iterable[tuple[PartFile, Schema]]) -> list[str]:
    faults = []
    for file, schema in schemas:
        differences = zip(("lacks", "adds"), model.differences(schema), strict=True)
        if said := [f"{verb} {listed(names, _MOST_NAMED)}" for verb, names in differences if names]:
            faults.append(f"{quoted(file.name, _LONGEST_NAME)} {' and '.join(said)}")
    return faults
