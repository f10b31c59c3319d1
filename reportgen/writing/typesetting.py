"""Turn the paged HTML into a PDF with WeasyPrint."""

import io
import logging
import re
import sys
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from types import ModuleType
from typing import IO, TYPE_CHECKING

from reportgen.errors import ReportgenError
from reportgen.figures import render_process
from reportgen.processes import unwinding_when_stopped
from reportgen.resources import VERSION

if TYPE_CHECKING:
    from reportgen.writing.pages import Page

_INSTALL_PANGO = {
    "darwin": "brew install pango (on Apple Silicon, then also: export DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib)",
    "win32": "install MSYS2, then run `pacman -S mingw-w64-ucrt-x86_64-pango` in its shell",
}
_INSTALL_PANGO_LINUX = (
    "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 (Fedora: sudo dnf install pango)"
)

# A refused address may be a whole image, written out in the message.
_LONGEST_CAUSE = 200
_CHARACTERS_SHOWN = 5
_FIRST_EMOJI = 0x1F000
# A short PDF has bookmarks, and lists its contents only if the first page has room. Word always lists them.
_ONLY_FOR_PDF = "nav.spare { display: none }"
# A short run that breaks early leaves no hole to speak of.
_END_OF_A_LONG_RUN = re.compile(r"(>\s*+[^<]{20,}(?<=\S))([ \n]+[^\s<]+[ \n]+)(?=<(?:bdi|strong|em|span|a|i)\b)")

# WeasyPrint has one logger, and one standard output to print on, for all threads.
_turn = threading.RLock()


class _Recorder(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


@contextmanager
def _recorded(logger: logging.Logger) -> Iterator[list[logging.LogRecord]]:
    recorder = _Recorder()
    logger.addHandler(recorder)
    try:
        yield recorder.records
    finally:
        logger.removeHandler(recorder)


def load_weasyprint() -> ModuleType:
    """Import WeasyPrint, or say how to install the system library that it needs."""
    try:
        # Without Pango it prints a banner before it raises.
        with _turn, redirect_stdout(io.StringIO()) as printed:
            import weasyprint
    except OSError as error:
        command = _INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO_LINUX)
        raise ReportgenError(
            f"PDF output needs the Pango library; HTML does not. To install it: {command}. Loading it failed with: "
            + " ".join(str(error).split())
        ) from error
    # Anything printed meanwhile came from the program's other threads.
    print(printed.getvalue(), end="")
    module: ModuleType = weasyprint
    return module


def warm_up() -> None:
    # Rendering reports the failure.
    with suppress(ReportgenError):
        load_weasyprint()


def render_pdf(html: str) -> tuple[bytes, list[str]]:
    """The PDF, and messages for the user."""
    outcome: tuple[bytes, list[str]] | ReportgenError = render_process.run(_outcome, html) or _render(html)
    if isinstance(outcome, ReportgenError):
        raise outcome
    return outcome


def _outcome(html: str) -> tuple[bytes, list[str]] | ReportgenError:
    """In the helper, where a refusal must not pass for a failure of the process."""
    try:
        with unwinding_when_stopped():
            return _render(html)
    except ReportgenError as error:
        return error


def _render(html: str) -> tuple[bytes, list[str]]:
    """The renderer may load data: addresses alone, so no file and no network."""
    weasyprint = load_weasyprint()
    with _turn, _recorded(logging.getLogger("weasyprint")) as records, _fonts() as fonts:
        # Without a base, relative addresses would be dropped with no more than a warning.
        page = weasyprint.HTML(
            string=_with_spaces_apart(html),
            base_url="about:blank",
            url_fetcher=weasyprint.URLFetcher(allowed_protocols={"data"}),
        )
        document = page.render(font_config=fonts, pdf_tags=True, stylesheets=[weasyprint.CSS(string=_ONLY_FOR_PDF)])
        # A later build knows the file as ours by this, whatever template made the page.
        document.metadata.generator = f"reportgen {VERSION}"
        content: bytes = document.write_pdf(pdf_tags=True)
    messages = [record.getMessage() for record in records]
    for record in records:
        if record.levelno >= logging.ERROR:
            raise ReportgenError(
                f"The PDF could not be made: {record.getMessage()[:_LONGEST_CAUSE]}. A report may load no file or "
                "address; use embed() in a template, or a data: address in a style sheet."
            )
    return content, _missing_fonts(messages)


def _with_spaces_apart(html: str) -> str:
    """If a run of text fits on its line but for its last space, WeasyPrint 70 breaks it after its first word.

    So no long run may end in a space: its last word goes with that. A space by itself would be lost to a search.
    A short formula is kept on one line.
    """
    html = re.sub(r"(\(r|\(η²|\bn) ([=−]) (?=[−\d])", "\\1\u00a0\\2\u00a0", html)
    html = re.sub(r"\s+(?=</(?:p|li|figcaption)>)", "", html)
    return _END_OF_A_LONG_RUN.sub(r"\1<span>\2</span>", html)


@contextmanager
def _fonts() -> Iterator[object]:
    """WeasyPrint removes its folder of fonts only when they are collected, which a command does not wait for."""
    from weasyprint.text.fonts import FontConfiguration

    fonts = FontConfiguration()
    try:
        yield fonts
    finally:
        fonts.__del__()


def _missing_fonts(messages: list[str]) -> list[str]:
    codes = {
        int(code, 16) for message in messages if ".notdef" in message for code in re.findall(r"U\+([0-9A-F]+)", message)
    }
    if not codes:
        return []
    packages = sorted({_font_package(code) for code in codes})
    examples = " ".join(map(chr, sorted(codes)[:_CHARACTERS_SHOWN]))
    return [
        f"No font on this machine has {examples}, so the PDF shows boxes there. Install "
        f"the Noto fonts (Debian and Ubuntu: sudo apt install {' '.join(packages)}) and build it again."
    ]


def _font_package(code: int) -> str:
    if code >= _FIRST_EMOJI:
        return "fonts-noto-color-emoji"
    if unicodedata.east_asian_width(chr(code)) in ("W", "F"):
        return "fonts-noto-cjk"
    return "fonts-noto-core"


def write_pdf(page: "Page", file: IO[bytes]) -> list[str]:
    content, messages = render_pdf(page.html(paged=True))
    file.write(content)
    return messages
