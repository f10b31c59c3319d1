"""What the components mean."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.sections.content import Content
from reportgen.sections.report import Report


class Undescribed(NamedTuple):
    """The kept components that get no description, because they are too many or could be `chance`."""

    names: Sequence[str]
    chance: bool


def build(report: Report) -> Content | None:
    rotated = report.result.rotated
    # Of a simple structure, the rotation's own table says it all.
    if not report.themes or not report.sampling or (rotated and (rotated.unasked or report.kind.count_for_rotation)):
        return None
    described = sum(len(each.components) for each in report.themes)
    undescribed = Undescribed(
        report.components.names(report.kept)[described:], described >= report.recommended and not rotated
    )
    return Content(undescribed, report.kind.meaning_figures(report) if report.kind.meaning_figures else {})
