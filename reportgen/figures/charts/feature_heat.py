"""A heat map of features by samples."""

import numpy as np
from matplotlib.colors import to_rgba_array

from reportgen.figures import palette
from reportgen.figures.canvas.legend import legend_height
from reportgen.figures.canvas.lettering import fitted, width_of
from reportgen.figures.canvas.sheet import Sheet
from reportgen.figures.charts.heat import diverging
from reportgen.figures.charts.sample_bars import room_for_names, write_names
from reportgen.figures.sample_specs import FeatureHeat
from reportgen.figures.scheme import shown
from reportgen.figures.theme import TEXT_SIZE
from reportgen.languages.speech import written

_CELL, _NAME_SIZE, _LONGEST_NAME = 8.5, 7, 150
_GAP = 4
_KEY_WIDTH = 52


def draw(spec: FeatureHeat) -> tuple[Sheet, list[bool]]:
    # As is usual for expression, the warm colour is the high one.
    shades = diverging().reversed()
    right = spec.width - _KEY_WIDTH
    names = [fitted(name, _NAME_SIZE, min(_LONGEST_NAME, spec.width / 3)) for name in spec.features]
    left = max(60, *(width_of(name, _NAME_SIZE) + 6 for name in names))
    below = room_for_names(spec.samples, right - left) or 2
    legends = [legend_height(series, spec.width - left, name) for name, series, _ in spec.strips]
    above = sum(legends) + len(legends) * (_CELL + 1)
    sheet = Sheet(spec.width, below + len(names) * _CELL + (len(spec.blocks) + 1) * _GAP + above)

    y = sheet.height
    for (name, series, _), height in zip(spec.strips, legends, strict=True):
        sheet.legend([each._replace(marker="s") for each in series], left, name, below=sheet.height - y)
        y -= height
    y -= _GAP
    for name, series, members in spec.strips:
        _cells(sheet, to_rgba_array([shown(each.color) for each in series])[members][None], left, right, y)
        sheet.text(left - 4, y - _CELL + 2, fitted(name, _NAME_SIZE, left - 4), _NAME_SIZE, ha="right")
        y -= _CELL + 1

    first, key_top = 0, y - _GAP
    for title, size in spec.blocks:
        y -= _GAP
        _cells(sheet, shades(spec.values[first : first + size] / spec.reach / 2 + 0.5), left, right, y)
        for row, name in enumerate(names[first : first + size]):
            sheet.text(left - 4, y - (row + 1) * _CELL + 2, name, _NAME_SIZE, ha="right")
        title = fitted(title, TEXT_SIZE, size * _CELL)
        sheet.text(right + 4, y - size * _CELL / 2, title, ha="center", rotation=270)
        first, y = first + size, y - size * _CELL
    named = below > 2
    if named:
        write_names(sheet, spec.samples, left, right, y)

    key = np.array([right + 20, max(key_top - 80, y), right + 27, key_top])
    sheet.image(shades(np.linspace(0, 1, 41)[:, None], bytes=True), key)
    reach = written(f"{spec.reach:g}")
    for text, at in ((f"−{reach}", key[1]), ("0", key[[1, 3]].mean() - 2.5), (f"+{reach}", key[3] - 5)):
        sheet.text(key[2] + 3, at, text, 7, color=palette.MUTED)
    return sheet, [named] * len(spec.samples)


def _cells(sheet: Sheet, colors: np.ndarray, left: float, right: float, top: float) -> None:
    """`colors` has shape (rows, columns, 4), from the top down."""
    sheet.image((255 * colors[::-1]).astype(np.uint8), np.array([left, top - len(colors) * _CELL, right, top]))
