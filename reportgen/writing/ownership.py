"""Tell our own untouched outputs from a user's files, so that a name which we chose replaces only the former.

The evidence is in each file, so it survives copying, and no record is kept beside them. An output that was edited
and saved again is the user's.

Two things cannot go in a file: a CSV file has no room for a mark, and a result must not name its table's folder. They
are stamped in the last digits of the time of writing. An edit loses the stamp, as a copy may, and the file is kept.
"""

import hashlib
import os
import re
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from reportgen.errors import ReportgenError
from reportgen.writing.files import refuse_input

# Each format names its maker within this many bytes of its start, which spares us reading a large stranger.
_HEAD_BYTES = 4096
# Our packages' parts carry the earliest year that a zip file can hold, in place of the time of writing.
_UNDATED = 1980
_SAVED_BY_US = ("docProps/core.xml", b">reportgen</cp:lastModifiedBy>")
_SEAL = re.compile(rb"<!-- reportgen ([0-9a-f]{16}) -->\n")
# A stamp is six digits of a file's time in nanoseconds. Windows keeps no finer ones, and it moves the time under 0.1 s.
_STAMP_STEP, _STAMP_SPAN = 100, 100_000_000


def require_ours(target: Path, inputs: Iterable[Path], is_ours: Callable[[Path], bool]) -> None:
    """Raise unless `target` is free, or is a file as some release of reportgen wrote it."""
    refuse_input(target, inputs)
    if not os.path.isfile(target):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        return
    try:
        ours = is_ours(target)
    except (OSError, BadZipFile, KeyError, zlib.error):
        ours = False
    if not ours:
        raise ReportgenError(
            f"{target} was not written by reportgen, or has been changed since, and will not be overwritten. "
            "Move it, or choose another place with -o."
        )


def require_same_table(target: Path, source: str, sha256: str) -> None:
    """Raise if `target` is a result of ours, but of neither these bytes nor an earlier version of this `source`."""
    with suppress(OSError):
        if not is_our_result(target) or is_stamped(target, source):
            return
        if f'"sha256": "{sha256}"'.encode() not in target.read_bytes():
            raise ReportgenError(
                f"{target} seems to be the result of another table, and will not be overwritten. "
                "Move it, or choose another place with -o."
            )


def stamp(path: Path, source: str = "") -> None:
    """Record that we wrote this file, and from which `source`."""
    with suppress(OSError):
        status = path.stat()
        earlier_by = (status.st_mtime_ns - _stamp_of(status.st_size, source)) % _STAMP_SPAN
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns - earlier_by))


def is_stamped(path: Path, source: str = "") -> bool:
    status = path.stat()
    return status.st_mtime_ns % _STAMP_SPAN == _stamp_of(status.st_size, source)


def _stamp_of(size: int, source: str) -> int:
    return zlib.crc32(os.fsencode(f"{size} {source}")) * _STAMP_STEP % _STAMP_SPAN


def sealed(page: str) -> str:
    """An HTML page with a last line that shows whether it has been edited."""
    page = page.rstrip() + "\n"
    return f"{page}<!-- reportgen {_digest(page.encode())} -->\n"


def _digest(page: bytes) -> str:
    # Git may change the line ends, which is no edit.
    return hashlib.sha256(page.replace(b"\r", b"")).hexdigest()[:16]


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).replace(b"\r\n", b"\n")


def is_our_page(path: Path) -> bool:
    page = path.read_bytes().replace(b"\r", b"")
    if seal := _SEAL.search(page):
        return seal[1].decode() == _digest(page[: seal.start()] + page[seal.end() :])
    # Release 0.1.0 sealed nothing.
    is_report = b'<meta name="generator" content="reportgen 0.1.0">\n<title>' in page[:_HEAD_BYTES]
    is_index = b'<body class="index">\n<header>\n<p class="kicker">Principal component analysis</p>' in page
    return is_report or is_index


def is_our_pdf(path: Path) -> bool:
    # WeasyPrint's second line. An editor either writes its own, or appends a revision with another end mark.
    if "\n%🖤\n".encode() not in _head(path):
        return False
    content = path.read_bytes()
    if content.count(b"\n%%EOF") != 1:
        return False
    packed = re.finditer(rb"/Type /ObjStm[^>]*>>\s*stream\n", content)
    return any(b"/Creator (reportgen " in zlib.decompressobj().decompress(content[each.end() :]) for each in packed)


def is_our_result(path: Path) -> bool:
    return _head(path).startswith(b'{\n"format": ') and b'"versions": {"reportgen": ' in path.read_bytes()


def is_our_workbook(path: Path) -> bool:
    """Every spreadsheet program stamps the time of saving over our fixed date."""
    dated = ("docProps/core.xml", b">2000-01-01T00:00:00Z</dcterms:modified>")
    if _is_undated_package(path, dated, _SAVED_BY_US):
        return True
    # Earlier releases named no author, and wrote only English.
    return _is_undated_package(
        path, dated, ("xl/workbook.xml", b'<sheet name="Variance"'), ("xl/workbook.xml", b'<sheet name="About"')
    )


def is_our_document(path: Path) -> bool:
    """A word processor puts its user's name in place of ours."""
    return _is_undated_package(path, _SAVED_BY_US)


def _is_undated_package(path: Path, *marks: tuple[str, bytes]) -> bool:
    with ZipFile(path) as package:
        if any(part.date_time[0] != _UNDATED for part in package.infolist()):
            return False
        return all(mark in package.open(part).read(_HEAD_BYTES) for part, mark in marks)
