"""Find what separates the fields of delimited text, and bring its quirks to the form that Polars parses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from reportgen.frozen import frozen
from reportgen.reading.formats.quoting import is_standard, with_literal_quotes_escaped
from reportgen.reading.layout.top_rows import TOP_ROWS

DELIMITER_NAMES = {
    "\t": "tabs",
    ";": "semicolons",
    ",": "commas",
    "|": "vertical bars",
    " ": "spaces",
    "\x01": "Ctrl-A",
}

_NUMBER = re.compile(r"\s*[-+(]?[$€£]?(?:\d{1,3}(?: \d{3})+(?:[.,]\d+)?|[\d.,]*\d)(?:[eE][-+]?\d+)?\s?[%€)]?\s*")
_THOUSANDS_MARK = re.compile(r"[\xa0\u202f\u2009'’](?<=\d.)(?=\d{3})")
# A whole field such as 1500,25, with a semicolon, tab or bar beside it.
_COMMA_NUMBER = r" *[-+]?\d[\d. ]*,\d+ ?[%€]? *"
_DECIMAL_FIELD = re.compile(rf"(?<=[;\t|]){_COMMA_NUMBER}(?![^;\t|\r])|^{_COMMA_NUMBER}(?=[;\t|])")
# A sample of this size shows the delimiter as well as the whole would.
_LINES_SAMPLED = 30
_CHARACTERS_SAMPLED = 2000
_FIELDS_SAMPLED = 20
# Lets a table of words alone be judged by its shape.
_MERIT_WITHOUT_NUMBERS = 0.1
# Spaces are in most texts, so they must do clearly better than any other delimiter.
_SPACE_HANDICAP = 0.6


@frozen
class Dialect:
    """Each block is tidied by itself, so that a quirk is read alike wherever it first appears.

    `fields` is the usual number in a line. In `aligned` text, a run of delimiters counts as one.
    """

    delimiter: str
    fields: int
    aligned: bool

    def is_tidy(self, block: bytes) -> bool:
        return not self.aligned and is_standard(block, self.delimiter, self.fields)

    def tidy(self, block: bytes) -> bytes:
        if self.is_tidy(block):
            return block
        return with_literal_quotes_escaped(self._without_padding(block), self.delimiter, self.fields)

    def rows(self, tidied: bytes) -> Any:
        return csv.reader(io.StringIO(tidied.decode(), newline="\n"), delimiter=self.delimiter)

    def _without_padding(self, block: bytes) -> bytes:
        if self.delimiter == " ":
            if b'"' not in block:
                return b"\n".join(b" ".join(line.split()) for line in block.split(b"\n"))
            return re.sub(rb'(?m)((?<!\S)"[^"]*")|^[ \t]+|[ \t]+$|[ \t]*( )[ \t]*|(\t)', _one_space, block)
        if self.aligned:
            block = re.sub(rb"(?m)\t+$|(\t)\t+", rb"\1", block)
        if not self._has_padded_quote(block):
            return block
        # Polars would take the spaces, and then the marks, for content.
        separator = re.escape(self.delimiter.encode())
        return re.sub(rb'(?<![^%s\n]) *("[^"]*(?:""[^"]*)*") *(?![^%s\n])' % (separator, separator), rb"\1", block)

    def _has_padded_quote(self, block: bytes) -> bool:
        if b" " not in block or b'"' not in block:
            return False
        return any(padded.encode() in block for padded in (f'{self.delimiter} "', f'" {self.delimiter}', '  "', '" \n'))


def _one_space(found: re.Match[bytes]) -> bytes:
    quoted, space, tab = found.groups()
    return quoted or (b" " if space or tab else b"")


def find_dialect(head: str, delimiter: str | None) -> Dialect:
    # A quoted field may span lines. A pattern that begins with the mark is found far sooner.
    head = re.sub(r'"(?<![^,;\t| \n]")[^"]*"(?![^,;\t| \n])', lambda field: field[0].replace("\n", " "), head)
    head = _THOUSANDS_MARK.sub("", head)
    lines = [line for line in head.split("\n", TOP_ROWS)[:TOP_ROWS] if line.strip()]
    sample = [line[:_CHARACTERS_SAMPLED] for line in lines[:: max(1, len(lines) // _LINES_SAMPLED)]]
    delimiter = delimiter or _best_delimiter(sample, lines)
    outside_quotes = [re.sub(r'"[^"]*"', "", line) if line.count('"') > 1 else line for line in lines]
    lengths = Counter(len(line.split()) if delimiter == " " else line.count(delimiter) + 1 for line in outside_quotes)
    fields = max(lengths, key=lengths.__getitem__, default=1)
    return Dialect(delimiter, fields, aligned=delimiter == " " or (delimiter == "\t" and _tabs_align(lines)))


def _best_delimiter(sample: Sequence[str], lines: Sequence[str]) -> str:
    candidates = ",;\t|\x01" if _has_marked_fields(sample) else ",;\t|\x01 "
    best = max(candidates, key=lambda candidate: (_merit(sample, candidate), candidate != ","))
    return " " if best == "\t" and _spaces_stand_for_tabs(lines) else best


def _spaces_stand_for_tabs(lines: Sequence[str]) -> bool:
    """In a table lined up by hand, the lines differ in length until spaces part fields as tabs do."""
    return (
        len({line.count("\t") for line in lines}) > 1
        and len({len(line.split()) for line in lines}) == 1
        and not _tabs_align(lines)
    )


def _has_marked_fields(lines: Sequence[str]) -> bool:
    """Whether a mark cuts a line of names and all others alike, as spaces do not: those then only part words."""
    if len({len(line.split()) for line in lines}) <= 1 or any(map(_NUMBER.fullmatch, lines[0].split())):
        return False
    bare = [re.sub(r'"[^"]*"', "", line) for line in lines]
    return any(mark in bare[0] and len({line.count(mark) for line in bare}) == 1 for mark in ",;|")


def _merit(lines: Sequence[str], delimiter: str) -> float:
    """The right delimiter cuts most lines into as many fields, and leaves the numbers whole."""
    widths: Counter[int | None] = Counter()
    cells = []
    for line in lines:
        if delimiter == "," and "," not in _DECIMAL_FIELD.sub("", line):
            continue
        row = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True), [])
        if len(row) > 1:
            filled = [cell for cell in row if cell]
            # A line that was cut short for the sample has no width to compare.
            widths[len(row) if len(line) < _CHARACTERS_SAMPLED else None] += 1
            cells += filled[:_FIELDS_SAMPLED]
    if not cells:
        return 0
    numeric = sum(1 for cell in cells if _NUMBER.fullmatch(cell)) / len(cells)
    merit = (max(widths.values()) + widths.total()) * (numeric + _MERIT_WITHOUT_NUMBERS)
    return merit * _SPACE_HANDICAP if delimiter == " " else merit


def _tabs_align(lines: Sequence[str]) -> bool:
    """Whether doubled tabs only line the columns up: the lines differ in length, until each run counts as one."""
    if not any("\t\t" in line.rstrip() for line in lines):
        return False
    collapsed = [len(re.split("\t+", line.rstrip())) for line in lines]
    # Titles and notes are much shorter.
    records = [(line, count) for line, count in zip(lines, collapsed, strict=True) if count > max(collapsed) / 2]
    same_when_collapsed = len({count for _, count in records}) == 1
    differ_as_written = len({line.count("\t") for line, _ in records}) > 1
    return same_when_collapsed and differ_as_written
