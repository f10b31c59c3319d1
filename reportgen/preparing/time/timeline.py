"""The order of all rows in time, for analysing changes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.errors import ReportgenError, listed
from reportgen.frozen import frozen
from reportgen.options import Options
from reportgen.preparing.time.ordering import Subjects, Timing, subject_candidates, time_candidates
from reportgen.roles.decisions import Roles
from reportgen.table.table import Chunk, Table

# A series may repeat a few times, as clocks do when summer time ends.
_LEAST_DISTINCT = 0.95
# A step is a hole if it is so many times the usual one. That is a high quantile, so that weekends count as usual.
_HOLE, _USUAL = 5, 0.9
# No exchange or office closes for more days than this at a holiday.
_LONGEST_HOLIDAY = 14
# A series that breaks off about once in so many of its days, or more often, keeps opening hours.
_DAYS_PER_CLOSING = 8


class Pairs(NamedTuple):
    """The positions of rows and of those before them, in order of time.

    No pair spans a step longer than `longest_step`. `holes` is how many would have.
    """

    now: Ints
    before: Ints
    longest_step: float | None = None
    holes: int = 0


@frozen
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

    def pairs(self, rows: Chunk, names: Sequence[str], usable: Flags, longest_step: float | None = None) -> Pairs:
        """Pair each usable row with the usable one before it in its series, unless a hole lies between them.

        These rows show what a hole is, unless `longest_step` says so.
        """
        subjects = self.subjects(rows, names)
        order = np.lexsort([self.times(rows, names), subjects])
        order = order[usable[order]]
        follows = subjects[order[1:]] == subjects[order[:-1]]
        now, before = order[1:][follows], order[:-1][follows]
        elapsed, dated = Timing(tuple(map(names.index, self.time))).elapsed(rows, names)
        if elapsed is None:
            return Pairs(now, before)
        steps = elapsed[now] - elapsed[before]
        if (longest_step := longest_step or _longest_step(steps, elapsed[now], dated)) is None:
            return Pairs(now, before)
        across = steps > longest_step
        return Pairs(now[~across], before[~across], longest_step, int(across.sum()))


def _longest_step(steps: Floats, ends: Floats, dated: bool) -> float | None:
    if not np.any(steps > 0):
        return None
    usual = float(np.quantile(steps[steps > 0], _USUAL, method="lower"))
    longest = _HOLE * usual
    if not dated:
        return longest
    closings = np.count_nonzero(steps > longest)
    keeps_hours = closings > 1 and closings * _DAYS_PER_CLOSING >= len(np.unique(np.floor(ends)))
    return max(longest, _LONGEST_HOLIDAY) if usual >= 1 or keeps_hours else longest


def find_timeline(table: Table, roles: Roles, options: Options) -> Timeline | None:
    """The simplest that gives nearly every row a time of its own, or None if times repeat whatever the subject."""
    names, head = table.names, table.head
    times = [[names[column] for column in each.columns] for each in time_candidates(table, roles, options)]
    candidates = subject_candidates(table, roles, options)
    subjects: list[str | None] = [names[each.column] for each in candidates]
    if not options.subject:
        # In the file's order every row has a time of its own, so only a name can say that there are several series.
        subjects.insert(0 if times else sum(each.named for each in candidates), None)
    for subject in subjects:
        series = Timeline((), subject).subjects(head, names)
        # A column that names every row would leave no series at all.
        if series.max() + 1 > len(head) / 2 and subject != options.subject:
            continue
        for time in times or [[]]:
            timeline = Timeline(time, subject)
            # Two rows count as one if they share both their series and their time.
            distinct = np.unique(series * len(head) + timeline.times(head, names))
            if len(distinct) / len(head) >= _LEAST_DISTINCT:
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
