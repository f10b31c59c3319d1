"""The one look of all figures, and their export as SVG that can stand inline in a page."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from reportgen.figures import palette
from reportgen.figures.settings import drawing_with, import_matplotlib

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TEXT_SIZE = 8.0
LABEL_SIZE = 7.5
RASTER_DPI = 170

_STYLE: dict[str, Any] = {
    "font.family": ["Inter"],
    "font.size": TEXT_SIZE,
    "text.color": palette.INK,
    # Without this, a label such as $5-$10 would be typeset as mathematics, or crash.
    "text.parse_math": False,
    "text.hinting": "none",
    "svg.fonttype": "none",
    "lines.solid_capstyle": "butt",
    "figure.dpi": 72,
    # For plugins' figures.
    "axes.prop_cycle": f"cycler(color={list(palette.GROUPS)})",
}


@cache
def _add_fonts() -> None:
    from matplotlib.font_manager import fontManager

    from reportgen.figures.canvas.lettering import FACES

    for face in FACES.values():
        fontManager.addfont(face)


@contextmanager
def themed(salt: str) -> Iterator[None]:
    """Draw in our style, whatever the user's matplotlibrc says. Enter this before importing matplotlib.

    `salt` makes the ids in the SVG repeatable, and different from those of the page's other figures.
    """
    import_matplotlib()
    with drawing_with(_STYLE | {"svg.hashsalt": salt}), warnings.catch_warnings():
        _add_fonts()
        # The text stays text, and the reader's fonts supply the glyphs.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@lru_cache
def _as_attributes(style: str) -> str:
    return " ".join(f'{name}="{value}"' for name, value in re.findall(r"([a-z-]+): ?([^;]*)", style))


def export(figure: Figure, salt: str, dpi: int = RASTER_DPI) -> str:
    """The figure as an SVG element. Call this inside `themed`, with the same `salt`."""
    from matplotlib.backends.backend_svg import FigureCanvasSVG

    if figure.axes:
        from reportgen.figures.ticks import use_plain_numbers

        use_plain_numbers(figure)
    buffer = io.StringIO()
    FigureCanvasSVG(figure)
    figure.savefig(
        buffer,
        format="svg",
        dpi=dpi,
        transparent=True,
        metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")),
    )
    return _inline(buffer.getvalue(), salt)


def _inline(svg: str, salt: str) -> str:
    # Users' text is escaped by now, so each "<" starts a real tag.
    svg = re.sub(r"(?s)<style.*?</style>|<!--.*?-->", "", svg[svg.index("<svg") :])
    bare: list[bool] = []

    def tidy(match: re.Match[str]) -> str:
        """Drop groups that only carry an id, and digits and styles that change nothing. Both slow the PDF down."""
        tag = match[0].strip()
        if re.match(r"<g[ >]", tag) and not tag.endswith("/>"):
            tag = re.sub(r' id="[^"]*"', "", tag)
            bare.append(tag == "<g>")
            return "" if bare[-1] else tag
        if tag == "</g>":
            return "" if bare.pop() else tag
        if tag.startswith("<image"):
            return re.sub(r' id="[^"]*"', "", tag)
        # Outlines of letters are named after the letter, which two figures may share.
        tag = re.sub(r'( id="|href="#)(?=[A-Z]\w*-)', rf"\g<1>{salt}-", tag)
        tag = re.sub(r"""; font-family: 'Inter'[^;"]*| transform="rotate\(-0 [^"]*"| (?=\n)""", "", tag)
        # WeasyPrint would also parse a style as the page's CSS, and warn of every property.
        tag = re.sub(r'style="([^"]*)"', lambda style: _as_attributes(style[1]), tag).replace("\n", " ")
        return tag if "scale(" in tag else re.sub(r"(?<=[ \"-])(\d+\.\d\d)\d+", r"\1", tag)

    svg = re.sub(r"(?:\n\s*)?<[^>]*>", tidy, svg)
    return svg.replace("<svg ", '<svg font-family="Inter, sans-serif" stroke-linejoin="round" ', 1).strip()
