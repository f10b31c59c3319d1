"""A panel for each scale, with a bar for each of its items."""

import numpy as np

from reportgen.figures import palette
from reportgen.figures.canvas.lettering import fitted, fitted_apart, width_of
from reportgen.figures.canvas.sheet import Sheet
from reportgen.figures.item_specs import ItemBars, ItemPanel
from reportgen.languages.speech import written

_TITLE_SIZE, _SIZE = 8.5, 7.5
_TITLE_HEIGHT, _LINE, _GAP = 17, 11.5, 14
_LEAST_BAR, _FIGURES = 36, 26
# Longer names than this are questions, which need wide panels.
_SHORT_NAME = 80


def draw(spec: ItemBars) -> tuple[Sheet, list[bool]]:
    longest = max(width_of(bar.name, _SIZE) for panel in spec.panels for bar in panel.bars)
    across = 1 if spec.narrow else _panels_across(len(spec.panels), longest)
    rows = [spec.panels[start : start + across] for start in range(0, len(spec.panels), across)]
    heights = [_TITLE_HEIGHT + _LINE * max(len(each.bars) + bool(each.rest) for each in row) for row in rows]
    sheet = Sheet(spec.width, sum(heights) + _GAP * (len(rows) - 1) + 2)
    width = (spec.width - _GAP * (across - 1)) / across
    top = sheet.height
    for row, height in zip(rows, heights, strict=True):
        for slot, panel in enumerate(row):
            _draw_panel(sheet, panel, slot * (width + _GAP), top, width, min(longest, width - _LEAST_BAR - _FIGURES))
        top -= height + _GAP
    return sheet, []


def _panels_across(panels: int, longest_name: float) -> int:
    """Two rows of panels at most."""
    if panels > 4 or (panels == 3 and longest_name <= _SHORT_NAME):
        return 3
    return 1 if panels <= 2 and longest_name > 2 * _SHORT_NAME else min(panels, 2)


def _draw_panel(sheet: Sheet, panel: ItemPanel, left: float, top: float, width: float, for_names: float) -> None:
    right, start = left + width, left + for_names + 4
    title = fitted(panel.title, _TITLE_SIZE, width - width_of(panel.remark, _TITLE_SIZE) - 6, strong=True)
    sheet.text(left, top - 9, title, _TITLE_SIZE, strong=True)
    sheet.text(right, top - 9, panel.remark, _TITLE_SIZE, ha="right")
    sheet.strokes([np.array([[left, top - 13], [right, top - 13]])], palette.RULE)
    baselines = top - _TITLE_HEIGHT - 8 - _LINE * np.arange(len(panel.bars) + 1)
    names = fitted_apart([bar.name for bar in panel.bars], _SIZE, for_names)
    for bar, name, y in zip(panel.bars, names, baselines.tolist(), strict=False):
        # A pattern loading can pass 1.
        end = start + min(abs(bar.loading), 1) * (right - _FIGURES - start)
        color = palette.GREY if bar.faint else palette.NEGATIVE if bar.loading < 0 else palette.POSITIVE
        sheet.text(left, y, name, _SIZE)
        sheet.boxes(np.array([[start, y - 1, end, y + 6]]), color)
        sheet.text(right, y, written(f"{bar.loading:z.2f}"), _SIZE, ha="right", color=palette.MUTED)
    sheet.text(left, float(baselines[-1]), panel.rest, _SIZE, color=palette.MUTED)
