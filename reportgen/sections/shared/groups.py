"""Which categories and supplementary variables go with the components."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.figures import palette
from reportgen.result import Result
from reportgen.result.categories import Category, Level, Supplementary
from reportgen.result.rows import NO_LEVEL

# As many categories as a table or a menu shows at a glance.
MOST_GROUPS = 8
# A column is mentioned if it holds a quarter of a component.
WORTH_MENTIONING = 0.25
# Categories and supplementary columns are tested on this many components, kept or not.
LEAST_TESTED = 5
# Dividing a category further always explains a little more, so this part of what the finer one explains is as much.
_AS_MUCH = 0.9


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

    categories = [category for category in result.categories() if len(category.levels) > 1]
    asked = [group_of(category) for category in categories if category.asked]
    found = [group_of(category) for category in categories if not category.asked]
    on_the_map = {group.slot: (group.eta_squared * group.beats_chance)[: len(shares)] for group in found}
    explained = {slot: float(each @ shares) for slot, each in on_the_map.items()}
    worthy = [group for group in found if on_the_map[group.slot].max() >= WORTH_MENTIONING]

    def standing(group: Group) -> tuple[bool, bool, float]:
        is_worthy = any(group is each for each in worthy)
        # The first category colours the maps, which one with more levels than colours does badly.
        handicap = 2 if len(group.levels) > len(palette.GROUPS) else 1
        leads = is_worthy and not has_coarser_equal(result, group, worthy, explained)
        return is_worthy, leads, explained[group.slot] / handicap

    return asked + sorted(found, key=standing, reverse=True)


def codes_of_both(result: Result, first: Group, second: Group) -> Ints:
    """Of the sampled rows that have a level of each, shape (rows, 2)."""
    points = result.points()
    codes = points.codes[:, [first.slot, second.slot]][points.sampled]
    return np.asarray(codes[(codes != NO_LEVEL).all(axis=1)], int)


def is_nested(result: Result, finer: Group, coarser: Group) -> bool:
    """Whether each level of the one lies within a single level of the other, which has fewer."""
    if len(finer.levels) <= len(coarser.levels):
        return False
    inner, outer = codes_of_both(result, finer, coarser).T
    pairs = np.unique(inner * (outer.max(initial=0) + 1) + outer)
    return len(np.unique(outer)) < len(pairs) == len(np.unique(inner))


def has_coarser_equal(result: Result, group: Group, others: Sequence[Group], explained: Mapping[int, float]) -> bool:
    """Whether it is nested in another that has `explained` as much. Those figures are by slot."""
    least = _AS_MUCH * explained[group.slot]
    return any(explained[other.slot] >= least and is_nested(result, group, other) for other in others)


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
