"""Tell a file's records from its blank rows, notes and repeated headers, and stop at a second table."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.notes import NoteKind
from reportgen.reading.cells.notations import stands_in
from reportgen.reading.cells.number_spelling import matching
from reportgen.reading.cells.numbers import NumberReader
from reportgen.reading.layout.top_rows import COLUMNS_EXAMINED, are_years, is_withheld
from reportgen.reading.names import tidy

# A note is a text, or a caption and a figure.
_NOTE_CELLS = 2
# Fewer numbers than this can equal the header's, or run like years, by chance.
_LEAST_NUMBERED_NAMES = 3
# A heading starts a table if at least two of the rows that follow it so closely have numbers.
_ROWS_AFTER_HEADING = 50
_CAPTION = r"(?i):$|^(#|\*|sources?\b|notes?\b)"


@frozen
class TypedCells:
    """A chunk before its rows are judged. The mappings have only the columns to which they apply."""

    numbers: Floats
    words: Mapping[int, Flags]
    dashes: Mapping[int, Flags]
    texts: Mapping[int, pl.Series]


@frozen
class _Counts:
    """Per row. Texts such as "<0.01" count as `values`; other words in columns of numbers are `misplaced`."""

    values: Ints
    filled: Ints
    misplaced: Ints
    # Words in columns of numbers that repeat the column's name.
    echoes: Ints


class RowFilter:
    """Takes the chunks of one table in order. `skipped` gathers the lines that were not records."""

    def __init__(self, header: Sequence[str], reader: NumberReader) -> None:
        self._header = header
        # A header of years would pass for a record where it is repeated.
        self._header_numbers, _ = reader.read_roughly(pl.Series(header[:COLUMNS_EXAMINED], dtype=pl.String))
        self._numeric = np.zeros(len(header), bool)
        self._after_blank = False
        self.skipped: dict[NoteKind, list[int]] = {"blank_rows": [], "note_rows": []}

    def records(self, cells: TypedCells, lines: Ints) -> Ints:
        present = ~np.isnan(cells.numbers)
        word_counts = np.zeros(len(self._header), np.int64)
        word_counts[list(cells.words)] = [np.count_nonzero(flags) for flags in cells.words.values()]
        full = np.asarray(present.all(axis=0))
        numbers = np.full(len(full), len(present))
        numbers[~full] = np.count_nonzero(present[:, ~full], axis=0)
        self._numeric |= numbers > word_counts
        repeated = self._repeats_numbered_header(cells.numbers)
        if self._numeric.any() and full[self._numeric].all() and not repeated.any():
            return np.arange(len(lines))

        counts = self._count(cells, present)
        measures = max(int(self._numeric.sum()), 1)
        blank = counts.filled == 0
        after_blank = np.concatenate([[self._after_blank], blank[:-1]])
        self._after_blank = bool(blank[-1])
        repeated |= (counts.echoes > measures / 2) & (counts.echoes > 1) & (counts.echoes >= counts.misplaced)
        headings = self._headings(cells, counts, after_blank) & ~repeated
        # The same header under a title of its own starts a table of something else.
        under_title = np.roll(after_blank & ~blank & (counts.values == 0) & ~repeated, 1)
        under_title[0] = False
        _refuse_table_below(headings | (repeated & under_title) | self._new_years(cells, after_blank), counts, lines)

        sparse = (counts.filled <= _NOTE_CELLS) & (counts.filled < (measures + 1) / 2)
        trailing = np.logical_and.accumulate((sparse | blank | (counts.values == 0))[::-1])[::-1]
        captioned = matching(cells.texts[0], _CAPTION) if 0 in cells.texts else np.zeros(len(lines), bool)
        set_off = np.logical_or.accumulate(trailing & after_blank)
        aside = (counts.misplaced > 0) & (counts.filled <= _NOTE_CELLS) & (measures > _NOTE_CELLS)
        prose = (counts.values == 0) & (aside | (trailing & (counts.filled == 1)) | captioned | set_off)
        footer = sparse & trailing & (captioned | set_off)
        note = ~blank & self._numeric.any() & (repeated | headings | prose | footer)
        self.skipped["blank_rows"] += lines[blank & ~trailing].tolist()
        self.skipped["note_rows"] += lines[note].tolist()
        return np.flatnonzero(~blank & ~note)

    def _repeats_numbered_header(self, numbers: Floats) -> Flags:
        numbered = np.flatnonzero(~np.isnan(self._header_numbers))
        if len(numbered) < _LEAST_NUMBERED_NAMES:
            return np.zeros(len(numbers), bool)
        return np.asarray((numbers[:, numbered] == self._header_numbers[numbered]).all(axis=1))

    def _count(self, cells: TypedCells, present: Flags) -> _Counts:
        values = np.count_nonzero(present, axis=1)
        none = np.zeros(len(values), np.int64)
        filled = values + sum(cells.words.values(), none)
        misplaced, echoes = none.copy(), none.copy()
        if columns := [column for column in cells.words if self._numeric[column]]:
            # All columns are looked at together, since there may be thousands.
            is_word = np.array([cells.words[column] for column in columns])
            slots, rows = np.nonzero(is_word)
            texts = pl.concat([cells.texts[column] for column in columns]).filter(is_word.ravel())
            names = pl.Series([tidy(self._header[column]) for column in columns]).gather(slots)
            standing_in = stands_in(texts)
            np.add.at(values, rows[standing_in], 1)
            np.add.at(misplaced, rows[~standing_in], 1)
            np.add.at(echoes, rows[(texts == names).to_numpy()], 1)
        # A label with nothing but dashes may be a record of zeros. Dashes alone are a rule across the page.
        dashes = np.where(filled > 0, sum(cells.dashes.values(), none), 0)
        unproven = dashes + self._nones(cells, filled)
        return _Counts(values + unproven, filled + unproven, misplaced, echoes)

    def _nones(self, cells: TypedCells, filled: Ints) -> Ints:
        """Among words, "None" is an answer, so someone who gave no other has not left a blank row."""
        counts, rows = np.zeros(len(filled), np.int64), np.flatnonzero(filled <= _NOTE_CELLS)
        for column in cells.words.keys() if len(rows) else ():
            if not self._numeric[column]:
                counts[rows] += matching(cells.texts[column].gather(rows), "(?i)^none$")
        return counts

    def _headings(self, cells: TypedCells, counts: _Counts, after_blank: Flags) -> Flags:
        """The rows that have names where the numbers should be."""
        valueless = counts.values == 0
        # From a blank row up to the next number, nothing is a record: a header may have several rows.
        positions = np.arange(len(valueless))
        last_value = np.maximum.accumulate(np.where(valueless, -1, positions))
        in_break = np.maximum.accumulate(np.where(after_blank, positions, -1)) > last_value
        wordy = (counts.misplaced > self._numeric.sum() / 2) & (counts.misplaced > 1)
        headings: Flags = wordy | (in_break & (counts.misplaced > 1))
        for row in np.flatnonzero(headings).tolist():
            own = [cells.texts[each][row] for each, flags in cells.words.items() if self._numeric[each] and flags[row]]
            under_heading = row > 0 and valueless[row - 1] and counts.misplaced[row - 1] > 0
            unlabelled = valueless[row] and counts.filled[row] == counts.misplaced[row] and not self._numeric[0]
            if any(map(is_withheld, own)):
                headings[row] = False
            elif len(set(own)) < len(own) and not (after_blank[row] or in_break[row]):
                # A word that repeats marks missing values, unless it is one of several under a heading.
                headings[row] = len(set(own)) > 1 and (unlabelled or under_heading)
        return headings

    def _new_years(self, cells: TypedCells, after_blank: Flags) -> Flags:
        """The rows that head another run of years, in a table whose own columns are years."""
        found = np.zeros(len(after_blank), bool)
        if np.count_nonzero(are_years(self._header_numbers)) >= _LEAST_NUMBERED_NAMES:
            for row in np.flatnonzero(after_blank | np.roll(after_blank, 1)):
                own = cells.numbers[row][~np.isnan(cells.numbers[row])]
                in_step = len(own) >= _LEAST_NUMBERED_NAMES and len(set(np.diff(own))) == 1 and own[0] != own[1]
                found[row] = in_step and are_years(own).all()
        return found & ~self._repeats_numbered_header(cells.numbers)


def _refuse_table_below(headings: Flags, counts: _Counts, lines: Ints) -> None:
    for row in np.flatnonzero(headings).tolist():
        if np.count_nonzero(counts.values[row + 1 : row + _ROWS_AFTER_HEADING] > 1) >= 2:
            # Of several rows of headings, the last has the names.
            while row + 1 < len(lines) and headings[row + 1]:
                row += 1
            raise ReportgenError(
                f"A second table starts at line {lines[row]}. If the lines above it are no table, give "
                f"--header-row {lines[row]}; otherwise save each table in a file of its own."
            )
