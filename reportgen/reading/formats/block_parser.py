"""Parse blocks of delimited text with Polars, and stop at a row whose fields cannot be placed."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from reportgen.errors import ReportgenError
from reportgen.reading.cells.notations import stands_in
from reportgen.reading.cells.numbers import NumberReader
from reportgen.reading.formats import decoding
from reportgen.reading.formats.blocks import Block
from reportgen.reading.formats.dialect import Dialect

# If this many rows of the wrong length are all notes, the rest are too.
_ODD_ROWS_EXAMINED = 50
# A record may have a label and a category more than it has numbers.
_SPARE_WORDS = 2

# Polars warns of an unmatched quotation mark on its way to the error that we explain.
warnings.filterwarnings("ignore", "CSV malformed")


class BlockParser:
    """Parses blocks. A column that proves not to be plain numbers is read as text from then on."""

    def __init__(self, dialect: Dialect, numbers: NumberReader, width: int, plain: set[int], gap: str) -> None:
        """`plain` has the columns that Polars can parse as numbers itself, and `gap` is their mark for a gap."""
        self._dialect, self._numbers, self._width = dialect, numbers, width
        self._plain, self._gap = plain, gap
        # One spare column catches rows that are longer than the header.
        self._names = [str(column) for column in range(width + 1)]
        # Fixed now, because parsing runs ahead of the cells that could teach the reader more.
        self._mark = numbers.mark
        self._header = dialect.delimiter.join(self._names).encode() + b"\n"

    def frames(self, blocks: Iterator[Block], line: int, full_rows: bool) -> Iterator[pl.DataFrame]:
        """`line` is that of the first block. `full_rows` says that the file writes every field of a row."""
        block = b""
        for block, is_unclosed in blocks:
            if is_unclosed:
                raise self._bad_quotes(self._header + block, line)
            frame = self._frame(self._header + block, line)
            self._refuse_long_rows(frame, line)
            if self._dialect.aligned:
                self._refuse_short_rows(frame, line)
            line += frame.height
            frame.drop_in_place(self._names[-1])
            yield frame
        if full_rows and not block.endswith(b"\n"):
            self._refuse_cut_row(block[block.rfind(b"\n") + 1 :], line - 1)

    def _frame(self, block: bytes, line: int) -> pl.DataFrame:
        try:
            frame = self._parse(block)
        except pl.exceptions.ComputeError:
            try:
                lenient = self._parse(block, ignore_errors=True)
                self._plain -= set(np.flatnonzero(lenient.null_count().row(0)).tolist())
                frame = self._parse(block)
            except pl.exceptions.ComputeError as error:
                raise self._bad_quotes(block, line) from error
        if self._plain and self._mark != "." and b"." in block:
            # Polars takes any point for a decimal one; here it may separate thousands.
            texts = frame.select(pl.col(pl.String).str.count_matches(".", literal=True).sum())
            if decoding.count_of(block, ".") != sum(texts.row(0)):
                self._plain = set()
                return self._parse(block)
        return frame

    def _parse(self, block: bytes, ignore_errors: bool = False) -> pl.DataFrame:
        number, word = pl.Float64(), pl.String()
        return pl.read_csv(
            block,
            schema={name: number if column in self._plain else word for column, name in enumerate(self._names)},
            separator=self._dialect.delimiter,
            quote_char='"' if b'"' in block else None,
            decimal_comma=self._mark == ",",
            null_values={self._names[column]: self._gap for column in self._plain} if self._gap else None,
            truncate_ragged_lines=True,
            ignore_errors=ignore_errors,
        )

    def _is_record(self, cells: Sequence[object]) -> bool:
        """Whether a row of the wrong length holds data, rather than a note."""
        texts = pl.Series(["" if cell is None else str(cell) for cell in cells], dtype=pl.String)
        values, words = self._numbers.read_roughly(texts)
        is_value = ~np.isnan(values) | stands_in(texts)
        return bool(is_value.sum() >= max(1, np.count_nonzero(words & ~is_value) - _SPARE_WORDS))

    def _refuse_long_rows(self, frame: pl.DataFrame, line: int) -> None:
        for row in (frame[self._names[-1]].str.strip_chars() != "").arg_true().head(_ODD_ROWS_EXAMINED):
            if self._is_record(frame.row(row)):
                raise ReportgenError(
                    f"Line {line + row} has more fields than the {self._width} columns, so its numbers cannot be "
                    f"placed. Put quotation marks around any field that contains {self._dialect.delimiter!r}, "
                    "or give --header-row or --delimiter."
                )

    def _refuse_short_rows(self, frame: pl.DataFrame, line: int) -> None:
        for row in frame[self._names[-2]].is_null().arg_true().head(_ODD_ROWS_EXAMINED):
            cells = [cell for cell in frame.row(row) if cell is not None]
            if len(cells) > self._width / 2 and self._is_record(cells):
                raise ReportgenError(
                    f"Line {line + row} has fewer fields than the {self._width} columns, and their spacing does not "
                    "show which are missing. Mark the gaps with NA, or save the table as CSV."
                )

    def _refuse_cut_row(self, last: bytes, line: int) -> None:
        cells: list[str] = next(self._dialect.rows(last), [])
        if 1 < len(cells) < self._width and not cells[0].rstrip().endswith(":") and self._is_record(cells):
            raise ReportgenError(
                f"The file looks truncated: it ends in the middle of line {line}, after {len(cells)} of "
                f"{self._width} fields. Save it again, or delete that line."
            )

    def _bad_quotes(self, block: bytes, line: int) -> ReportgenError:
        odd = next((number for number, row in enumerate(block.split(b"\n")[1:]) if row.count(b'"') % 2), 0)
        return ReportgenError(
            f"A quotation mark is unmatched, at or after line {line + odd}. The file is truncated, or a field needs "
            'quotation marks around it, with any inside it doubled ("").'
        )
