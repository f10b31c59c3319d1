"""Find the header and the first record among the top rows of a file or sheet."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Ints
from reportgen.errors import EmptyFileError, ReportgenError
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.reading.cells.numbers import NumberReader
from reportgen.reading.layout.header_names import column_descriptions, column_names, uncommented
from reportgen.reading.layout.numeric_header import (
    MOSTLY_FRACTIONS,
    evenly_spaced,
    is_axis,
    is_years,
    numbers_are_names,
    share_of_fractions,
)
from reportgen.reading.layout.top_rows import Rows, TopRows, extent, survey
from reportgen.table.table import Hints

# Without a header, rows that are longer than this share of the others are faults, and set no width.
_USUAL_LENGTH_SHARE = 0.75
# Fewer numbers than this count up, or repeat as class codes do, by chance.
_LEAST_NUMBERING = 3
_CLASS_ROW = re.compile(r"(?i)(?:class|group|label|batch|condition|treatment|replicate|sample)\w*(?: n[or]\.?)?|.+:")
_DATE = re.compile(r"\s*\d+[-/.:QqMm]\d+.*")
_HIGHEST_CODE = 9


class Layout(NamedTuple):
    names: list[str]
    first_record: int
    notes: list[Note]
    hints: Hints


def find_layout(rows: Rows, options: Options, numbers: NumberReader) -> Layout:
    top = survey(rows, numbers)
    if not top.filled.any():
        raise EmptyFileError("The file is empty.")
    header: int | None
    if options.header_row:
        header = options.header_row - 1
        if header >= len(rows) or not top.filled[header].any():
            raise ReportgenError(f"--header-row {options.header_row}: that line holds no column names.")
    else:
        header = _find_header(top) if options.header else None
    if header is None:
        return _without_header(top, told=not options.header)

    first = header + 1
    while top.records[first + 1 :].any() and (_is_subheader(top, first) or not top.filled[first].any()):
        first += 1
    start = header
    while start and _describes_columns(top, start - 1, first):
        start -= 1
    subheaders = [row for row in range(start, first) if row != header and top.filled[row].any()]
    names = column_names(top, header, first)
    notes = _titles(top, start) + [Note("subheader", line=row + 1) for row in subheaders]
    if not options.header_row and top.records[header] and not top.is_wordy(header) and not is_axis(top, header):
        notes.append(Note("numeric_header", line=header + 1))
    if start < header and len(set(rows[header])) < len(rows[header]):
        # Among rows that class the columns, a row of repeated words does so too.
        subheaders.append(header)
    descriptions = column_descriptions(top, names, range(header + 1, first))
    return Layout(names, first, notes, Hints(descriptions, subheaders=[rows[row] for row in subheaders]))


def _without_header(top: TopRows, told: bool) -> Layout:
    first = _first_record(top)
    records = [row for row, record in zip(top.rows, top.records, strict=True) if record or not top.records.any()]
    usual, count = Counter(map(len, records)).most_common(1)[0]
    if count >= _USUAL_LENGTH_SHARE * len(records):
        records = [row for row in records if len(row) <= usual]
    names = [f"V{number}" for number in range(1, max(map(extent, records)) + 1)]
    return Layout(names, first, [Note("no_header", told=told), *_titles(top, first)], Hints(headerless=True))


def _is_subheader(top: TopRows, row: int) -> bool:
    """A row of units, or one that numbers or classes the columns."""
    if top.is_wordy(row) or _describes_columns(top, row, row + 1):
        return True
    labelled_below = top.words[top.records_after(row), 0].all()
    if labelled_below and not top.filled[row, 0] and top.words[row].any():
        return True
    # (1), (2), (3) are read as negative numbers. The label's column may have taken the 1.
    own = np.abs(top.values[row][~np.isnan(top.values[row])])
    if len(own) < _LEAST_NUMBERING or own[0] > 2 or np.any(np.diff(own) != 1):
        return False
    return bool(labelled_below and not top.words[row, 0]) or top.rows[row][-1].strip().startswith("(")


def _describes_columns(top: TopRows, row: int, first: int) -> bool:
    """Whether the row is one such as "Group no:, 1, 1, 2, 2": codes under a caption, above the records from `first`."""
    below = top.records_after(first - 1)
    own = top.numbers_in(row)
    if not (len(below) and top.records[row] and top.words[row, 0]) or len(own) < _LEAST_NUMBERING or np.any(own % 1):
        return False
    captioned = bool(_CLASS_ROW.fullmatch(top.rows[row][0].strip()))
    above_axis = top.numeric[0] and not top.words[below[len(below) // 2 :], 0].any()
    above_fractions = share_of_fractions(top.values[below][:, top.numeric]) > MOSTLY_FRACTIONS
    if above_axis:
        return captioned or above_fractions
    return len(set(own)) < len(own) and ((captioned and above_fractions) or _are_codes_above_series(top, row, below))


def _are_codes_above_series(top: TopRows, row: int, below: Ints) -> bool:
    """Single digits under a word, where the records have a date and other numbers, say how to treat each series."""
    later = below[len(below) // 2 :]
    if re.search(r"\d", top.rows[row][0]) or not all(_DATE.fullmatch(top.rows[each][0]) for each in later):
        return False
    body = top.values[later][:, top.numeric]
    unlike_codes = (np.abs(body) > _HIGHEST_CODE) | (body % 1 > 0)
    return bool(np.abs(top.numbers_in(row)).max() <= _HIGHEST_CODE and unlike_codes.mean() > 1 / 2)


def _first_record(top: TopRows) -> int:
    if top.records.any():
        return int(top.records.argmax())
    return int((top.widths > top.widths.max() / 2).argmax())


def _find_header(top: TopRows) -> int | None:
    first = _first_record(top)
    if not top.records.any():
        return first
    named = top.filled[:, top.numeric].sum(axis=1)
    wordy = [row for row in range(len(top.rows)) if top.is_wordy(row) and named[row] >= top.numeric.sum() / 2]
    if header := next((row for row in wordy if row > first and _only_preamble_above(top, row)), None):
        first = header + int(top.records[header:].argmax())
    above = [row for row in wordy if row < first]
    if not above:
        return first if numbers_are_names(top, first) or _describes_columns(top, first, first + 1) else None
    longest = max(len(row) for row, record in zip(top.rows, top.records, strict=True) if record)

    def fitness(row: int) -> tuple[bool, int, int, int, int]:
        cells = top.rows[row][: len(top.numeric)]
        distinct = {cell for cell, numeric in zip(cells, top.numeric, strict=False) if numeric and cell.strip()}
        blanks_below = np.count_nonzero(top.widths[row:first] == 0)
        fits = extent(uncommented(top.rows[row])) <= longest
        return fits, len(distinct), -int(blanks_below), int(named[row]), -row

    best = max(above, key=fitness)
    spans_years = evenly_spaced(top.values[first, top.numeric]) and named[best] < top.numeric.sum()
    return first if is_years(top, first) or (spans_years and numbers_are_names(top, first)) else best


def _only_preamble_above(top: TopRows, row: int) -> bool:
    """Details such as "Year,2020" look like records, but are narrower than the header, or else class its columns."""
    if top.records[row:].sum() <= top.records[:row].sum():
        return False
    return all(top.widths[each] < top.widths[row] or _describes_columns(top, each, row + 1) for each in range(row))


def _titles(top: TopRows, end: int) -> list[Note]:
    count = int(np.count_nonzero(top.widths[:end]))
    return [Note("title_rows", count=count, line=end + 1)] if count else []
