"""Recognise columns that add up some of the others, wherever those stand. Each line of `lines` is one column."""

import re
from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.roles import lexicon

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
# A rounded mean of small whole numbers matches by luck, unless it varies and is missed by little.
_LEAST_DIFFERENT_MEANS, _ROUNDING_OF_MEANS = 3, 0.05
# A sum with a few slips still has less than this share that the other lines cannot give.
_MOST_NOVELTY = 0.02
# An analysis in percent closes to about 100 in all but a few rows, or to less where water went unmeasured.
_CLOSING_PERCENT = (88, 104)
_LEAST_SHARE_CLOSING = 0.9
_EVERYONE = re.compile(
    r"(?i)^(?:pop(?:ulation)?|inhabitants|residents|persons|people|both|count|cnt|n|einwohner|habitant\w*)(?![a-z])"
)
# A start plus a gain is an end, and no total.
_DIFFERENCE = re.compile(r"(?i)diff|range|gain|change|delta|margin|gap|spread|resid(?!en)|error|(?<![a-z])net")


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


def sums_a_subset(total: Floats, others: Floats, slack: float | None) -> bool:
    """Whether `total`, which is named like one, is the sum of some of the others or, given a `slack`, their mean."""
    lines = _complete(np.vstack([total, others])[:, ~np.isnan(total)], _SPARE_ROWS_NAMED - 1)
    if lines is None or len(others) < 2 or len(np.unique(lines[0])) < _LEAST_DIFFERENT_MEANS:
        return False
    total, others = lines[0], lines[1:]
    weights = np.linalg.lstsq(others.T, total)[0]
    parts = others[weights > weights.max() / 2]
    if len(parts) < 2:
        return False
    if slack is not None:
        is_mean = np.abs(parts.mean(axis=0) - total) <= np.minimum(slack, _ROUNDING_OF_MEANS * np.abs(total)) + 1e-9
        return bool(is_mean.mean() >= _LEAST_SHARE_CLOSING)
    return _adds_up(total, parts)


def nested_sums(lines: Floats, names: Sequence[str]) -> list[int] | None:
    """The lines that are sums of others under any name, as sectors are of industries. None if the rows are too few."""
    if (complete := _complete(lines, _SPARE_ROWS_UNNAMED)) is None:
        return None
    # A sum of amounts is larger than its parts, so in this order it is a line that adds nothing to those before it.
    sizes = np.linalg.norm(complete, axis=1)
    order = np.argsort(sizes)
    triangle = np.asarray(np.linalg.qr(complete[order].T, mode="r"))
    novelty = np.abs(np.diag(triangle))
    is_part = novelty > _EXACT * sizes[order]
    sums: dict[int, list[int]] = {}
    for place in np.flatnonzero(novelty < _MOST_NOVELTY * sizes[order]).tolist():
        signs = _whole_weights(triangle, place, is_part, lowest=-1 if complete.min() < 0 else 0)
        added, taken = order[signs > 0].tolist(), [int(order[place]), *order[signs < 0].tolist()]
        # With negative values a part may be larger than the sum, and is then found as the sum less the other parts.
        totals, parts = sorted((taken, added), key=len)
        if len(totals) == 1 and len(parts) > 1 and _adds_up(complete[totals[0]], complete[parts]):
            is_part[place] = False
            if len(np.unique(complete[totals[0]])) >= _LEAST_DIFFERENT_SUMS:
                sums[totals[0]] = parts
    proven = [set(parts) for line, parts in sums.items() if _is_a_whole(names[line], [names[each] for each in parts])]
    return [line for line, parts in sums.items() if any(whole.issuperset(parts) for whole in proven)]


def _complete(lines: Floats, spare: int) -> Floats | None:
    """The rows without gaps, or else all rows with 0 for a gap, if they are enough."""
    choices = (lines[:, ~np.isnan(lines).any(axis=0)], np.nan_to_num(lines))
    return next((each for each in choices if each.shape[1] >= len(lines) + spare), None)


def _whole_weights(triangle: Floats, place: int, is_part: Flags, lowest: int) -> Floats:
    """Of the lines before `place`. Each is rounded in turn from the largest, so that its error spoils no other."""
    weights, rest = np.zeros(len(triangle)), triangle[:, place].copy()
    for part in np.flatnonzero(is_part[:place])[::-1].tolist():
        weights[part] = min(max(round(rest[part] / triangle[part, part]), lowest), 1)
        rest -= weights[part] * triangle[:, part]
    return weights


def _adds_up(total: Floats, parts: Floats) -> bool:
    """A published table has a few slips. Rows of zeros prove nothing."""
    sizes = np.abs(parts).sum(axis=0)
    close = (np.abs(parts.sum(axis=0) - total) <= _ROUNDING * sizes)[(sizes > 0) | (total != 0)]
    # A line that nearly repeats a large one is no sum of that and some tiny one.
    is_shared = np.abs(parts).sum(axis=1).max() < (1 - _ROUNDING) * sizes.sum()
    return bool(is_shared and close.mean() >= _LEAST_SHARE_CLOSING)


def _is_a_whole(name: str, parts: Sequence[str]) -> bool:
    """An age is the age at marriage plus the years since, so the sum of two needs a name such as "inhabitants"."""
    if re.search(lexicon.TOTAL, name) or _EVERYONE.search(name):
        return True
    if any(map(_DIFFERENCE.search, parts)):
        return False
    return len(parts) >= _LEAST_PARTS or all(name.casefold() in part.casefold() for part in parts)
