"""Three parts of a whole, in a triangle."""

import numpy as np

from reportgen.figures import palette
from reportgen.figures.canvas.lettering import fitted
from reportgen.figures.canvas.panel import Panel, Sheet, legend_height
from reportgen.figures.sample_specs import Ternary
from reportgen.figures.theme import TEXT_SIZE

_SIDE, _MARGIN = 210, 16
# Beside each lower corner, for half of its name.
_ROOM_FOR_A_NAME = 30
# Where each part is the whole: left, top and right.
_CORNERS = np.array([[0, 0], [1 / 2, np.sqrt(3) / 2], [1, 0]])
_GRID = (0.2, 0.4, 0.6, 0.8)


def draw(spec: Ternary) -> tuple[Sheet, list[bool]]:
    side = min(_SIDE, spec.width - 2 * _ROOM_FOR_A_NAME)
    named, left, height = [each for each in spec.series if each.name], (spec.width - side) / 2, side * _CORNERS[1, 1]
    sheet = Sheet(spec.width, height + 2 * _MARGIN + legend_height(named, spec.width - left, spec.legend_title))
    panel = Panel(sheet, (left, _MARGIN, left + side, _MARGIN + height), (0, 0, 1, _CORNERS[1, 1]))
    grid = [
        panel.at(share * _CORNERS[part] + (1 - share) * np.delete(_CORNERS, part, axis=0))
        for part in range(3)
        for share in _GRID
    ]
    sheet.strokes(grid, palette.RULE, 0.4)
    sheet.strokes([panel.at(_CORNERS[[0, 1, 2, 0]])], palette.MUTED)
    sheet.strokes([panel.at(spec.path @ _CORNERS)], palette.INK, 0.9)
    panel.scatter(spec.shares @ _CORNERS, spec.members, spec.series)
    for name, (x, y), rise in zip(spec.names, panel.at(_CORNERS), (-11, 5, -11), strict=True):
        sheet.text(x, y + rise, fitted(name, TEXT_SIZE, 2 * min(left, side / 2), True), strong=True, ha="center")
    sheet.legend(named, left, spec.legend_title)
    return sheet, []
