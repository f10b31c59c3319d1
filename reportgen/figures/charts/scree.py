"""The scree plot, beside the cumulative share."""

import numpy as np

from reportgen.figures import palette
from reportgen.figures.canvas.panel import Panel, Sheet
from reportgen.figures.specs import Scree


def draw(spec: Scree) -> tuple[Sheet, list[bool]]:
    sheet, bars_frame, line_frame = _layout(spec)
    shares, limits = 100 * spec.shares, 100 * spec.limits
    numbers = np.arange(1, len(shares) + 1)
    ticks = numbers[:: 1 + len(numbers) // 13].tolist()

    bars = Panel(sheet, bars_frame, (0.4, 0, len(shares) + 0.6, 1.08 * max(shares[0], limits.max(initial=0))))
    bars.axis(1, spec.axis_names[1], percent=True, grid=True)
    bars.axis(0, spec.axis_names[0], ticks)
    corners = np.hstack(
        [bars.at(np.column_stack([numbers - 0.38, 0 * shares])), bars.at(np.column_stack([numbers + 0.38, shares]))]
    )
    sheet.boxes(corners[: spec.kept], palette.POSITIVE)
    sheet.boxes(corners[spec.kept :], palette.GREY)
    if len(limits):
        ledges = [
            bars.at([(number - 0.48, limit), (number + 0.48, limit)])
            for number, limit in zip(numbers, limits, strict=False)
        ]
        sheet.strokes(ledges, palette.NEGATIVE, 1.4)

    if spec.cumulative:
        line = Panel(sheet, line_frame, (0.4, 0, len(shares) + 0.6, 103))
        line.axis(1, spec.axis_names[3], [0, 25, 50, 75, 100], percent=True, grid=True)
        line.axis(0, spec.axis_names[2], ticks[:: 1 + len(ticks) // 11])
        target = [(0.4, 100 * spec.target), (len(shares) + 0.6, 100 * spec.target)]
        sheet.strokes([line.at(target)], palette.MUTED, 0.7, linestyle=(0, (3, 2)))
        totals = line.at(np.column_stack([numbers, np.cumsum(shares)]))
        sheet.strokes([totals], palette.GREY, 1.1)
        sheet.markers(totals[spec.kept :], palette.GREY, size=3.6)
        sheet.markers(totals[: spec.kept], palette.POSITIVE, size=4.6)
    return sheet, []


def _layout(spec: Scree) -> tuple[Sheet, list[float], list[float]]:
    """The sheet, and the frames of the bars and of the running total, which a phone has one above the other."""
    right = spec.width - 6
    if not spec.cumulative:
        return Sheet(spec.width, 230), [42, 29, right, 222], []
    if spec.narrow:
        return Sheet(spec.width, 280), [42, 162, right, 272], [42, 29, right, 119]
    split = spec.width * 0.55
    return Sheet(spec.width, 136), [42, 29, split - 8, 128], [split + 40, 29, right, 128]
