"""How PCA works: the cloud, its two axes, the projections."""

import numpy as np

from reportgen.figures import palette
from reportgen.figures.canvas.panel import Panel, Sheet
from reportgen.figures.specs import Label, Steps

_MARGIN = 17


def draw(spec: Steps) -> tuple[Sheet, list[bool]]:
    in_a_row = 2 if spec.narrow else 3
    across = spec.width / in_a_row
    size = across - _MARGIN - 1
    down = size + 2 * _MARGIN
    sheet = Sheet(spec.width, down * (2 if spec.narrow else 1))
    first = np.array([1, 1 if spec.r >= 0 else -1]) / np.sqrt(2)
    second = np.array([-first[1], first[0]])
    reach = max(float(np.abs(spec.points).max()) * 1.12, 2.4)
    for step, title in enumerate(spec.titles):
        row, column = divmod(step, in_a_row)
        left, bottom = _MARGIN + column * across, sheet.height - (row + 1) * down + _MARGIN
        panel = Panel(sheet, (left, bottom, left + size, bottom + size), (-reach, -reach, reach, reach))
        sheet.text(left, bottom + size + 7, title, strong=True)
        panel.outline(cross=step == 0)
        if step == 0:
            for side, name in enumerate(spec.axis_names):
                panel.axis(side, name, [])
        if step == 2:
            shadows = np.outer(spec.points @ first, first)
            sheet.strokes([panel.at([-first * reach * 1.41, first * reach * 1.41])], palette.POSITIVE, 0.9)
            sheet.strokes(np.stack([panel.at(spec.points), panel.at(shadows)], axis=1), palette.GREY, 0.5)
            sheet.markers(panel.at(shadows), palette.POSITIVE, size=3.2)
        sheet.markers(panel.at(spec.points), palette.GREY if step else palette.INK, size=3.2)
        if step == 1:
            tips = np.array([first * np.sqrt(1 + abs(spec.r)), second * max(np.sqrt(1 - abs(spec.r)), 0.12)]) * 1.9
            colors = palette.POSITIVE, palette.NEGATIVE
            for tip, color in zip(tips, colors, strict=True):
                panel.arrows(tip, color, 1.4)
            panel.label(
                [Label(spec.arrow_names[index], tips[index], True, True, colors[index]) for index in (0, 1)], outward=2
            )
    return sheet, []
