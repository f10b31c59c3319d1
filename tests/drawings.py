"""Measure an inline SVG figure against its own tick labels, as a reader with a ruler would."""

import base64
import io
import re
from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_rgb
from PIL import Image

SVG = "{http://www.w3.org/2000/svg}"
HREF = "{http://www.w3.org/1999/xlink}href"
TICK = re.compile(r"[−+]?[\d.]+%?")
# Coordinates are written to a hundredth of a point; a tick's place is known only from its label.
PRECISION = 0.25
# A label stands about a line of text from its point, unless a stroke leads there.
LABEL_REACH = 13


class Label(NamedTuple):
    """`at` is halfway up the letters, at the text's anchor."""

    text: str
    at: np.ndarray
    anchor: str
    size: float
    upright: bool

    def distance_to(self, spot):
        half = np.array([0.29 * len(self.text), 0.6]) * self.size
        return np.linalg.norm(np.maximum(np.abs(spot - self.at) - half, 0))


class Dot(NamedTuple):
    at: np.ndarray
    colour: str


class Line(NamedTuple):
    points: np.ndarray
    colour: str
    filled: bool
    dashed: bool


def hue(colour):
    """The word that a caption would use."""
    red, _, blue = to_rgb(colour)
    if abs(red - blue) < 0.15:
        return "grey"
    return "orange" if red > blue else "blue"


class Drawing:
    """Places are in the SVG's points, with y running down the page."""

    def __init__(self, svg):
        self._svg = svg
        self.labels = [_label(text) for text in svg.iter(f"{SVG}text")]
        self.dots = [Dot(_place(use), use.get("fill")) for use in svg.iter(f"{SVG}use")]
        self.lines = [line for path in svg.iter(f"{SVG}path") if not path.get("id") for line in _lines(path)]

    @property
    def panels(self):
        """One for each column of tick labels, from left to right."""
        ticks = [label for label in self.labels if TICK.fullmatch(label.text)]
        lefts = sorted({tick.at[0] for tick in ticks if tick.anchor == "end"})
        return [Panel(self, ticks, left, right) for left, right in zip(lefts, [*lefts[1:], np.inf], strict=True)]

    def legend(self, names):
        """Each name's key is the dot just to its left."""
        return {
            label.text: min(self.dots, key=lambda dot: np.linalg.norm(dot.at - label.at))
            for label in self.labels
            if label.text in names
        }

    def points_to(self, label, spot):
        if label.distance_to(spot) < LABEL_REACH:
            return True
        strokes = [line.points for line in self.lines if len(line.points) == 2]
        return any(np.linalg.norm(start - spot) < 5 and label.distance_to(end) < 6 for start, end in strokes)

    def colour_reader(self):
        """A function from a place to the colour of the embedded picture there, and the picture's left edge."""
        (image,) = self._svg.iter(f"{SVG}image")
        pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(image.get(HREF).split(",")[1]))).convert("RGB"))
        size = np.array([float(image.get("width")), float(image.get("height"))])
        # matplotlib stores the picture upside down, and turns it back with this transform.
        shift = float(re.fullmatch(r"scale\(1 -1\) translate\(0 (\S+)\)", image.get("transform"))[1])

        def colour_at(x, y):
            column, row = ((np.array([x, -y - shift]) - _place(image)) / size * pixels.shape[1::-1]).astype(int)
            return pixels[row, column] / 255

        return colour_at, _place(image)[0]


class Panel:
    """A pair of axes, and what is drawn on them."""

    def __init__(self, drawing, ticks, left, right):
        ticks = [tick for tick in ticks if left <= tick.at[0] < right]
        across = _ruler([tick for tick in ticks if tick.anchor == "middle"], 0)
        up = _ruler([tick for tick in ticks if tick.anchor == "end"], 1)
        self.unit, self.origin = np.column_stack([across, up])
        self.dots = [dot for dot in drawing.dots if left < dot.at[0] < right]
        self.lines = [line for line in drawing.lines if left < line.points[:, 0].mean() < right]

    def spot(self, values):
        return self.origin + np.asarray(values, float) * self.unit

    def values(self, spots):
        return (np.asarray(spots) - self.origin) / self.unit

    def dot_at(self, values):
        spot = self.spot(values)
        nearest = self.dots[np.linalg.norm([dot.at - spot for dot in self.dots], axis=1).argmin()]
        assert np.linalg.norm(nearest.at - spot) < PRECISION, f"nothing is drawn at {values}"
        return nearest

    @property
    def arrowheads(self):
        """Filled triangles, as dots at their tips."""
        return [Dot(line.points[0], line.colour) for line in self.lines if line.filled and len(line.points) == 4]


def _ruler(ticks, side):
    values = [float(tick.text.replace("−", "-").rstrip("%")) for tick in ticks]
    places = [tick.at[side] for tick in ticks]
    fit = np.polyfit(values, places, 1)
    assert np.abs(np.polyval(fit, values) - places).max() < PRECISION, "the ticks are not evenly spaced"
    return fit


def _place(element):
    return np.array([float(element.get("x")), float(element.get("y"))])


def _label(text):
    size = float(text.get("font-size").removesuffix("px"))
    at = _place(text) - [0, 0.35 * size]
    return Label("".join(text.itertext()), at, text.get("text-anchor"), size, "rotate" not in text.get("transform", ""))


def _lines(path):
    filled = path.get("fill") != "none"
    for piece in path.get("d", "").split("M")[1:]:
        points = np.array(re.findall(r"-?[\d.]+", piece), float).reshape(-1, 2)
        yield Line(points, path.get("fill" if filled else "stroke"), filled, "stroke-dasharray" in path.attrib)
