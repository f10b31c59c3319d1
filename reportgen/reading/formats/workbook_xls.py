"""Measure the text of an xls workbook before calamine, which copies a shared text into every cell, opens it.

The records are those of BIFF8, as Microsoft's [MS-XLS] describes them. Earlier versions share no texts.
"""

import io
import re
import struct
from collections import Counter
from collections.abc import Iterator

_SHARED_TEXTS, _CONTINUE, _END = 0x00FC, 0x003C, 0x000A
# A cell that holds a shared text: the record's type and size, then row, column, format and the text's number.
_TEXT_CELL = re.compile(rb"(?s)\xfd\x00\x0a\x00.{6}(.{4})")
_TWO_BYTES_EACH, _HAS_PHONETICS, _HAS_FORMATS = 1, 4, 8
_COUNTS_BYTES = 8


def text_bytes(content: bytes) -> int:
    """Counts a shared text each time that it is used. What is damaged is left for calamine to report."""
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(content)) as container:
            stream = container.openstream("Workbook").read()
    except OSError:
        return 0
    uses = Counter(int.from_bytes(number, "little") for number in _TEXT_CELL.findall(stream))
    return sum(uses[number] * length for number, length in enumerate(_text_lengths(_shared_records(stream))))


def _shared_records(stream: bytes) -> Iterator[bytes]:
    """The record of shared texts, and those that continue it."""
    offset, wanted = 0, _SHARED_TEXTS
    while offset + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, offset)
        offset += 4 + size
        if kind == wanted:
            yield stream[offset - size : offset]
            wanted = _CONTINUE
        elif kind == _END or wanted == _CONTINUE:
            return


def _text_lengths(records: Iterator[bytes]) -> Iterator[int]:
    """In characters. A text may run on into the next record, which then begins by saying how wide they are."""
    characters, skipped = 0, _COUNTS_BYTES
    for record in records:
        data = io.BytesIO(record)
        while data.tell() < len(record):
            if characters:
                flags = _number(data, 1)
            elif skipped:
                skipped -= len(data.read(skipped))
                continue
            else:
                characters, flags = _number(data, 2), _number(data, 1)
                skipped = 4 * _number(data, 2) if flags & _HAS_FORMATS else 0
                skipped += _number(data, 4) if flags & _HAS_PHONETICS else 0
                yield characters
            width = 2 if flags & _TWO_BYTES_EACH else 1
            characters -= len(data.read(characters * width)) // width


def _number(data: io.BytesIO, size: int) -> int:
    return int.from_bytes(data.read(size), "little")
