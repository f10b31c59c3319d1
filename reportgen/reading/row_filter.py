"""Tell a file's records from its blank rows, notes and repeated headers."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.notes import NoteKind
from reportgen.reading.names import tidy
from reportgen.reading.numbers import NumberReader, is_withheld


class RowFilter:
    """Takes the chunks of one table in order. `skipped` gathers the lines that were not records."""

    def __init__(self, header: Sequence[str], reader: NumberReader) -> None:
        self._header = header
        # A header of years would pass for a record where it is repeated.
        self._header_numbers = reader.read_rows([header[:300]], len(header[:300]))[0][0]
        self._numeric = np.zeros(len(header), bool)
        self._after_blank = False
        self.skipped: dict[NoteKind, list[int]] = {"blank_rows": [], "note_rows": []}

    def records(self, numbers: Floats, words: Mapping[int, Flags], texts: Mapping[int, pl.Series], lines: Ints) -> Ints:
        present = ~np.isnan(numbers)
        word_counts = np.zeros(len(self._header), np.int64)
        word_counts[list(words)] = [np.count_nonzero(flags) for flags in words.values()]
        self._numeric |= np.count_nonzero(present, axis=0) > word_counts
        numbered = np.flatnonzero(~np.isnan(self._header_numbers))
        repeated = (numbers[:, numbered] == self._header_numbers[numbered]).all(axis=1) & (len(numbered) > 2)
        if self._numeric.any() and present[:, self._numeric].all() and not repeated.any():
            return np.arange(len(numbers))

        none = np.zeros(len(numbers), np.int64)
        counts = np.count_nonzero(present, axis=1)
        filled = counts + sum(words.values(), none)
        misplaced = sum((flags for column, flags in words.items() if self._numeric[column]), none)
        blank = filled == 0
        after_blank = np.concatenate([[self._after_blank], blank[:-1]])
        self._after_blank = bool(blank[-1])
        measures = max(int(self._numeric.sum()), 1)
        sparse = (filled <= 2) & (filled < (measures + 1) / 2)
        trailing = np.logical_and.accumulate((sparse | blank | (counts == 0))[::-1])[::-1]
        headings = repeated.copy()
        for row in np.flatnonzero(repeated | ((misplaced > measures / 2) & (misplaced > 1))).tolist():
            own = {
                column: texts[column][row] for column, flags in words.items() if self._numeric[column] and flags[row]
            }
            same = all(text == tidy(self._header[column]) for column, text in own.items())
            stand_ins = any(map(is_withheld, own.values())) or (
                len(set(own.values())) < len(own) and not after_blank[row]
            )
            headings[row] = same or not stand_ins
            titled = row > 0 and filled[row - 1] == 1 and after_blank[row - 1]
            if headings[row] and (titled or not same) and np.count_nonzero(counts[row + 1 : row + 50] > 1) >= 2:
                raise ReportgenError(
                    f"A second table starts at line {lines[row]}. If the lines above it are no table, give "
                    f"--header-row {lines[row]}; otherwise save each table in a file of its own."
                )

        first = texts.get(0, pl.Series([""] * len(numbers))).fill_null("")
        captioned = first.str.contains(r"(?i):$|^(#|\*|sources?\b|notes?\b)").to_numpy()
        set_off = np.logical_or.accumulate(trailing & after_blank)
        lone_words = ((misplaced > 0) & (filled <= 2) & (measures > 2)) | (trailing & (filled == 1))
        prose = (counts == 0) & (lone_words | captioned | set_off)
        note = ~blank & self._numeric.any() & (headings | prose | (sparse & trailing & (captioned | set_off)))
        self.skipped["blank_rows"] += lines[blank & ~trailing].tolist()
        self.skipped["note_rows"] += lines[note].tolist()
        return np.flatnonzero(~blank & ~note)
