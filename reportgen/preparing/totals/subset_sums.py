"""Recognise columns that add up some of the others, wherever those stand. Each line of `lines` is one column."""

import numpy as np

from reportgen.arrays import Floats

# Each row beyond the number of unknowns is a check that luck must pass.
_SPARE_ROWS_NAMED = 3
_SPARE_ROWS_UNNAMED = 10
# Rounded parts miss their rounded sum by less than this share.
_ROUNDING = 2e-3
# Parts that were saved to a spreadsheet's ten digits miss by less than this one.
_EXACT = 1e-6
# Without a name, the sum of any two may be a measure in its own right, and a sum of small counts may be luck.
_LEAST_PARTS = 3
_LEAST_DIFFERENT_SUMS = 10
# An analysis in percent closes to about 100 in all but a few rows, or to less where water went unmeasured.
_CLOSING_PERCENT = (88, 104)
_LEAST_SHARE_CLOSING = 0.9


def closes_to_100(total: Floats, others: Floats) -> bool:
    """Whether `total`, which is named like one, adds up percentages, even if the table lacks some of them."""
    known = total[total > 0]
    low, high = _CLOSING_PERCENT
    if len(known) < _SPARE_ROWS_NAMED or np.mean((low <= known) & (known <= high)) < _LEAST_SHARE_CLOSING:
        return False
    # A total score may happen to be near 100, but then its parts are missing, or add up exactly.
    sizes = np.nansum(others, axis=1) / np.maximum(np.count_nonzero(~np.isnan(others), axis=1), 1)
    parts = sizes[(sizes > 0) & (sizes < low)]
    return len(parts) >= _LEAST_PARTS and bool(parts.sum() >= low / 2)


def sums_of_two_neighbours(lines: Floats) -> list[int]:
    """The lines that stand right before or after two amounts, and are their sum: men, women, inhabitants."""
    found = []
    # Most neighbours are ruled out all at once, by a sum that is clearly missed at either end.
    left, middle, right = lines[:-2], lines[1:-1], lines[2:]
    missed = np.abs(np.abs(left - right) - middle) > 2 * _EXACT * np.maximum(left, right)
    for first in np.flatnonzero(~missed.any(axis=1)).tolist():
        three = lines[first : first + 3]
        three = three[:, ~np.isnan(three).any(axis=0)]
        for total, parts in ((2, three[:2]), (0, three[1:])):
            if np.all(np.abs(parts.sum(axis=0) - three[total]) <= _EXACT * three[total]) and np.all(parts >= 0):
                sums = three[total, (parts > 0).all(axis=0)]
                if len(set(sums.tolist())) >= _LEAST_DIFFERENT_SUMS:
                    found.append(first + total)
    return found


def sums_a_subset(total: Floats, others: Floats) -> bool:
    """Whether `total`, which is named like one, is the plain sum of some of the others."""
    complete = ~np.isnan(total) & ~np.isnan(others).any(axis=0)
    return complete.sum() >= len(others) + _SPARE_ROWS_NAMED and bool(_parts(total[complete], others[:, complete]))


def nested_sums(lines: Floats) -> list[int]:
    """The lines that are sums of amounts under any name, as sectors and the whole economy are of industries."""
    lines = lines[:, ~np.isnan(lines).any(axis=0)]
    amounts = np.flatnonzero((lines >= 0).all(axis=1))
    if len(amounts) <= _LEAST_PARTS or lines.shape[1] < len(amounts) + _SPARE_ROWS_UNNAMED:
        return []
    # A sum is larger than its parts, so in this order it is a line that adds nothing to those before it.
    order = amounts[np.argsort(lines[amounts].sum(axis=1))]
    novelty = np.abs(np.diag(np.linalg.qr(lines[order].T, mode="r")))
    leaves: list[int] = []
    sums: dict[int, set[int]] = {}
    for line, new in zip(order.tolist(), novelty, strict=True):
        values = lines[line]
        suspect = new < _ROUNDING * np.linalg.norm(values) and len(set(values.tolist())) >= _LEAST_DIFFERENT_SUMS
        if suspect and (parts := _parts(values, lines[leaves])):
            sums[line] = {leaves[part] for part in parts}
        else:
            leaves.append(line)
    proven = [parts for parts in sums.values() if len(parts) >= _LEAST_PARTS]
    return [line for line, parts in sums.items() if any(parts <= whole for whole in proven)]


def _parts(total: Floats, others: Floats) -> list[int]:
    """Which of the others add up to `total`; none if no two or more do."""
    used = np.rint(np.linalg.lstsq(others.T, total)[0])
    adds_up = set(used) <= {0, 1} and used.sum() >= 2 and np.allclose(used @ others, total, rtol=_ROUNDING, atol=0)
    return np.flatnonzero(used).tolist() if adds_up else []
