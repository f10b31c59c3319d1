"""Column names that are positions on an axis, such as 900, X902.5 or "NIR.904 nm"."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.name_words import any_word, words_of

# A minus is a sign at the start of a name, and otherwise a hyphen. R writes a leading minus as "X.".
_NUMBERED = re.compile(r"(\D*?)((?:^-|(?<=^X)\.)?\d+(?:[.,_]\d+)?(?:[eE][-+]\d+)?)(\D*(?:(?<=cm)\W*1\W*)?)")

# A step this many times wider than both its neighbours is a stretch that was cut out.
_LEAST_BREAK = 5
# What the text around the numbers may say of them, the most particular first. templates/kinds/spectra.j2 words each.
_UNITS = {
    "raman": any_word("raman"),
    "per_cm": any_word("cm ?1|1 cm|cm¹|cm ¹|wave ?numbers?|wn"),
    "nm": any_word("nm|nanomet(?:er|re)s?"),
    "wavelength": any_word("wave ?lengths?|wl|wvl|lambda|λ"),
    "chemical_shift": any_word("ppm|chemical shift"),
    "mass": any_word("m z|mz"),
    "angle": any_word("2 ?theta|2 ?θ|two theta"),
    "energy": any_word("ke ?v|e ?v"),
    "unstated": any_word("nirs?|mir|ftir|spc|spec|spectr(?:um|a)|abs|absorbance|absorp|reflectance"),
}


@frozen
class Axis:
    """The names at `slots` stand at `positions`. `affixes` is the text that they all have around the number."""

    slots: Ints
    positions: Floats
    affixes: str


def find_axis(names: Sequence[str]) -> Axis | None:
    """The largest family of names that differ only in a number."""
    parsed = {slot: match.groups() for slot, name in enumerate(names) if (match := _NUMBERED.fullmatch(name))}
    if not parsed:
        return None
    [(family, _)] = Counter((before, after) for before, _, after in parsed.values()).most_common(1)
    numbers = {slot: number for slot, (before, number, after) in parsed.items() if (before, after) == family}
    return Axis(np.array(list(numbers)), _positions(list(numbers.values())), " ".join(family).strip())


def unit_in(text: str) -> str | None:
    """Our keyword for the spectral axis that a heading, or the text around a position, speaks of."""
    words = words_of(text)
    return next((unit for unit, pattern in _UNITS.items() if pattern.search(words)), None)


def region_starts(positions: Floats) -> Ints:
    """Where an ascending axis resumes after a stretch that was cut out of it."""
    steps = np.diff(positions)
    return np.flatnonzero(steps[1:-1] > _LEAST_BREAK * np.maximum(steps[:-2], steps[2:])) + 2


def _positions(numbers: list[str]) -> Floats:
    # In 998, "1,000" the comma groups thousands, and in "998,5" it is the decimal mark.
    grouped = all(re.fullmatch(r"\d{1,3}(?:\.\d+)?|\d{1,2},\d{3}", number) for number in numbers)
    comma = "" if grouped and not any(number.startswith("0,") for number in numbers) else "."
    signed = (f"-{number[1:]}" if number.startswith(".") else number for number in numbers)
    return np.array([float(each.replace(",", comma).replace("_", ".")) for each in signed])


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
