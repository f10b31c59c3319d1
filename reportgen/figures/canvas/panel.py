"""A plotting area on a figure, addressed in points, so that labels can be placed before anything is rendered."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.ticker import MaxNLocator

from reportgen.arrays import Floats, Ints
from reportgen.figures import palette, scheme
from reportgen.figures.canvas.dots import interleaved
from reportgen.figures.canvas.label_layout import Request, place
from reportgen.figures.canvas.legend import legend_height
from reportgen.figures.canvas.lettering import fitted, fitted_apart, width_of
from reportgen.figures.canvas.sheet import Sheet
from reportgen.figures.specs import MOST_DOTS, Label, Series
from reportgen.figures.theme import LABEL_SIZE, TEXT_SIZE, themed
from reportgen.languages.speech import notation, written

__all__ = ["Panel", "Sheet", "equal_limits", "legend_height", "warm_up"]

_MOST_VECTOR_DOTS = 1500
_MOST_OBSTACLES = 1500

# The width of the ring around a highlighted point.
RING = 9


class Panel:
    """`frame` is the area on the sheet and `limits` the data that it spans, both as left, bottom, right, top."""

    def __init__(self, sheet: Sheet, frame: Sequence[float], limits: Sequence[float] | Floats) -> None:
        self.sheet, self.frame, self.limits = sheet, np.array(frame, float), np.array(limits, float)
        self._scale = (self.frame[2:] - self.frame[:2]) / (self.limits[2:] - self.limits[:2])
        self._dots: Floats = np.empty((0, 2))
        self._lines: Floats = np.empty((0, 2))
        self._taken: list[Floats] = []

    def at(self, points: Any) -> Floats:
        return np.asarray(self.frame[:2] + (np.asarray(points, float) - self.limits[:2]) * self._scale)

    def outline(self, cross: bool = False) -> None:
        left, bottom, right, top = self.frame
        lines = [self.frame[[[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]]]]
        x, y = self.at([0, 0])
        if cross and left < x < right:
            lines.append(np.array([[x, bottom], [x, top]]))
        if cross and bottom < y < top:
            lines.append(np.array([[left, y], [right, y]]))
        self.sheet.strokes(lines, palette.RULE)

    def axis(
        self,
        side: int,
        name: str,
        ticks: Sequence[float] | Floats | None = None,
        percent: bool = False,
        grid: bool = False,
    ) -> None:
        """Ticks and a name along the bottom (`side` 0) or the left (1)."""
        left, bottom, right, top = self.frame
        low, high = self.limits[side], self.limits[side + 2]
        length = self.frame[side + 2] - self.frame[side]
        if ticks is None:
            ticks = MaxNLocator(
                max(2, int(length / (24 if side else 48 if length > 200 else 32))), steps=[1, 2, 5, 10]
            ).tick_values(low, high)
        shown = [tick for tick in ticks if low <= tick <= high]
        pattern = notation().percent if percent else "{}"
        texts = [pattern.format(tick_text(tick, max(map(abs, shown)))) for tick in shown]
        marks = []
        for tick, text in zip(shown, texts, strict=True):
            x, y = self.at([tick, tick])
            if side:
                marks.append([[left - 2.5, y], [right if grid else left, y]])
                self.sheet.text(left - 5, y - 2.5, text, 7, ha="right", color=palette.MUTED)
            else:
                marks.append([[x, bottom - 2.5], [x, bottom]])
                self.sheet.text(x, bottom - 11, text, 7, ha="center", color=palette.MUTED)
        self.sheet.strokes(np.array(marks), palette.RULE)
        # An upright name may run past its frame by the margin above.
        name = fitted(name, TEXT_SIZE, length + side * 2 * min(self.sheet.height - top, 8))
        if name and side:
            widest = max((width_of(text, 7) for text in texts), default=0)
            self.sheet.text(max(left - widest - 11, 8), (bottom + top) / 2, name, ha="center", rotation=90)
        elif name:
            self.sheet.text((left + right) / 2, bottom - (24 if shown else 12), name, ha="center")

    def scatter(self, points: Floats, members: Ints, series: Sequence[Series], faint: bool = False) -> None:
        spots = self.at(points)
        self._dots = np.concatenate([self._dots, spots[:: len(spots) // _MOST_OBSTACLES + 1]])
        if len(spots) > MOST_DOTS:
            return self._density(spots, members, series, faint)
        size = float(np.interp(len(spots), [30, 300, 3000], [5.2, 4, 2.3]))
        alpha = float(np.interp(len(spots), [50, 1000], [0.95, 0.65])) * (0.55 if faint else 1)
        self.sheet.dots(interleaved(spots, members, series), size, alpha, len(spots) > _MOST_VECTOR_DOTS)
        return None

    def arrows(self, tips: Floats, color: str, width: float = 0.8, hub: Sequence[float] = (0, 0), **style: Any) -> None:
        origin, ends = self.at(hub), self.at(tips).reshape(-1, 2)
        lengths = np.maximum(np.linalg.norm(ends - origin, axis=1, keepdims=True), 1e-9)
        back = (origin - ends) / lengths * np.minimum(lengths, 4.5)
        across = back[:, ::-1] * [0.38, -0.38]
        self.sheet.strokes([np.array([origin, end]) for end in ends + back], color, width, **style)
        self.sheet.strokes(
            np.stack([ends, ends + back + across, ends + back - across, ends], axis=1), "none", 0, fill=color
        )
        along = [np.linspace(end, origin, int(length / 5) + 2) for end, length in zip(ends, lengths[:, 0], strict=True)]
        self._lines = np.concatenate([self._lines, *along])

    def avoid(self, spots: Floats) -> None:
        """Keep labels off these points of the sheet, where there is room."""
        self._lines = np.concatenate([self._lines, spots])

    def reserve(self, left: float, bottom: float, width: float, height: float) -> None:
        self._taken.append(np.array([left, bottom, left + width, bottom + height]))

    def label(
        self, labels: Sequence[Label], outward: int = 0, room: float = 120, hub: Sequence[float] = (0, 0)
    ) -> list[bool]:
        """Draw the labels that fit, and say which did. The first `outward` of them stand at the tips of arrows."""
        texts = fitted_apart([label.text for label in labels], LABEL_SIZE, room, any(label.strong for label in labels))
        requests = []
        for index, (label, text) in enumerate(zip(labels, texts, strict=True)):
            shaft = label.at - np.asarray(hub)
            size = width_of(text, LABEL_SIZE, label.strong), LABEL_SIZE * 1.25
            direction = shaft / max(float(np.linalg.norm(shaft)), 1e-12) if index < outward else None
            ring = RING / 2 if label.strong and direction is None else 0
            requests.append(Request(self.at(label.at), size, label.needed, direction, ring))
        spots = place(requests, self.frame, self._dots, self._lines, self._taken)
        leaders = [
            np.array([request.anchor, spot.leader])
            for request, spot in zip(requests, spots, strict=True)
            if spot and spot.leader is not None
        ]
        self.sheet.strokes(leaders, palette.MUTED, 0.4)
        placed = [(label, text, spot.box) for label, text, spot in zip(labels, texts, spots, strict=True) if spot]
        if placed:
            self.sheet.boxes(np.array([box for _, _, box in placed]), "#ffffffb8")
        for label, text, (left, bottom, right, _) in placed:
            self.sheet.text(
                (left + right) / 2,
                bottom + LABEL_SIZE * 0.27,
                text,
                LABEL_SIZE,
                label.strong,
                ha="center",
                color=label.color or palette.INK,
            )
        return [spot is not None for spot in spots]

    def _density(self, spots: Floats, members: Ints, series: Sequence[Series], faint: bool) -> None:
        """Each cell takes the average colour of its rows, darker the more of them there are."""
        columns, rows = ((self.frame[2:] - self.frame[:2]) / 2.2).astype(int)
        x, y = np.clip((spots - self.frame[:2]) / (self.frame[2:] - self.frame[:2]), 0, 1 - 1e-9).T
        cells = (y * rows).astype(int) * columns + (x * columns).astype(int)
        counts = np.bincount(cells, minlength=rows * columns)
        colors = np.array([to_rgb(scheme.shown(entry.color)) for entry in series])[members]
        mixed = [np.bincount(cells, channel, rows * columns) / np.maximum(counts, 1) for channel in colors.T]
        opacity = (counts > 0) * (0.35 + 0.65 * np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 2)))
        pixels = np.column_stack([*mixed, opacity * (0.55 if faint else 1)]).reshape(rows, columns, 4)
        self.sheet.image((pixels * 255).astype(np.uint8), self.frame)


def warm_up() -> None:
    """Draw something, so that fonts and backends are loaded before the real figures arrive."""
    with themed(""):
        sheet = Sheet(20, 20)
        for strong in (False, True):
            width_of("0", TEXT_SIZE, strong)
        sheet.markers(np.zeros((1, 2)), palette.INK)
        sheet.image(np.zeros((1, 1, 4), np.uint8), np.array([0.0, 0, 9, 9]))
        sheet.svg("")


def equal_limits(low: Floats, high: Floats, width: float, height: float) -> Floats:
    """Limits that hold these corners, widened so that a unit is as long on both axes."""
    size = np.array([width, height])
    half = np.max((high - low) / size) * size / 2
    return np.concatenate([(low + high) / 2 - half, (low + high) / 2 + half])


def tick_text(tick: float, largest: float) -> str:
    if abs(tick) < largest * 1e-9 or not tick:
        return "0"
    for size, letter in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if 1e15 > largest >= size * (10 if letter == "k" else 1):
            return written(f"{tick / size:g}{letter}")
    return written(f"{tick:g}")
