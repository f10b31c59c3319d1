"""Whether rows without a date follow each other in time, or only stand where sorting has put them."""

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.pca import shapes
from reportgen.pca.dependence import detection
from reportgen.preparing.examining import Described
from reportgen.table.table import Chunk

# Labels name things, such as cars, if this share of them differ in their letters. Times differ in their digits.
_OWN_NAMES = 0.5
# A category that changes at no more than this share of the rows comes in blocks, even if some of them recur.
_IN_BLOCKS = 0.1
# A column that changes at more of the rows than this leaves no stretch in which to compare neighbours.
_MOST_CHANGES = 2 / 3
# A table is sorted by few columns, and those change most seldom.
_MOST_KEYS = 40
# A gap between sorted values differs from the next by its own size on average. Steps are erratic from this share on.
_ERRATIC = 0.7
# Fewer rows than this show too few directions to tell a series from such sorting.
_LEAST_ROWS_OFF_A_CURVE = 80


def is_time(described: Described, rows: Chunk, values: Floats, subjects: Ints | None = None) -> bool:
    """`values` are some of the variables of these `rows`, which are in the file's order."""
    first = np.arange(min(len(rows), shapes.ENOUGH_ROWS))
    if not detection.may_be_serial(values[first]) or _names_things(described, rows):
        return False
    rows, columns = rows.rows(first), np.nan_to_num(rows.numbers[first], nan=np.inf)
    for column in np.flatnonzero(described.table.text_cells.words > described.table.profile.count).tolist():
        columns[:, column] = rows.text(column).rank("dense").fill_null(0).to_numpy()
    categories = [grouping.codes(rows) for grouping in described.groupings]
    blocks = [codes for codes in categories if np.mean(codes[1:] != codes[:-1]) <= _IN_BLOCKS]
    breaks = np.zeros(len(rows) - 1, bool)
    for codes in blocks if subjects is None else [*blocks, subjects[first]]:
        breaks |= codes[1:] != codes[:-1]
    runs = _runs(columns, np.cumsum([0, *breaks]))
    steps = _steps_of_sort_key(columns, runs)
    if detection.move_in_small_steps(values[first], runs):
        # Things that differ in one main way lie along a curve, which sorting follows in small steps too.
        if steps is None or not _are_chance_gaps(steps):
            return True
        return len(first) >= _LEAST_ROWS_OFF_A_CURVE and detection.serial_throughout(values[first], runs)
    # Sorting by a quantity gives a trend to all that goes with it, so trends alone then show nothing.
    return steps is None and detection.serial_throughout(values[first], runs)


def _names_things(described: Described, rows: Chunk) -> bool:
    if described.label is None:
        return False
    return rows.text(described.label).str.replace_all(r"[\W\d]", "").n_unique() > _OWN_NAMES * len(rows)


def _runs(columns: Floats, runs: Ints) -> Ints:
    """Split the runs wherever a column changes that has its equal values together in each, and so on for the next."""
    changes = columns[1:] != columns[:-1]
    while (inside := runs[1:] == runs[:-1]).any():
        shares = changes[inside].mean(axis=0)
        possible = np.flatnonzero((shares > 0) & (shares <= _MOST_CHANGES))
        breaks = ~inside
        for column in possible[np.argsort(shares[possible])[:_MOST_KEYS]]:
            codes = np.unique(columns[:, column], return_inverse=True)[1]
            if len(np.unique(runs * len(runs) + codes)) == 1 + np.count_nonzero(changes[:, column] | ~inside):
                breaks |= changes[:, column]
        if not breaks[inside].any():
            break
        runs = np.cumsum([0, *breaks])
    return runs


def _steps_of_sort_key(columns: Floats, runs: Ints) -> Floats | None:
    """Of the one column, counters apart, that only rises or only falls. Several do in series that grow."""
    known = np.where(np.isinf(columns), np.nan, columns)
    steps = np.diff(known, axis=0)[runs[1:] == runs[:-1]]
    lowest, highest = np.fmin.reduce(steps, initial=np.inf), np.fmax.reduce(steps, initial=-np.inf)
    uneven = (highest > lowest) & ~np.isclose(highest, lowest, rtol=0.1, atol=0)
    keys = np.flatnonzero(uneven & ((lowest >= 0) | (highest <= 0)))
    return np.abs(steps[~np.isnan(steps[:, keys[0]]), keys[0]]) if len(keys) == 1 else None


def _are_chance_gaps(steps: Floats) -> bool:
    """The gaps between sorted values are erratic, while a population or a running total grows steadily."""
    return bool(np.mean(steps > 0) > 1 / 2 and np.abs(np.diff(steps)).sum() > _ERRATIC * steps.sum())
