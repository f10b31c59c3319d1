"""Open an xlsx, xls or ods workbook with python-calamine, and load a sheet if it is of a size that can be held."""

import io
import zipfile
from typing import Any

import python_calamine as calamine

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.reading.formats import workbook_xls, workbook_xml
from reportgen.reading.formats.workbook_xml import Outline

Grid = list[list[Any]]


@frozen
class Sheet:
    name: str
    grid: Grid
    # The columns with formulas that were saved without their values.
    uncalculated: set[int]


class SheetTooLargeError(ReportgenError):
    def __init__(self, message: str, has_numbers: bool) -> None:
        super().__init__(message)
        self.has_numbers = has_numbers


class Workbook:
    """`visible` has the only names that may be shown: a hidden sheet's can itself be a secret."""

    def __init__(self, content: bytes) -> None:
        self._size = len(content)
        self._archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        self._ods_outlines: list[Outline] = []
        if self._archive:
            workbook_xml.check_archive(self._archive)
            if "content.xml" in self._archive.namelist():
                content = self._without_huge_ods_sheets(self._archive) or content
        else:
            limits.check_repeated_text(workbook_xls.text_bytes(content), self._size)
        try:
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        except calamine.CalamineError as error:
            if isinstance(error, calamine.PasswordError) or "EncryptedPackage".encode("utf-16-le") in content:
                raise ReportgenError("The workbook is locked with a password. Save a copy without one.") from error
            raise
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
        self.hidden = [sheet.name for sheet in sheets if sheet.name not in self.visible]

    def load(self, name: str) -> Sheet:
        outline = self._outline(name)
        self._check(outline)
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=not self._ods_outlines)
        last_row, last_column = sheet.end or (0, 0)
        self._check(Outline(cells=(last_row + 1) * (last_column + 1), has_numbers=outline.has_numbers))
        grid: Grid = sheet.to_python(skip_empty_area=False)
        # A category merged down several rows belongs to each of them.
        for (top, left), (bottom, right) in outline.merges if self._ods_outlines else sheet.merged_cell_ranges:
            if left == right and top < len(grid) and left < len(grid[top]) and isinstance(grid[top][left], str):
                for row in grid[top + 1 : bottom + 1]:
                    row[left] = grid[top][left]
        return Sheet(name, grid, outline.uncalculated)

    def _outline(self, name: str) -> Outline:
        if self._ods_outlines:
            return self._ods_outlines[self._book.sheet_names.index(name)]
        if self._archive and "xl/workbook.xml" in self._archive.namelist():
            return workbook_xml.xlsx_outline(self._archive, name)
        return Outline()

    def _check(self, outline: Outline) -> None:
        """calamine lays a sheet out in full, so one far-off cell in a tiny file would exhaust the memory."""
        way_out = "Delete stray cells far from the table, or save the sheet as CSV."
        try:
            limits.check(outline.cells, limits.SHEET_CELLS, "cells in a sheet", way_out)
            limits.check_repeated_text(outline.text_bytes, self._size)
        except ReportgenError as error:
            raise SheetTooLargeError(str(error), outline.has_numbers) from None

    def _without_huge_ods_sheets(self, archive: zipfile.ZipFile) -> bytes | None:
        self._ods_outlines = workbook_xml.ods_outlines(archive.read("content.xml"))
        refusals = {}
        for number, outline in enumerate(self._ods_outlines):
            try:
                self._check(outline)
            except SheetTooLargeError as error:
                refusals[number] = error
        if refusals and len(refusals) == len(self._ods_outlines):
            raise refusals[0]
        return workbook_xml.ods_emptied(archive, set(refusals)) if refusals else None
