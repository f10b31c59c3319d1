"""Read many small text parts as one file. Finding the layout of each would take far longer than reading its rows."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
import polars as pl

from reportgen.errors import ReportgenError
from reportgen.reading.formats import delimited
from reportgen.reading.parts.folders import PartFile
from reportgen.reading.parts.part import Part, PartSummary
from reportgen.table.table import Chunk, stacked

# A larger part takes longer to parse than to recognise. One untidy part sends its whole run the slow way.
_MOST_BYTES, _LONGEST_RUN = 100_000, 100
# Any other note says that the reader had to judge something, which it must then do for each part.
_PLAIN_NOTES = {"delimiter", "decimal_comma"}


class Loaded(NamedTuple):
    """`lines` is empty unless the file is a small one in UTF-8."""

    file: PartFile
    lines: list[str]


def runs_of(files: Iterable[PartFile]) -> Iterator[list[Loaded]]:
    """Neighbours that have the same first line and the same keys."""
    loaded = (Loaded(file, _lines(file)) for file in files)
    for (first_line, _), alike in groupby(loaded, lambda each: (each.lines[:1], each.file.keys)):
        while run := list(islice(alike, _LONGEST_RUN if first_line else 1)):
            yield run


def read_as_one(run: Sequence[Loaded], first: Part, keep: Callable[[Chunk], None]) -> PartSummary | None:
    """Like `Part.read`. Keeps nothing and gives None unless every line under the headers is plainly a record."""
    records = [line for each in run for line in each.lines[1:]]
    if len(run) == 1 or not records:
        return None
    stream = io.BufferedReader(io.BytesIO("\n".join([run[0].lines[0], *records, ""]).encode()))
    chunks: list[Chunk] = []
    try:
        summary = first.read_opened(delimited.read(stream, first.options, None), chunks.append)
    except (ReportgenError, pl.exceptions.PanicException):
        # Read one by one, the parts give an error that names the file and its line.
        return None
    if summary.rows != len(records) or not _is_plain(summary, stacked(chunks), len(first.schema.names)):
        return None
    for chunk in chunks:
        keep(chunk)
    return replace(summary, files=len(run))


def _is_plain(summary: PartSummary, rows: Chunk, columns: int) -> bool:
    """A part's units or footnotes would show as words among numbers, or as a row without any."""
    numbers, cells = rows.numbers[:, :columns], summary.text_cells
    known = ~np.isnan(numbers)
    mixed = known.any(axis=0) & (cells.words[:columns] > 0)
    # Parts that differ in their decimal mark leave the whole without one.
    one_mark = cells.decimal_mark is not None or not (np.floor(numbers) < numbers).any()
    unjudged = all(note.kind in _PLAIN_NOTES for note in summary.notes)
    return bool(unjudged and one_mark and known.any(axis=1).all() and not mixed.any())


def _lines(file: PartFile) -> list[str]:
    try:
        if file.path.suffix.lower() not in (".csv", ".tsv") or not 0 < file.path.stat().st_size <= _MOST_BYTES:
            return []
        return file.path.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")
    except (OSError, UnicodeDecodeError):
        return []
