"""The page for the screen."""

from typing import IO

from reportgen.writing.document import Document
from reportgen.writing.ownership import sealed


def write(document: Document, file: IO[bytes]) -> list[str]:
    file.write(page_of(document).encode())
    return []


def page_of(document: Document) -> str:
    return sealed(document.html(paged=False))
