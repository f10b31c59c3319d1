"""Scores against sequencing depth, a small panel for each component."""

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from reportgen.arrays import Floats
from reportgen.figures import palette
from reportgen.figures.canvas.lettering import fitted
from reportgen.figures.canvas.panel import Panel, Sheet, legend_height, tick_text
from reportgen.figures.sample_specs import DepthPanels
from reportgen.figures.theme import TEXT_SIZE

_ACROSS, _CELL_HEIGHT, _LEFT = 3, 112, 30
_MOST_TICKS = 4


def draw(spec: DepthPanels) -> tuple[Sheet, list[bool]]:
    count, named = len(spec.titles), [each for each in spec.series if each.name]
    lines = -(-count // (2 if spec.narrow else _ACROSS))
    across = -(-count // lines)
    width = spec.width / max(across, 2)
    sheet = Sheet(spec.width, 12 + lines * _CELL_HEIGHT + legend_height(named, spec.width - _LEFT, spec.legend_title))
    depths, ticks = np.log(spec.depths), _ticks(spec.depths)
    for index, title in enumerate(spec.titles):
        left, bottom = index % across * width + _LEFT, 12 + (lines - 1 - index // across) * _CELL_HEIGHT + 18
        points = np.column_stack([depths, spec.scores[:, index]])
        margin = 0.08 * np.ptp(points, axis=0)
        frame = (left, bottom, left + width - _LEFT - 8, bottom + _CELL_HEIGHT - 34)
        panel = Panel(sheet, frame, [*points.min(axis=0) - margin, *points.max(axis=0) + margin])
        panel.outline()
        panel.axis(1, "")
        for tick in ticks:
            x = panel.at([np.log(tick), 0])[0]
            sheet.strokes([np.array([[x, bottom - 2.5], [x, bottom]])], palette.RULE)
            sheet.text(x, bottom - 11, tick_text(tick, 10 * tick), 7, ha="center", color=palette.MUTED)
        panel.scatter(points, spec.members, spec.series)
        sheet.text(left, frame[3] + 4, fitted(title, TEXT_SIZE, frame[2] - left))
    sheet.text((_LEFT + across * width) / 2, 4, fitted(spec.axis_name, TEXT_SIZE, spec.width - _LEFT), ha="center")
    sheet.legend(named, _LEFT, spec.legend_title)
    return sheet, []


def _ticks(depths: Floats) -> Floats:
    """Round numbers, evenly spaced in their logarithms where the range allows."""
    low, high = depths.min(), depths.max()
    locators = [LogLocator(subs=(1, 2, 5)), LogLocator(subs=(1, 3)), LogLocator(), LogLocator(100), MaxNLocator(3)]
    for locator in locators:
        ticks = np.array([tick for tick in locator.tick_values(low, high) if low <= tick <= high])
        if 2 <= len(ticks) <= _MOST_TICKS:
            break
    return ticks
