"""Column names that are positions on an axis, such as 900, X902.5 or "NIR.904 nm"."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Ints

# A minus is a sign at the start of a name, and otherwise a hyphen. R writes a leading minus as "X.".
_NUMBERED = re.compile(r"(\D*?)((?:^-|(?<=^X)\.)?\d+(?:[.,_]\d+)?(?:[eE][-+]\d+)?)(\D*(?:(?<=cm)\W*1\W*)?)")


@dataclass(frozen=True)
class Axis:
    """The names at `slots` stand at `positions`. `affixes` is the text that they all have around the number."""

    slots: Ints
    positions: Floats
    affixes: str

    @property
    def in_order(self) -> bool:
        steps = np.diff(self.positions)
        return bool(np.all(steps > 0) or np.all(steps < 0))


def find_axis(names: Sequence[str]) -> Axis | None:
    """The largest family of names that differ only in a number."""
    parsed = {slot: match.groups() for slot, name in enumerate(names) if (match := _NUMBERED.fullmatch(name))}
    if not parsed:
        return None
    [(family, _)] = Counter((before, after) for before, _, after in parsed.values()).most_common(1)
    numbers = {slot: number for slot, (before, number, after) in parsed.items() if (before, after) == family}
    return Axis(np.array(list(numbers)), _positions(list(numbers.values())), " ".join(family).strip())


def _positions(numbers: list[str]) -> Floats:
    # In 998, "1,000" the comma groups thousands, and in "998,5" it is the decimal mark.
    grouped = all(re.fullmatch(r"\d{1,3}(?:\.\d+)?|\d{1,2},\d{3}", number) for number in numbers)
    comma = "" if grouped and not any(number.startswith("0,") for number in numbers) else "."
    return np.array([float(re.sub(r"^\.", "-", each).replace(",", comma).replace("_", ".")) for each in numbers])
