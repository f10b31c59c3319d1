"""Tell the quotation marks that enclose fields from those that are text: inch marks, ditto marks and nicknames."""

import re

import numpy as np

from reportgen.reading.formats.decoding import places_of

_QUOTE = ord('"')
# Two lines that each have the full number of fields can be one record by chance. Three cannot.
_LEAST_SWALLOWED_LINES = 3


def with_literal_quotes_escaped(block: bytes, delimiter: str, fields: int) -> bytes:
    """The block as standard CSV, given its number of `fields` per record. A field that is never closed stays open."""
    separator = delimiter.encode()
    if is_standard(block, delimiter, fields):
        return block
    boundary = re.escape(separator) + rb"\n"
    quoted = re.compile(rb'"[^"]*(?:""[^"]*)*"(?![^%s])' % boundary)
    field_with_quote = re.compile(rb'(?<![^%s])[^%s"]*+"[^%s]*' % (boundary, boundary, boundary))
    pieces, copied, position = [], 0, 0
    while found := field_with_quote.search(block, position):
        start, position = found.span()
        text = found[0]
        if text.startswith(b'"'):
            enclosed = quoted.match(block, start)
            lines = _lines_around(block, start, enclosed.end() if enclosed else position)
            all_full = _all_full(lines, separator, fields)
            if enclosed and not (all_full and _swallows(enclosed[0], text, len(lines))):
                position = enclosed.end()
                continue
            # An opening mark whose line falls short belongs to a field that goes on, or was cut off.
            if not all_full and text != b'"' and text.count(b'"') % 2:
                continue
        pieces += [block[copied:start], b'"', text.replace(b'"', b'""'), b'"']
        copied = position
    return b"".join([*pieces, block[copied:]])


def _swallows(enclosed: bytes, first_field: bytes, lines: int) -> bool:
    """Whether what looks like one quoted field is whole fields or records between two marks that are text."""
    return (first_field == b'"' and len(enclosed) > 2) or lines >= _LEAST_SWALLOWED_LINES


def _lines_around(block: bytes, start: int, end: int) -> list[bytes]:
    line_end = block.find(b"\n", end)
    return block[block.rfind(b"\n", 0, start) + 1 : len(block) if line_end < 0 else line_end].split(b"\n")


def is_standard(block: bytes, delimiter: str, fields: int) -> bool:
    """A quick test that every mark opens or closes a field, and that no such field has swallowed others."""
    if b'"' not in block:
        return True
    separator = delimiter.encode()
    characters = np.frombuffer(block, np.uint8)
    marks = places_of(block, '"')
    if len(marks) % 2:
        return False
    opening, closing = marks[::2], marks[1::2]
    is_boundary = np.isin(np.arange(256), [ord(separator), ord("\n")])
    # At either end of the block, clipping finds the mark itself, which passes as half of a doubled one.
    outside = characters.take(np.append(opening - 1, closing + 1), mode="clip")
    if not np.all(is_boundary[outside] | (outside == _QUOTE)):
        return False
    doubtful = is_boundary[characters[opening + 1]] & (outside[: len(opening)] != _QUOTE)
    # A field that has swallowed a whole line is longer than that line's delimiters.
    if np.any(closing - opening > fields):
        marks_before = np.searchsorted(marks, places_of(block, "\n"))
        lines = 1 + np.bincount(marks_before[marks_before % 2 == 1] // 2, minlength=len(opening))
        doubtful |= lines >= _LEAST_SWALLOWED_LINES
    spans = zip(opening[doubtful].tolist(), closing[doubtful].tolist(), strict=True)
    return not any(_all_full(_lines_around(block, *span), separator, fields) for span in spans)


def _all_full(lines: list[bytes], separator: bytes, fields: int) -> bool:
    return all(line.count(separator) + 1 == fields for line in lines)
