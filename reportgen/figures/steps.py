"""How PCA works: the cloud, its two axes, the projections."""

import numpy as np

from reportgen.figures import palette
from reportgen.figures.panel import Panel, Sheet
from reportgen.figures.specs import FULL_WIDTH, Label, Steps

_SIDE = 142


def draw(spec: Steps) -> tuple[Sheet, list[bool]]:
    sheet = Sheet(FULL_WIDTH, _SIDE + 34)
    first = np.array([1, 1 if spec.r >= 0 else -1]) / np.sqrt(2)
    second = np.array([-first[1], first[0]])
    reach = max(float(np.abs(spec.points).max()) * 1.12, 2.4)
    for step, title in enumerate(spec.titles):
        left = 17 + step * (_SIDE + 18)
        panel = Panel(sheet, (left, 17, left + _SIDE, 17 + _SIDE), (-reach, -reach, reach, reach))
        sheet.text(left, _SIDE + 24, title, strong=True)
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
