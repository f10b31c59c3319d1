"""What the top rows of a file or sheet hold, before it is known which of them are records."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.reading.cells.notations import stands_in
from reportgen.reading.cells.number_spelling import matching
from reportgen.reading.cells.numbers import NumberReader
from reportgen.reading.names import to_width

Rows = Sequence[Sequence[str]]

# Enough for the longest preambles of instruments, with records below. Wide tables make do with the least.
TOP_ROWS = 300
LEAST_TOP_ROWS = 24
# The header shows in the first columns as well as in all of them.
COLUMNS_EXAMINED = 300
# Numbers outside these are hardly ever years, in a header.
_FIRST_YEAR, _LAST_YEAR = 1800, 2100
# A full record is judged by this percentile of the rows, so that neither titles nor one long row set the standard.
_FULL_ROW_PERCENTILE = 80
# "3M" or "Good" once in a column may be its name. This often, it is how the column writes its values.
_LEAST_STAND_INS = 3


@frozen
class TopRows:
    """The arrays have a row for each of `rows`. `is_number` also covers texts such as "<0.01", which lack `values`."""

    rows: Rows
    values: Floats
    is_number: Flags
    words: Flags
    filled: Flags
    numeric: Flags  # per column
    records: Flags  # per row

    @cached_property
    def widths(self) -> Ints:
        return np.asarray(self.filled.sum(axis=1))

    def numbers_in(self, row: int) -> Floats:
        """The row's numbers in the columns of numbers."""
        own: Floats = self.values[row, self.numeric]
        return own[~np.isnan(own)]

    def records_after(self, row: int) -> Ints:
        return row + 1 + np.flatnonzero(self.records[row + 1 :])

    def is_wordy(self, row: int) -> bool:
        """Whether the row has mostly words where the records have numbers."""
        misplaced = [self.rows[row][column] for column in np.flatnonzero(self.words[row] & self.numeric).tolist()]
        words = sum(1 for text in misplaced if not is_withheld(text))
        return bool(words > np.count_nonzero(self.is_number[row, self.numeric]))


def survey(rows: Rows, numbers: NumberReader) -> TopRows:
    width = min(max(map(len, rows), default=0), COLUMNS_EXAMINED)
    shape = (len(rows), width)
    flat = [cell for row in rows for cell in to_width(row, width)]
    cells = pl.Series(flat, dtype=pl.String).str.strip_chars()
    values, words = numbers.read_roughly(cells)
    values, words = values.reshape(shape), words.reshape(shape)
    words |= np.isinf(values)
    values[words] = np.nan
    standing_in = _stand_ins(cells, words)
    words &= ~standing_in
    is_number = ~np.isnan(values) | standing_in
    filled = (cells != "").to_numpy().reshape(shape)
    counts = is_number.sum(axis=1)
    if not counts.any():
        return TopRows(rows, values, is_number, words, filled, np.zeros(width, bool), np.zeros(len(rows), bool))
    rich = counts >= max(1, np.percentile(counts[counts > 0], _FULL_ROW_PERCENTILE) / 2)
    prose = _are_prose(rows, is_number, words, rich)
    rich &= ~prose
    numeric = is_number[rich].sum(axis=0) > words[rich].sum(axis=0)
    # A row whose gaps are marked, or whose last field is present, is a record however few numbers it has.
    usual = np.median(filled[rich].sum(axis=1))
    records = is_number[:, numeric].any(axis=1) & (filled.sum(axis=1) > usual / 2) & ~prose
    return TopRows(rows, values, is_number, words, filled, numeric, records)


def _are_prose(rows: Rows, is_number: Flags, words: Flags, rich: Flags) -> Flags:
    """Cut at its spaces, a sentence with a figure in it is longer than the records, with words for their numbers."""
    lengths = np.array([len(row) for row in rows])
    usual = np.median(lengths[rich])
    plain = rich & (lengths <= usual)
    numeric = is_number[plain].sum(axis=0) > words[plain].sum(axis=0)
    return np.asarray((lengths > usual) & (words[:, numeric].sum(axis=1) > is_number[:, numeric].sum(axis=1)))


def _stand_ins(cells: pl.Series, words: Flags) -> Flags:
    """The words that stand for numbers. The first column is left out: it has labels, whatever they look like."""
    flags = words & (words.sum(axis=0) >= _LEAST_STAND_INS)
    flags[:, :1] = False
    if flags.any():
        flags[flags] = stands_in(cells.filter(flags.ravel()))
    if flags.any():
        texts = cells.filter(flags.ravel())
        # A heading such as "1500m" or "10K" is the only one of its form above times such as 4:30.7.
        forms = pl.DataFrame({"column": np.nonzero(flags)[1], "form": texts.str.replace_all(r"\d+", "0")})
        flags[flags] = ~(forms.is_unique().to_numpy() & matching(texts, r"^\d+ ?\pL+$"))
        # So are "happy" and "not satisfied" among the names of items, in a row of mostly other words.
        others = np.count_nonzero((words & ~flags)[:, flags.any(axis=0)], axis=1)
        among_names = np.broadcast_to((others > flags.sum(axis=1))[:, None], flags.shape)[flags]
        answers = pl.DataFrame({"column": np.nonzero(flags)[1], "text": cells.filter(flags.ravel())})
        flags[flags] = ~(among_names & answers.is_unique().to_numpy() & ~matching(answers["text"], r"^[<>≤≥]"))
    return np.asarray(flags & (flags.sum(axis=0) >= _LEAST_STAND_INS))


def is_withheld(text: str) -> bool:
    """Whether a word stands in for a measurement, as `<0.1` and `n.d.` do."""
    return bool(re.match(r"(?i)\s*([<>≤≥~]|(n\.?d\.?|bdl|lo[dq]|trace|absent)\s*$)", text))


def are_years(values: Floats) -> Flags:
    return np.asarray((np.floor(values) == values) & (values >= _FIRST_YEAR) & (values <= _LAST_YEAR))


def extent(row: Sequence[str]) -> int:
    """The number of fields up to the last that is filled."""
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell.strip()), 0)
