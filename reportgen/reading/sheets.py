"""Read xlsx, xls and ods workbooks with python-calamine."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from typing import Any

import numpy as np
import polars as pl
import python_calamine as calamine

from reportgen import limits
from reportgen.errors import ReportgenError, did_you_mean
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading.layout import find_layout
from reportgen.reading.numbers import NumberReader, exact_text
from reportgen.reading.raw import RawTable, rows_per_chunk

_HEAD_ROWS = 300
_WAY_OUT = "Delete stray cells far from the table, or save the sheet as CSV."


def read(content: bytes, options: Options) -> RawTable:
    if content.startswith(b"PK"):
        _refuse_huge(zipfile.ZipFile(io.BytesIO(content)))
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
    except calamine.CalamineError as error:
        if isinstance(error, calamine.PasswordError) or "EncryptedPackage".encode("utf-16-le") in content:
            raise ReportgenError("The workbook is locked with a password. Save a copy without one.") from error
        raise
    name, grid = _choose_sheet(book, options, merges=b"opendocument" not in content[:200])
    numbers = NumberReader(options.decimal, options.na_value)
    layout = find_layout(_head(grid, options), options, numbers)
    names = [*layout.names, *[""] * (len(grid[0]) - len(layout.names))]
    others = [other for other in book.sheet_names if other != name]
    notes = [Note("sheet", name=name, others=others, told=bool(options.sheet))] if others else []
    frames = _frames(grid[layout.first_record :])
    return RawTable(names, frames, numbers, layout.first_record + 1, notes + layout.notes, layout.hints)


def _choose_sheet(book: calamine.CalamineWorkbook, options: Options, merges: bool) -> tuple[str, list[list[Any]]]:
    def load(name: str) -> tuple[str, list[list[Any]]]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        rows, columns = sheet.end or (0, 0)
        limits.check((rows + 1) * (columns + 1), limits.SHEET_CELLS, "cells in a sheet", _WAY_OUT)
        grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
        # A category merged down several rows belongs to each of them.
        for (top, left), (bottom, right) in (sheet.merged_cell_ranges or ()) if merges else ():
            if left == right and top < len(grid) and left < len(grid[top]) and isinstance(grid[top][left], str):
                for row in grid[top + 1 : bottom + 1]:
                    row[left] = grid[top][left]
        return name, grid

    if wanted := options.sheet:
        by_number = {str(number): name for number, name in enumerate(book.sheet_names, start=1)}
        if wanted not in book.sheet_names and wanted not in by_number:
            raise ReportgenError(f"There is no sheet {wanted!r}. {did_you_mean(wanted, book.sheet_names)}")
        return load(wanted if wanted in book.sheet_names else by_number[wanted])
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != calamine.SheetVisibleEnum.Visible}
    best: tuple[int, str, list[list[Any]]] = (-1, "", [])
    for name, grid in map(load, sorted(book.sheet_names, key=hidden.__contains__)):
        head = _head(grid, options)
        values, _ = NumberReader(None, ()).read_rows(head, min(max(map(len, head), default=0), 300))
        per_row = np.count_nonzero(~np.isnan(values), axis=1)
        if np.count_nonzero(per_row >= (1 if options.pivot else 2)) >= 3:
            return name, grid
        best = max(best, (int(per_row.sum()) + bool(grid), name, grid), key=lambda entry: entry[0])
    return best[1:]


def _head(grid: Sequence[Sequence[Any]], options: Options) -> list[list[str]]:
    count = max(24, min(_HEAD_ROWS, 30_000 // len(grid[0]))) if grid else 0
    return [list(map(_as_text, row)) for row in grid[: count + (options.header_row or 0)]]


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return "" if isinstance(cell, calamine.CellError) else str(cell)


def _frames(records: Sequence[Sequence[Any]]) -> Iterator[pl.DataFrame]:
    step = rows_per_chunk(len(records[0])) if records else 1
    for start in range(0, len(records), step):
        columns = zip(*records[start : start + step], strict=True)
        yield pl.DataFrame([_series(cells).alias(str(position)) for position, cells in enumerate(columns)])


def _series(cells: Sequence[Any]) -> pl.Series:
    if set(map(type, cells)) <= {float, int}:
        return pl.Series(np.array(cells, float))
    if all(cell == "" or type(cell) in (float, int) for cell in cells):
        return pl.Series(np.array([np.nan if cell == "" else cell for cell in cells], float))
    return pl.Series([exact_text(cell) if type(cell) is float else _as_text(cell) for cell in cells], dtype=pl.String)


def _refuse_huge(archive: zipfile.ZipFile) -> None:
    """calamine lays a sheet out in full, so one far-off cell in a tiny file would exhaust the memory."""
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    limits.check_compression(unpacked, sum(member.compress_size for member in members))
    limits.check(unpacked, limits.WHOLE_FILE_BYTES, "bytes when unpacked", "Save the sheet as CSV.")
    for member in members:
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
            limits.check(_xlsx_cells(archive, member), limits.SHEET_CELLS, "cells in a sheet", _WAY_OUT)
        elif member.filename == "content.xml":
            limits.check(_ods_cells(archive.read(member)), limits.SHEET_CELLS, "cells in a sheet", _WAY_OUT)


def _xlsx_cells(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    # The declared dimension counts cells that are only formatted, and may be wrong, so look at those with content.
    columns: set[bytes] = set()
    rows, carried = 0, b""
    with archive.open(member) as sheet:
        while piece := sheet.read(4 * limits.MB):
            block, carried = carried + piece, piece[-200:]
            columns.update(re.findall(rb' r="([A-Z]{2,3})\d+"[^>/]*>', block))
            for tail in (block[-4000:], block):
                if found := re.findall(rb' r="[A-Z]+(\d+)"[^>/]*>', tail):
                    rows = max(rows, *map(int, found))
                    break
    last = max(columns, key=lambda letters: (len(letters), letters), default=b"Z")
    return rows * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))


def _ods_cells(content: bytes) -> int:
    """The area up to the last cell with a value, where rows and cells may each stand for many repeats."""
    largest = 0
    if not re.search(rb'-repeated="\d{3}', content):
        return largest
    for table in content.split(b"<table:table ")[1:]:
        row = rows = columns = 0
        for line in table.split(b"<table:table-row")[1:]:
            row += _repeats(line[: line.find(b">")])
            if (end := line.rfind(b"office:value-type")) >= 0:
                cells = re.findall(rb"<table:(?:covered-)?table-cell([^>]*)", line[: line.find(b">", end)])
                rows, columns = row, max(columns, sum(map(_repeats, cells)))
        largest = max(largest, rows * columns)
    return largest


def _repeats(attributes: bytes) -> int:
    found = re.search(rb'-repeated="(\d+)"', attributes)
    return int(found[1]) if found else 1
