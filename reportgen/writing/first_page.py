"""Fit the findings on the PDF's first page.

A forced page break after text that has just run over would leave a page nearly empty, and CSS cannot test for that.
So the height is estimated, in points for print.css, and a break is forced only where there is room to spare.
"""

import math
import re
from typing import NamedTuple

from markupsafe import Markup

from reportgen.claims.report import Report
from reportgen.figures.specs import Drawing

_PAGE = {"A4": 735, "Letter": 685}
_LINE, _LINE_CHARACTERS = 13.4, 100
_HEADINGS, _SPARE = 105, 35
# The figure shrinks a little to make room for the contents, and further to stay on the page itself.
_SCALE_WITH_CONTENTS, _LEAST_SCALE, _MOST_SCALE = 0.9, 0.75, 1.2


class FirstPage(NamedTuple):
    """`has_contents` says that they fit too, and end the page. Otherwise it ends wherever it is full."""

    figure_scale: float
    has_contents: bool


def first_page(report: Report, title: str, findings: Markup, figure: Drawing, entries: int) -> FirstPage:
    blocks = re.split("</(?:p|li|tr|figcaption)>", re.sub("(?s)<svg.*?</svg>", "", findings))
    lengths: list[float] = [len(Markup(block).striptags().encode()) for block in blocks]
    lengths += [len(paragraph) * 1.1 for paragraph in report.introduction.split("\n\n")]
    text = sum(math.ceil(length / _LINE_CHARACTERS) * _LINE + 5 for length in lengths if length)
    long_title = 25 * (len(title) // 40)
    room = _PAGE[report.settings.page_size] - _HEADINGS - _SPARE - text - long_title
    contents = 35 + math.ceil(entries / 2) * 12.5
    has_contents = room - contents >= _SCALE_WITH_CONTENTS * figure.height
    scale = (room - contents if has_contents else room) / figure.height
    return FirstPage(round(min(max(scale, _LEAST_SCALE), _MOST_SCALE), 2), has_contents)
