"""The paths that a few subjects of a panel take over a map."""

from dataclasses import replace

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.figures import palette
from reportgen.figures.specs import Label, Map, Series
from reportgen.result.rows import Courses
from reportgen.sections.shared.plotted import Plotted

# More lines than this tangle.
_MOST_PATHS = 6
_LEAST_ON_PATHS = 0.2
# Dark enough for a label, and for a thin line among grey points.
_COLOURS = [palette.GROUPS[index] for index in (0, 5, 2, 6, 9, 11)]


def with_paths(figure: Map, plotted: Plotted, courses: Courses) -> Map:
    """Each path is named at its last point. Where colours stand for groups, paths have none of their own."""
    assert plotted.labels is not None, "only individuals have courses"
    every = _paths(courses)
    # Where few subjects were seen twice, their paths are not what the table is about.
    if not every or sum(map(len, every)) < _LEAST_ON_PATHS * len(figure.points):
        return figure
    paths = _telling(every, figure.points, plotted)
    colours = [palette.INK] * len(paths) if figure.legend_title else _COLOURS[: len(paths)]
    drawn = list(zip(colours, paths, strict=True))
    return replace(
        figure,
        series=figure.series if figure.legend_title else [Series("", palette.GREY, "o")],
        paths=[(colour, figure.points[path]) for colour, path in drawn],
        labels=[Label(plotted.labels[path[-1]], figure.points[path[-1]], True, color=colour) for colour, path in drawn],
    )


def _paths(courses: Courses) -> list[Ints]:
    """The points of each subject that has several, and one at a time."""
    codes = np.unique(courses.subjects, return_inverse=True)[1]
    order = np.lexsort([courses.times, codes])
    order = order[~np.isnan(courses.times[order])]
    paths = np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)
    return [path for path in paths if len(path) > 1 and np.diff(courses.times[path]).all()]


def _telling(paths: list[Ints], points: Floats, plotted: Plotted) -> list[Ints]:
    """The highlighted subjects or else those that end furthest out, and those that went furthest, on either axis."""
    chosen = [place for place, path in enumerate(paths) if plotted.highlighted[path].any()]
    if not chosen:
        first, last = (points[[path[end] for path in paths]] for end in (0, -1))
        for measure in (last[:, 0], (last - first)[:, 0], last[:, 1], (last - first)[:, 1]):
            chosen += [int(measure.argmax()), int(measure.argmin())]
    return [paths[place] for place in dict.fromkeys(chosen)][:_MOST_PATHS]
