"""Fit a table to the page: choose its size of type and its columns' widths, and split it if it is still too wide."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from reportgen.frozen import frozen
from reportgen.writing.word.model import Cell, Paragraph, Picture, Table, Text
from reportgen.writing.word.styles import Style

# The styles to try, largest first, each with its padding on either side of a cell.
_PADDINGS = {Style.CELL: 4.0, Style.SMALL_CELL: 2.5, Style.DENSE_CELL: 1.0}
# Word calls a file with a wider table corrupt.
_MOST_COLUMNS = 63
# A longer word is broken across lines, and a longer line of "numbers" wrapped, so that no cell takes the whole page.
_LONGEST_UNBROKEN_EMS = 11.0
# Type is made smaller before a column of labels is squeezed below this.
_COMFORTABLE_EMS = 9.0
# The same for labels as long as a sentence, which would otherwise take five lines each.
_COMFORTABLE_SENTENCE_EMS, _SENTENCE_LINES = 14.0, 2
# A longer word in a heading is broken before the table is split for its sake.
_LONGEST_HEADING_WORD_EMS = 7.5
# Each column gets this much beyond its text before long labels take the rest.
_AIR_EMS = 0.6
# Room for a bar, or for a table inside a cell.
_GRAPHIC_EMS = 6.0
# Widths in ems, as in Arial. Other letters are no wider than a digit.
_EMS = (
    dict.fromkeys(" \u00a0!'(),-./:;I[]fijlrt’", 0.34)
    | dict.fromkeys("%@MWmw—…", 0.95)
    | dict.fromkeys("&ABCDEFGHJKLNOPQRSTUVXYZ", 0.75)
)
_DIGIT_EMS, _FOREIGN_EMS, _IDEOGRAPH_EMS = 0.58, 0.68, 1.05
_BOLD_FACTOR = 1.06
# A no-break space holds a number such as 1 234 or 31 % together.
_BREAKING_SPACE = re.compile(r"[^\S\u00a0]+")


@frozen
class Fitted:
    """A table with the style of its cells' text, and its lengths in points."""

    table: Table
    style: Style
    padding: float
    widths: list[float]


class _Need(NamedTuple):
    """In ems: the width below which words break, that below which it looks cramped, and the most that is of use."""

    least: float
    comfortable: float
    most: float


def fitted(table: Table, room: float) -> Iterator[Fitted]:
    """The table, or else as few blocks of its columns as fit, each beginning with the first column."""
    if table.is_layout:
        yield Fitted(table, Style.CELL, _PADDINGS[Style.CELL], [cell.share * room for cell in table.rows[0]])
        return
    needs = _column_needs(table)
    for style in _PADDINGS:
        if sum(_points(need.comfortable, style) for need in needs) <= room:
            break
    least = [_points(need.least, style) for need in needs]
    if (sum(least) > room and table.columns > 2) or table.columns > _MOST_COLUMNS:
        middle = (table.columns + 1) // 2
        yield from fitted(_part(table, range(1, middle)), room)
        yield from fitted(_part(table, range(middle, table.columns)), room)
        return
    comfortable = [_points(need.comfortable + _AIR_EMS, style) for need in needs]
    most = [_points(need.most + _AIR_EMS, style) for need in needs]
    for cell in (cell for row in table.rows for cell in row if cell.share and cell.span == 1):
        comfortable[cell.column] = most[cell.column] = max(least[cell.column], cell.share * room)
    yield Fitted(table, style, _PADDINGS[style], _shared_out(least, comfortable, most, room))


def _points(ems: float, style: Style) -> float:
    return ems * style.value.size + 2 * _PADDINGS[style]


def _shared_out(least: list[float], comfortable: list[float], most: list[float], room: float) -> list[float]:
    """Every column reaches one of these widths before any grows towards the next. What is left is spread evenly."""
    for lower, upper in pairwise(([0.0] * len(least), least, comfortable, most)):
        if sum(upper) >= room:
            way = (room - sum(lower)) / (sum(upper) - sum(lower))
            return [low + way * (high - low) for low, high in zip(lower, upper, strict=True)]
    return [width + (room - sum(most)) / len(most) for width in most]


def _column_needs(table: Table) -> list[_Need]:
    needs = [_Need(0, 0, 0)] * table.columns
    for number, row in enumerate(table.rows):
        for cell in row:
            need = _cell_need(cell, is_heading=number < table.header_rows)
            for column in range(cell.column, cell.column + cell.span):
                needs[column] = _Need(*map(max, needs[column], (ems / cell.span for ems in need)))
    return needs


def _cell_need(cell: Cell, is_heading: bool) -> _Need:
    least = most = 0.0
    for block in cell.blocks:
        if not isinstance(block, Paragraph):
            least = max(least, _GRAPHIC_EMS)
            continue
        is_bold = any(isinstance(piece, Text) and piece.look.bold for piece in block.pieces)
        factor = _BOLD_FACTOR if is_bold else 1.0
        lines = block.text.split("\n")
        unbroken = _BREAKING_SPACE.split(block.text) if cell.wraps else lines
        least = max(least, factor * max(map(_ems, unbroken), default=0))
        pictures = sum(piece.width for piece in block.pieces if isinstance(piece, Picture)) / Style.CELL.value.size
        most = max(most, factor * max(map(_ems, lines)) + pictures)
    least = min(least, _LONGEST_UNBROKEN_EMS)
    comfortable = max(least, min(most, _COMFORTABLE_EMS))
    if is_heading:
        # A long heading should wrap, and not make its column of short numbers wide.
        least = min(least, _LONGEST_HEADING_WORD_EMS)
        return _Need(least, least, comfortable)
    comfortable = max(comfortable, min(most / _SENTENCE_LINES, _COMFORTABLE_SENTENCE_EMS))
    return _Need(least, comfortable, max(least, most))


def _ems(text: str) -> float:
    return sum(map(_character_ems, text))


@lru_cache(maxsize=4096)
def _character_ems(character: str) -> float:
    if character in _EMS:
        return _EMS[character]
    if unicodedata.east_asian_width(character) in "WF":
        return _IDEOGRAPH_EMS
    return _FOREIGN_EMS if character.isalpha() and not character.isascii() else _DIGIT_EMS


def _part(table: Table, columns: range) -> Table:
    kept = [0, *columns]
    rows = []
    for row in table.rows:
        cells = []
        for cell in row:
            if covered := [new for new, old in enumerate(kept) if cell.column <= old < cell.column + cell.span]:
                cells.append(replace(cell, column=covered[0], span=len(covered)))
        rows.append(cells)
    return replace(table, rows=rows)
