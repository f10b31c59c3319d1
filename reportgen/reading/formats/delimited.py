"""Read delimited text: find its layout in the first lines, then parse it a block at a time."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from reportgen import limits
from reportgen.errors import ReportgenError
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading.cells.numbers import NumberReader, TrustedMarks
from reportgen.reading.formats import decoding
from reportgen.reading.formats.block_parser import BlockParser
from reportgen.reading.formats.blocks import blocks_of
from reportgen.reading.formats.dialect import DELIMITER_NAMES, Dialect, find_dialect
from reportgen.reading.layout.header import find_layout
from reportgen.reading.layout.top_rows import LEAST_TOP_ROWS, TOP_ROWS
from reportgen.reading.names import to_width
from reportgen.reading.raw import RawTable, columns_kept_as_text, read_ahead, rows_per_chunk

# Semicolons are the delimiter where the comma is the decimal mark, and commas where it is not.
_TRUSTED_MARKS: dict[str, TrustedMarks] = {",": "both", ";": "neither"}
# Wide tables cost something per column in every block, so their blocks grow, up to a few times the usual size.
_BLOCK_BYTES_PER_COLUMN = 16_000
_LARGEST_BLOCKS = 5
# A block of short lines is cut at a few chunks' worth, or at this many, whose texts are slow to hold.
_CHUNKS_PER_BLOCK = 3
_MOST_BLOCK_LINES = 400_000
# The first records that decide which columns take the fast way. A wrong guess costs only time.
_TRIAL_CELLS = 40_000
_LEAST_TRIAL_ROWS = 4
# Whole numbers of one length, this long or more, look like codes, unless so many columns do that they are counts.
_CODE_DIGITS = 4
_MOST_CODE_COLUMNS = 20
# A float holds no more digits than this.
_EXACT_DIGITS = 15
# A header that is written as a comment may have a row of units and a rule below it.
_LAST_COMMENTS = 3


def read(stream: io.BufferedReader[Any], options: Options, size: int | None) -> RawTable:
    """`size` is the file's, if known, for the progress bar."""
    notes: list[Note] = []
    source = decoding.Text(stream, options.encoding, notes)
    head = _head(source, LEAST_TOP_ROWS + (options.header_row or 0))
    dialect = find_dialect(head.decode(), options.delimiter)
    limits.check_shape(0, dialect.fields)
    rows, line_counts = _top_rows(dialect.tidy(head), dialect, TOP_ROWS + (options.header_row or 0))
    if dialect.delimiter == " ":
        rows = _with_whole_comments(rows, options.header_row)
    numbers = NumberReader(options.decimal, options.na_value, _TRUSTED_MARKS.get(dialect.delimiter, "point"))
    layout = find_layout(rows, options, numbers)
    records = rows[layout.first_record :]
    width = max([len(layout.names), *(len(row) for row in records if len(row) > len(layout.names) and not row[-1])])
    limits.check_shape(0, width)
    names = to_width(layout.names, width)

    body = b"\n".join(head.split(b"\n")[line_counts[layout.first_record] :])
    block_bytes = min(
        max(decoding.BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN * width), _LARGEST_BLOCKS * decoding.BLOCK_BYTES
    )
    most_lines = min(_CHUNKS_PER_BLOCK * rows_per_chunk(width), _MOST_BLOCK_LINES)
    # The last of the top rows may be cut short.
    plain, gap = _plain_columns(records[:-1], names, numbers, options)
    parser = BlockParser(dialect, numbers, width, plain, gap)
    frames = parser.frames(
        blocks_of(source, dialect, body, block_bytes, most_lines),
        line=layout.first_record + 1,
        full_rows=all(len(row) in (0, width) for row in records[:-1]),
    )
    notes.append(Note("delimiter", setting=DELIMITER_NAMES.get(dialect.delimiter, repr(dialect.delimiter))))
    if dialect.aligned and dialect.delimiter == "\t":
        notes.append(Note("aligned"))
    notes += layout.notes
    return RawTable(
        names,
        read_ahead(frames),
        numbers,
        first_line=layout.first_record + 1,
        notes=notes,
        hints=layout.hints,
        expected_chunks=size and size // block_bytes + 1,
    )


