"""Which rows and variables a map names, in the order in which they may claim room."""

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.figures.specs import Label
from reportgen.sections.shared.plotted import Arrows, Plotted

# Up to this many rows, all labels fit.
ALL_LABELLED = 25
# Among more rows than this, only a few extremes are worth naming; and row numbers tell less still.
MOST_NAMED = 300
_NAMED_IN_A_CROWD = 10
_NUMBERED = 4
_MOST_HIGHLIGHTED = 40
# Finding the isolated rows takes the distance between every two.
_MOST_COMPARED = 1000
# Up to this many arrows, each gets its name, however far away that has to stand.
_ALL_ARROWS_NAMED = 20
# Where arrows must be chosen, one that is shorter than this beside the longest is not worth its name.
_SHORTEST_CHOSEN = 0.25


def row_labels(plotted: Plotted, points: Floats, most: int, color: str, optional: bool) -> list[Label]:
    """Highlighted rows, then the ends of both axes, then the outlying and the isolated.

    If labels are `optional`, only the highlighted ones must find room.
    """
    if plotted.labels is None:
        return []
    everyone = len(points) <= ALL_LABELLED and plotted.own_labels
    if everyone:
        most = len(points)
    elif not plotted.own_labels:
        most = min(most, _NUMBERED)
    elif len(points) > MOST_NAMED:
        most = min(most, _NAMED_IN_A_CROWD)
    highlighted = np.flatnonzero(plotted.highlighted)[:_MOST_HIGHLIGHTED].tolist()
    ends = [*points.argmax(axis=0).tolist(), *points.argmin(axis=0).tolist()]
    rows = list(dict.fromkeys([*highlighted, *ends, *_most_telling(points)[: 2 * most].tolist()]))
    labels = []
    for row in rows[: most + len(highlighted)]:
        needed = row in highlighted or (not optional and (everyone or row in ends))
        labels.append(Label(plotted.labels[row], points[row], needed, strong=row in highlighted, color=color))
    return labels


def _most_telling(points: Floats) -> Ints:
    """From the outside in, by turns with the points that stand most alone."""
    centred = points - points.mean(axis=0)
    standardised = centred / np.maximum(centred.std(axis=0), np.finfo(float).tiny)
    outside_in = np.argsort(-np.sum(standardised**2, axis=1), kind="stable")
    if len(points) > _MOST_COMPARED:
        return outside_in
    apart = sum(np.subtract.outer(each, each) ** 2 for each in points.T) + np.diag(np.full(len(points), np.inf))
    to_nearest = apart.min(axis=1)
    return np.column_stack([outside_in, np.argsort(-to_nearest, kind="stable")]).ravel()


def variable_labels(arrows: Arrows, tips: Floats, most: int) -> list[Label]:
    """The longest arrows, shared among the four directions, with the variables that the text names first."""
    in_turn = np.argsort(-np.column_stack([tips, -tips]), axis=0).ravel().tolist()
    lengths = np.linalg.norm(tips, axis=1)
    least = _SHORTEST_CHOSEN * lengths.max() if len(tips) > most else 0
    chosen = [index for index in dict.fromkeys(in_turn) if lengths[index] >= least][:most]
    chosen.sort(key=lambda index: (not arrows.named[index], -lengths[index]))
    all_needed = len(chosen) <= _ALL_ARROWS_NAMED
    return [Label(arrows.names[index], tips[index], needed=all_needed or bool(arrows.named[index])) for index in chosen]
