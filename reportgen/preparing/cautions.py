"""Things about the values that a reader should know before trusting the result."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Floats
from reportgen.notes import Note
from reportgen.reading.table import Table

HEAVY_SKEW = 2.0
_SENTINELS = (-99999, -9999, -999.99, -999.9, -999, -888, -200, -99.99, -99.9, -99, 99, 999, 999.9, 9999, 99999, 999999)


def stray_notes(table: Table, columns: Sequence[int], dropped_rows: frozenset[int] = frozenset()) -> list[Note]:
    """The words and infinities in these columns of numbers, which were read as gaps."""
    notes = []
    for column in sorted(table.text_cells.strays.keys() & set(columns)):
        listed = table.text_cells.strays[column]
        if cells := [stray for stray in listed if stray.row not in dropped_rows]:
            count = int(table.text_cells.words[column]) - len(listed) + len(cells)
            notes.append(Note("strays", column=table.names[column], count=count, cells=cells))
    return notes


def sentinel_notes(table: Table, columns: Sequence[int]) -> list[Note]:
    """Values such as -999 that stand far from the rest of their column."""
    found: dict[float, list[str]] = {}
    for extremes in (table.profile.low, table.profile.high):
        for column in np.asarray(columns)[np.isin(extremes[columns], _SENTINELS)][:200].tolist():
            values, code = table.head.numbers[:, column], float(extremes[column])
            rest = values[(values != code) & ~np.isnan(values)]
            if len(rest) > 2 and np.abs(rest - code).min() > np.ptp(rest) / 2:
                found.setdefault(code, []).append(table.names[column])
    return [Note("sentinel", value=f"{code:g}", names=names) for code, names in found.items()]


def skewness(values: Floats) -> Floats:
    """Of each column of a complete matrix; 0 for a column of two values, which no transform would change."""
    skew = np.empty(values.shape[1])
    # A few columns at a time stay in the processor's cache.
    step = max(1, 50_000 // len(values))
    for start in range(0, len(skew), step):
        standard = values[:, start : start + step] - values[:, start : start + step].mean(axis=0)
        standard /= np.sqrt(np.maximum(np.einsum("ij,ij->j", standard, standard) / len(values), 1e-200))
        skew[start : start + step] = np.einsum("ij,ij->j", standard * standard, standard) / len(values)
    for column in np.flatnonzero(np.abs(skew) > HEAVY_SKEW)[:5000]:
        cells = values[:, column]
        if not np.any((cells > cells.min()) & (cells < cells.max())):
            skew[column] = 0
    return skew
