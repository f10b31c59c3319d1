"""What calamine does not tell of an xlsx or ods sheet, or tells only once the sheet has filled the memory."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath
from xml.etree import ElementTree

from reportgen import limits

# The first and the last cell of a merged range, each as row and column from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]

_BLOCK_BYTES = 4 * limits.MB
# Rows are stored in order, so the last one nearly always shows in the end of a block.
_TAIL_BYTES = 4000
# The least that a table has: three rows of two.
_LEAST_NUMBERS = 6
# A shorter text takes little more room than any other cell, and the number of cells has its own limit.
_LONG_TEXT_BYTES = 100
_ODS_TABLE = re.compile(rb"(?s)(<table:table [^>]*>)((?<=/>)|.*?(?=</table:table>|\Z))")


@dataclass
class Outline:
    """`cells` is the area up to the last value; `text_bytes` counts a shared text each time that it is used."""

    cells: int = 0
    text_bytes: int = 0
    has_numbers: bool = True
    merges: list[Merge] = field(default_factory=list)
    # The columns with formulas that were saved without their values.
    uncalculated: set[int] = field(default_factory=set)


def check_archive(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    limits.check_compression(unpacked, sum(member.compress_size for member in members))
    limits.check(unpacked, limits.WHOLE_FILE_BYTES, "bytes when unpacked", "Save the sheet as CSV.")


def xlsx_outline(archive: zipfile.ZipFile, sheet: str) -> Outline:
    # The declared dimension counts cells that are only formatted, and may be wrong, so look at those with content.
    outline, long_texts = Outline(), _long_shared_texts(archive)
    # Columns of one letter are too few to matter, and not looking for them is much quicker.
    rows, letters, numbers = 0, {b"Z"}, 0
    for block in _blocks(archive, _xlsx_member(archive, sheet)):
        letters.update(re.findall(rb' r="([A-Z]{2,3})\d+"[^>/]*>', block))
        for tail in (block[-_TAIL_BYTES:], block):
            if found := re.findall(rb' r="[A-Z]+(\d+)"[^>/]*>', tail):
                rows = max(rows, *map(int, found))
                break
        if numbers < _LEAST_NUMBERS:
            numbers += block.count(b"v>") // 2 - block.count(b' t="s"')
        if long_texts:
            used = re.findall(rb' t="s"[^>]*>\s*<(?:\w+:)?v>(\d+)', block)
            outline.text_bytes += sum(long_texts.get(int(number), 0) for number in used)
        if b"</f>" in block:
            empty = rb' r="([A-Z]+)\d+"(?![^>]* t="str")[^>]*><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
            outline.uncalculated.update(map(_column_number, set(re.findall(empty, block))))
    outline.cells = rows * (max(map(_column_number, letters)) + 1)
    outline.has_numbers = numbers >= _LEAST_NUMBERS
    return outline


def _xlsx_member(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    entry = next(each for each in sheets if each.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.get("Target", "") for each in links if each.get("Id") == link)
    wanted = PurePosixPath(target).name.lower()
    return next(name for name in archive.namelist() if name.lower().endswith("/" + wanted))


def _long_shared_texts(archive: zipfile.ZipFile) -> dict[int, int]:
    """The size of each long one, by its number."""
    member = next((name for name in archive.namelist() if name.lower() == "xl/sharedstrings.xml"), None)
    texts = re.split(rb"<(?:\w+:)?si[ >/]", archive.read(member))[1:] if member else []
    return {number: len(text) for number, text in enumerate(texts) if len(text) > _LONG_TEXT_BYTES}


def _blocks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """The sheet's XML, cut between cells."""
    carried = b""
    with archive.open(member) as sheet:
        while piece := sheet.read(_BLOCK_BYTES):
            block, cut, carried = (carried + piece).rpartition(b"c>")
            yield block + cut
    yield carried


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1


def ods_outlines(content: bytes) -> list[Outline]:
    """One for each sheet in `content.xml`."""
    return [_ods_outline(table[2]) for table in _ODS_TABLE.finditer(content)]


def ods_emptied(archive: zipfile.ZipFile, sheets: set[int]) -> bytes:
    """A copy of the workbook without the cells of these sheets. calamine lays out every ods sheet as it opens one."""
    numbers = count()
    content = _ODS_TABLE.sub(
        lambda table: table[1] if next(numbers) in sheets else table[0], archive.read("content.xml")
    )
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as emptied:
        for name in archive.namelist():
            emptied.writestr(name, content if name == "content.xml" else archive.read(name))
    return copy.getvalue()


def _ods_outline(table: bytes) -> Outline:
    """A row or a cell may stand for many repeats of itself."""
    outline = Outline(has_numbers=table.count(b"office:value=") >= _LEAST_NUMBERS)
    if not re.search(rb'-repeated="\d\d|rows-spanned', table):
        return outline
    row = rows = columns = 0
    for line in re.split(rb"<table:table-row(?=[ >/])", table)[1:]:
        row_repeats = _count(b"rows-repeated", line[: line.find(b">")])
        column = 0
        for cell in re.split(rb"<table:(?:covered-)?table-cell", line)[1:]:
            attributes, _, text = cell.partition(b">")
            repeats = _count(b"columns-repeated", attributes)
            if b"office:value-type" in attributes:
                rows, columns = row + row_repeats, max(columns, column + repeats)
                if len(text) > _LONG_TEXT_BYTES:
                    outline.text_bytes += len(text) * repeats * row_repeats
                if (height := _count(b"rows-spanned", attributes)) > 1:
                    width = _count(b"columns-spanned", attributes)
                    outline.merges.append(((row, column), (row + height - 1, column + width - 1)))
            column += repeats
        row += row_repeats
    outline.cells = rows * columns
    return outline


def _count(attribute: bytes, attributes: bytes) -> int:
    found = attribute in attributes and re.search(attribute + rb'="(\d+)"', attributes)
    return max(int(found[1]), 1) if found else 1