def _head(source: decoding.Text, least_lines: int) -> bytes:
    head = source.lines(decoding.HEAD_BYTES)
    while not source.finished and head.count(b"\n") < least_lines and len(head) <= limits.LINE_BYTES:
        head += source.lines(max(decoding.HEAD_BYTES, len(head)))
    return head


def _top_rows(head: bytes, dialect: Dialect, count: int) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the number of lines before each: a quoted field may take several."""
    reader = dialect.rows(head)
    rows, line_counts = [], [0]
    try:
        for row in islice(reader, count):
            rows.append(row)
            line_counts.append(reader.line_num)
    except csv.Error as error:
        raise ReportgenError(
            f"Line {line_counts[-1] + 1} starts a field that never ends. Is a quotation mark missing?"
        ) from error
    return rows, line_counts


def _with_whole_comments(rows: list[list[str]], header_row: int | None) -> list[list[str]]:
    """Spaces cut prose into fields too. A comment keeps them only if it is near the records, with a word for each."""
    comments = [number for number, row in enumerate(rows) if row[:1] == ["#"]]
    lengths = Counter(len(row) for row in rows if row and row[0] != "#")
    width = max(lengths, key=lengths.__getitem__, default=0)
    top = [number for number in comments if all(row[:1] in ([], ["#"]) or len(row) != width for row in rows[:number])]
    near = [number for number in top if rows[number][1:]][-_LAST_COMMENTS:]
    joined = list(rows)
    for number in comments:
        words = rows[number][1:]
        may_be_header = number + 1 == header_row or (number in near and len(words) == width)
        joined[number] = words if may_be_header or not words else [" ".join(rows[number])]
    return joined


def _plain_columns(
    records: Sequence[Sequence[str]], names: Sequence[str], numbers: NumberReader, options: Options
) -> tuple[set[int], str]:
    """The columns that hold bare numbers, and their mark for a gap."""
    width = len(names)
    rows = [row for row in records if len(row) == width][: max(_LEAST_TRIAL_ROWS, _TRIAL_CELLS // width)]
    if not rows:
        return set(), ""
    cells = pl.Series([cell for column in zip(*rows, strict=True) for cell in column], dtype=pl.String)
    numbers.learn_mark(cells)

    def by_column(each: pl.Series) -> np.ndarray:
        return each.to_numpy().reshape(width, -1)

    bare = cells.str.contains(rf"^ *(?:[-+]?(?:0|[1-9]\d*)?(?:[{numbers.mark or '.'}]\d+)?(?:[eE][-+]?\d+)?)$")
    # A dash must be seen, since it may be a zero.
    bare &= ~numbers.dashes(cells)
    marks = cells.filter(numbers.gaps(cells) & ~bare & ~numbers.dashes(cells))
    gap = marks.mode().sort()[0] if len(marks) else ""
    plain = by_column(bare | (cells == gap)).all(axis=1)
    if gap:
        # A column that starts with nothing but "NA" may be a category.
        plain &= ~by_column(cells == gap).all(axis=1)
    # Codes keep their spelling: a leading zero may come later, and long ones do not fit a float.
    digits = np.where(by_column(cells.str.contains(r"^\d+$")), by_column(cells.str.len_bytes()), 0)
    codes = (digits.min(axis=1) >= _CODE_DIGITS) & (digits.min(axis=1) == digits.max(axis=1))
    if codes.sum() <= _MOST_CODE_COLUMNS:
        plain &= ~codes
    plain &= digits.max(axis=1) <= _EXACT_DIGITS
    plain[[0, *columns_kept_as_text(names, options)]] = False
    return set(np.flatnonzero(plain).tolist()), gap
