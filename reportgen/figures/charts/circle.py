"""The correlation circle."""

import numpy as np

from reportgen.figures import palette
from reportgen.figures.canvas.panel import Panel, Sheet, equal_limits
from reportgen.figures.specs import Circle

_LEFT, _BOTTOM, _TALLEST = 38, 29, 215


def draw(spec: Circle) -> tuple[Sheet, list[bool]]:
    width = spec.width - _LEFT - 6
    # A narrow figure has no room beside the circle, so its labels get some above and below.
    height = min(_TALLEST, width + 40)
    sheet = Sheet(spec.width, _BOTTOM + height + 3)
    reach = np.full(2, 1.12)
    panel = Panel(sheet, (_LEFT, _BOTTOM, _LEFT + width, _BOTTOM + height), equal_limits(-reach, reach, width, height))
    panel.outline(cross=True)
    for side, name in enumerate(spec.axis_names):
        panel.axis(side, name, [-1, -0.5, 0, 0.5, 1])
    angles = np.linspace(0, 2 * np.pi, 91)
    sheet.strokes([panel.at(np.column_stack([np.cos(angles), np.sin(angles)]))], palette.GREY)
    panel.arrows(np.array([arrow.at for arrow in spec.arrows]), palette.POSITIVE)
    if spec.extras:
        panel.arrows(np.array([arrow.at for arrow in spec.extras]), palette.NEGATIVE, linestyle=(0, (3, 2)))
    labels = [*(extra._replace(color=palette.NEGATIVE) for extra in spec.extras), *spec.arrows]
    return sheet, panel.label(labels, outward=len(labels), room=90 if spec.narrow else 125)[len(spec.extras) :]
