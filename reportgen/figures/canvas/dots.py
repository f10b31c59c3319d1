"""Markers of several looks, painted so that no look buries the others."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.colors import to_hex, to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from reportgen.arrays import Floats, Ints
from reportgen.figures import palette
from reportgen.figures.scheme import shown
from reportgen.figures.specs import Series

# Shapes of one nominal size differ in weight.
_SIZES = {"s": 0.88, "D": 0.8, "d": 0.95, "*": 1.45, "P": 1.15, "X": 1.15, "p": 1.1} | dict.fromkeys("^v<>", 1.08)
# So few dots of one look hardly hide the ones before them. More layers than this change nothing that can be seen.
_DOTS_IN_A_RUN = 12
_MOST_LAYERS = 40
_COMMANDS = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}


class Run(NamedTuple):
    look: Series
    spots: Floats


class Dots(Artist):
    """Paints its runs in order, as pixels. If it is not rasterized, it leaves an empty group for `elements`."""

    def __init__(self, runs: Sequence[Run], size: float, alpha: float) -> None:
        super().__init__()
        self._runs, self._size, self._opacity = runs, size, round(alpha, 2)

    def elements(self, prefix: str, height: float) -> str:
        """As SVG on a sheet of this `height`, with ids that begin with `prefix`. matplotlib takes ten times as long."""
        ids = {marker: f"{prefix}-{number}" for number, marker in enumerate({run.look.marker: 0 for run in self._runs})}
        shapes = "".join(f'<path id="{name}" d="{_outline(marker, self._size)}"/>' for marker, name in ids.items())
        elements = [f"<defs>{shapes}</defs>"]
        opacity = f' fill-opacity="{self._opacity:g}"' if self._opacity < 1 else ""
        for (_, color, marker), spots in self._runs:
            start, end = f'<use xlink:href="#{ids[marker]}"', f'fill="{to_hex(shown(color))}"{opacity}/>'
            known = spots[np.isfinite(spots).all(axis=1)].tolist()
            elements += [f'{start} x="{x:.2f}" y="{height - y:.2f}" {end}' for x, y in known]
        return "".join(elements)

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: Any) -> None:
        if not self.get_rasterized():
            renderer.open_group("dots", self.get_gid())
            renderer.close_group("dots")
            return
        pen = renderer.new_gc()
        pen.set_linewidth(0)
        pen.set_snap(False)
        for (_, color, marker), spots in self._runs:
            size = renderer.points_to_pixels(self._size * _SIZES.get(marker, 1))
            shape, face = _shape(marker), to_rgba(shown(color), self._opacity)
            outline = shape.get_transform() + Affine2D().scale(size)
            renderer.draw_markers(pen, shape.get_path(), outline, Path(spots), self.get_transform(), face)
        pen.restore()


def interleaved(spots: Floats, members: Ints, series: Sequence[Series]) -> list[Run]:
    """Rows in no group go underneath. The others are dealt into layers, in which the groups take turns to be on top.

    Dealing starts with the top layer, so a small group is not buried.
    """
    sizes = np.bincount(members, minlength=len(series))
    largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    whole = [Run(series[member], spots[members == member]) for member in largest_first]
    runs = [run for run in whole if run.look.color in palette.NEUTRAL]
    groups = [run for run in whole if run.look.color not in palette.NEUTRAL]
    if len(groups) < 2:
        return runs + groups
    layers = min(len(groups[0].spots) // _DOTS_IN_A_RUN + 1, _MOST_LAYERS)
    for layer in reversed(range(layers)):
        in_turn = reversed(groups) if layer % 2 else groups
        runs += [Run(look, own[layer::layers]) for look, own in in_turn if layer < len(own)]
    return runs


@cache
def _shape(marker: str) -> MarkerStyle:
    return MarkerStyle(marker)


@lru_cache
def _outline(marker: str, size: float) -> str:
    """An SVG path around the origin."""
    shape, size = _shape(marker), size * _SIZES.get(marker, 1)
    steps = shape.get_path().iter_segments(shape.get_transform() + Affine2D().scale(size, -size), simplify=False)
    return " ".join(
        "z" if code == Path.CLOSEPOLY else " ".join([_COMMANDS[code], *(f"{number:.2f}" for number in numbers)])
        for numbers, code in steps
    )
