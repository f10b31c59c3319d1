"""A bar for each sample."""

from collections.abc import Sequence

import numpy as np

from reportgen.figures import palette
from reportgen.figures.canvas.lettering import fitted, width_of
from reportgen.figures.canvas.panel import Panel, Sheet, legend_height
from reportgen.figures.sample_specs import SampleBars

_LEFT, _PLOT_HEIGHT = 48, 105
_NAME_SIZE, _LONGEST_NAME = 7, 80


def draw(spec: SampleBars) -> tuple[Sheet, list[bool]]:
    count, named = len(spec.heights), [each for each in spec.series if each.name]
    right = spec.width - 8
    below = room_for_names(spec.names, right - _LEFT)
    bottom = below or 18
    sheet = Sheet(spec.width, bottom + _PLOT_HEIGHT + 6 + legend_height(named, spec.width - _LEFT, spec.legend_title))
    panel = Panel(sheet, (_LEFT, bottom, right, bottom + _PLOT_HEIGHT), (0, 0, count, 1.05 * spec.heights.max()))
    panel.axis(1, spec.axis_names[1], grid=True)
    places = np.arange(count)
    feet, tops = np.column_stack([places + 0.12, 0 * places]), np.column_stack([places + 0.88, spec.heights])
    corners = np.hstack([panel.at(feet), panel.at(tops)])
    for member, series in enumerate(spec.series):
        sheet.boxes(corners[spec.members == member], series.color)
    if below:
        write_names(sheet, spec.names, _LEFT, right, bottom)
    else:
        sheet.text((_LEFT + right) / 2, 5, spec.axis_names[0], ha="center")
    sheet.legend(named, _LEFT, spec.legend_title)
    return sheet, [bool(below)] * count


def room_for_names(names: Sequence[str], width: float) -> float:
    """The height that these names take under columns that share `width`, or 0 if there are too many."""
    pitch = width / len(names)
    if pitch < _NAME_SIZE:
        return 0
    widest = min(max(width_of(name, _NAME_SIZE) for name in names), _LONGEST_NAME)
    return 14 if widest + 3 < pitch else widest + 7


def write_names(sheet: Sheet, names: Sequence[str], left: float, right: float, top: float) -> None:
    pitch = (right - left) / len(names)
    shown = [fitted(name, _NAME_SIZE, _LONGEST_NAME) for name in names]
    level = max(width_of(name, _NAME_SIZE) for name in shown) + 3 < pitch
    for place, name in enumerate(shown):
        x = left + (place + 0.5) * pitch
        if level:
            sheet.text(x, top - 10, name, _NAME_SIZE, ha="center", color=palette.MUTED)
        else:
            sheet.text(x + 0.35 * _NAME_SIZE, top - 4, name, _NAME_SIZE, ha="right", rotation=90, color=palette.MUTED)
