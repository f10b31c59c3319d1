"""Write the result's tables as an xlsx workbook."""

from datetime import datetime
from tempfile import TemporaryDirectory
from typing import IO

import xlsxwriter

from reportgen import limits
from reportgen.analysis.study import Study
from reportgen.findings.report import Report
from reportgen.writing.tables import sheets_of

_SHEET_ROWS = 1_048_575


def write_workbook(study: Study, report: Report, file: IO[bytes]) -> None:
    rows = max(report.variables, 0 if report.settings.anonymous else report.rows)
    limits.check(
        rows, _SHEET_ROWS, "rows for a worksheet", "Write -f json, and get the scores as CSV from `reportgen project`."
    )
    with TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch})
        # A fixed date keeps the bytes the same from run to run.
        book.set_properties({"created": datetime(2000, 1, 1)})
        bold = book.add_format({"bold": True, "bottom": 1})
        for name, header, body in sheets_of(study, report):
            if isinstance(body, list) and not body:
                continue
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, 0, 30)
            sheet.set_column(1, len(header), 16)
            for column, title in enumerate(header):
                sheet.write_string(0, column, title, bold)
            # Each type has its own call: `write` would turn text such as =1+1 into a formula.
            writers = {str: sheet.write_string, bool: sheet.write_boolean}
            for row, cells in enumerate(body, start=1):
                for column, value in enumerate(cells):
                    if value is not None and value != "":
                        writers.get(type(value), sheet.write_number)(row, column, value)
        book.close()
