"""Write the result's tables as an xlsx workbook."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import IO, Any

import xlsxwriter

from reportgen import limits
from reportgen.writing.document import Document
from reportgen.writing.workbook.sheets import sheets_of

# Excel's limit, less the headings.
_SHEET_ROWS = 1_048_575
_FIRST_COLUMN_WIDTH, _COLUMN_WIDTH = 30, 16
# Excel's rules for a sheet's name.
_LONGEST_NAME, _NOT_IN_A_NAME = 31, re.compile(r"[\[\]:*?/\\]")


def write(document: Document, file: IO[bytes]) -> list[str]:
    report = document.report
    rows = max(report.variables, report.rows if report.result.individuals else 0)
    limits.check(
        rows, _SHEET_ROWS, "rows for a worksheet", "Write -f json, and get the scores as CSV from `reportgen project`."
    )
    words = report.words("workbook")["sheets"]
    # XlsxWriter leaves its zip file open if a write fails, so it is given one that cannot.
    packed = BytesIO()
    with TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        # A fixed date keeps the bytes the same from run to run. With the author, it marks the workbook as ours.
        book.set_properties({"created": datetime(2000, 1, 1), "author": "reportgen"})
        for sheet in sheets_of(report):
            if sheet.rows != []:
                name, *headings = words[sheet.key]
                _add_sheet(book, _allowed_name(name, book), [*headings, *sheet.more_headings], sheet.rows)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            # It wraps the OSError of its scratch files.
            raise error.args[0] from None
    file.write(packed.getbuffer())
    return []


def _allowed_name(name: str, book: xlsxwriter.Workbook) -> str:
    """A translation may be too long, hold a forbidden sign, or be that of another sheet."""
    name = _NOT_IN_A_NAME.sub("-", name)[:_LONGEST_NAME].strip("' ")
    taken = [sheet.name.lower() for sheet in book.worksheets()]
    number = f" {len(taken) + 1}" if name.lower() in taken else ""
    return name[: _LONGEST_NAME - len(number)] + number


def _add_sheet(book: xlsxwriter.Workbook, name: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True, "bottom": 1})
    sheet.freeze_panes(1, 1)
    sheet.set_column(0, 0, _FIRST_COLUMN_WIDTH)
    sheet.set_column(1, len(headings), _COLUMN_WIDTH)
    for column, heading in enumerate(headings):
        sheet.write_string(0, column, heading, bold)
    # Each type has its own call: `write` would turn text such as =1+1 into a formula.
    writers = {str: sheet.write_string, bool: sheet.write_boolean}
    for row, cells in enumerate(rows, start=1):
        for column, value in enumerate(cells):
            if value is not None and value != "" and not (isinstance(value, float) and math.isnan(value)):
                writers.get(type(value), sheet.write_number)(row, column, value)
