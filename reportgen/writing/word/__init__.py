"""Convert the paged HTML to a Word file.

    HTML ─► styled nodes ─► paragraphs and tables ─► WordprocessingML ─► zip
            page, css       outline, grid, pictures   body, runs, tables   package

It goes by tags, CSS and a few classes, never by sections, so whatever a template or a plugin adds is converted too.
"""

from typing import IO

from reportgen.writing.document import Document
from reportgen.writing.word.document import write_word

__all__ = ["write", "write_word"]


def write(document: Document, file: IO[bytes]) -> list[str]:
    return write_word(document.html(paged=True), document.report.settings.page_size, file)
