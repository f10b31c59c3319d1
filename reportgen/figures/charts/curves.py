"""Lines over a numeric or ordered axis."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from reportgen.arrays import Floats
from reportgen.figures import palette
from reportgen.figures.canvas.lettering import fitted, width_of
from reportgen.figures.canvas.panel import Panel, Sheet, legend_height
from reportgen.figures.specs import Curves
from reportgen.figures.theme import TEXT_SIZE
from reportgen.languages.speech import written

_LEFT, _BOTTOM, _BOTTOM_UNNAMED = 48, 30, 16
# A line keeps its lowest and highest point in each of so many stretches, which is finer than print shows.
_STRETCHES = 450
# More points than this are smaller as a picture than as paths.
_MOST_VECTOR_POINTS = 12_000
# Light enough for the lines to show through.
_SHADE = "2b"
# Labels keep clear of about this many points of the lines.
_MOST_OBSTACLES = 1500


def draw(spec: Curves) -> tuple[Sheet, list[bool]]:
    named = [each for each in spec.series if each.name]
    sheet = Sheet(spec.width, spec.height + legend_height(named, spec.width - _LEFT, spec.legend_title))
    bottom = _BOTTOM if spec.axis_names[0] else _BOTTOM_UNNAMED
    panel = Panel(sheet, (_LEFT, bottom, spec.width - 12, spec.height - 5), _limits(spec))
    order = np.argsort(spec.x, kind="stable")
    x = np.asarray(spec.x, float)[order]
    _shade(panel, spec, x, order)
    panel.axis(1, spec.axis_names[1])
    _across(panel, spec)
    panel.outline()
    if spec.zero:
        sheet.strokes([panel.at([(panel.limits[0], 0), (panel.limits[2], 0)])], palette.GREY)

    count = len(spec.lines)
    members = np.arange(count) if spec.members is None else spec.members
    pieces = [[panel.at(piece) for piece in _pieces(x, line[order])] for line in spec.lines]
    points = np.concatenate([np.empty((0, 2)), *(piece for line in pieces for piece in line)])
    width = float(np.interp(count, [4, 30], [1.2, 0.5]) * np.interp(len(x), [500, 2000], [1, 0.6]))
    alpha = float(np.interp(count, [8, 60], [1, 0.6]))
    for member, (_, color, marker) in enumerate(spec.series):
        own = [piece for line in np.flatnonzero(members == member) for piece in pieces[line]]
        sheet.strokes(own, color, width, alpha=alpha, joinstyle="round", rasterized=len(points) > _MOST_VECTOR_POINTS)
        # A point between two gaps has no line to show it.
        if marked := [piece for piece in own if spec.dots or len(piece) == 1]:
            sheet.markers(np.concatenate(marked), color, marker, 3.6)
    if named:
        sheet.legend(named, _LEFT, spec.legend_title)
    panel.avoid(points[:: len(points) // _MOST_OBSTACLES + 1])
    return sheet, panel.label(spec.labels) if spec.labels else []


def _limits(spec: Curves) -> tuple[float, float, float, float]:
    heights = np.concatenate([np.ravel(spec.lines), *(spec.ribbon or ()), [0.0] if spec.zero else []])
    low, high = float(np.nanmin(heights)), float(np.nanmax(heights))
    margin = (0.16 if spec.labels else 0.05) * (high - low or abs(high) or 1)
    first, last = float(np.min(spec.x)), float(np.max(spec.x))
    inset = 0.02 * (last - first) if spec.dots else 0
    first, last = first - inset, last + inset
    left, right = (last, first) if spec.descending else (first, last)
    return left, low - margin, right, high + margin


def _shade(panel: Panel, spec: Curves, x: Floats, order: np.ndarray) -> None:
    bottom, top = panel.limits[1], panel.limits[3]
    for span in spec.spans:
        corners = panel.at([(span.low, bottom), (span.high, top)]).reshape(1, 4)
        panel.sheet.boxes(corners, span.color + _SHADE)
    if spec.ribbon:
        lower, upper = (np.concatenate(_pieces(x, edge[order])) for edge in spec.ribbon)
        outline = panel.at(np.concatenate([lower, upper[::-1], lower[:1]]))
        panel.sheet.strokes([outline], "none", 0, fill=palette.POSITIVE + _SHADE)


def _across(panel: Panel, spec: Curves) -> None:
    """The ticks and the name along the bottom, which unlike a panel's own may be words, or descend."""
    sheet, (left, bottom, right, _) = panel.sheet, panel.frame
    low, high = sorted(panel.limits[[0, 2]])
    ticks = spec.ticks or [
        (tick, written(f"{round(tick, 10):z,.10g}"))
        for tick in MaxNLocator(int((right - left) / 42), steps=[1, 2, 5, 10]).tick_values(low, high)
    ]
    places = sorted((float(panel.at([tick, 0])[0]), fitted(text, 7, 70)) for tick, text in ticks if low <= tick <= high)
    marks, free_from = [], 0.0
    for place, text in places:
        half = width_of(text, 7) / 2
        centre = min(place, sheet.width - half)
        if centre - half >= free_from:
            marks.append([[place, bottom - 2.5], [place, bottom]])
            sheet.text(centre, bottom - 11, text, 7, ha="center", color=palette.MUTED)
            free_from = centre + half + 6
    sheet.strokes(np.array(marks), palette.RULE)
    if name := spec.axis_names[0]:
        sheet.text((left + right) / 2, bottom - 24, fitted(name, TEXT_SIZE, right - left), ha="center")


def _pieces(x: Floats, y: Floats) -> list[Floats]:
    """The unbroken parts of a line, without the points that could not be seen."""
    known = ~np.isnan(y)
    part = np.cumsum(~known)[known]
    points = np.column_stack([x, y])[known]
    if len(points) > 2 * _STRETCHES:
        stretch = np.arange(len(points)) * _STRETCHES // len(points) + part * _STRETCHES
        by_height = np.lexsort((points[:, 1], stretch))
        firsts = np.flatnonzero(np.diff(stretch, prepend=-1))
        kept = np.unique(by_height[np.concatenate([firsts, firsts - 1])])
        points, part = points[kept], part[kept]
    return np.split(points, np.flatnonzero(np.diff(part)) + 1) if len(points) else []
