"""Choose, by the values, the columns that say which rows share a subject and how they follow each other in time."""

from collections.abc import Sequence

import numpy as np

from reportgen.analysis.fitting.sampling import Sample
from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.options import Options
from reportgen.pca import shapes
from reportgen.pca.dependence import detection
from reportgen.pca.dependence.row_correlations import Layout
from reportgen.preparing.prepare import Prepared
from reportgen.preparing.time import file_order
from reportgen.preparing.time.ordering import Subjects, Timing, subject_candidates, time_candidates
from reportgen.preparing.time.stationarity import Series
from reportgen.preparing.time.timeline import Timeline, find_timeline

# A category with fewer levels is a grouping to be compared, unless its name or a time column makes it the subject.
_LEAST_SUBJECTS = 12
# Up to so many levels, it must also look like a list of subjects: numbered, or nested in another category.
_MOST_GROUPS = 30
# At least this share of unnamed subjects have several rows. A currency that a few countries share is no subject.
_LEAST_REPEATING = 0.4
# A series has at least so many different times, and a subject's visits at least so many.
_LEAST_TIMES, _LEAST_VISITS = 10, 3
# In a panel, at least this share of the rows have a subject and a time of their own.
ONE_ROW_EACH = 0.95


@frozen
class FoundLayout:
    """`layout` is of the sample's rows. It can have times without `time` columns: the file's own order."""

    layout: Layout
    time: Sequence[int]
    subject: int | None


def find_layout(prepared: Prepared, sample: Sample, options: Options, order: Ints) -> FoundLayout:
    """`order` arranges the variables in a way that does not depend on the table."""
    table, roles = prepared.table, prepared.roles
    values = sample.values[:, order[shapes.evenly(len(order), detection.PROBED)]]
    timings = {each: each.keys(sample.chunk) for each in time_candidates(table, roles, options)}
    categories = {grouping.column: grouping.codes(sample.chunk) for grouping in prepared.groupings}
    repeating = {each: each.codes(sample.chunk) for each in subject_candidates(table, roles, options)}
    repeating = {each: codes for each, codes in repeating.items() if 0 < codes.max() < len(codes) - 1}
    if not options.subject:
        possible = {
            each: codes
            for each, codes in repeating.items()
            if each.named
            or (recur(codes) and (_is_panel(codes, timings) or _lists_subjects(prepared, each, codes, categories)))
        }
        repeating = _most_alike(values, possible)
    subject, subjects = next(iter(repeating.items()), (None, None))
    column = subject.column if subject else None
    if not options.time:
        least = _LEAST_TIMES if subjects is None else _LEAST_VISITS
        timings = {each: keys for each, keys in timings.items() if keys.max() + 1 >= least}
    if timings:
        timing = next(iter(timings))
        if len(timings) > 1:
            even = shapes.normal_scores(values)
            timing = max(timings, key=lambda each: detection.to_previous(even, Layout(subjects, timings[each])))
        return FoundLayout(Layout(subjects, timings[timing]), timing.columns, column)
    in_file_order = prepared.in_time or file_order.is_time(prepared, sample.chunk, values, subjects)
    return FoundLayout(Layout(subjects, sample.positions * 1.0 if in_file_order else None), (), column)


def recur(codes: Ints) -> bool:
    """Whether enough of these names have several rows to be subjects."""
    return bool(np.mean(np.bincount(codes) > 1) >= _LEAST_REPEATING)


def _is_panel(codes: Ints, timings: dict[Timing, Floats]) -> bool:
    """Whether each level has one row at each of several shared times."""
    return any(
        _LEAST_VISITS <= keys.max() + 1 <= len(codes) / 1.5
        and len(np.unique(codes * (keys.max() + 1) + keys)) >= ONE_ROW_EACH * len(codes)
        for keys in timings.values()
    )


def _lists_subjects(prepared: Prepared, candidate: Subjects, codes: Ints, categories: dict[int, Ints]) -> bool:
    levels = int(codes.max()) + 1
    grouping = next((each for each in prepared.groupings if each.column == candidate.column), None)
    if grouping is not None:
        levels = len(grouping.levels)
    if levels < _LEAST_SUBJECTS:
        return False
    if levels > _MOST_GROUPS or grouping is None:
        return True
    numbered = len({level.rstrip("0123456789") for level in grouping.levels}) == 1
    coarser = [other for other in categories.values() if 0 < other.max() < levels / 2]
    return numbered or any(len(np.unique(codes * levels + other)) == codes.max() + 1 for other in coarser)


def _most_alike(values: Floats, possible: dict[Subjects, Ints]) -> dict[Subjects, Ints]:
    """The one whose rows share the most, if any clearly do. A telling name decides among several."""
    if not possible:
        return {}
    even = shapes.normal_scores(values)
    shared = {each: detection.within_groups(even, codes, each.named) for each, codes in possible.items()}
    best = max(shared, key=lambda each: (each.named and shared[each] > 0, shared[each]))
    return {best: possible[best]} if shared[best] > 0 else {}


def wandering_variables(prepared: Prepared, found: FoundLayout, layout: Layout, options: Options) -> list[int]:
    """Those that were fitted as levels although they wander. Among several subjects, levels also tell those apart."""
    if layout.times is None or layout.subjects is not None or prepared.recipe.rewrites:
        return []
    table = prepared.table
    timeline = find_timeline(table, prepared.roles, options) if found.time else Timeline(())
    if timeline is None or timeline.subject:
        return []
    ways = Series.of(table, prepared.encode(table.head), prepared.variables, timeline).ways()
    return [slot for slot, name in enumerate(prepared.variables) if name in ways]
