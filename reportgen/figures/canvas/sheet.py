"""A figure whose parts are placed in points, so that the box of every label is known before anything is rendered."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from reportgen.arrays import Floats
from reportgen.figures import palette
from reportgen.figures.canvas.dots import Dots, Run
from reportgen.figures.canvas.legend import LINE, legend_entries
from reportgen.figures.canvas.lettering import shaping_font
from reportgen.figures.scheme import shown
from reportgen.figures.specs import Series
from reportgen.figures.theme import RASTER_DPI, TEXT_SIZE, export

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


class Sheet:
    """A figure whose coordinates are points from its lower left corner."""

    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure(figsize=(width / 72, height / 72), frameon=False)
        self.width, self.height, self.dpi = width, height, RASTER_DPI
        self._lettering: list[str] = []
        self._dots: list[Dots] = []
        self._points = Affine2D().scale(1 / 72) + self.figure.dpi_scale_trans

    def text(self, x: float, y: float, text: str, size: float = TEXT_SIZE, strong: bool = False, **style: Any) -> None:
        """`y` is the baseline."""
        style["color"] = shown(style.get("color", palette.INK))
        # WeasyPrint sets SVG text letter by letter, left to right, so joined scripts are drawn as outlines.
        if family := shaping_font(text):
            style |= {"path_effects": [Normal()], "family": [family, "Inter"]}
            strong = False
        if style.keys() <= {"color", "ha", "rotation"} and text.isprintable():
            self._letter(x, y, text, size, strong, **style)
        else:
            # By name, since matplotlib 3.10 cannot write a numeric weight to SVG.
            weight = "semibold" if strong else "normal"
            self._add(Text(x, y, text, size=size, weight=weight, rotation_mode="anchor", **style))

    def strokes(
        self, lines: Sequence[Floats] | Floats, color: str, width: float = 0.6, fill: str | None = None, **style: Any
    ) -> None:
        """Several polylines as one path."""
        if len(lines):
            path = Path.make_compound_path(*(Path(np.asarray(line, float)) for line in lines))
            self._add(
                PathPatch(path, edgecolor=shown(color), facecolor=shown(fill or "none"), linewidth=width, **style)
            )

    def boxes(self, corners: Floats, color: str) -> None:
        """Filled rectangles, each given as left, bottom, right, top."""
        self.strokes(corners[:, [[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]]], "none", 0, fill=color)

    def markers(self, points: Floats, color: str, marker: str = "o", size: float = 4.5, **style: Any) -> None:
        if style.keys() <= {"alpha"}:
            self.dots([Run(Series("", color, marker), points)], size, style.get("alpha", 1))
        else:
            style = {"markeredgewidth": 0, **style}
            self._add(Line2D(*points.T, linestyle="", marker=marker, markersize=size, color=shown(color), **style))

    def dots(self, runs: Sequence[Run], size: float, alpha: float, as_pixels: bool = False) -> None:
        dots = Dots([run for run in runs if len(run.spots)], size, alpha)
        dots.set_rasterized(as_pixels)
        if not as_pixels:
            dots.set_gid(f"dots-{len(self._dots)}")
            self._dots.append(dots)
        self._add(dots)

    def image(self, pixels: np.ndarray, frame: Floats) -> None:
        image = BboxImage(
            TransformedBbox(Bbox(frame.reshape(2, 2)), self._points), interpolation="nearest", origin="lower"
        )
        image.set_data(pixels)
        # Its cells are coarse already, and fewer pixels compress sooner.
        self.dpi = 100
        self.figure.add_artist(image)

    def legend(self, series: Sequence[Series], left: float, title: str = "", below: float = 0) -> None:
        """At the top of the sheet, or so far `below` it."""
        for text, look, x, row in legend_entries(series, self.width - left, title):
            y = self.height - below - 9 - row * LINE
            if look:
                self.markers(np.array([[left + x + 3, y + 2.8]]), look.color, look.marker, 5.5)
                self.text(left + x + 10, y, text)
            else:
                self.text(left + x, y, text, strong=True)

    def svg(self, salt: str) -> str:
        """Call this inside `themed`, with the same `salt`. Plain letters lie on top of all else."""
        svg = export(self.figure, salt, self.dpi)
        for dots in self._dots:
            svg = svg.replace(f'<g id="{dots.get_gid()}"/>', dots.elements(f"{salt}-{dots.get_gid()}", self.height))
        return svg.removesuffix("</svg>") + "".join(self._lettering) + "</svg>"

    def _letter(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        strong: bool,
        color: str,
        ha: str = "left",
        rotation: float = 0,
    ) -> None:
        """The element that matplotlib would write. Laying the text out first would double a figure's time."""
        if not text:
            return
        y = self.height - y
        look = f'font-size="{size:g}px" text-anchor="{_ANCHORS[ha]}" fill="{escape(color)}"'
        if strong:
            look += ' font-weight="600"'
        if rotation:
            look += f' transform="rotate({-rotation:g} {x:.2f} {y:.2f})"'
        self._lettering.append(f'<text {look} x="{x:.2f}" y="{y:.2f}">{escape(text, quote=False)}</text>')

    def _add(self, artist: Any) -> None:
        artist.set_transform(self._points)
        artist.set_zorder(1)
        artist.set_clip_on(False)
        self.figure.add_artist(artist)
