"""Recognise columns that add up some of the others, wherever those stand. Each line of `lines` is one column."""

import numpy as np

from reportgen.arrays import Floats

# Each row beyond the number of unknowns is a check that luck must pass.
_SPARE_ROWS_NAMED = 3
_SPARE_ROWS_UNNAMED = 10
# Rounded parts miss their rounded sum by less than this share.
_ROUNDING = 2e-3
# Without a name, the sum of two may be a measure in its own right, and a sum of small counts may be luck.
_LEAST_PARTS = 3
_LEAST_DIFFERENT_SUMS = 10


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
