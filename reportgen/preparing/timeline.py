"""The order of all rows in time, for analysing changes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.errors import ReportgenError, listed
from reportgen.options import Options
from reportgen.preparing.decisions import Roles
from reportgen.preparing.ordering import Subjects, Timing, subject_candidates, time_candidates
from reportgen.reading.table import Chunk, Table, stacked

NO_ROW = -1
# A series may repeat a few times, as clocks do when summer time ends.
_LEAST_DISTINCT = 0.95


@dataclass(frozen=True)
class Timeline:
    """The columns that say when each row was measured and, if there are several series, of whom.

    Without a `time`, rows follow each other as in the file.
    """

    time: Sequence[str]
    subject: str | None = None

    @property
    def columns(self) -> list[str]:
        return [*self.time, self.subject] if self.subject else list(self.time)

    def times(self, rows: Chunk, names: Sequence[str]) -> Floats:
        """Each row's place among the different times of these rows."""
        if not self.time:
            return np.arange(float(len(rows)))
        return Timing(tuple(map(names.index, self.time))).keys(rows)

    def subjects(self, rows: Chunk, names: Sequence[str]) -> Ints:
        if not self.subject:
            return np.zeros(len(rows), int)
        return Subjects(names.index(self.subject), named=True).codes(rows)

    def distinct_share(self, rows: Chunk, names: Sequence[str]) -> float:
        """The share of the rows that have a time of their own within their series."""
        return len(np.unique(self.subjects(rows, names) * len(rows) + self.times(rows, names))) / len(rows)

    def previous_rows(self, table: Table, usable: Flags) -> Ints:
        """For each usable row, the position of the usable one before it in its series, or NO_ROW."""
        columns = [table.names.index(name) for name in self.columns]
        rows = stacked(list(table.map(lambda chunk: chunk.only(columns), "Ordering")))
        subjects = self.subjects(rows, self.columns)
        order = np.lexsort([self.times(rows, self.columns), subjects])
        order = order[usable[order]]
        follows = subjects[order[1:]] == subjects[order[:-1]]
        previous = np.full(len(table), NO_ROW)
        previous[order[1:][follows]] = order[:-1][follows]
        return previous


def find_timeline(table: Table, roles: Roles, options: Options) -> Timeline | None:
    """The simplest that gives nearly every row a time of its own, or None if times repeat whatever the subject."""
    names, head = table.names, table.head
    times = [[names[column] for column in each.columns] for each in time_candidates(table, roles, options)]
    subjects: list[str | None] = [] if options.subject else [None]
    subjects += [names[each.column] for each in subject_candidates(table, roles, options)]
    for subject in subjects:
        for time in times or [[]]:
            timeline = Timeline(time, subject)
            # A column that names every row would leave no series at all.
            has_series = timeline.subjects(head, names).max() + 1 <= len(head) / 2 or subject == options.subject
            if has_series and timeline.distinct_share(head, names) >= _LEAST_DISTINCT:
                return timeline
    return None


def require_timeline(table: Table, roles: Roles, options: Options) -> Timeline:
    if timeline := find_timeline(table, roles, options):
        return timeline
    times = [table.names[column] for column in time_candidates(table, roles, options)[-1].columns]
    raise ReportgenError(
        f"Changes need one row for each time, but the values of {listed(times)} repeat. "
        "Name the column of times with --time, or the one that tells the series apart with --subject."
    )
