"""Which categories and supplementary variables go with the components."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.figures import palette
from reportgen.result import Result
from reportgen.result.categories import Category, Level, Supplementary

# As many categories as a table or a menu shows at a glance.
MOST_GROUPS = 8
# A category is mentioned if it holds a quarter of a component. From 60%, two groups barely overlap.
_WORTH_MENTIONING = 0.25
_CLEARLY_APART = 0.6
# A level of one or two rows is not what a component separates.
_SOLID_LEVEL = 3


@dataclass(frozen=True)
class Group:
    """A category, and whether its η² on each component is more than chance would give."""

    name: str
    slot: int
    levels: Sequence[Level]
    eta_squared: Floats
    beats_chance: Flags
    fitted: bool
    withheld: int


@dataclass(frozen=True)
class Separation:
    """`high` and `low` name the levels at either end. A plane has no ends, so there they are empty."""

    group: str
    eta_squared: float
    high: str
    low: str

    @property
    def clear(self) -> bool:
        return self.eta_squared >= _CLEARLY_APART


def group_of(category: Category) -> Group:
    return Group(
        name=category.name,
        slot=category.slot,
        levels=category.levels,
        eta_squared=category.eta_squared,
        beats_chance=category.real,
        fitted=category.fitted,
        withheld=category.withheld,
    )


def groups_of(result: Result) -> list[Group]:
    """The categories: those that were asked for first, then by how much of the first two components they explain."""
    shares = result.components.shares[: min(max(result.components.kept, 1), 2)]

    def explained(group: Group) -> float:
        part = float((group.eta_squared * group.beats_chance)[: len(shares)] @ shares)
        # The first category colours the maps, which one with more levels than colours does badly.
        return part / 2 if len(group.levels) > len(palette.GROUPS) else part

    categories = [category for category in result.categories() if len(category.levels) > 1]
    asked = [group_of(category) for category in categories if category.asked]
    found = [group_of(category) for category in categories if not category.asked]
    return asked + sorted(found, key=explained, reverse=True)


def separation(groups: Sequence[Group], component: int) -> Separation | None:
    """The category that accounts for most of a component, if that is worth mentioning."""
    candidates = [
        group
        for group in groups
        if group.beats_chance[component] and group.eta_squared[component] >= _WORTH_MENTIONING and not group.fitted
    ]
    if not candidates:
        return None
    group = max(candidates, key=lambda group: group.eta_squared[component])
    solid = [level for level in group.levels if level.size >= _SOLID_LEVEL]
    levels = sorted(solid if len(solid) > 1 else group.levels, key=lambda level: level.means[component])
    return Separation(
        group.name, float(group.eta_squared[component]), _level_name(group, levels[-1]), _level_name(group, levels[0])
    )


def plane_separation(groups: Sequence[Group], components: list[int], eigenvalues: Floats) -> Separation | None:
    """The category that accounts for most of the variance of these components together."""
    found = []
    for group in groups:
        share = float(np.average(group.eta_squared[components], weights=eigenvalues[components]))
        if group.beats_chance[components].any() and share >= _WORTH_MENTIONING and not group.fitted:
            found.append(Separation(group.name, share, "", ""))
    return max(found, key=lambda each: each.eta_squared, default=None)


def supplementary_of(result: Result) -> list[Supplementary]:
    """Strongest first."""
    depth = result.components.tabulated
    return sorted(result.supplementary(), key=lambda extra: -np.abs(extra.correlations[:depth]).max())


def _level_name(group: Group, level: Level) -> str:
    # A bare code such as 3 would read as a quantity.
    return f"{group.name} = {level.name}" if level.name.isdecimal() else level.name
