"""Names that place their variables along an axis, such as the maturities 3M, 1Y and 10Y."""

import re
from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Floats

# Fewer points than this show no curve.
_LEAST_POINTS = 4
_NAME = re.compile(r"(\D*)(\d+(?:\.\d+)?)[ _-]*([a-z]*)(\D*)")
_YEARS = {
    **dict.fromkeys(("d", "day", "days"), 1 / 365),
    **dict.fromkeys(("w", "wk", "week", "weeks"), 1 / 52),
    **dict.fromkeys(("m", "mo", "mth", "mon", "month", "months"), 1 / 12),
    **dict.fromkeys(("", "y", "yr", "yrs", "year", "years"), 1.0),
}


def positions_in(names: Sequence[str]) -> Floats | None:
    """Each name's number, if the names differ only in that and in a unit of time, and do not merely count."""
    matches = [match for name in names if (match := _NAME.fullmatch(name.lower()))]
    if len(matches) < max(len(names), _LEAST_POINTS) or len({(match[1], match[4]) for match in matches}) > 1:
        return None
    numbers, units = np.array([float(match[2]) for match in matches]), [match[3] for match in matches]
    if len(set(units)) > 1:
        if not set(units) <= _YEARS.keys():
            return None
        numbers *= [_YEARS[unit] for unit in units]
    elif not units[0] and numbers.min() <= 1 and np.all(np.diff(np.sort(numbers)) == 1):
        # Such as x1, x2, x3.
        return None
    return numbers if len(set(numbers.tolist())) == len(names) else None
