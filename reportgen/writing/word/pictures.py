"""Turn images and SVG drawings into the PNG or JPEG that Word takes. Only data: addresses are read."""

import io
from typing import Literal
from urllib.request import DataHandler, Request
from xml.etree import ElementTree

from PIL import Image, ImageOps

from reportgen.errors import ReportgenError, quoted
from reportgen.writing import css
from reportgen.writing.word.model import Picture, Size
from reportgen.writing.word.page import SVG, Node
from reportgen.writing.word.svg import rasterised, standalone

_PRINT_DPI = 300
# Only programs that cannot draw a figure's SVG show its pixels.
_FALLBACK_DPI = 170
# Word draws live text with the fonts of the reader's machine. This one is everywhere, and narrower than ours.
_WORD_FONT = "Arial"
# What browsers give a drawing that states no size.
_UNSIZED = (225.0, 112.5)
# The formats of the web. Pillow would also open others, some by running an outside program.
_RASTER_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "ICO")
# High enough that saving a photograph again does not show.
_JPEG_QUALITY = 95
_SIDES: dict[str, Literal["left", "right"]] = {"left": "left", "right": "right"}


def picture_of(node: Node, room: Size) -> Picture:
    """An img or svg element, at the size that it asks for but no larger than `room`."""
    description = node.attribute("alt") or node.attribute("aria-label") or node.element.findtext("{*}title", "")
    svg = None
    try:
        source = node.element if node.tag == SVG else _loaded(node.attribute("src").strip())
        if isinstance(source, Image.Image):
            size = _shown_size(node, Size(*(pixels * css.POINTS_PER["px"] for pixels in source.size)), room)
            content = _encoded(source)
        else:
            _require_self_contained(source)
            size = _shown_size(node, _drawn_size(source, room), room)
            if "--width" in node.css:
                # One of our figures. Without a background, its dark labels would vanish in Word's dark mode.
                svg = standalone(source, _WORD_FONT, "white", width=f"{size.width:g}pt", height=f"{size.height:g}pt")
                content = rasterised(source, _pixels(size.width, _FALLBACK_DPI), background="white")
            else:
                content = rasterised(source, _pixels(size.width, _PRINT_DPI))
    except (OSError, ValueError, ElementTree.ParseError, Image.DecompressionBombError) as error:
        raise ReportgenError(
            f"The Word file could not be made: the picture {quoted(description)} is damaged, too large, "
            "or not PNG, JPEG, GIF, WebP or SVG."
        ) from error
    return Picture(content, size.width, size.height, description, _SIDES.get(node.css.get("float", "")), svg=svg)


def _loaded(address: str) -> Image.Image | ElementTree.Element:
    _require_embedded(address)
    with DataHandler().data_open(Request(address)) as response:
        content = response.read()
        if response.headers.get_content_type() == "image/svg+xml":
            return ElementTree.fromstring(content)
    image = Image.open(io.BytesIO(content), formats=_RASTER_FORMATS)
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _require_embedded(address: str) -> None:
    if not address.startswith("data:"):
        raise ReportgenError(
            f"The Word file could not be made: it would have to load {quoted(address)}. "
            "A report may load no file or address; use embed() in a template."
        )


def _encoded(image: Image.Image) -> bytes:
    """Saved afresh, since python-docx knows only some of the ways in which such a file can begin."""
    file = io.BytesIO()
    if image.format == "JPEG":
        image.convert("RGB").save(file, "JPEG", quality=_JPEG_QUALITY)
    else:
        image.convert("RGBA").save(file, "PNG")
    return file.getvalue()


def _drawn_size(svg: ElementTree.Element, room: Size) -> Size:
    width, height = css.points(svg.get("width", ""), room.width), css.points(svg.get("height", ""), room.height)
    box = [float(number) * css.POINTS_PER["px"] for number in svg.get("viewBox", "").replace(",", " ").split()][2:]
    natural = Size(*box) if len(box) == 2 and min(box) > 0 else Size(width or _UNSIZED[0], height or _UNSIZED[1])
    return _scaled(natural, width, height)


def _shown_size(node: Node, natural: Size, room: Size) -> Size:
    def asked(name: str, whole: float) -> float | None:
        return css.points(node.css.get(name, ""), whole) or css.points(node.attribute(name), whole)

    width = asked("width", room.width)
    # Our own figures state the width that they were drawn for. The PDF may enlarge one to fill its first page.
    if drawn_for := css.points(node.css.get("--width", "") + "pt", room.width):
        width = min(width or drawn_for, drawn_for)
    size = _scaled(natural, width, asked("height", room.height))
    widest = min(room.width, asked("max-width", room.width) or room.width)
    tallest = min(room.height, asked("max-height", room.height) or room.height)
    return _scaled(size, min(size.width, widest), min(size.height, tallest))


def _scaled(size: Size, width: float | None, height: float | None) -> Size:
    """The largest size of the same shape within the bounds that are given."""
    scale = min((bound / side for bound, side in zip((width, height), size, strict=True) if bound), default=1.0)
    return Size(size.width * scale, size.height * scale)


def _pixels(points: float, dpi: int) -> int:
    return max(1, round(points / css.POINTS_PER["in"] * dpi))


def _require_self_contained(svg: ElementTree.Element) -> None:
    """resvg would read any file that an image names."""
    for element in svg.iter():
        for name, address in element.items():
            if name.endswith("href") and str(element.tag).lower().endswith("image"):
                _require_embedded(address)
