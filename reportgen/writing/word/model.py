"""What a Word document is made of. Lengths are in points, and colours are RRGGBB."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeGuard

from reportgen.frozen import frozen
from reportgen.writing.word.styles import Style

Alignment = Literal["left", "center", "right", "both"]


class Size(NamedTuple):
    width: float
    height: float


@frozen
class Look:
    """How a stretch of text is set. None leaves the matter to the paragraph's style."""

    bold: bool | None = None
    colour: str | None = None
    shade: str | None = None
    italic: bool = False
    underlined: bool = False
    struck: bool = False
    code: bool = False
    small: bool = False
    shift: Literal["superscript", "subscript"] | None = None
    link: str = ""
    language: str | None = None


@frozen
class Text:
    """A newline in it breaks the line."""

    text: str
    look: Look


@frozen
class Picture:
    """A PNG or JPEG, which gives way to the `svg` where that can be shown. If it `floats`, text flows around it."""

    content: bytes
    width: float
    height: float
    description: str
    floats: Literal["left", "right"] | None
    link: str = ""
    svg: str | None = None


@dataclass(frozen=True, eq=False)
class Listing:
    """One list, whose items are counted together. The outermost has `depth` 0."""

    ordered: bool
    depth: int
    start: int


@dataclass
class Paragraph:
    """`anchors` are the HTML ids that lead here. Only the first paragraph of a list's item is `marked`."""

    style: Style
    pieces: list[Text | Picture] = field(default_factory=list)
    alignment: Alignment | None = None
    shade: str | None = None
    listing: Listing | None = None
    marked: bool = False
    anchors: list[str] = field(default_factory=list)
    starts_page: bool = False
    keeps_with_next: bool = False

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces if isinstance(piece, Text))


@frozen
class Bar:
    """A bar in a table's cell, placed in shares of the cell's width."""

    start: float
    length: float
    colour: str | None


@frozen
class Cell:
    """`share` is the part of the table's width that it asks for. A cell of numbers never `wraps`."""

    column: int
    span: int
    blocks: list[Block]
    shade: str | None = None
    wraps: bool = True
    share: float = 0.0
    merge: Literal["restart", "continue"] | None = None


@frozen
class Table:
    """Every row covers all the columns. A table that `is_layout` only sets things side by side."""

    rows: list[list[Cell]]
    header_rows: int = 0
    description: str = ""
    keeps_whole: bool = False
    is_layout: bool = False

    @property
    def columns(self) -> int:
        return sum(cell.span for cell in self.rows[0])


@frozen
class Contents:
    """The place of the table of contents. `pages` are those of the headings, as estimated."""

    heading: str
    starts_page: bool
    pages: Sequence[int] = ()


Block = Paragraph | Bar | Table | Contents


def has_style(block: Block, style: Style) -> TypeGuard[Paragraph]:
    return isinstance(block, Paragraph) and block.style is style
