"""The correlation circle."""

import numpy as np

from reportgen.figures import palette
from reportgen.figures.panel import Panel, Sheet, equal_limits
from reportgen.figures.specs import FULL_WIDTH, Circle

_FRAME = (38, 29, FULL_WIDTH - 6, 275)


def draw(spec: Circle) -> tuple[Sheet, list[bool]]:
    sheet = Sheet(FULL_WIDTH, _FRAME[3] + 3)
    reach = np.full(2, 1.12)
    panel = Panel(sheet, _FRAME, equal_limits(-reach, reach, _FRAME[2] - _FRAME[0], _FRAME[3] - _FRAME[1]))
    panel.outline(cross=True)
    for side, name in enumerate(spec.axis_names):
        panel.axis(side, name, [-1, -0.5, 0, 0.5, 1])
    angles = np.linspace(0, 2 * np.pi, 91)
    sheet.strokes([panel.at(np.column_stack([np.cos(angles), np.sin(angles)]))], palette.GREY)
    panel.arrows(np.array([arrow.at for arrow in spec.arrows]), palette.POSITIVE)
    if spec.extras:
        panel.arrows(np.array([arrow.at for arrow in spec.extras]), palette.NEGATIVE, linestyle=(0, (3, 2)))
    labels = [*(extra._replace(color=palette.NEGATIVE) for extra in spec.extras), *spec.arrows]
    return sheet, panel.label(labels, outward=len(labels), room=125)[len(spec.extras) :]
