"""The colour and marker of each drawn row."""

import numpy as np

from reportgen.arrays import Ints
from reportgen.claims.report import Report
from reportgen.figures import palette
from reportgen.figures.specs import Series


def series_of(report: Report, group: int) -> tuple[list[Series], Ints]:
    """The looks of one of the cloud's categories, and each drawn row's place among them.

    A level's look follows from its place in the category, so it is the same in every figure.
    """
    cloud = report.cloud
    if group >= len(cloud.groups):
        return [Series("", palette.POSITIVE, "o")], np.zeros(len(cloud.scores), int)
    category = cloud.groups[group]
    largest = sorted(category.levels, key=lambda level: -level.size)[: len(palette.GROUPS)]
    shown = sorted(largest, key=lambda level: level.code)
    series = [
        Series(level.name, level.color or color, marker)
        for level, color, marker in zip(shown, palette.GROUPS, palette.MARKERS, strict=False)
    ]
    members = np.full(len(cloud.scores), len(shown))
    for place, level in enumerate(shown):
        members[cloud.codes[:, group] == level.code] = place
    if np.any(members == len(shown)):
        has_more = len(shown) < len(category.levels) or category.withheld
        series.append(Series(report.words("figures")["other_levels" if has_more else "no_level"], palette.GREY, "."))
    return series, members
