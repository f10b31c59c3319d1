"""Build WordprocessingML elements.

python-docx has no fields, bookmarks, shading or repeating rows, and its tables are slow to fill, so these are written
directly. Word refuses a file whose elements are out of the schema's order: pass children in that order.
"""

from docx.oxml.ns import nsmap
from docx.oxml.parser import oxml_parser
from lxml.etree import _Element as Element

__all__ = ["Element", "border", "field_end", "field_start", "shading", "text_run", "twips", "w"]

_W = "{" + nsmap["w"] + "}"
_NAMESPACES = {"w": nsmap["w"]}
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def w(tag: str, /, *children: Element | None, **attributes: str | int | None) -> Element:
    """The element w:TAG. Children and attributes that are None are left out."""
    given = {_W + name: str(value) for name, value in attributes.items() if value is not None}
    element = oxml_parser.makeelement(_W + tag, given, _NAMESPACES)
    for child in children:
        if child is not None:
            element.append(child)
    return element


def twips(points: float) -> int:
    return round(points * 20)


def shading(colour: str | None) -> Element | None:
    return w("shd", val="clear", color="auto", fill=colour) if colour else None


def border(side: str, colour: str, points: float, gap: int = 0) -> Element:
    return w(side, val="single", sz=round(points * 8), space=gap, color=colour)


def text_run(text: str, properties: Element | None = None) -> Element:
    run = w("r", properties)
    for number, line in enumerate(text.split("\n")):
        if number:
            run.append(w("br"))
        if line:
            run.append(_verbatim("t", line))
    return run


def field_start(instruction: str) -> list[Element]:
    """The runs that come before a field's present value."""
    return [
        w("r", w("fldChar", fldCharType="begin")),
        w("r", _verbatim("instrText", f" {instruction} ")),
        w("r", w("fldChar", fldCharType="separate")),
    ]


def field_end() -> Element:
    return w("r", w("fldChar", fldCharType="end"))


def _verbatim(tag: str, text: str) -> Element:
    element = w(tag)
    element.set(_XML_SPACE, "preserve")
    element.text = text
    return element
