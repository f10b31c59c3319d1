"""Write what lies inside a paragraph: text, pictures, links and bookmarks."""

import io
from collections.abc import Iterator
from itertools import count
from urllib.parse import quote, unquote

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls, qn
from docx.oxml.parser import OxmlElement, parse_xml
from docx.oxml.shape import CT_Inline
from docx.parts.document import DocumentPart
from docx.shared import Pt

from reportgen.writing.word.direction import stretches
from reportgen.writing.word.markup import Element, field_end, field_start, shading, text_run, w
from reportgen.writing.word.model import Look, Paragraph, Picture
from reportgen.writing.word.styles import CODE_STYLE, LINK_STYLE, Palette, Style, font_size

# Any other kind of link could open a file or run a program on the reader's machine.
_SAFE_LINKS = ("http://", "https://", "mailto:", "tel:")
_SMALL_SCALE = 0.88
_FLOAT_GAP = Pt(9)
# How Word 2016 and later find the SVG that goes with a picture.
_SVG_EXTENSION = (
    f'<a:extLst {nsdecls("a", "r")}><a:ext uri="{{{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}}}">'
    '<asvg:svgBlip xmlns:asvg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="{}"/>'
    "</a:ext></a:extLst>"
)


class Runs:
    """`bookmarks` gives the number of each HTML id that links may lead to."""

    def __init__(self, part: DocumentPart, palette: Palette, bookmarks: dict[str, int]) -> None:
        self._part = part
        self._palette = palette
        self._bookmarks = bookmarks
        self._unplaced = set(bookmarks)
        self._picture_numbers = count(1)

    def of(self, paragraph: Paragraph, room: float) -> Iterator[Element]:
        numbers = [self._bookmarks[anchor] for anchor in dict.fromkeys(paragraph.anchors) if anchor in self._unplaced]
        self._unplaced -= set(paragraph.anchors)
        for number in numbers:
            yield w("bookmarkStart", id=number, name=_bookmark_name(number))
        for piece in paragraph.pieces:
            if isinstance(piece, Picture):
                link = self.link(piece.link)
                runs = [w("r", w("drawing", self._drawing(piece, room)))]
            else:
                link = self.link(piece.look.link)
                runs = [
                    text_run(text, self._properties(piece.look, paragraph.style, link is not None, right_to_left))
                    for text, right_to_left in stretches(piece.text)
                ]
            if link is None:
                yield from runs
            else:
                link.extend(runs)
                yield link
        for number in numbers:
            yield w("bookmarkEnd", id=number)

    def link(self, address: str) -> Element | None:
        """An empty w:hyperlink, if the address leads somewhere that is safe."""
        if address.startswith("#") and (number := self._bookmarks.get(unquote(address[1:]))):
            return w("hyperlink", anchor=_bookmark_name(number))
        if not address.lower().startswith(_SAFE_LINKS):
            return None
        link = w("hyperlink")
        target = quote(address, safe="%/:?#@!$&'()*+,;=")
        link.set(qn("r:id"), self._part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
        return link

    def page_reference(self, anchor: str, page: int) -> list[Element]:
        """A field for the page of this HTML id, which reads `page` until it is updated."""
        field = field_start(rf"PAGEREF {_bookmark_name(self._bookmarks[anchor])} \h")
        return [*field, text_run(str(page)), field_end()]

    def _properties(self, look: Look, style: Style, linked: bool, right_to_left: bool) -> Element | None:
        """Only what differs from the style, so that changing the style in Word changes the text."""
        definition = style.value
        found: list[Element | None] = []
        if linked:
            found.append(w("rStyle", val=LINK_STYLE))
        elif look.code and not definition.code:
            found.append(w("rStyle", val=CODE_STYLE))
        if look.bold is not None and look.bold != definition.bold:
            found += [w(tag, val=None if look.bold else 0) for tag in ("b", "bCs")]
        if look.italic:
            found += [w("i"), w("iCs")]
        if look.struck:
            found.append(w("strike"))
        if not linked and look.colour not in (None, self._palette[definition.colour]):
            found.append(w("color", val=look.colour))
        if look.small:
            found += font_size(definition.size * _SMALL_SCALE)
        if look.underlined:
            found.append(w("u", val="single"))
        if look.shade:
            found.append(shading(look.shade))
        if look.shift:
            found.append(w("vertAlign", val=look.shift))
        if right_to_left:
            found.append(w("rtl"))
        if look.language:
            found.append(w("lang", val=look.language))
        return w("rPr", *found) if found else None

    def _drawing(self, picture: Picture, room: float) -> Element:
        scale = min(1.0, room / picture.width)
        relationship, image = self._part.get_or_add_image(io.BytesIO(picture.content))
        width, height = Pt(picture.width * scale), Pt(picture.height * scale)
        inline = CT_Inline.new_pic_inline(next(self._picture_numbers), relationship, image.filename, width, height)
        inline.docPr.set("descr", picture.description)
        if picture.svg:
            name = PackURI(f"/word/media/figure{inline.docPr.id}.svg")
            part = Part(name, "image/svg+xml", picture.svg.encode(), self._part.package)
            extension = _SVG_EXTENSION.format(self._part.relate_to(part, RELATIONSHIP_TYPE.IMAGE))
            inline.graphic.graphicData.pic.blipFill.blip.append(parse_xml(extension))
        return _floating(inline, picture.floats) if picture.floats else inline


def _bookmark_name(number: int) -> str:
    """An id may be any text, but a bookmark's name may not. The underscore hides it from Word's list."""
    return f"_Ref{number:09d}"


def _floating(inline: Element, side: str) -> Element:
    """The same picture at one margin, with the text wrapped around it."""
    switches = {"simplePos": "0", "behindDoc": "0", "locked": "0", "layoutInCell": "1", "allowOverlap": "0"}
    gaps = {"distL": str(_FLOAT_GAP), "distR": str(_FLOAT_GAP)}
    anchor = OxmlElement("wp:anchor", {"relativeHeight": "1", **switches, **gaps})
    anchor.append(OxmlElement("wp:simplePos", {"x": "0", "y": "0"}))
    for axis, origin, kind, value in (("H", "column", "align", side), ("V", "paragraph", "posOffset", "0")):
        position = OxmlElement(f"wp:position{axis}", {"relativeFrom": origin})
        position.append(OxmlElement(f"wp:{kind}"))
        position[0].text = value
        anchor.append(position)
    extent, *rest = inline
    anchor.extend([extent, OxmlElement("wp:wrapSquare", {"wrapText": "bothSides"}), *rest])
    return anchor
