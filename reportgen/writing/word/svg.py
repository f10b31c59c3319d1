"""SVG from the page as a file of its own, and as pixels in the report's font or, for other scripts, the machine's."""

import copy
import io
import unicodedata
from collections.abc import Iterable
from xml.etree import ElementTree

import resvg_py
from PIL import Image

from reportgen.resources import FONTS

_CSS_DPI = 96
_XMLNS = "{http://www.w3.org/2000/xmlns/}"
_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
# A code point that Unicode will never assign, so it shows how a missing letter is drawn.
_NO_LETTER = "\ufdd0"
# In pixels: enough to tell a letter from a missing one.
_PROBE_SIZE = 16


def rasterised(svg: ElementTree.Element, width: int, background: str | None = None) -> bytes:
    """A PNG of this width in pixels."""
    for element in svg.iter():
        # The HTML parser leaves namespace declarations as attributes, which XML forbids.
        element.attrib = {name: value for name, value in element.items() if not name.startswith(_XMLNS)}
    return resvg_py.svg_to_bytes(
        ElementTree.tostring(svg, encoding="unicode"),
        width=width,
        background=background,
        dpi=_CSS_DPI,
        font_dirs=[str(FONTS)],
        font_family="Inter",
        sans_serif_family="Inter",
        # resvg's last resort for a font that the machine lacks.
        serif_family="Inter",
    )


def standalone(svg: ElementTree.Element, fonts: str, background: str | None = None, **size: str) -> str:
    """One of our figures as a file's text. Not every editor takes other prefixes than the usual ones."""
    svg = copy.deepcopy(svg)
    for element in svg.iter():
        element.tag = element.tag.rpartition("}")[2]
        named = {name: value for name, value in element.items() if not name.startswith(_XMLNS)}
        element.attrib = {name.replace(f"{{{_XLINK}}}", "xlink:"): value for name, value in named.items()}
    svg.attrib.pop("style", None)
    svg.attrib |= {"xmlns": _SVG, "xmlns:xlink": _XLINK, "font-family": fonts, **size}
    if background:
        svg.insert(0, ElementTree.Element("rect", width="100%", height="100%", fill=background))
    svg.tail = None
    return ElementTree.tostring(svg, encoding="unicode")


def missing_fonts(drawings: Iterable[ElementTree.Element]) -> list[str]:
    """A message if the drawings have letters that no font can draw."""
    labels = ("".join(text.itertext()) for svg in drawings for text in svg.iterfind(".//{*}text"))
    letters = sorted({letter for label in labels for letter in label if _has_shape(letter)})
    if not (missing := _undrawable(letters)):
        return []
    return [
        f"No font on this machine has {' '.join(missing[:5])}, so the Word file's figures have gaps there. Install "
        "the Noto fonts (Debian and Ubuntu: sudo apt install fonts-noto-core fonts-noto-cjk) and build it again."
    ]


def _has_shape(letter: str) -> bool:
    """Not a space, a control or an accent, which may rightly draw nothing."""
    return not unicodedata.category(letter).startswith(("Z", "Cc", "Cf", "M"))


def _undrawable(letters: list[str]) -> list[str]:
    """resvg does not say what it could not draw, so the letters are drawn in a column and compared with no letter."""
    probes = [_NO_LETTER, *letters]
    step = 2 * _PROBE_SIZE
    svg = ElementTree.Element("svg", xmlns=_SVG, viewBox=f"0 0 {step} {step * len(probes)}")
    for row, letter in enumerate(probes):
        ElementTree.SubElement(svg, "text", y=str(row * step + _PROBE_SIZE)).text = letter
    column = Image.open(io.BytesIO(rasterised(svg, width=step)))
    gap, *drawn = (column.crop((0, row * step, step, (row + 1) * step)).tobytes() for row in range(len(probes)))
    return [letter for letter, pixels in zip(letters, drawn, strict=True) if pixels == gap]
