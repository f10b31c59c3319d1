"""Tables that follow several subjects through time, such as countries by year."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from reportgen.analysis.fitting.model import Model
from reportgen.analysis.fitting.time_and_subject import ONE_ROW_EACH, recur
from reportgen.frozen import frozen
from reportgen.preparing.labels import labels_of, without_midnight
from reportgen.preparing.time.ordering import Timing
from reportgen.result.rows import Courses
from reportgen.table.table import Chunk

# Times are periods if, on average, so many rows share each. Patients' own dates of visit are none.
_ROWS_PER_PERIOD = 3


@frozen
class RowNamer:
    """Gives a chunk's rows the names that a reader sees: by the column `who`, and in a panel by the `time` too.

    `prefix` goes before a subject that is only a number. `has_periods` says that the subjects share their times.
    """

    who: int | None
    time: Sequence[int] = ()
    prefix: str = ""
    has_periods: bool = False

    def __call__(self, chunk: Chunk) -> pl.Series:
        subjects = self.subjects(chunk)
        return (subjects + ", " + self.periods(chunk)).str.strip_suffix(", ") if self.time else subjects

    def subjects(self, chunk: Chunk) -> pl.Series:
        return without_midnight(self.prefix + labels_of(chunk, self.who))

    def periods(self, chunk: Chunk) -> pl.Series:
        """Empty for a row without a time."""
        parts = pl.DataFrame({str(column): without_midnight(chunk.text(column)) for column in self.time})
        return parts.select(pl.concat_str(pl.all(), separator=" ", ignore_nulls=True)).to_series()

    def courses(self, chunk: Chunk) -> Courses:
        times = Timing(tuple(self.time)).keys(chunk)
        return Courses(self.subjects(chunk).to_numpy(), np.where(self.periods(chunk) == "", np.nan, times))


def row_namer(model: Model) -> RowNamer:
    prepared, found, rows = model.prepared, model.layout, model.sample.chunk
    label, roles, table = prepared.label, prepared.roles, prepared.table
    who = found.subject if label is None or label in found.time else label
    if found.subject is None or not found.time or found.layout.times is None or who is None:
        return RowNamer(label)
    # A column that was set aside may be private, and labels that mostly differ follow nobody through time.
    withheld = who not in roles.of("label", "group") or set(found.time) & set(roles.because("private"))
    if withheld or not recur(labels_of(rows, who).rank("dense").fill_null(1).to_numpy() - 1):
        return RowNamer(label)
    prefix = "" if table.text_cells.words[who] or who in table.unnamed else f"{table.names[who]} "
    namer = RowNamer(who, found.time, prefix)
    # Polls are many to a state and a year, so no period ranks the states.
    has_one_each = namer(rows).n_unique() >= ONE_ROW_EACH * len(rows)
    return replace(namer, has_periods=has_one_each and _ROWS_PER_PERIOD * (found.layout.times.max() + 1) <= len(rows))
