"""Rows that are copies of others, and so add no evidence."""

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.pca.shapes import standardised

# Fewer copies than this share of the rows change no test.
_NEGLIGIBLE = 0.02
# A row is too rare to recur by chance if unrelated variables would give fewer than this many of it in the table,
# and if it is among this share of the different rows that go most against the correlations.
_RARE, _ODDEST = 0.02, 0.25
# Common answers to a questionnaire recur by nature, and some rare ones with them. The table is taken to hold copies
# if this share of its rare rows recur, and there are this many rare rows to go by.
_RECURRING, _LEAST_RARE = 0.2, 12
# A variable with a different value in this share of the different rows is measured finely: no row recurs by chance.
_FINE, _LEAST_FINE = 0.8, 5
# So many different rows do not all recur a multiple of one number of times by chance.
_LEAST_FOR_DIVISOR = 12


def originals(values: Floats) -> Ints:
    """For each row, the row that it copies, which is itself for most."""
    everyone = np.arange(len(values))
    # Equal rows have equal sums, so a table in which few sums recur has few copies.
    sums = np.sort(np.nansum(values * np.sqrt(np.arange(2, values.shape[1] + 2)), axis=1))
    if np.count_nonzero(sums[1:] == sums[:-1]) < _NEGLIGIBLE * len(values):
        return everyone
    cells = np.ascontiguousarray(np.where(np.isnan(values), np.inf, values + 0.0))
    as_bytes = cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel()
    _, first, pattern, copies = np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)
    if len(first) > (1 - _NEGLIGIBLE) * len(values):
        return everyone
    genuine = _genuine(cells, first, copies)
    if genuine.sum() > (1 - _NEGLIGIBLE) * len(values):
        return everyone
    # The first rows of each pattern are the genuine ones, and the rest copy them in turn.
    by_pattern = np.argsort(pattern, kind="stable")
    starts = (np.cumsum(copies) - copies)[pattern[by_pattern]]
    source = np.empty(len(values), int)
    source[by_pattern] = by_pattern[starts + (everyone - starts) % genuine[pattern[by_pattern]]]
    return source


def _genuine(cells: Floats, first: Ints, copies: Ints) -> Ints:
    """How many of the rows with each pattern of values are observations of their own.

    Where rows can also be equal by chance, the rare ones show how often a row was copied.
    """
    if len(first) >= _LEAST_FOR_DIVISOR and (divisor := np.gcd.reduce(copies)) > 1:
        return np.asarray(copies // divisor)
    expected, finest = np.full(len(first), float(len(cells))), 0
    for column in cells.T:
        _, level, sizes = np.unique(column, return_inverse=True, return_counts=True)
        expected *= sizes[level[first]] / len(cells)
        finest = max(finest, len(sizes))
    # Many rows can be all zeros, or one answer throughout, without being copies.
    uniform = (cells[first] == cells[first, :1]).all(axis=1)
    if finest >= max(_FINE * len(first), _LEAST_FINE):
        return np.where(uniform, copies, 1)
    rare = (expected < _RARE) & _oddest(cells[first])
    if np.count_nonzero(rare) < _LEAST_RARE or np.mean(copies[rare] > 1) < _RECURRING:
        return copies
    thinned = np.maximum(np.round(copies / copies[rare].mean()), 1).astype(int)
    return np.where((expected < _RARE) & ~uniform, 1, thinned)


def _oddest(patterns: Floats) -> Flags:
    standard = standardised(np.where(np.isinf(patterns), np.nan, patterns))
    distances = np.einsum("ij,ij->i", standard @ np.linalg.pinv(standard.T @ standard, hermitian=True), standard)
    return np.asarray(distances >= np.quantile(distances, 1 - _ODDEST))


def scrambling(values: Floats) -> Floats:
    """A key that sorts rows as if at random, but by their values, so that the table's own order changes no draw."""
    mixed = standardised(values) ** 2 @ np.sqrt(np.arange(2, values.shape[1] + 2))
    return np.asarray(np.round(mixed * 997 % 1, 6))
