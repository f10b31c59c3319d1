"""Tell a header of numbers, such as years, wavelengths or sample numbers, from a first row of data."""

import re

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.errors import AmbiguousError, quoted
from reportgen.reading.layout.top_rows import TopRows, are_years

_CORNER_WORDS = re.compile(r"(?i)^(.*[ _.])?(id|name|label|sample|gene|probe|country|item|variable|time|date|year)s?$")
# "Most" leaves room for a total or an odd column; "few" for values that fall among the years by chance.
_MOST = 0.7
_FEW = 0.2
# Measurements written with decimals are whole now and then.
MOSTLY_FRACTIONS = 0.8
# Six random numbers are in order once in 360 times.
_LEAST_SORTED = 6
# Three numbers are evenly spaced, and two whole, too often by chance. So are three labels alike.
_LEAST_SPACED = 4
_LEAST_WHOLE = 3
_LEAST_CODES = 4
# With fewer records, a first row that lies outside all the others is no surprise.
_LEAST_RECORDS_FOR_RANGE = 10
# A value is outside a column if it is beyond the others by this share of their range.
_MARGIN = 0.25


def is_years(top: TopRows, row: int) -> bool:
    """Whether the row holds years, where the rows below it do not."""
    years = are_years(top.values[row:][top.records[row:]][:, top.numeric])
    return bool(len(years) > 1 and years[0].sum() > 1 and years[0].mean() > _MOST and years[1:].mean() < _FEW)


def is_axis(top: TopRows, row: int) -> bool:
    """Whether the row's numbers are years, or too many to be in order by chance."""
    own = top.numbers_in(row)
    return is_years(top, row) or (len(own) >= _LEAST_SORTED and is_sorted(own))


def numbers_are_names(top: TopRows, first: int) -> bool:
    """Judges the `first` row of numbers, and stops if it could as well be either."""
    below = top.records_after(first)
    if not len(below):
        return False
    own = top.numbers_in(first)
    body = top.values[below][:, top.numeric & ~np.isnan(top.values[first])]
    counts_from_zero = len(own) > 1 and np.array_equal(own, range(len(own)))
    if is_years(top, first) or (counts_from_zero and np.any(body % 1 > 0)):
        return True
    if not len(own) or len(set(own)) < len(own):
        return False
    if _has_header_corner(top, first, below) or _is_ordered_alone(own, body):
        return True
    low, high = np.fmin.reduce(body), np.fmax.reduce(body)
    outside = np.mean((own < low - _MARGIN * (high - low)) | (own > high + _MARGIN * (high - low)))
    whole = len(own) >= _LEAST_WHOLE and np.all(own % 1 == 0)
    if whole and outside > _MOST and share_of_fractions(body) > MOSTLY_FRACTIONS:
        return True
    strays = np.flatnonzero(top.words[first] & top.numeric)
    if (len(strays) and outside > 1 / 2) or len(strays) >= max(2, top.numeric.sum() / 3):
        return True
    if len(strays) or (whole and outside == 1 and len(below) >= _LEAST_RECORDS_FOR_RANGE):
        example = top.rows[first][int(strays[0] if len(strays) else top.numeric.argmax())]
        raise AmbiguousError(
            f"Line {first + 1} could be column names or a row of data (see {quoted(example)}).",
            f"Say which with --header-row {first + 1} or --no-header.",
            [{"header_row": first + 1}, {"header": False}],
        )
    return False


def _has_header_corner(top: TopRows, first: int, below: Ints) -> bool:
    """Whether the first cell is absent, empty or a heading, where the records have labels."""
    one_short = len(top.rows[first]) + 1 == len(top.rows[below[0]])
    if one_short or (not top.filled[first, 0] and top.filled[below, 0].all()):
        return True
    if not top.words[first, 0]:
        return False
    # A word above labels such as s1, s2, s3 is their heading.
    corner, *numbered = (bool(re.search(r"\d", top.rows[row][0])) for row in (first, *below.tolist()))
    heads_codes = len(below) >= _LEAST_CODES and not corner and all(numbered) and top.words[below, 0].all()
    return bool(heads_codes or _CORNER_WORDS.match(top.rows[first][0].strip()))


def _is_ordered_alone(own: Floats, body: Floats) -> bool:
    if len(own) > 1 and are_years(own).all() and is_sorted(own):
        return True
    if len(own) >= _LEAST_SORTED and is_sorted(own) and np.mean([is_sorted(row) for row in body]) < 1 / 2:
        return True
    return len(own) >= _LEAST_SPACED and evenly_spaced(own) and not any(map(evenly_spaced, body))


def share_of_fractions(values: Floats) -> float:
    return float(np.mean(np.nan_to_num(values) % 1 != 0)) if values.size else 0.0


def is_sorted(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(np.all(steps > 0) or np.all(steps < 0))


def evenly_spaced(values: Floats) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 1 and steps[0] != 0 and bool(np.allclose(steps, steps[0]))
