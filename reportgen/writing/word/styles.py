"""The document's named styles, in the page's colours. Those that Word has built in go by its own names."""

from collections.abc import Iterator
from enum import Enum
from typing import Literal

from reportgen.frozen import frozen
from reportgen.writing import css
from reportgen.writing.word.markup import Element, border, shading, twips, w

# Every Word has these, and LibreOffice has look-alikes of the same widths.
_FONT, _CODE_FONT = "Arial", "Courier New"
_BODY_SIZE = 10.0
# Word's unit of line spacing is a 240th of a line.
_SINGLE_SPACING = 240

TABLE_STYLE, LINK_STYLE, CODE_STYLE = "ReportTable", "Hyperlink", "HTMLCode"

Colour = Literal["ink", "muted", "rule", "faint", "accent", "opposite"]
Palette = dict[Colour, str]
# For a template that does without our style sheet.
_PLAIN_PALETTE: Palette = {
    "ink": "000000",
    "muted": "595959",
    "rule": "D9D9D9",
    "faint": "F2F2F2",
    "accent": "0563C1",
    "opposite": "C00000",
}


@frozen
class Definition:
    """A paragraph style. Lengths are in points, and `leading` is in lines."""

    name: str
    size: float = _BODY_SIZE
    colour: Colour = "ink"
    bold: bool = False
    before: float = 0
    after: float = 6
    leading: float = 1.15
    indent: float = 0
    hanging: float = 0
    alignment: Literal["center", "right"] | None = None
    keeps_with_next: bool = False
    outline_level: int | None = None
    capitals: bool = False
    code: bool = False
    edge: tuple[Literal["left", "bottom"], Colour, float] | None = None
    shade: Colour | None = None
    built_in: bool = True


def _heading(level: int, size: float, before: float) -> Definition:
    return Definition(
        f"heading {level}", size, bold=True, before=before, leading=1, keeps_with_next=True, outline_level=level - 1
    )


class Style(Enum):
    NORMAL = Definition("Normal")
    TITLE = Definition("Title", 24, bold=True, after=8, leading=1, keeps_with_next=True)
    SUBTITLE = Definition("Subtitle", 11, "muted")
    HEADING_1 = _heading(1, size=15, before=20)
    HEADING_2 = _heading(2, size=11.5, before=14)
    HEADING_3 = _heading(3, size=10.5, before=12)
    HEADING_4 = _heading(4, size=10, before=10)
    HEADING_5 = _heading(5, size=10, before=8)
    CAPTION = Definition("caption", 9.5, bold=True, before=12, after=4, leading=1, keeps_with_next=True)
    LIST_BULLET = Definition("List Bullet", after=4)
    LIST_NUMBER = Definition("List Number", after=4)
    LIST_CONTINUE = Definition("List Continue", after=4)
    QUOTE = Definition("Quote", indent=18)
    CODE = Definition("HTML Preformatted", 8.5, before=2, code=True, shade="faint")
    REFERENCE = Definition("Bibliography", 8.5, "muted", after=2, leading=1, indent=12, hanging=12)
    CONTENTS_HEADING = Definition("TOC Heading", 11.5, bold=True, before=14, leading=1, keeps_with_next=True)
    CONTENTS_ENTRY = Definition("toc 1", 9.5, after=2, leading=1)
    HEADER = Definition("header", 8, "muted", after=0, leading=1)
    FOOTER = Definition("footer", 8, "muted", after=0, leading=1, alignment="right")
    KICKER = Definition("Kicker", 8.5, "accent", bold=True, after=3, capitals=True, built_in=False)
    HEADLINE = Definition("Headline", 12.5, bold=True, after=4, leading=1.05, keeps_with_next=True, built_in=False)
    FINDING = Definition("Finding", after=0, leading=1.05, keeps_with_next=True, built_in=False)
    ASIDE = Definition("Aside", 9, "muted", built_in=False)
    CAUTION = Definition("Caution", 9.5, indent=9, edge=("left", "opposite", 2.25), built_in=False)
    RULE = Definition("Rule", 2, edge=("bottom", "rule", 0.75), built_in=False)
    FIGURE = Definition("Figure", after=3, leading=1, alignment="center", built_in=False)
    FIGURE_NOTE = Definition("Figure Note", 8.5, "muted", after=10, leading=1.1, built_in=False)
    CELL = Definition("Table Text", 8.5, before=1.5, after=1.5, leading=1, built_in=False)
    SMALL_CELL = Definition("Table Text Small", 7.5, before=1.5, after=1.5, leading=1, built_in=False)
    DENSE_CELL = Definition("Table Text Dense", 6.5, before=2, after=2, leading=1, built_in=False)

    @property
    def id(self) -> str:
        return "".join(word[0].upper() + word[1:] for word in self.value.name.replace("toc", "TOC").split())


