"""The formats that we write, by suffix."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, TYPE_CHECKING

from reportgen.frozen import frozen
from reportgen.languages.speech import speaking
from reportgen.writing import ownership
from reportgen.writing.files import replacing

if TYPE_CHECKING:
    from reportgen.api import Analysis
    from reportgen.writing.pages import Page


@frozen
class Format:
    """`function` writes a page to a file, and returns its messages for the user. It is named and not imported, since
    some take longer to load than a report takes to build.

    A format that `is_page` shows any page, figures and all; the others need the `Document` of an analysis.
    `is_ours` tells an untouched file of ours, which a later build may replace.
    """

    function: str
    is_page: bool
    is_ours: Callable[[Path], bool]

    def write(self, page: Page, file: IO[bytes]) -> list[str]:
        with speaking(page.speech):
            messages: list[str] = resolve_name(f"reportgen.writing.{self.function}")(page, file)
        return messages + page.warnings if self.is_page else messages

    def __call__(self, analysis: Analysis, path: Path, inputs: Sequence[Path] = ()) -> list[str]:
        with replacing(path, inputs) as file:
            return self.write(analysis.document, file)


class FolderFormat(Format):
    """Its `function` takes a folder and the inputs, and itself sees to the files that it may replace."""

    def __call__(self, analysis: Analysis, path: Path, inputs: Sequence[Path] = ()) -> list[str]:
        with speaking(analysis.document.speech):
            messages: list[str] = resolve_name(f"reportgen.writing.{self.function}")(analysis.document, path, inputs)
        return messages


# The handiest for a reader come first.
FORMATS = {
    ".html": Format("pages:write_html", True, ownership.is_our_page),
    ".pdf": Format("typesetting:write_pdf", True, ownership.is_our_pdf),
    ".docx": Format("word.document:write", True, ownership.is_our_document),
    ".xlsx": Format("workbook.xlsx:write", False, ownership.is_our_workbook),
    ".json": Format("stored:write", False, ownership.is_our_result),
    ".figures": FolderFormat("figure_files:write", False, Path.is_dir),
}
