"""Score plots and biplots."""

import numpy as np

from reportgen.figures import palette
from reportgen.figures.lettering import fitted, width_of
from reportgen.figures.panel import Panel, Sheet, equal_limits, legend_height
from reportgen.figures.specs import Map

_LEFT, _BOTTOM = 38, 29


def draw(spec: Map) -> tuple[Sheet, list[bool]]:
    tips = np.array([arrow.at for arrow in spec.arrows]).reshape(-1, 2)
    everything = np.concatenate([spec.points, tips, *(outline for _, outline in spec.ellipses)])
    low, high = everything.min(axis=0), everything.max(axis=0)
    margin = np.maximum((high - low) * 0.09, (high - low).max() * 0.045) + 1e-300
    low, high = low - margin, high + margin
    width = spec.width - _LEFT - 6
    # Equal units leave a flat cloud in a mostly empty frame, unless the frame flattens with it.
    height = float(
        np.clip(width * (high - low)[1] / (high - low)[0] + 24 * any(spec.ends), 0.5 * spec.tallest, spec.tallest)
    )
    legend = spec.series if spec.legend and len(spec.series) > 1 else ()
    sheet = Sheet(spec.width, _BOTTOM + height + 3 + legend_height(legend, width))
    sheet.legend(legend, _LEFT)
    inset = (high - low)[1] * 14 / height * np.array([0, 1]) * any(spec.ends)
    panel = Panel(
        sheet, (_LEFT, _BOTTOM, _LEFT + width, _BOTTOM + height), equal_limits(low - inset, high + inset, width, height)
    )
    panel.outline(cross=True)
    panel.axis(0, spec.axis_names[0])
    if not spec.strip:
        panel.axis(1, spec.axis_names[1])
    panel.scatter(spec.points, spec.members, spec.series, faint=bool(spec.arrows))
    for member, outline in spec.ellipses:
        sheet.strokes([panel.at(outline)], spec.series[member].color, 0.9)
    if rings := [label.at for label in spec.labels if label.strong]:
        sheet.markers(panel.at(rings), palette.INK, size=9, markerfacecolor="none", markeredgewidth=1)
    if spec.arrows:
        panel.arrows(tips, palette.INK, 0.7)
    _explain_ends(panel, spec)
    placed = panel.label([*spec.arrows, *spec.labels], outward=len(spec.arrows), room=min(130, spec.width / 3))
    return sheet, placed[: len(spec.arrows)] if spec.arrows else placed


def _explain_ends(panel: Panel, spec: Map) -> None:
    """Say, along the edges, what lies in each direction."""
    left, bottom, right, top = panel.frame
    half = (right - left) / 2 - 8
    corners = (
        ("← {}", left + 4, bottom + 5, "left"),
        ("{} →", right - 4, bottom + 5, "right"),
        ("↓ {}", left + 4, bottom + 17, "left"),
        ("↑ {}", left + 4, top - 11, "left"),
    )
    for meaning, (pattern, x, y, side) in zip(spec.ends, corners, strict=True):
        if meaning:
            text = pattern.format(fitted(meaning, 7.5, half - 12, strong=True))
            width = width_of(text, 7.5, strong=True)
            panel.sheet.text(x, y, text, 7.5, strong=True, ha=side, color=palette.MUTED)
            panel.reserve(x - width * (side == "right"), y - 3, width, 11)
