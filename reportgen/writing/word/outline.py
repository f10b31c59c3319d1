"""Flatten the page's nested elements into the run of paragraphs and tables that Word has."""

import re
from dataclasses import replace

from reportgen.frozen import frozen
from reportgen.writing.word import looks
from reportgen.writing.word.direction import isolating_mark
from reportgen.writing.word.grid import table_of
from reportgen.writing.word.model import (
    Alignment,
    Block,
    Cell,
    Contents,
    Listing,
    Look,
    Paragraph,
    Picture,
    Size,
    Table,
    Text,
)
from reportgen.writing.word.numbering import DEEPEST
from reportgen.writing.word.page import SVG, Node
from reportgen.writing.word.pictures import picture_of
from reportgen.writing.word.styles import Style

_SPACES = re.compile(r"[ \t\r\n]+")
_BLOCK_DISPLAYS = ("block", "flex", "flow-root", "grid", "list-item", "table")
_BLOCK_TAGS = ("figure", "ol", "table", "ul")


@frozen
class _Setting:
    """What the enclosing elements make of the text at some point of the page."""

    style: Style
    look: Look
    alignment: Alignment | None = None
    shade: str | None = None
    listing: Listing | None = None


def blocks_of(node: Node, room: Size, style: Style = Style.NORMAL) -> list[Block]:
    """The content of the root element or of a table's cell. No picture is larger than `room`."""
    outline = _Outline(room)
    outline.read_children(node, _Setting(style, looks.look_of(node, Look()), looks.alignment_of(node)))
    outline.end_paragraph()
    outline.place_floats()
    return outline.blocks


