"""A report's figures as files to publish: each as SVG, PDF and PNG, beside its caption."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from PIL import Image

from reportgen.errors import ReportgenError
from reportgen.wording.templating import environment
from reportgen.writing.document import Document
from reportgen.writing.files import replacing
from reportgen.writing.ownership import is_stamped, require_ours, stamp
from reportgen.writing.typesetting import render_pdf
from reportgen.writing.word.page import SVG, Node, parse_page
from reportgen.writing.word.svg import rasterised, standalone

_MM_PER_INCH, _POINTS_PER_INCH = 25.4, 72
_PRINT_DPI = 300
_SUFFIXES = (".svg", ".pdf", ".png", ".txt")
# An editor that lacks our font takes the next. Both are narrower, so labels stay apart.
_FONTS = "Inter, Arial, Helvetica, sans-serif"


class _Figure(NamedTuple):
    section: str
    svg: Element
    caption: str


def write(document: Document, folder: Path, inputs: Sequence[Path]) -> list[str]:
    """Figures are made to be edited, so the folder keeps every file that is not as we left it."""
    width = document.report.settings.figure_width
    page = parse_page(document.html_with_figures_at(width / _MM_PER_INCH * _POINTS_PER_INCH))
    files: dict[Path, bytes] = {}
    messages: list[str] = []
    for number, figure in enumerate(_figures(page, "findings"), start=1):
        contents, warnings = _contents(figure, width)
        files |= {folder / f"{number:02}-{figure.section}{suffix}": content for suffix, content in contents.items()}
        messages += warnings
    if not files:
        raise ReportgenError("This report has no figure to write. --length full may have some.")
    for path in files:
        require_ours(path, inputs, lambda found: is_stamped(found) or found.read_bytes() == files[found])
    for path, content in files.items():
        with replacing(path, inputs) as file:
            file.write(content)
        stamp(path)
    # Left in place, the figures of an earlier build would pass for this one's.
    for path in set(folder.glob("[0-9][0-9]-*")) - files.keys():
        if path.suffix in _SUFFIXES and path.is_file() and is_stamped(path):
            path.unlink()
    return list(dict.fromkeys(messages))


def _figures(node: Node, section: str) -> Iterator[_Figure]:
    if node.tag == "section" and node.attribute("id").replace("-", "_").isidentifier():
        section = node.attribute("id")
    if node.tag == "figure":
        for svg in node.tagged(SVG):
            title = svg.attribute("aria-label")
            titles = [each.text for each in node.tagged("p") if "title" in each.classes] or [title]
            texts = [*titles, *(each.text for each in node.tagged("figcaption"))]
            yield _Figure(section, svg.element, "\n\n".join(" ".join(text.split()) for text in texts).strip() + "\n")
    for child in node.children:
        if isinstance(child, Node):
            yield from _figures(child, section)


def _contents(figure: _Figure, width: float) -> tuple[dict[str, bytes], list[str]]:
    """`width` is in millimetres."""
    *_, across, down = map(float, figure.svg.attrib["viewBox"].split())
    height = round(width * down / across, 2)
    size = {"width": f"{width}mm", "height": f"{height}mm"}
    page = environment().get_template("figure.html.j2").render(svg=standalone(figure.svg, "Inter", **size), **size)
    pdf, warnings = render_pdf(page)
    pixels = rasterised(figure.svg, round(width / _MM_PER_INCH * _PRINT_DPI), background="white")
    png = io.BytesIO()
    Image.open(io.BytesIO(pixels)).convert("RGB").save(png, "PNG", dpi=(_PRINT_DPI, _PRINT_DPI))
    svg = standalone(figure.svg, _FONTS, **size).encode()
    return dict(zip(_SUFFIXES, (svg, pdf, png.getvalue(), figure.caption.encode()), strict=True)), warnings
