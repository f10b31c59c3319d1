"""Fit the findings on the PDF's first page.

A forced page break after text that has just run over would leave a page nearly empty, and CSS cannot test for that.
So the height is estimated, in points for print.css, and a break is forced only where there is room to spare.
"""

import math
import re
from typing import NamedTuple

from markupsafe import Markup

from reportgen.figures.specs import Drawing
from reportgen.sections.report import Report

_PAGE = {"A4": 739, "Letter": 689}
_HEADINGS, _SPARE = 68, 22
_TITLE_CHARACTERS, _TITLE_LINE = 42, 25
_CONTENTS_HEADING, _CONTENTS_LINE = 37, 12.5
# The figure shrinks a little to make room for the contents, and further to stay on the page itself.
_SCALE_WITH_CONTENTS, _LEAST_SCALE, _MOST_SCALE = 0.85, 0.75, 1.2


class _Type(NamedTuple):
    """How text is set: the `characters` of a line, its height, and the space that a block takes beyond its lines."""

    characters: int
    line: float
    space: float

    def height(self, text: str) -> float:
        # By bytes, since the scripts that take more of them are mostly wider too.
        length = len(text.encode())
        return math.ceil(length / self.characters) * self.line + self.space if length else 0


_BODY, _SMALL, _LEDE = _Type(104, 13.4, 3), _Type(126, 11.5, 6), _Type(98, 14.7, 7)
# By what a block's markup holds. The first match counts.
_TYPES = {
    "<tr": _Type(95, 10.3, 2.5),
    'class="headline"': _Type(80, 15.5, 4),
    'class="aside"': _SMALL,
    "<figcaption": _SMALL,
}


class FirstPage(NamedTuple):
    """`has_contents` says that they fit too, and end the page. Otherwise it ends wherever it is full."""

    figure_scale: float
    has_contents: bool


def first_page(report: Report, title: str, findings: Markup, figure: Drawing, entries: int) -> FirstPage:
    blocks = re.split("</(?:p|li|tr|figcaption)>", re.sub("(?s)<svg.*?</svg>", "", findings))
    lede, *others = report.introduction.split("\n\n")
    text = sum(_type_of(block).height(Markup(block).striptags()) for block in blocks)
    text += _LEDE.height(lede) + sum(map(_SMALL.height, others)) + _BODY.height(report.author or "")
    long_title = _TITLE_LINE * (len(title) // _TITLE_CHARACTERS)
    room = _PAGE[report.settings.page_size] - _HEADINGS - _SPARE - text - long_title
    contents = _CONTENTS_HEADING + math.ceil(entries / 2) * _CONTENTS_LINE
    has_contents = room - contents >= _SCALE_WITH_CONTENTS * figure.height
    scale = (room - contents if has_contents else room) / figure.height
    return FirstPage(round(min(max(scale, _LEAST_SCALE), _MOST_SCALE), 2), has_contents)


def _type_of(block: str) -> _Type:
    return next((kind for mark, kind in _TYPES.items() if mark in block), _BODY)