class _Outline:
    def __init__(self, room: Size) -> None:
        self.blocks: list[Block] = []
        self._room = room
        self._open: Paragraph | None = None
        # These wait for the next paragraph.
        self._anchors: list[str] = []
        self._floats: list[Picture] = []
        self._starts_page = False
        self._starts_item = False

    def read_children(self, node: Node, setting: _Setting) -> None:
        keeps_spaces = node.css.get("white-space", "").startswith("pre")
        for child in node.children:
            if isinstance(child, Node):
                self._read(child, setting)
            elif keeps_spaces and child:
                self._add(Text(child.expandtabs(), setting.look), setting)
            elif child:
                self._add_words(child, setting)

    def end_paragraph(self) -> None:
        if self._open and isinstance(last := self._open.pieces[-1], Text):
            self._open.pieces[-1] = replace(last, text=last.text.rstrip(" ").removesuffix("\n"))
        self._open = None

    def place_floats(self) -> None:
        """Where no paragraph follows for them to float beside, pictures get one of their own."""
        for picture in self._floats:
            self.blocks.append(Paragraph(Style.FIGURE, [replace(picture, floats=None)], picture.floats))
        self._floats = []

    def _read(self, node: Node, outer: _Setting) -> None:
        if anchor := node.attribute("id"):
            self._anchors.append(anchor)
        setting = replace(outer, look=looks.look_of(node, outer.look))
        if node.tag in ("img", SVG):
            self._add_picture(node, setting)
        elif node.tag == "br":
            self._add(Text("\n", setting.look), setting)
        elif node.tag in _BLOCK_TAGS or node.css.get("display") in _BLOCK_DISPLAYS:
            self.end_paragraph()
            self._read_block(node, setting)
            self.end_paragraph()
        else:
            self._read_inline(node, setting)

    def _read_inline(self, node: Node, setting: _Setting) -> None:
        look = replace(setting.look, shade=looks.background_of(node) or setting.look.shade)
        self.read_children(node, replace(setting, look=look))
        if node.tag == "bdi" and (mark := isolating_mark(node.text)):
            self._add(Text(mark, setting.look), setting)

    def _read_block(self, node: Node, outer: _Setting) -> None:
        setting = replace(outer, style=looks.style_of(node) or outer.style, alignment=looks.alignment_of(node))
        if node.tag != "body":
            setting = replace(setting, shade=looks.background_of(node) or outer.shade)
        if node.css.get("break-before") in ("page", "always"):
            self._break_page()
        if node.tag == "table":
            self._read_table(node, setting)
        elif node.tag == "figure":
            self._read_figure(node, setting)
        elif node.tag in ("ol", "ul"):
            self._read_list(node, setting)
        elif node.tag == "nav" and _is_contents(node):
            self.blocks.append(Contents(_heading_of(node), self._starts_page))
            self._starts_page = False
        elif node.tag == "hr":
            self.blocks.append(Paragraph(Style.RULE))
        elif "pair" in node.classes and len(node.tagged("figure")) > 1:
            self._read_pair(node)
        else:
            if node.tag == "li":
                self._starts_item = True
            self.read_children(node, setting)

    def _break_page(self) -> None:
        # The contents that end the PDF's first page take one column in Word, and so no longer fit there.
        if self.blocks and isinstance(last := self.blocks[-1], Contents):
            self.blocks[-1] = replace(last, starts_page=True)
        else:
            self._starts_page = True

    def _read_table(self, node: Node, setting: _Setting) -> None:
        for caption in node.tagged("caption"):
            self._read(caption, setting)
        self.place_floats()
        table = table_of(node, lambda cell: blocks_of(cell, self._room, Style.CELL), setting.shade)
        if table:
            self.blocks.append(table)

    def _read_figure(self, node: Node, setting: _Setting) -> None:
        first = len(self.blocks)
        self.read_children(node, replace(setting, style=Style.FIGURE))
        for block in self.blocks[first:-1]:
            if isinstance(block, Paragraph):
                block.keeps_with_next = True

    def _read_pair(self, node: Node) -> None:
        """Figures side by side, which in Word takes a table."""
        parts = [child for child in node.children if isinstance(child, Node)]
        room = Size(self._room.width / len(parts), self._room.height)
        cells = [
            Cell(column, 1, blocks_of(part, room, Style.FIGURE), share=1 / len(parts))
            for column, part in enumerate(parts)
        ]
        self.blocks.append(Table([cells], is_layout=True))

    def _read_list(self, node: Node, setting: _Setting) -> None:
        if "none" not in node.css.get("list-style", ""):
            depth = min(setting.listing.depth + 1, DEEPEST) if setting.listing else 0
            setting = replace(setting, listing=Listing(node.tag == "ol", depth, node.integer("start", 1)))
        self.read_children(node, setting)

    def _add_picture(self, node: Node, setting: _Setting) -> None:
        picture = replace(picture_of(node, self._room), link=setting.look.link)
        if picture.floats and not self._open:
            self._floats.append(picture)
        else:
            self._add(picture, setting)

    def _add_words(self, text: str, setting: _Setting) -> None:
        text = _SPACES.sub(" ", text)
        last = self._open.pieces[-1] if self._open else None
        if last is None or (isinstance(last, Text) and last.text.endswith((" ", "\n"))):
            text = text.lstrip(" ")
        if text:
            self._add(Text(text, setting.look), setting)

    def _add(self, piece: Text | Picture, setting: _Setting) -> None:
        if self._open is None:
            self._open = self._start_paragraph(setting)
        self._open.anchors += self._anchors
        self._anchors = []
        self._open.pieces.append(piece)

    def _start_paragraph(self, setting: _Setting) -> Paragraph:
        paragraph = Paragraph(
            self._style_for(setting),
            [*self._floats],
            alignment=setting.alignment,
            shade=setting.shade,
            listing=setting.listing,
            marked=self._starts_item,
            starts_page=self._starts_page,
        )
        self._floats = []
        self._starts_item = self._starts_page = False
        self.blocks.append(paragraph)
        return paragraph

    def _style_for(self, setting: _Setting) -> Style:
        if setting.listing is None or setting.style is not Style.NORMAL:
            return setting.style
        if not self._starts_item:
            return Style.LIST_CONTINUE
        return Style.LIST_NUMBER if setting.listing.ordered else Style.LIST_BULLET


def _heading_of(nav: Node) -> str:
    """Whatever stands beside the list."""
    heading = replace(nav, children=[child for child in nav.children if child not in nav.tagged("ol", "ul")])
    return " ".join(heading.text.split())


def _is_contents(nav: Node) -> bool:
    """A single list of links into the page."""
    links = [node.attribute("href") for node in nav.descendants() if node.tag == "a"]
    return len(nav.tagged("ol", "ul")) == 1 and bool(links) and all(link.startswith("#") for link in links)
