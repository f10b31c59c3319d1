"""Open the content of a file or pipe, unpacking it if it is compressed."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from reportgen import limits
from reportgen.errors import ReportgenError, listed
from reportgen.shell import STANDARD_INPUT

# How much of the content `peek` shows. The format is told by it, and comments may come first.
_PEEK_BYTES = 64 * 1024
_CODECS = {rb"\x1f\x8b": "gzip", rb"BZh[1-9](1AY&SY|\x17rE8P)": "bz2", rb"\xfd7zXZ\x00": "lzma"}
_ZSTD = b"\x28\xb5\x2f\xfd"
_ZIP = rb"PK\x03\x04"
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
# A trial unpacking goes this far, and further only while the content grows faster than any real table's does.
_TRIAL_BYTES = limits.MB // 4
_USUAL_RATIO = 50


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


class _Pipe(io.RawIOBase):
    """Waits until each read is full, so that a slow writer's first few bytes are not taken for all that there is."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pipe.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader[Any]]:
    """The content as a stream. It is seekable only if it comes from a file that was not compressed."""
    with _source(path) as file:
        if not file.seekable() and any(re.match(magic, file.peek()) for magic in (*_CODECS, _ZIP)):
            file = io.BufferedReader(io.BytesIO(read_whole(file)))
        if (trial := _unpacked(file)) is None:
            yield file
            return
        # Unpacking alone is quick, so a file that starts out of proportion is refused before any of it is parsed.
        with trial:
            stream = _Unpacking(trial, file)
            while stream.read(limits.MB) and (file.tell() < _TRIAL_BYTES or stream.count > _USUAL_RATIO * file.tell()):
                pass
        file.seek(0)
        with _unpacked(file) or file as content:
            yield io.BufferedReader(_Unpacking(content, file), _PEEK_BYTES)


@contextmanager
def _source(path: Path) -> Iterator[io.BufferedReader[Any]]:
    if str(path) == STANDARD_INPUT:
        if not hasattr(sys.stdin, "buffer") or sys.stdin.isatty():
            raise ReportgenError("Nothing is piped to standard input. Pipe a table in, or name its file.")
        yield io.BufferedReader(_Pipe(sys.stdin.buffer), _PEEK_BYTES)
        return
    with io.BufferedReader(path.open("rb", buffering=0), _PEEK_BYTES) as file:
        yield file if file.seekable() else io.BufferedReader(_Pipe(file), _PEEK_BYTES)


def _unpacked(file: io.BufferedReader[Any]) -> IO[bytes] | None:
    start = file.peek()
    if start.startswith(_ZSTD):
        raise ReportgenError(
            "The file is compressed with zstd, which cannot be read here. Unpack it with `zstd -d`, "
            'or save it from R with compress = "xz".'
        )
    if codec := next((name for magic, name in _CODECS.items() if re.match(magic, start)), None):
        stream: IO[bytes] = import_module(codec).open(file)
        return stream
    return _only_member(file) if re.match(_ZIP, start) else None


def read_whole(stream: io.BufferedReader[Any]) -> bytes:
    content = io.BytesIO()
    while block := stream.read(limits.MB):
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
    try:
        return archive.open(members[0])
    except NotImplementedError as error:
        raise ReportgenError(
            "The archive is packed in a way that cannot be read here, such as Deflate64. Unpack it first."
        ) from error
    except zipfile.BadZipFile as error:
        raise ReportgenError(f"The zip archive is truncated or damaged ({error}).") from error
