"""The correlation heat map, for more variables than a table can hold."""

import numpy as np
from matplotlib.colors import Colormap, LinearSegmentedColormap

from reportgen.figures import palette
from reportgen.figures.canvas.lettering import fitted_apart, width_of
from reportgen.figures.canvas.panel import Sheet
from reportgen.figures.scheme import shown
from reportgen.figures.specs import FULL_WIDTH, Heat


def diverging() -> Colormap:
    """From the opposite colour, through white, to the accent."""
    shades = LinearSegmentedColormap.from_list("", [shown(palette.NEGATIVE), "#ffffff", shown(palette.POSITIVE)])
    return shades.with_extremes(bad=palette.GREY)


def draw(spec: Heat) -> tuple[Sheet, list[bool]]:
    count, shades = len(spec.names), diverging()
    cell = float(np.clip(270 / count, 7.6, 11))
    size, side = min(7.0, cell * 0.8), cell * count
    room = FULL_WIDTH - side - 60
    names = fitted_apart(spec.names, size, room)
    left = (FULL_WIDTH - side - 40 + max(width_of(name, size) for name in names)) / 2
    sheet = Sheet(FULL_WIDTH, side + 4)
    frame = np.array([left, 2, left + side, 2 + side])
    sheet.image(shades((spec.matrix[::-1] + 1) / 2, bytes=True), frame)
    for row, name in enumerate(names):
        sheet.text(left - 4, 2 + side - (row + 0.5) * cell - size * 0.35, name, size, ha="right")
    key = np.array([left + side + 12, side - 102, left + side + 19, side - 2])
    sheet.image(shades(np.linspace(0, 1, 41)[:, None], bytes=True), key)
    for text, y in (("−1", key[1]), ("0", (key[1] + key[3]) / 2 - 2.5), ("+1", key[3] - 5)):
        sheet.text(key[2] + 3, y, text, 7, color=palette.MUTED)
    return sheet, []
