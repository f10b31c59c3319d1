"""Each row's T² against its Q, with their limits."""

import numpy as np

from reportgen.figures import palette
from reportgen.figures.canvas.panel import Panel, Sheet
from reportgen.figures.specs import Distances, Series

_LEFT, _BOTTOM, _TOP = 44, 29, 170
_SERIES = (Series("", palette.GREY, "o"), Series("", palette.NEGATIVE, "D"))


def draw(spec: Distances) -> tuple[Sheet, list[bool]]:
    sheet = Sheet(spec.width, _TOP + 4)
    right, top = np.maximum(spec.points.max(axis=0), [limit or 0 for limit in spec.limits]) * [1.08, 1.14]
    panel = Panel(sheet, (_LEFT, _BOTTOM, spec.width - 6, _TOP), (-0.015 * right, -0.04 * top, right, top))
    panel.outline()
    for side, name in enumerate(spec.axis_names):
        panel.axis(side, name)
    across, up = spec.limits
    fences = []
    if across:
        fences.append([(across, panel.limits[1]), (across, top)])
    if up:
        fences.append([(panel.limits[0], up), (right, up)])
    sheet.strokes([panel.at(fence) for fence in fences], palette.NEGATIVE, 0.7, linestyle=(0, (3, 2)))
    for flagged in (False, True):
        chosen = spec.points[spec.flagged == flagged]
        panel.scatter(chosen, np.full(len(chosen), int(flagged)), _SERIES)
    return sheet, panel.label(spec.labels)
