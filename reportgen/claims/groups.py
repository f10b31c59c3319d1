"""Which categories and supplementary variables go with the components."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.figures import palette
from reportgen.result import Result
from reportgen.result.categories import Category, Level, Supplementary

# As many categories as a table or a menu shows at a glance.
MOST_GROUPS = 8
# A column is mentioned if it holds a quarter of a component.
WORTH_MENTIONING = 0.25
# Categories and supplementary columns are tested on this many components, kept or not.
LEAST_TESTED = 5


class Group(NamedTuple):
    """A category, and whether its η² on each component is more than chance would give."""

    name: str
    key: str
    slot: int
    levels: Sequence[Level]
    eta_squared: Floats
    beats_chance: Flags
    fitted: bool
    withheld: int


def group_of(category: Category) -> Group:
    return Group(
        name=category.name,
        key=category.key,
        slot=category.slot,
        levels=category.levels,
        eta_squared=category.eta_squared,
        beats_chance=category.real,
        fitted=category.fitted,
        withheld=category.withheld,
    )


def groups_of(result: Result) -> list[Group]:
    """The categories: those that were asked for first, then by how much of the first two components they explain."""
    shares = result.components.shares[:2]

    def explained(group: Group) -> tuple[bool, float]:
        on_the_map = (group.eta_squared * group.beats_chance)[: len(shares)]
        # The first category colours the maps, which one with more levels than colours does badly.
        handicap = 2 if len(group.levels) > len(palette.GROUPS) else 1
        return bool(on_the_map.max() >= WORTH_MENTIONING), float(on_the_map @ shares) / handicap

    categories = [category for category in result.categories() if len(category.levels) > 1]
    asked = [group_of(category) for category in categories if category.asked]
    found = [group_of(category) for category in categories if not category.asked]
    return asked + sorted(found, key=explained, reverse=True)


def tested_depth(result: Result) -> int:
    """How many components the categories and supplementary columns are held against."""
    return min(max(result.components.tabulated, LEAST_TESTED), len(result.components.shares))


def real_components(result: Result, real: Flags) -> list[int]:
    """Those on which the report calls a column's link real, given the outcome of its tests."""
    return [int(index) for index in np.flatnonzero(real[: tested_depth(result)])]


def supplementary_of(result: Result) -> list[Supplementary]:
    """Strongest first."""
    depth = tested_depth(result)
    return sorted(result.supplementary(), key=lambda extra: -np.abs(extra.correlations[:depth]).max())
