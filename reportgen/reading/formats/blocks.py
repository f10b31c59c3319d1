"""Cut delimited text into tidy blocks of whole records."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reportgen import limits
from reportgen.reading.formats.decoding import HEAD_BYTES, Text, count_of
from reportgen.reading.formats.dialect import Dialect


class Block(NamedTuple):
    """It `is_unclosed` if it ends inside a quoted field, because the file does or the field has no end in sight."""

    text: bytes
    is_unclosed: bool


def blocks_of(source: Text, dialect: Dialect, start: bytes, size: int, most_lines: int) -> Iterator[Block]:
    """The first begins with `start`."""
    text = start + source.lines(size)
    while text:
        is_tidy = dialect.is_tidy(text)
        for piece in _split(text if is_tidy else _completed(text, source, dialect, size), most_lines):
            yield Block(piece, not is_tidy and _has_odd_quotes(piece))
        text = source.lines(size)


def _completed(text: bytes, source: Text, dialect: Dialect, size: int) -> bytes:
    """Tidied, with as many more lines as close its last field."""
    tidied, more = dialect.tidy(text), HEAD_BYTES
    # Cut off from its end, a field's opening mark may have been tidied as text, so both forms must pair up.
    while _has_odd_quotes(text) or _has_odd_quotes(tidied):
        if source.finished or len(text) > size + limits.LINE_BYTES:
            break
        text += source.lines(more)
        tidied, more = dialect.tidy(text), min(4 * more, size)
    return tidied


def _has_odd_quotes(text: bytes) -> bool:
    return count_of(text, '"') % 2 == 1


def _split(text: bytes, most_lines: int) -> Iterator[bytes]:
    """Short or blank lines take far more room once parsed, so a block of very many is cut up."""
    start = 0
    if count_of(text, "\n") > most_lines:
        characters = np.frombuffer(text, np.uint8)
        ends = characters == ord("\n")
        if b'"' in text:
            ends &= ~np.logical_xor.accumulate(characters == ord('"'))
        for end in np.flatnonzero(ends)[most_lines:-1:most_lines].tolist():
            yield text[start : end + 1]
            start = end + 1
    yield text[start:]