# The numbering that each list style is tied to.
LIST_NUMBERINGS = {Style.LIST_BULLET: 1, Style.LIST_NUMBER: 2}


def palette_of(variables: css.Properties) -> Palette:
    return {name: css.colour(variables.get(f"--{name}", "")) or plain for name, plain in _PLAIN_PALETTE.items()}


def font_size(points: float) -> list[Element]:
    """Word keeps a second size for the scripts that it calls complex, such as Arabic."""
    return [w(tag, val=round(points * 2)) for tag in ("sz", "szCs")]


def style_sheet(palette: Palette, language: str, text_width: float) -> Iterator[Element]:
    """The children of w:styles."""
    ink = w("color", val=palette["ink"])
    text = w("rPr", _fonts(_FONT), ink, *font_size(_BODY_SIZE), w("lang", val=language))
    yield w("docDefaults", w("rPrDefault", text), w("pPrDefault"))
    for style in Style:
        yield _paragraph_style(style, palette, text_width)
    link = w("rPr", w("color", val=palette["accent"]), w("u", val="single"))
    yield w("style", w("name", val="Hyperlink"), link, type="character", styleId=LINK_STYLE)
    yield w("style", w("name", val="HTML Code"), w("rPr", _fonts(_CODE_FONT)), type="character", styleId=CODE_STYLE)
    yield from _table_styles(palette)


def _fonts(name: str) -> Element:
    return w("rFonts", ascii=name, hAnsi=name, cs=name)


def _paragraph_style(style: Style, palette: Palette, text_width: float) -> Element:
    definition = style.value
    is_normal = style is Style.NORMAL
    return w(
        "style",
        w("name", val=definition.name),
        None if is_normal else w("basedOn", val=Style.NORMAL.id),
        w("next", val=Style.NORMAL.id) if definition.keeps_with_next else None,
        w("qFormat"),
        _paragraph_properties(style, palette, text_width),
        w(
            "rPr",
            _fonts(_CODE_FONT) if definition.code else None,
            *((w("b"), w("bCs")) if definition.bold else ()),
            w("caps") if definition.capitals else None,
            None if definition.colour == "ink" else w("color", val=palette[definition.colour]),
            *font_size(definition.size),
        ),
        type="paragraph",
        default=1 if is_normal else None,
        customStyle=None if definition.built_in else 1,
        styleId=style.id,
    )


def _paragraph_properties(style: Style, palette: Palette, text_width: float) -> Element:
    definition = style.value
    edge = None
    if definition.edge:
        side, colour, thickness = definition.edge
        edge = w("pBdr", border(side, palette[colour], thickness, gap=6))
    page_number_stop = w("tab", val="right", leader="dot", pos=twips(text_width))
    line = round(definition.leading * _SINGLE_SPACING)
    return w(
        "pPr",
        *((w("keepNext"), w("keepLines")) if definition.keeps_with_next else ()),
        w("widowControl"),
        w("numPr", w("numId", val=LIST_NUMBERINGS[style])) if style in LIST_NUMBERINGS else None,
        edge,
        shading(palette[definition.shade]) if definition.shade else None,
        w("tabs", page_number_stop) if style is Style.CONTENTS_ENTRY else None,
        w("spacing", before=twips(definition.before), after=twips(definition.after), line=line, lineRule="auto"),
        w("ind", left=twips(definition.indent), hanging=twips(definition.hanging)) if definition.indent else None,
        w("jc", val=definition.alignment) if definition.alignment else None,
        None if definition.outline_level is None else w("outlineLvl", val=definition.outline_level),
    )


def _table_styles(palette: Palette) -> Iterator[Element]:
    yield w("style", w("name", val="Normal Table"), type="table", default=1, styleId="TableNormal")
    under_header = w("tcPr", w("tcBorders", border("bottom", palette["ink"], 0.5)))
    yield w(
        "style",
        w("name", val="Report Table"),
        w("basedOn", val="TableNormal"),
        w("tblPr", w("tblBorders", border("bottom", palette["rule"], 0.5))),
        w("tblStylePr", w("rPr", w("b"), w("bCs")), under_header, type="firstRow"),
        type="table",
        customStyle=1,
        styleId=TABLE_STYLE,
    )
