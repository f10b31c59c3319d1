"""The report on paper."""

from typing import IO

from reportgen.writing.document import Document
from reportgen.writing.typesetting import render_pdf


def write(document: Document, file: IO[bytes]) -> list[str]:
    content, messages = render_pdf(document.html(paged=True))
    file.write(content)
    return messages
