"""Fit the palette to the page's own `--accent` and `--opposite`.

Figures are planned in the palette's colours. Whatever paints one asks `shown` what it has become.
"""

from __future__ import annotations

import colorsys
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from reportgen.figures import palette
from reportgen.frozen import frozen

if TYPE_CHECKING:
    # The helper process is forked after this module is loaded, and must be before NumPy is.
    from reportgen.figures.specs import Drawing

# Colours nearer than this in RGB, from 0 to 1, pass for one another as small dots.
_ALIKE = 0.35
# For a group whose colour is too like the accent, when our own accent is in use as the opposite.
_SPARE = "#00585e"
# Each hue's name, up to so many degrees on the colour wheel.
_HUES = {14: "red", 45: "orange", 68: "yellow", 165: "green", 188: "teal", 255: "blue", 305: "purple", 338: "pink"}
_WARM = ("red", "orange", "yellow", "brown")
_LEAST_SATURATION, _LEAST_BRIGHTNESS = 0.2, 0.22
_BRIGHTEST_BROWN = 0.6


@frozen
class Scheme:
    """Colours are written #rrggbb."""

    accent: str = palette.POSITIVE
    opposite: str = palette.NEGATIVE

    @cached_property
    def replacements(self) -> dict[str, str]:
        """A colour of ours that could be taken for the accent gives way to the one that the accent has freed."""
        found = {palette.POSITIVE: self.accent, palette.NEGATIVE: self.opposite}
        if self.opposite == palette.NEGATIVE and hue_of(self.accent) in _WARM:
            found[palette.NEGATIVE] = palette.POSITIVE
        twin = min(palette.GROUPS, key=lambda colour: math.dist(_rgb(colour), _rgb(self.accent)))
        if twin not in found and math.dist(_rgb(twin), _rgb(self.accent)) < _ALIKE:
            found[twin] = _SPARE if palette.POSITIVE in found.values() else palette.POSITIVE
        return found


OURS = Scheme()
_current = ContextVar("colour_scheme", default=OURS)


@contextmanager
def using(scheme: Scheme) -> Iterator[None]:
    token = _current.set(scheme)
    try:
        yield
    finally:
        _current.reset(token)


def current() -> Scheme:
    return _current.get()


def shown(colour: str) -> str:
    """What a colour of the palette is in the current scheme. Two more digits, for opacity, are kept."""
    solid, opacity = colour[:7], colour[7:]
    return current().replacements.get(solid, solid) + opacity


def recoloured(drawing: Drawing) -> Drawing:
    """A figure that was drawn before the scheme was known, as a plugin's is."""
    paint = re.compile(r'( (?:fill|stroke)=")(#[0-9a-f]{6})(?="[^<>]*>)')
    return replace(drawing, svg=paint.sub(lambda match: match[1] + shown(match[2]), drawing.svg))


def tint(r: float) -> str:
    """The background for a correlation, light enough for dark text."""
    full = _rgb(shown(palette.POSITIVE if r >= 0 else palette.NEGATIVE))
    strength = 0 if math.isnan(r) else 0.62 * abs(r) ** 1.3
    return "#" + "".join(f"{round(255 * (1 + (channel - 1) * strength)):02x}" for channel in full)


def hue_of(colour: str) -> str:
    """The key of the word by which a caption calls this colour."""
    turn, saturation, brightness = colorsys.rgb_to_hsv(*_rgb(colour))
    if brightness < _LEAST_BRIGHTNESS:
        return "black"
    if saturation < _LEAST_SATURATION:
        return "grey"
    name = next((name for limit, name in _HUES.items() if 360 * turn < limit), "red")
    return "brown" if name == "orange" and brightness < _BRIGHTEST_BROWN else name


def _rgb(colour: str) -> list[float]:
    return [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
