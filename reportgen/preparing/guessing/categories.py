"""Numbers that stand for classes, or for the cells of an experiment's design."""

import numpy as np

from reportgen.arrays import Ints
from reportgen.preparing import vocabulary
from reportgen.preparing.decisions import Guess
from reportgen.preparing.guessing.evidence import LEAST_BALANCE, LEAST_IN_A_SET, Column
from reportgen.preparing.levels import MOST_LEVELS

_CODED = Guess("group", "coded_categories")

# A rating scale has at least this many steps.
_LEAST_STEPS = 4
# Fewer rows than these may follow a plan, or hold only two values, by luck.
_LEAST_PLANNED_ROWS = 12
_LEAST_UNPLANNED_ROWS = 20
# Where 2 is rarer than this beside 1, it is a count, such as that of a house's kitchens.
_LEAST_SHARE_SECOND_KIND = 0.05


def by_name(column: Column) -> Guess | None:
    """By its name, or by what the file declares."""
    hints = column.table.hints
    if _is_item(column):
        labelled = column.levels <= hints.value_labels[column.position].keys()
        return Guess("measurement", "survey_item") if labelled else None
    if column.position in hints.categorical:
        return _CODED if len(column.levels) <= MOST_LEVELS else Guess("aside", "identifier")
    perhaps = column.low in (0, 1) and vocabulary.PERHAPS_CATEGORY.search(column.name) and not _is_among_items(column)
    if column.whole and (perhaps or vocabulary.CATEGORY.search(column.name)):
        if _can_group(column) and not _is_one_of_a_set(column):
            return _CODED
        if column.name in vocabulary.SURE_CATEGORIES:
            return Guess("aside", "identifier")
    labels = hints.value_labels.get(column.position)
    if not labels or not column.levels <= labels.keys():
        return None
    if len(column.levels) > 2 and vocabulary.ORDERED_ANSWERS.search(" ".join(labels.values())):
        return Guess("measurement", "survey_item")
    return _CODED


def by_values(column: Column) -> Guess | None:
    """For a column of whole numbers. Codes count from 0 or 1, and look unlike the measurements beside them."""
    if column.low not in (0, 1) or vocabulary.MEASURE.search(column.words) or len(column.values) < _LEAST_PLANNED_ROWS:
        return None
    if column.is_numbered_in_a_set:
        return None
    if _follows_a_plan(column):
        return Guess("group", "design_code") if _can_group(column) else Guess("aside", "identifier")
    if len(column.values) < _LEAST_UNPLANNED_ROWS or not column.has_few_values or not _stands_apart(column):
        return None
    runs = _run_lengths(column)
    in_blocks = len(runs) == len(column.levels)
    if column.table.hints.headerless:
        # Files for teaching classifiers end with the class, or list the classes one after another.
        is_last = column.position == len(column.table.names) - 1
        stands_alone = not any(other.has_few_values for other in column.others)
        if in_blocks or (is_last and stands_alone):
            return _CODED
    if in_blocks and column.never_falls and runs.min() >= LEAST_BALANCE * runs.max():
        return Guess("group", "design_code")
    # A yes or no is written 0 and 1, and may be fitted. 1 and 2 are two kinds.
    return _CODED if column.levels == {1, 2} and np.mean(column.values == 2) >= _LEAST_SHARE_SECOND_KIND else None


def _can_group(column: Column) -> bool:
    return len(column.levels) <= min(MOST_LEVELS, len(column.values) / 2)


def _is_item(column: Column) -> bool:
    """Whether the column shares its labelled answers with others, as the items of a questionnaire do."""
    scales = column.table.hints.value_labels
    own = scales.get(column.position)
    if not own:
        return False
    sharing = sum(1 for scale in scales.values() if scale == own)
    # Any two questions may be answered yes or no.
    return sharing >= (LEAST_IN_A_SET if len(own) <= 2 else 2)


def _is_one_of_a_set(column: Column) -> bool:
    """Counts at "Site 1" to "Site 8" are no sites, and a rating of "Status" among other ratings is no status."""
    if column.is_numbered_in_a_set:
        return True
    if column.name in vocabulary.SURE_CATEGORIES or len(column.levels) < _LEAST_STEPS or column.never_falls:
        return False
    return column.on_same_scale >= LEAST_IN_A_SET and column.is_related


def _is_among_items(column: Column) -> bool:
    """Whether most columns are on its scale, as when "Brand" and "Colour" are rated, or ticked."""
    return 2 * column.on_same_scale >= len(column.others)


def _stands_apart(column: Column) -> bool:
    """Whether it comes before or after all the finer-grained columns, and those are the majority."""
    fine = [other.position for other in column.others if not other.has_few_values]
    if 2 * len(fine) <= len(column.others):
        return False
    return column.position < min(fine) or column.position > max(fine)


def _run_lengths(column: Column) -> Ints:
    ends = np.flatnonzero(column.steps) + 1
    return np.diff(ends, prepend=0, append=len(column.values))


def _follows_a_plan(column: Column) -> bool:
    """1,1,1,2,2,2 or 1,2,3,1,2,3 or 1,1,2,2,1,1,2,2: equal runs, each one up from the last or back at the start."""
    runs = _run_lengths(column)
    # The rows that are studied may end in the middle of a run.
    complete = runs if len(column.values) == column.count else runs[:-1]
    if len(complete) <= 2 or complete.min() != complete.max():
        return False
    visited = column.values[np.cumsum(runs) - 1]
    restarts = visited[1:] == column.low
    if not np.all(restarts | (np.diff(visited) == 1)):
        return False
    if complete[0] > 1:
        return True
    # The places in two races also count up and start again, though not after equally many rows.
    cycles = np.diff(np.flatnonzero(restarts), prepend=-1)
    if len(cycles) > 1:
        cycles = cycles[1:]
    return len(cycles) > 0 and bool(np.all(cycles == column.high - column.low + 1))
