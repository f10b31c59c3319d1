"""Score plots and biplots."""

import numpy as np

from reportgen.figures import palette
from reportgen.figures.canvas.lettering import fitted, width_of
from reportgen.figures.canvas.panel import RING, Panel, Sheet, equal_limits, legend_height
from reportgen.figures.specs import Map

_LEFT, _BOTTOM = 38, 29
_END_LINE = 12


def draw(spec: Map) -> tuple[Sheet, list[bool]]:
    tips = np.array([arrow.at for arrow in spec.arrows]).reshape(-1, 2)
    everything = np.concatenate([spec.points, tips, *(outline for _, outline in spec.ellipses)])
    low, high = everything.min(axis=0), everything.max(axis=0)
    margin = np.maximum((high - low) * 0.09, (high - low).max() * 0.045) + 1e-300
    low, high = low - margin, high + margin
    width = spec.width - _LEFT - 6
    # Equal units leave a flat cloud in a mostly empty frame, unless the frame flattens with it.
    height = float(np.clip(width * (high - low)[1] / (high - low)[0], 0.5 * spec.tallest, spec.tallest))
    ends = _end_lines(spec)
    foot, head = _END_LINE * len({line for line in ends[:3] if line is not None}), _END_LINE * (ends[3] is not None)
    if not spec.narrow:
        # A wide map has empty corners for the second line to run into.
        foot = min(foot, _END_LINE)
        height = min(height, spec.tallest - foot - head)
    limits = equal_limits(low, high, width, height)
    limits += np.array([0, -foot, 0, head]) * (limits[3] - limits[1]) / height
    height += foot + head
    legend = spec.series if spec.legend and (len(spec.series) > 1 or spec.legend_title) else ()
    indent = 2 if spec.narrow else _LEFT
    sheet = Sheet(spec.width, _BOTTOM + height + 3 + legend_height(legend, spec.width - indent, spec.legend_title))
    sheet.legend(legend, indent, spec.legend_title)
    panel = Panel(sheet, (_LEFT, _BOTTOM, _LEFT + width, _BOTTOM + height), limits)
    panel.outline(cross=True)
    panel.axis(0, spec.axis_names[0])
    if not spec.strip:
        panel.axis(1, spec.axis_names[1])
    panel.scatter(spec.points, spec.members, spec.series, faint=bool(spec.arrows or spec.paths))
    for color, path in spec.paths:
        spots = panel.at(path)
        sheet.strokes([spots], color, 1.2, joinstyle="round")
        sheet.markers(spots[:1], color, size=4, markerfacecolor="white", markeredgewidth=1)
        sheet.markers(spots[-1:], color, size=5.5)
        panel.avoid(spots)
    for member, outline in spec.ellipses:
        sheet.strokes([panel.at(outline)], spec.series[member].color, 0.9)
    if rings := [label.at for label in spec.labels if label.strong]:
        sheet.markers(panel.at(rings), palette.INK, size=RING, markerfacecolor="none", markeredgewidth=1)
    if spec.arrows:
        panel.arrows(tips, palette.INK, 0.7, spec.hub)
    _explain_ends(panel, spec)
    room = min(130, spec.width / 3 + 10)
    placed = panel.label([*spec.arrows, *spec.labels], outward=len(spec.arrows), room=room, hub=spec.hub)
    return sheet, placed[: len(spec.arrows)] if spec.arrows else placed


def _end_lines(spec: Map) -> list[int | None]:
    """The line, counted from the edge, on which each end is explained. On a narrow map, left and right do not share."""
    left, right, bottom, top = spec.ends
    left_line = 1 if spec.narrow and right else 0
    bottom_line = left_line + 1 if left else int(bool(right))
    return [left_line if left else None, 0 if right else None, bottom_line if bottom else None, 0 if top else None]


def _explain_ends(panel: Panel, spec: Map) -> None:
    """Say, along the edges, what lies in each direction."""
    left, bottom, right, top = panel.frame
    room = (right - left) / (1 if spec.narrow else 2) - 20
    corners = (
        ("← {}", left + 4, bottom + 5, "left"),
        ("{} →", right - 4, bottom + 5, "right"),
        ("↓ {}", left + 4, bottom + 5, "left"),
        ("↑ {}", left + 4, top - 11, "left"),
    )
    for meaning, line, (pattern, x, edge, side) in zip(spec.ends, _end_lines(spec), corners, strict=True):
        if line is not None:
            text, y = pattern.format(fitted(meaning, 7.5, room, strong=True)), edge + line * _END_LINE
            width = width_of(text, 7.5, strong=True)
            panel.sheet.text(x, y, text, 7.5, strong=True, ha=side, color=palette.MUTED)
            panel.reserve(x - width * (side == "right"), y - 3, width, 11)
