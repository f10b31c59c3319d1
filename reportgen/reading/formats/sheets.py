"""Choose a workbook's sheet, and read its table."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from statistics import median
from typing import Any

import numpy as np
import polars as pl

from reportgen.errors import ReportgenError, did_you_mean, listed
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading.cells.number_spelling import exact_text
from reportgen.reading.cells.numbers import NumberReader
from reportgen.reading.formats.workbook import Grid, Sheet, SheetTooLargeError, Workbook
from reportgen.reading.layout.header import find_layout
from reportgen.reading.layout.top_rows import LEAST_TOP_ROWS, TOP_ROWS, survey
from reportgen.reading.names import to_width
from reportgen.reading.raw import RawTable, rows_per_chunk

# A wide sheet shows its layout in fewer rows, and every cell costs time.
_TOP_CELLS = 30_000
# A fit needs as many, so a sheet with fewer rows of numbers holds notes.
_LEAST_RECORDS = 3
_TYPED_PERCENT = re.compile(r"\s*([-+]?\d+(?:[.,]\d+)?)\s*%\s*")


def read(content: bytes, options: Options) -> RawTable:
    book = Workbook(content)
    sheet = book.load(_named(book, options.sheet)) if options.sheet else _first_with_a_table(book, options)
    numbers = NumberReader(options.decimal, options.na_value)
    layout = find_layout(_top_rows(sheet.grid, options), options, numbers)
    names = to_width(layout.names, len(sheet.grid[0]))
    notes = [*layout.notes, *_formula_notes(sheet, names)]
    if others := [other for other in book.visible if other != sheet.name]:
        shown = sheet.name if sheet.name in book.visible else ""
        number = book.visible.index(shown) + 1 if shown else None
        notes.insert(0, Note("sheet", name=shown, number=number, others=others, told=bool(options.sheet)))
    records = sheet.grid[layout.first_record :]
    _unify_percentages(records)
    return RawTable(names, _frames(records, options.decimal), numbers, layout.first_record + 1, notes, layout.hints)


def _named(book: Workbook, wanted: str) -> str:
    if wanted in book.visible or wanted in book.hidden:
        return wanted
    by_number = {str(number): name for number, name in enumerate(book.visible, start=1)}
    if wanted not in by_number:
        raise ReportgenError(f"There is no sheet {wanted!r}. {did_you_mean(wanted, book.visible)}")
    return by_number[wanted]


def _first_with_a_table(book: Workbook, options: Options) -> Sheet:
    """Failing a table, the sheet that comes nearest, so that what is wrong with it can be said."""
    nearest: list[tuple[int, Sheet]] = []
    too_large = None
    for name in book.visible:
        try:
            sheet = book.load(name)
        except SheetTooLargeError as error:
            if error.has_numbers:
                raise
            too_large = error
            continue
        top = survey(_top_rows(sheet.grid, options), NumberReader(None, ()))
        per_row = np.count_nonzero(top.is_number, axis=1)
        # A long table has only one column of numbers.
        if np.count_nonzero(per_row >= (1 if options.pivot else 2)) >= _LEAST_RECORDS:
            return sheet
        if sheet.grid:
            nearest.append((int(per_row.sum()), sheet))
    if too_large:
        raise too_large
    if not nearest:
        raise ReportgenError("Every visible sheet is empty." if book.hidden else "The file is empty.")
    return max(nearest, key=lambda entry: entry[0])[1]


def _formula_notes(sheet: Sheet, names: Sequence[str]) -> list[Note]:
    uncalculated = [names[column] for column in sorted(sheet.uncalculated) if column < len(names) and names[column]]
    if len(uncalculated) > len(names) / 2:
        raise ReportgenError(
            f"The columns {listed(uncalculated, 3)} hold formulas that were saved without their values. "
            "Open the workbook in a spreadsheet program and save it again."
        )
    return [Note("uncalculated", names=uncalculated)] if uncalculated else []


def _top_rows(grid: Grid, options: Options) -> list[list[str]]:
    count = max(LEAST_TOP_ROWS, min(TOP_ROWS, _TOP_CELLS // len(grid[0]))) if grid else 0
    return [list(map(_as_text, row)) for row in grid[: count + (options.header_row or 0)]]


def _as_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    if isinstance(cell, timedelta):
        return f"{cell.days} days {cell.seconds}.{cell.microseconds:06} seconds"
    return str(cell)


def _unify_percentages(records: Grid) -> None:
    """A cell that shows 82% holds 0.82. Where "82%" was typed as text among such cells, it becomes 0.82 too."""
    for column, cells in enumerate(zip(*records, strict=True)):
        if not {str, float} <= set(map(type, cells)):
            continue
        typed = {
            row: float(found[1].replace(",", "."))
            for row, cell in enumerate(cells)
            if isinstance(cell, str) and (found := _TYPED_PERCENT.fullmatch(cell))
        }
        stored = [abs(cell) for cell in cells if isinstance(cell, float) and cell]
        sizes = [abs(value) for value in typed.values() if value]
        # Ten is halfway, by ratio, between the same scale and one a hundred times smaller.
        if stored and sizes and median(sizes) > 10 * median(stored):
            for row, value in typed.items():
                records[row][column] = value / 100


def _frames(records: Grid, decimal: str | None) -> Iterator[pl.DataFrame]:
    step = rows_per_chunk(len(records[0])) if records else 1
    for start in range(0, len(records), step):
        columns = zip(*records[start : start + step], strict=True)
        yield pl.DataFrame([_series(cells, decimal).alias(str(position)) for position, cells in enumerate(columns)])


def _series(cells: Sequence[Any], decimal: str | None) -> pl.Series:
    if set(map(type, cells)) <= {float, int}:
        return pl.Series(np.array(cells, float))
    if all(cell == "" or type(cell) in (float, int) for cell in cells):
        return pl.Series(np.array([np.nan if cell == "" else cell for cell in cells], float))
    texts = [exact_text(cell, decimal) if type(cell) is float else _as_text(cell) for cell in cells]
    return pl.Series(texts, dtype=pl.String)
