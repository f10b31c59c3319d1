"""Read delimited text with Polars, a block at a time."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading import text
from reportgen.reading.layout import find_layout
from reportgen.reading.numbers import NumberReader
from reportgen.reading.raw import RawTable, read_ahead, rows_per_chunk

_DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "vertical bars", " ": "spaces"}
_NUMBER = re.compile(r"\s*[-+(]?[$€£]?[\d.,]*\d(?:[eE][-+]?\d+)?\s?[%€)]?\s*")
_HEAD_LINES = 24
_HEAD_ROWS = 300


# Polars warns of an unmatched quotation mark on its way to the error that we explain.
warnings.filterwarnings("ignore", "CSV malformed")


@dataclass(frozen=True)
class _Dialect:
    """Each block is judged for itself, so that a quirk is read alike wherever it first appears."""

    delimiter: str

    def quotes(self, block: bytes) -> bool:
        """Whether quotation marks enclose fields here. Inch marks in unquoted text do not."""
        return b'"' in block and bool(re.search(rb'(?m)(^|%s) *"' % re.escape(self.delimiter.encode()), block))

    def tidy(self, block: bytes) -> bytes:
        """Remove spaces that pad the fields in a way that Polars would take for content."""
        if self.delimiter != " " and not text.has_padded_quote(block, self.delimiter):
            return block
        if self.delimiter != " ":
            separator = re.escape(self.delimiter.encode())
            return re.sub(rb'("[^"]*") *|(' + separator + rb") +", rb"\1\2", block)
        if b'"' not in block:
            return b"\n".join(b" ".join(line.split()) for line in block.split(b"\n"))
        return re.sub(rb'(?m)("[^"]*")|^[ \t]+|[ \t]+$|[ \t]*( )[ \t]*', rb"\1\2", block)

    def rows(self, block: bytes) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quotes(block) else csv.QUOTE_NONE
        return csv.reader(io.StringIO(block.decode(), newline="\n"), delimiter=self.delimiter, quoting=quoting)


def read(stream: io.BufferedReader[Any], options: Options, size: int | None) -> RawTable:
    notes: list[Note] = []
    source = text.Text(stream, options.encoding, notes)
    head = source.lines(text.HEAD_BYTES)
    while not source.finished and head.count(b"\n") < _HEAD_LINES + (options.header_row or 0):
        if len(head) > limits.LINE_BYTES:
            break
        head += source.lines(max(text.HEAD_BYTES, len(head)))
    dialect = _find_dialect(head.decode(), options.delimiter)
    head = dialect.tidy(head)
    lines = head.split(b"\n")
    limits.check_shape(0, max(line.count(dialect.delimiter.encode()) + 1 for line in lines))
    reader = dialect.rows(head)
    rows, ends = [], [0]
    try:
        for row in islice(reader, _HEAD_ROWS + (options.header_row or 0)):
            rows.append(row[1:] if dialect.delimiter == " " and row[:1] == ["#"] else row)
            ends.append(reader.line_num)
    except csv.Error as error:
        raise ReportgenError(
            f"Line {ends[-1] + 1} starts a field that never ends. Is a quotation mark missing?"
        ) from error

    convention = {",": ".,", ";": ""}.get(dialect.delimiter, ".")
    numbers = NumberReader(options.decimal, options.na_value, convention)
    layout = find_layout(rows, options, numbers)
    records = rows[layout.first_record :]
    width = max([len(layout.names), *(len(row) for row in records if len(row) > len(layout.names) and not row[-1])])
    names = [*layout.names, *[""] * (width - len(layout.names))]
    body = b"\n".join(lines[ends[layout.first_record] :])
    # Wide tables cost something per column in every block, so their blocks are larger.
    block_bytes = min(max(text.BLOCK_BYTES, 2000 * width), 4 * text.BLOCK_BYTES)
    blocks = source.records(body, block_bytes, min(3 * rows_per_chunk(width), 400_000), dialect.quotes)
    parser = _Parser(dialect, numbers, width, *_plain_columns(records, names, numbers, options))
    frames = parser.frames(
        blocks, layout.first_record + 1, full_rows=all(len(row) in (0, width) for row in records[:-1])
    )
    notes += [Note("delimiter", setting=_DELIMITERS.get(dialect.delimiter, repr(dialect.delimiter))), *layout.notes]
    expected = size and size // block_bytes + 1
    return RawTable(
        names, read_ahead(frames), numbers, layout.first_record + 1, notes, layout.hints, expected_chunks=expected
    )


def _find_dialect(head: str, delimiter: str | None) -> _Dialect:
    # A quoted field may span lines.
    head = re.sub(r'(?<![^,;\t| \n])"[^"]*"', lambda field: field[0].replace("\n", " "), head)
    lines = [line[:2000] for line in head.split("\n", _HEAD_ROWS)[:_HEAD_ROWS] if line.strip()]
    lines = lines[:: max(1, len(lines) // 30)]

    def merit(candidate: str) -> float:
        """The right delimiter cuts most lines into as many fields, and leaves the numbers whole."""
        rows = [next(csv.reader([line.strip(" ")], delimiter=candidate, skipinitialspace=True)) for line in lines]
        widths = Counter(len(row) if len(line) < 2000 else -1 for row, line in zip(rows, lines, strict=True) if row[1:])
        cells = [cell for row in rows if row[1:] for cell in row[:20] if cell]
        if not cells:
            return 0
        numeric = sum(1 for cell in cells if _NUMBER.fullmatch(cell)) / len(cells)
        return (max(widths.values()) + widths.total()) * (numeric + 0.1) * (0.6 if candidate == " " else 1)

    delimiter = delimiter or max(",;\t| ", key=lambda candidate: (merit(candidate), candidate != ","))
    return _Dialect(delimiter)


def _plain_columns(
    records: Sequence[Sequence[str]], names: Sequence[str], numbers: NumberReader, options: Options
) -> tuple[set[int], str]:
    """The columns that Polars can parse as numbers itself, judging by the first records, and their mark for a gap."""
    width = len(names)
    rows = [row for row in records[:-1] if len(row) == width][: max(4, 40_000 // width)]
    if not rows:
        return set(), ""
    cells = pl.Series([cell for column in zip(*rows, strict=True) for cell in column], dtype=pl.String)
    numbers.learn_mark(cells)
    pattern = rf"^ *(?:[-+]?(?:0|[1-9]\d*)?(?:[{numbers.mark or '.'}]\d+)?(?:[eE][-+]?\d+)?)$"
    marks = cells.filter(numbers.gaps(cells) & ~cells.str.contains(pattern))
    gap = marks.mode().sort()[0] if len(marks) else ""
    plain = (cells.str.contains(pattern) | (cells == gap)).to_numpy().reshape(width, -1).all(axis=1)
    # Codes keep their spelling: a leading zero may come later, and long ones do not fit a float.
    lengths = np.where(cells.str.contains(r"^\d{4,}$").to_numpy(), cells.str.len_bytes().to_numpy(), 0).reshape(
        width, -1
    )
    codes = (lengths.min(axis=1) > 0) & (lengths.min(axis=1) == lengths.max(axis=1))
    if codes.sum() <= 20:
        plain &= ~codes
    spelled = {options.label, *options.group, *options.dummy}
    # A column that starts with nothing but "NA" may be a category.
    plain &= ~(cells == gap).to_numpy().reshape(width, -1).all(axis=1) | (not gap)
    columns = {column for column in np.flatnonzero(plain).tolist() if column and names[column].strip() not in spelled}
    return columns, gap


class _Parser:
    """Parses blocks. A column that proves not to be plain numbers is read as text from then on."""

    def __init__(self, dialect: _Dialect, numbers: NumberReader, width: int, plain: set[int], gap: str) -> None:
        self._dialect, self._numbers, self._width, self._plain = dialect, numbers, width, plain
        self._gap = gap
        # One spare column catches rows that are longer than the header.
        self._names = [str(column) for column in range(width + 1)]
        # Fixed now, because parsing runs ahead of the cells that could teach the reader more.
        self._mark = numbers.mark
        self._header = dialect.delimiter.join(self._names).encode() + b"\n"

    def frames(self, blocks: Iterator[bytes], line: int, full_rows: bool) -> Iterator[pl.DataFrame]:
        block = b""
        for block in blocks:
            frame = self._frame(self._header + self._dialect.tidy(block), line)
            self._refuse_long_rows(frame, line)
            if self._dialect.delimiter == " ":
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
            if text.count_of(block, ".") != sum(texts.row(0)):
                self._plain = set()
                return self._parse(block)
        return frame

    def _parse(self, block: bytes, ignore_errors: bool = False) -> pl.DataFrame:
        number, word = pl.Float64(), pl.String()
        return pl.read_csv(
            block,
            schema={name: number if column in self._plain else word for column, name in enumerate(self._names)},
            separator=self._dialect.delimiter,
            quote_char='"' if self._dialect.quotes(block) else None,
            decimal_comma=self._mark == ",",
            null_values={self._names[column]: self._gap for column in self._plain} if self._gap else None,
            truncate_ragged_lines=True,
            ignore_errors=ignore_errors,
        )

    def _is_record(self, cells: Sequence[object]) -> bool:
        """Whether a row of the wrong length holds data, rather than a note."""
        values, words = self._numbers.read_rows([["" if cell is None else str(cell) for cell in cells]], len(cells))
        return bool(np.count_nonzero(~np.isnan(values)) >= max(1, words.sum() - 2))

    def _refuse_long_rows(self, frame: pl.DataFrame, line: int) -> None:
        for row in (frame[self._names[-1]].str.strip_chars() != "").arg_true().head(50):
            if self._is_record(frame.row(row)):
                raise ReportgenError(
                    f"Line {line + row} has more fields than the {self._width} columns, so its numbers cannot be "
                    f"placed. Put quotation marks around any field that contains {self._dialect.delimiter!r}, "
                    "or give --header-row or --delimiter."
                )

    def _refuse_short_rows(self, frame: pl.DataFrame, line: int) -> None:
        for row in frame[self._names[-2]].is_null().arg_true().head(50):
            cells = [cell for cell in frame.row(row) if cell is not None]
            if len(cells) > self._width / 2 and self._is_record(cells):
                raise ReportgenError(
                    f"Line {line + row} has fewer fields than the {self._width} columns, and spaces do not show "
                    "which are missing. Mark the gaps with NA, or save the table as CSV."
                )

    def _refuse_cut_row(self, last: bytes, line: int) -> None:
        cells: list[str] = next(self._dialect.rows(self._dialect.tidy(last)), [])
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
