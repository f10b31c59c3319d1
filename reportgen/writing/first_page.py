"""Fit the findings on the PDF's first page.

A forced page break after text that has just run over would leave a page nearly empty, so a break is forced only where
there is room to spare.
"""

import math
from typing import NamedTuple

from markupsafe import Markup

from reportgen.figures.specs import Drawing
from reportgen.sections.findings.room import LEAST_SCALE, Room
from reportgen.sections.report import Report

_CONTENTS_HEADING, _CONTENTS_LINE = 37, 12.5
# The figure shrinks a little to make room for the contents, and further to stay on the page itself.
_SCALE_WITH_CONTENTS, _MOST_SCALE = 0.85, 1.2


class FirstPage(NamedTuple):
    """`has_contents` says that they fit too, and end the page. Otherwise it ends wherever it is full."""

    figure_scale: float
    has_contents: bool


def first_page(report: Report, title: str, findings: Markup, figure: Drawing, entries: int) -> FirstPage:
    room, height = Room.of(report, len(title)).left_by(findings), figure.height if "<svg" in findings else 0
    contents = _CONTENTS_HEADING + math.ceil(entries / 2) * _CONTENTS_LINE
    has_contents = room - contents >= _SCALE_WITH_CONTENTS * height
    scale = (room - contents if has_contents else room) / figure.height
    return FirstPage(round(min(max(scale, LEAST_SCALE), _MOST_SCALE), 2), has_contents)
