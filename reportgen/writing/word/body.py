"""Write the document's blocks in turn."""

from collections.abc import Iterator
from typing import assert_never

from docx.parts.document import DocumentPart

from reportgen.writing.word.markup import Element, field_end, field_start, shading, twips, w
from reportgen.writing.word.model import Bar, Block, Contents, Look, Paragraph, Table, Text, has_style
from reportgen.writing.word.numbering import Numbering, list_indent
from reportgen.writing.word.runs import Runs
from reportgen.writing.word.styles import Palette, Style
from reportgen.writing.word.tables import bar_element, table_element
from reportgen.writing.word.widths import fitted

# A table has no space of its own below it.
_AFTER_TABLE = 8.0
# First-level headings, as links.
_CONTENTS_FIELD = r'TOC \o "1-1" \h \z'


class Body:
    """It is made from all the `blocks`, since links and the contents lead ahead. `elements` also writes a cell's."""

    def __init__(self, blocks: list[Block], part: DocumentPart, palette: Palette) -> None:
        self._palette = palette
        self._headings = [block for block in blocks if has_style(block, Style.HEADING_1)]
        for number, heading in enumerate(self._headings):
            # With its space, this can be no HTML id.
            heading.anchors.append(f"heading {number}")
        anchors = dict.fromkeys(anchor for paragraph in _paragraphs(blocks) for anchor in paragraph.anchors)
        self._runs = Runs(part, palette, {anchor: number for number, anchor in enumerate(anchors, start=1)})
        self._numbering = Numbering(part.numbering_part.element)

    def elements(self, blocks: list[Block], room: float) -> list[Element]:
        written: list[Element] = []
        after_table = False
        for block in blocks:
            match block:
                case Paragraph():
                    written.append(self._paragraph(block, room, after_table))
                case Table():
                    for fit in fitted(block, room):
                        if after_table:
                            # Word joins tables that touch.
                            written.append(_spacer())
                        written.append(table_element(fit, self.elements))
                        after_table = True
                case Bar():
                    written.append(bar_element(block, room))
                case Contents():
                    written.append(self._contents(block, room))
                case _:
                    assert_never(block)
            after_table = isinstance(block, Table)
        # A cell and the body must each end in a paragraph.
        return [*written, _spacer()] if after_table or not written else written

    def _paragraph(self, paragraph: Paragraph, room: float, after_table: bool = False) -> Element:
        definition, listing = paragraph.style.value, paragraph.listing
        style_shade = self._palette[definition.shade] if definition.shade else None
        realigned = paragraph.alignment not in (None, definition.alignment or "left")
        properties = w(
            "pPr",
            w("pStyle", val=paragraph.style.id),
            w("keepNext") if paragraph.keeps_with_next else None,
            w("pageBreakBefore") if paragraph.starts_page else None,
            self._numbering.marker(listing) if listing and paragraph.marked else None,
            shading(paragraph.shade) if paragraph.shade != style_shade else None,
            w("spacing", before=twips(_AFTER_TABLE)) if after_table and definition.before < _AFTER_TABLE else None,
            w("ind", left=list_indent(listing.depth)) if listing and not paragraph.marked else None,
            w("jc", val=paragraph.alignment) if realigned else None,
        )
        return w("p", properties, *self._runs.of(paragraph, room))

    def _contents(self, contents: Contents, room: float) -> Element:
        """The field, holding the entries that Word would give it, so that it shows without being updated."""
        lines = [Paragraph(Style.CONTENTS_HEADING, [Text(contents.heading, Look())], starts_page=contents.starts_page)]
        for heading in self._headings:
            lines.append(Paragraph(Style.CONTENTS_ENTRY, [Text(heading.text, Look(link=f"#{heading.anchors[-1]}"))]))
        title, *entries = (self._paragraph(line, room) for line in lines)
        for entry, heading, page in zip(entries, self._headings, contents.pages, strict=True):
            entry[0].append(w("tabs", w("tab", val="right", leader="dot", pos=twips(room))))
            entry[-1].extend([w("r", w("tab")), *self._runs.page_reference(heading.anchors[-1], page)])
        if entries:
            entries[0][1:1] = field_start(_CONTENTS_FIELD)
            entries[-1].append(field_end())
        # In this frame, Word offers its Update Table button.
        frame = w("docPartObj", w("docPartGallery", val="Table of Contents"), w("docPartUnique"))
        return w("sdt", w("sdtPr", frame), w("sdtContent", title, *entries))


def _paragraphs(blocks: list[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        elif isinstance(block, Table):
            yield from _paragraphs([inner for row in block.rows for cell in row for inner in cell.blocks])


def _spacer() -> Element:
    return w("p", w("pPr", w("spacing", before=0, after=0, line=twips(_AFTER_TABLE), lineRule="exact")))
