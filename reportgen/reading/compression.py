"""Open a file's content, unpacking it if it is compressed."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from reportgen import limits
from reportgen.errors import ReportgenError, listed

_CODECS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\x00": "lzma"}
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


class _Unpacking(io.RawIOBase):
    """Refuses a stream as soon as it has grown out of proportion to the bytes behind it."""

    def __init__(self, unpacked: IO[bytes], packed: IO[bytes]) -> None:
        self._unpacked, self._packed, self.count = unpacked, packed, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._unpacked.read(min(len(buffer), limits.MB))
        except Exception as error:  # Each codec has exceptions of its own.
            raise ReportgenError(f"The compressed file is truncated or damaged ({error}).") from error
        self.count += len(data)
        limits.check_compression(self.count, self._packed.tell())
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader[Any]]:
    """The content as a stream. It is seekable only if the file was not compressed."""
    with path.open("rb") as file:
        if (trial := _unpacked(file)) is None:
            yield file
            return
        # Unpacking alone is quick, so a file that starts out of proportion is refused before any of it is parsed.
        with trial:
            stream = _Unpacking(trial, file)
            while stream.read(limits.MB) and (file.tell() < limits.MB / 4 or stream.count > 50 * file.tell()):
                pass
        file.seek(0)
        with _unpacked(file) or file as content:
            yield io.BufferedReader(_Unpacking(content, file))


def _unpacked(file: io.BufferedReader[Any]) -> IO[bytes] | None:
    start = file.peek(8)
    if codec := next((name for magic, name in _CODECS.items() if start.startswith(magic)), None):
        stream: IO[bytes] = import_module(codec).open(file)
        return stream
    return _only_member(file) if start.startswith(b"PK\x03\x04") else None


def read_whole(stream: io.BufferedReader[Any]) -> bytes:
    content = io.BytesIO()
    while block := stream.read(16 * limits.MB):
        content.write(block)
        limits.check(content.tell(), limits.WHOLE_FILE_BYTES, "bytes or more", "Save the table as CSV or Parquet.")
    return content.getvalue()


def _only_member(file: IO[bytes]) -> IO[bytes] | None:
    """The one file in a zip archive; None for a workbook, which is also a zip archive."""
    import zipfile

    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile as error:
        raise ReportgenError("The file is a truncated or damaged workbook or zip archive.") from error
    if _WORKBOOK_PARTS & set(archive.namelist()):
        file.seek(0)
        return None
    members = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
    if len(members) != 1:
        raise ReportgenError(f"The archive holds {len(members)} files ({listed(members)}). Unpack it and name one.")
    if archive.getinfo(members[0]).flag_bits & 1:
        raise ReportgenError("The archive is locked with a password. Unpack it first.")
    return archive.open(members[0])
