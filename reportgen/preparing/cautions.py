"""Things about the values that a reader should know before trusting the result."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Floats
from reportgen.notes import Note
from reportgen.reading.cells.missing_codes import NEGATIVE_CODES
from reportgen.table.table import Table

HEAVY_SKEW = 2.0
_SENTINELS = (*NEGATIVE_CODES, 99, 999, 999.9, 9999, 99999, 999999)
# A long tail often ends in a single 99, though not this many times the range of the other values away.
_LIKELIEST_BY_LUCK = 99
_LEAST_RANGES_AWAY = 3
# A questionnaire has an age and an income too, but fewer such columns than this.
_LEAST_SHARE_AS_HIGH = 1 / 3


def stray_notes(table: Table, columns: Sequence[int], dropped_rows: frozenset[int] = frozenset()) -> list[Note]:
    """The words and infinities in these columns of numbers, which were read as gaps."""
    notes = []
    for column in sorted(table.text_cells.strays.keys() & set(columns)):
        listed = table.text_cells.strays[column]
        if cells := [stray for stray in listed if stray.row not in dropped_rows]:
            count = int(table.text_cells.words[column]) - len(listed) + len(cells)
            notes.append(Note("strays", column=table.names[column], count=count, cells=cells))
    return notes


def sentinel_notes(table: Table, columns: Sequence[int], kept: Sequence[str]) -> list[Note]:
    """Values such as -999 that stand far from the rest of their column, short of those `kept` as real."""
    found: dict[float, list[str]] = {}
    for extremes in (table.profile.low, table.profile.high):
        for column in np.asarray(columns)[np.isin(extremes[columns], _SENTINELS)][:200].tolist():
            code = float(extremes[column])
            if _is_sentinel(table.head.numbers[:, column], code, _among_counts(table, column, columns)):
                found.setdefault(code, []).append(table.names[column])
    return [
        Note("sentinel", value=f"{code:g}", names=names) for code, names in found.items() if f"{code:g}" not in kept
    ]


def _is_sentinel(values: Floats, code: float, among_counts: bool) -> bool:
    rest = values[(values != code) & ~np.isnan(values)]
    if len(rest) <= 2 or (gap := np.abs(rest - code).min()) <= np.ptp(rest) / 2:
        return False
    if code < 0 or np.count_nonzero(values == code) > 1:
        return True
    return not among_counts and bool(code != _LIKELIEST_BY_LUCK or gap > _LEAST_RANGES_AWAY * np.ptp(rest))


def _among_counts(table: Table, column: int, columns: Sequence[int]) -> bool:
    """Whether the column counts, and others that do reach about as high as its highest value."""
    profile = table.profile
    counts = profile.whole & (profile.low >= 0)
    as_high = counts & (profile.high > profile.high[column] / 2) & ~np.isin(profile.high, _SENTINELS)
    return bool(counts[column] and as_high[columns].mean() >= _LEAST_SHARE_AS_HIGH)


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
