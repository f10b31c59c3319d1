"""Turn the paged HTML into a PDF with WeasyPrint."""

import io
import logging
import re
import sys
import unicodedata
from contextlib import redirect_stderr, redirect_stdout
from types import ModuleType

from reportgen.errors import ReportgenError

_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "install MSYS2, then run `pacman -S mingw-w64-ucrt-x86_64-pango` in its shell",
}
_INSTALL_PANGO_LINUX = (
    "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 (Fedora: sudo dnf install pango)"
)


class _Recorder(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


def load_weasyprint() -> ModuleType:
    try:
        # Without Pango it prints a banner before it raises.
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            import weasyprint
    except OSError as error:
        command = _INSTALL_PANGO.get(sys.platform, _INSTALL_PANGO_LINUX)
        raise ReportgenError(f"PDF output needs the Pango library; HTML does not. To install it: {command}") from error
    module: ModuleType = weasyprint
    return module


def render_pdf(html: str) -> tuple[bytes, list[str]]:
    """The PDF, and messages for the user. The renderer may load data: addresses alone, so no file and no network."""
    weasyprint = load_weasyprint()
    logger, recorder = logging.getLogger("weasyprint"), _Recorder()
    logger.addHandler(recorder)
    try:
        # Without a base, relative addresses would be dropped with no more than a warning.
        document = weasyprint.HTML(
            string=html, base_url="about:blank", url_fetcher=weasyprint.URLFetcher(allowed_protocols={"data"})
        )
        content: bytes = document.write_pdf(pdf_tags=True)
    finally:
        logger.removeHandler(recorder)
    messages = [record.getMessage() for record in recorder.records]
    for record in recorder.records:
        if record.levelno >= logging.ERROR:
            raise ReportgenError(
                f"The PDF could not be made: {record.getMessage()[:200]}. A report may load no file or address; "
                "use embed() in a template, or a data: address in a style sheet."
            )
    return content, _missing_fonts(messages)


def _missing_fonts(messages: list[str]) -> list[str]:
    codes = {
        int(code, 16) for message in messages if ".notdef" in message for code in re.findall(r"U\+([0-9A-F]+)", message)
    }
    if not codes:
        return []
    packages = {
        "fonts-noto-color-emoji"
        if code > 0x1F000
        else "fonts-noto-cjk"
        if unicodedata.east_asian_width(chr(code)) in "WF"
        else "fonts-noto-core"
        for code in codes
    }
    return [
        f"No font on this machine has {' '.join(map(chr, sorted(codes)[:5]))}, so the PDF shows boxes there. Install "
        f"the Noto fonts (Debian and Ubuntu: sudo apt install {' '.join(sorted(packages))}) and build it again."
    ]
