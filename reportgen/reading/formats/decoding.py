"""Turn a stream of bytes into whole lines of UTF-8."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from reportgen import limits
from reportgen.arrays import Flags, Ints
from reportgen.errors import ReportgenError
from reportgen.notes import Note

# Unicode, and what Excel saves in each part of the world. Left to choose among all that it knows, chardet takes
# a short header with °C or € for Big5 or a DOS code page.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp949", "gb18030"),
    *(f"cp{page}" for page in range(1250, 1259)),
)
# Enough for the layout, and few enough to look at in Python.
HEAD_BYTES = 64 * 1024
# Reading holds about a dozen blocks' worth at once. Smaller ones are slower.
BLOCK_BYTES = 8 * limits.MB
# So many bytes stay in the processor's cache while they are compared and counted.
_SLAB_BYTES = 256 * 1024


def count_of(block: bytes, character: str) -> int:
    """Several times as quick as `bytes.count`."""
    if character.encode() not in block:
        return 0
    return sum(int(np.count_nonzero(matches)) for _, matches in _matches_by_slab(block, character))


def places_of(block: bytes, character: str) -> Ints:
    return np.concatenate([start + np.flatnonzero(matches) for start, matches in _matches_by_slab(block, character)])


def _matches_by_slab(block: bytes, character: str) -> Iterator[tuple[int, Flags]]:
    characters = np.frombuffer(block, np.uint8)
    for start in range(0, len(block), _SLAB_BYTES):
        yield start, characters[start : start + _SLAB_BYTES] == ord(character)


class Text:
    """A file's text as UTF-8, with every line ending in a line feed."""

    def __init__(self, stream: io.BufferedReader[Any], encoding: str | None, notes: list[Note]) -> None:
        self._stream, self._encoding, self._notes = stream, encoding, notes
        self._decoder: codecs.IncrementalDecoder | None = None
        self._pending = b""
        self.finished = False

    def lines(self, size: int) -> bytes:
        """About `size` bytes that end where a line does; empty at the end of the file."""
        parts = [self._pending]
        while not self.finished:
            raw = self._stream.read(size)
            self.finished = not self._stream.peek(1)
            if raw.endswith(b"\r") and self._stream.peek(1).startswith(b"\n"):
                raw += self._stream.read(1)
            piece = self._decode(raw)
            if b"\r" in piece:
                piece = piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if not self.finished and (end := piece.rfind(b"\n") + 1):
                self._pending = piece[end:]
                return b"".join([*parts, memoryview(piece)[:end]])
            parts.append(piece)
            limits.check(sum(map(len, parts)), limits.LINE_BYTES + size, "bytes in one line", "Is this a table?")
        self._pending = b""
        return b"".join(parts)

    def _decode(self, raw: bytes) -> bytes:
        if self._decoder is None:
            # ASCII is already UTF-8, and says nothing of the encoding: the first accent may be far down the file.
            if not self._encoding and raw.isascii() and b"\0" not in raw:
                return raw
            self._encoding = self._encoding or self._detect(raw)
            self._decoder = codecs.getincrementaldecoder(self._encoding)()
        try:
            return self._decoder.decode(raw, self.finished).replace("\ufeff", "").encode()
        except UnicodeError as error:
            raise ReportgenError(
                f"The file is not {self._encoding} text throughout. Name its encoding with --encoding."
            ) from error

    def _detect(self, raw: bytes) -> str:
        import chardet

        if b"\0" not in raw:
            # Numbers would drown out the few words that tell, and Hive's delimiter would pass for binary.
            worded = b"\n".join(line for line in raw.split(b"\n") if not line.isascii())
            raw = re.sub(rb"[,;\t |][\d.,;\t |-]{3,}", b",", worded.replace(b"\x01", b","))
        encoding = chardet.detect(raw, include_encodings=_ENCODINGS, prefer_superset=True)["encoding"]
        if encoding is None:
            raise ReportgenError("The file is binary, and not in a format that reportgen or a plugin reads.")
        if not encoding.lower().startswith("utf-8"):
            self._notes.append(Note("encoding", setting=encoding))
        return encoding
