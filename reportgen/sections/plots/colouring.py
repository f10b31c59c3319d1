"""The colour and marker of each drawn row: by a category, or by classes of a number."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reportgen.arrays import Ints
from reportgen.figures import palette
from reportgen.figures.specs import Series
from reportgen.result.categories import Level
from reportgen.result.rows import NO_LEVEL, Extra
from reportgen.sections.plots.classes import class_edges
from reportgen.sections.shared.groups import Group
from reportgen.wording.formatting import cell

if TYPE_CHECKING:
    from reportgen.sections.report import Report

# A map is coloured unasked by a number that has a third of its variation in common with one of the map's components.
_FOLLOWS = 0.6
# A category with more levels than there are colours is only confetti, unless it accounts for this much of a component.
_WORTH_MANY_COLOURS = 0.1


class Colouring(NamedTuple):
    """`members` gives each drawn row's place in `series`. `title` is empty if all rows look alike."""

    title: str
    series: list[Series]
    members: Ints
    by_number: bool = False


def colouring_of(report: Report, axes: Sequence[int]) -> Colouring:
    """By what the user asked for. Otherwise by the first category, unless these components follow a number better."""
    plotted = report.plotted
    if asked := [extra for extra in plotted.extras if extra.asked]:
        return by_number(report, asked[0])
    axes = [axis for axis in axes if axis < len(plotted.sd)]
    if plotted.extras and not any(category.asked for category in report.result.categories()):
        strengths = {each.name: np.abs(np.nan_to_num(each.correlations[axes])).max() for each in report.supplementary}
        best = max(plotted.extras, key=lambda extra: strengths[extra.name])
        by_first_category = report.groups[0].eta_squared[axes].max() if report.groups else 0
        if strengths[best.name] >= _FOLLOWS and strengths[best.name] ** 2 > by_first_category:
            return by_number(report, best)
    first = plotted.groups[0] if plotted.groups else None
    if first and len(first.levels) > len(palette.GROUPS) and first.eta_squared[axes].max() < _WORTH_MANY_COLOURS:
        is_asked = any(category.asked for category in report.result.categories())
        return by_category(report, 0) if is_asked else uncoloured(report)
    return by_category(report, 0)


def uncoloured(report: Report) -> Colouring:
    return Colouring("", [Series("", palette.POSITIVE, "o")], np.zeros(len(report.plotted.scores), int))


def by_category(report: Report, group: int) -> Colouring:
    """By one of the cloud's categories. A level's look follows from its place, so it is the same in every figure."""
    plotted, words = report.plotted, report.words("figures")
    if group >= len(plotted.groups):
        return uncoloured(report)
    category, codes = plotted.groups[group], plotted.codes[:, group]
    shown = _coloured_levels(report, category)
    series = [
        Series(level.name, level.color or color, marker)
        for level, color, marker in zip(shown, palette.GROUPS, palette.MARKERS, strict=False)
    ]
    members = np.full(len(codes), len(shown))
    for place, level in enumerate(shown):
        members[codes == level.code] = place
    if rest := len(category.levels) - len(shown):
        series.append(Series(words("other_levels", rest), palette.GREY, "."))
    if np.any(codes == NO_LEVEL):
        members[codes == NO_LEVEL] = len(series)
        series.append(Series(_name_for_gaps(report, category), palette.PALE, "o"))
    return Colouring(category.name, series, members)


def by_number(report: Report, extra: Extra) -> Colouring:
    words, gaps = report.words("figures"), np.isnan(extra.values)
    distinct = np.unique(extra.values[~gaps]).tolist()
    if len(distinct) <= len(palette.RAMP):
        edges, names = distinct[1:], _written(distinct)
    else:
        edges = class_edges(extra.values[~gaps], len(palette.RAMP))
        bounds = _written(edges)
        between = [words("between", low, high) for low, high in pairwise(bounds)]
        names = [words("under", bounds[0]), *between, words("at_least", bounds[-1])]
    steps = np.linspace(0, len(palette.RAMP) - 1, len(names)).round().astype(int)
    series = [Series(name, palette.RAMP[step], "o") for name, step in zip(names, steps, strict=True)]
    members = np.where(gaps, len(series), np.searchsorted(edges, extra.values, side="right"))
    if gaps.any():
        series.append(Series(words["no_level"], palette.PALE, "X"))
    return Colouring(extra.name, series, members, by_number=True)


def _coloured_levels(report: Report, category: Group) -> list[Level]:
    """Those that the text names, and then the largest."""
    separations = [each.separates for each in report.findings if each.separates]
    told = {name for each in separations if each.group == category.name for name in (each.high, each.low)}

    def is_told(level: Level) -> bool:
        return level.name in told or f"{category.name} = {level.name}" in told

    chosen = sorted(category.levels, key=lambda level: (not is_told(level), -level.size))[: len(palette.GROUPS)]
    return sorted(chosen, key=lambda level: level.code)


def _name_for_gaps(report: Report, category: Group) -> str:
    words = report.words("figures")
    if category.withheld:
        return str(words["withheld_level"])
    is_taken = any(level.name.casefold() == words["no_level"].casefold() for level in category.levels)
    return str(words["blank_level" if is_taken else "no_level"])


def _written(numbers: Sequence[float]) -> list[str]:
    """With enough digits to tell them apart."""
    step = min((high - low for low, high in pairwise(numbers)), default=None)
    return [cell(number, numbers, step) for number in numbers]
