"""Which category, or which column that was not fitted, a component goes with."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.result import Result
from reportgen.result.categories import Level
from reportgen.sections.shared.groups import WORTH_MENTIONING, Group, codes_of_both, has_coarser_equal, is_nested

# From this share of a component, two groups barely overlap.
_CLEARLY_APART = 0.6
# A level of one or two rows, beside much larger ones, is not what a component separates.
_SOLID_LEVEL = 3
# If the solid levels hold less than this part of η², it tells more of a few rows than of the category.
_MOSTLY_SOLID = 0.8
# Cramér's V from which one category tells much of the other: Cohen's bar for a large association.
_CONFOUNDED = 0.5
_MOST_RIVALS = 2
# A name of so few characters, such as M or B2, means nothing without its category.
_LONGEST_CODE = 2
_ANSWERS = ("true", "false", "yes", "no")


class Rival(NamedTuple):
    """A further category on the same component. If it is `confounded` with the first, either could be the cause."""

    group: str
    eta_squared: float
    confounded: bool


class Separation(NamedTuple):
    """`high` and `low` name the levels at either end. A plane has no ends, so there they are empty.

    If they are `coded`, they are given with their category, as "cyl = 4".
    `without_rare` says that `eta_squared` leaves out levels of a row or two, which would swell it.
    """

    group: str
    eta_squared: float
    high: str
    low: str
    coded: bool
    without_rare: bool
    rivals: Sequence[Rival]
    ends: Sequence[Level]

    @property
    def clear(self) -> bool:
        return self.eta_squared >= _CLEARLY_APART

    @property
    def confounded_with(self) -> list[str]:
        return [rival.group for rival in self.rivals if rival.confounded]


class Follower(NamedTuple):
    """A column of numbers that was not fitted, and its correlation with a component."""

    name: str
    r: float


def separation(result: Result, groups: Sequence[Group], components: Sequence[int]) -> Separation | None:
    """The category that accounts for most of a component, or of several together, if that is worth mentioning."""
    shares = result.components.shares[components]
    found = []
    for group in groups:
        if group.beats_chance[components].any():
            means = np.array([level.means[components] for level in group.levels])
            found.append(_Spread(group, means, float(np.average(group.eta_squared[components], weights=shares))))
    return _strongest(result, found)


def follower(result: Result, component: int) -> Follower | None:
    """The supplementary column most tied to this component."""
    extras = [extra for extra in result.supplementary() if extra.real[component]]
    found = [Follower(extra.name, float(extra.correlations[component])) for extra in extras]
    return max((each for each in found if each.r**2 >= WORTH_MENTIONING), key=lambda each: each.r**2, default=None)


class _Spread:
    """How a category's levels lie on a component. `means` has shape (levels, components)."""

    def __init__(self, group: Group, means: Floats, eta_squared: float) -> None:
        sizes = np.array([level.size for level in group.levels])
        masses = np.array([level.mass for level in group.levels])
        solid = np.flatnonzero((sizes >= _SOLID_LEVEL) | (sizes * _SOLID_LEVEL > sizes.max()))
        solid_part = _between(means[solid], masses[solid]) / max(_between(means, masses), np.finfo(float).tiny)
        self.group = group
        self.without_rare = solid_part < _MOSTLY_SOLID
        self.share = eta_squared * solid_part if self.without_rare else eta_squared
        self.high = self.low = ""
        self.coded = False
        self.ends: list[Level] = []
        if means.shape[1] == 1:
            self.ends = [group.levels[solid[end]] for end in (means[solid].argmax(), means[solid].argmin())]
            ends = [level.name for level in self.ends]
            self.coded = any(map(_is_code, ends))
            self.high, self.low = (f"{group.name} = {name}" if self.coded else name for name in ends)


def _between(means: Floats, masses: Floats) -> float:
    """The sum of squares between the levels."""
    return float(np.sum(masses @ (means - np.average(means, axis=0, weights=masses)) ** 2))


def _strongest(result: Result, spreads: Sequence[_Spread]) -> Separation | None:
    worthy = [each for each in spreads if each.share >= WORTH_MENTIONING and not each.group.fitted]
    if not worthy:
        return None
    groups, shares = [each.group for each in worthy], {each.group.slot: each.share for each in worthy}
    worthy = [each for each in worthy if not has_coarser_equal(result, each.group, groups, shares)]
    first, *others = sorted(worthy, key=lambda each: (-round(each.share, 9), each.group.name))
    rivals = [
        Rival(other.group.name, other.share, _confounded(result, first.group, other.group))
        for other in others[:_MOST_RIVALS]
    ]
    return Separation(
        first.group.name, first.share, first.high, first.low, first.coded, first.without_rare, rivals, first.ends
    )


def _confounded(result: Result, first: Group, second: Group) -> bool:
    """A category that only divides another more finely is no other cause."""
    nested = is_nested(result, first, second) or is_nested(result, second, first)
    return not nested and _cramers_v(result, first, second) >= _CONFOUNDED


def _cramers_v(result: Result, first: Group, second: Group) -> float:
    """0 for categories that are crossed evenly and 1 if one gives the other, less what chance adds to χ²."""
    codes = codes_of_both(result, first, second)
    across, down = (np.unique(column, return_inverse=True)[1] for column in codes.T)
    if not across.any() or not down.any():
        return 0.0
    counts = np.zeros((across.max() + 1, down.max() + 1))
    np.add.at(counts, (across, down), 1)
    phi_squared = np.sum(counts**2 / np.outer(counts.sum(axis=1), counts.sum(axis=0))) - 1
    by_chance = across.max() * down.max() / (len(codes) - 1)
    most = min(across.max(), down.max())
    return float(np.sqrt(max(phi_squared - by_chance, 0) / (most - by_chance))) if most > by_chance else 1.0


def _is_code(name: str) -> bool:
    return len(name) <= _LONGEST_CODE or not any(map(str.isalpha, name)) or name.lower() in _ANSWERS
