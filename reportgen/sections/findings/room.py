"""How much of the first sheet of paper some markup takes. CSS cannot test that, so it is estimated, in points."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

if TYPE_CHECKING:
    from reportgen.sections.report import Report

_PAGE = {"A4": 739, "Letter": 689}
_HEADINGS, _SPARE = 68, 22
_TITLE_CHARACTERS, _TITLE_LINE = 42, 25
# Smaller than this, a figure's letters cannot be read.
LEAST_SCALE = 0.75
_TABLE_MARGINS = 12
_HALF_WIDE_TABLE = re.compile(r'(?s)<div class="table half".*?</table>')


class _Type(NamedTuple):
    """How text is set: the `characters` of a line, its height, and the space that a block takes beyond its lines."""

    characters: int
    line: float
    space: float

    def height(self, *lines: str) -> float:
        # By bytes, since the scripts that take more of them are mostly wider too.
        count = sum(math.ceil(len(line.encode()) / self.characters) for line in lines)
        return count * self.line + self.space if count else 0


_BODY, _SMALL, _LEDE = _Type(104, 13.4, 3), _Type(126, 11.5, 6), _Type(98, 14.7, 7)
_ROW, _HALF_ROW, _CELL = _Type(95, 10.3, 2.5), _Type(48, 10.3, 3), _Type(42, 10.3, 3)
# By what a block's markup holds. The first match counts.
_TYPES = {'class="headline"': _Type(80, 15.5, 4), 'class="aside"': _SMALL, "<figcaption": _SMALL}


class Room(NamedTuple):
    """What the title and the introduction leave for the findings."""

    points: float

    @staticmethod
    def of(report: Report, title_length: int) -> Room:
        lede, *others = report.introduction.split("\n\n")
        text = _LEDE.height(lede) + sum(map(_SMALL.height, others)) + _BODY.height(report.author or "")
        long_title = _TITLE_LINE * (title_length // _TITLE_CHARACTERS)
        return Room(_PAGE[report.settings.page_size] - _HEADINGS - _SPARE - text - long_title)

    def left_by(self, markup: str) -> float:
        """Drawings count for nothing, as they can be scaled."""
        markup = re.sub('(?s)<svg.*?</svg>|<(p|span) class="phone.*?</\\1>', "", str(markup))
        side_by_side = [_height(table, _HALF_ROW) for table in _HALF_WIDE_TABLE.findall(markup)]
        return self.points - max(side_by_side, default=0) - _height(_HALF_WIDE_TABLE.sub("", markup), _ROW)

    def holds(self, markup: str, figure_height: float = 0) -> bool:
        return self.left_by(markup) >= LEAST_SCALE * figure_height


def _height(markup: str, row: _Type) -> float:
    blocks = re.split("</(?:p|li|tr|caption|figcaption)>", markup)
    return sum(_block_height(block, row) for block in blocks) + _TABLE_MARGINS * markup.count("<thead")


def _block_height(block: str, row: _Type) -> float:
    if "<tr" not in block:
        return next((kind for mark, kind in _TYPES.items() if mark in block), _BODY).height(_text(block))
    if 'class="segment"' in block:
        return max(_CELL.height(*map(_text, cell.split("<br>"))) for cell in block.split("</td>"))
    return row.height(_text(block))


def _text(markup: str) -> str:
    return Markup(markup).striptags()
