"""Put the Word document together: its paper, styles, body, running head and page numbers."""

from typing import IO

from docx.section import Section
from docx.shared import Mm, Pt

from reportgen.writing.pages import Page
from reportgen.writing.word.body import Body
from reportgen.writing.word.direction import stretches
from reportgen.writing.word.markup import Element, field_end, field_start, text_run, w
from reportgen.writing.word.model import Contents, Size
from reportgen.writing.word.outline import blocks_of
from reportgen.writing.word.package import blank_document, save
from reportgen.writing.word.page import SVG, parse_page
from reportgen.writing.word.pagination import with_contents_numbered, with_first_page_fitted
from reportgen.writing.word.styles import Style, palette_of, style_sheet
from reportgen.writing.word.svg import missing_fonts

_PAPER = {"A4": Size(Mm(210).pt, Mm(297).pt), "Letter": Size(612, 792)}
# As in the PDF, for whose width the figures are drawn.
_MARGIN = Mm(20)
_HEADER_DISTANCE = Mm(10)
# A picture leaves room on its page for a heading, its title and its caption.
_TALLEST_PICTURE = 0.8
# About what fits on one line.
_LONGEST_RUNNING_HEAD = 110


def write(page: Page, file: IO[bytes]) -> list[str]:
    return write_word(page.html(paged=True), page.page_size, file)


def write_word(html: str, page_size: str, file: IO[bytes]) -> list[str]:
    """Write a page as a Word document on A4 or Letter paper, and return messages for the user.

    The page may load data: addresses alone, so no file and no network.
    """
    page, paper = parse_page(html), _PAPER[page_size]
    inside = Size(paper.width - 2 * _MARGIN.pt, paper.height - 2 * _MARGIN.pt)
    room = Size(inside.width, inside.height * _TALLEST_PICTURE)
    title = " ".join(page.element.findtext("head/title", "").split())
    language = page.attribute("lang") or "en"
    palette = palette_of(page.css)

    author = page.element.find("head/meta[@name='author']")
    document = blank_document(title, "" if author is None else author.get("content", ""), language)
    document.styles.element[:] = list(style_sheet(palette, language, room.width))
    blocks = with_contents_numbered(with_first_page_fitted(blocks_of(page, room), inside), inside)
    if any(isinstance(block, Contents) for block in blocks):
        document.settings.element.insert(0, w("updateFields"))
    document.element.body[:0] = Body(blocks, document.part, palette).elements(blocks, room.width)
    _set_paper(document.sections[0], paper)
    _add_running_text(document.sections[0], title)
    save(document, file)
    return missing_fonts(node.element for node in page.descendants() if node.tag == SVG)


def _set_paper(section: Section, paper: Size) -> None:
    section.page_width, section.page_height = Pt(paper.width), Pt(paper.height)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = _MARGIN
    section.header_distance = section.footer_distance = _HEADER_DISTANCE


def _add_running_text(section: Section, title: str) -> None:
    """The title heads every page but the first, and every page has its number."""
    if len(title) > _LONGEST_RUNNING_HEAD:
        title = title[:_LONGEST_RUNNING_HEAD] + "…"
    runs = [text_run(text, w("rPr", w("rtl")) if right_to_left else None) for text, right_to_left in stretches(title)]
    section.different_first_page_header_footer = True
    section.header._element[:] = [_line(Style.HEADER, runs)]
    section.first_page_header._element[:] = [_line(Style.HEADER, [])]
    for footer in (section.footer, section.first_page_footer):
        footer._element[:] = [_line(Style.FOOTER, [*field_start("PAGE"), text_run("1"), field_end()])]


def _line(style: Style, runs: list[Element]) -> Element:
    return w("p", w("pPr", w("pStyle", val=style.id)), *runs)
