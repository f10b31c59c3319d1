"""For series: the scores over time, the unusual dates, and the weights as curves."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.figures.specs import Curves, Spec
from reportgen.kinds.series.plots import scores_over_time, weight_curves
from reportgen.sections.content import Content
from reportgen.sections.contents import on_first_page
from reportgen.sections.report import Report

# As many lines as can be told apart in one figure, and as many figures as fill a page.
_MOST_COMPONENTS = {"brief": 0, "standard": 3, "full": 4}


class Course(NamedTuple):
    """A component's scores over time, with the times of the highest and the lowest."""

    figure: str
    name: str
    highest: str
    lowest: str


class OverTime(NamedTuple):
    """`curves` names the components whose weights are drawn. `averaged` says that several rows share a time."""

    curves: Sequence[str]
    courses: Sequence[Course]
    averaged: bool


def build(report: Report) -> Content | None:
    length = report.contents.length_of("over_time")
    if not (depth := min(report.kept, _MOST_COMPONENTS[length])):
        return None
    axis, individuals = report.own, report.result.individuals
    # The first page opens on the weights if they make curves, and else on the first component's course.
    is_told = length != "full" and on_first_page(report, Curves) is not None
    figures: dict[str, Spec] = {}
    curves, courses, averaged = [], [], False
    if axis and not is_told:
        curves = report.components.names(depth)
        figures["weight-curves"] = weight_curves(report, axis, depth)
    if individuals and (history := individuals.of_kind()):
        averaged = len(history.times) < len(history.slots)
        for index in range(1 if is_told and not axis else 0, depth):
            name = f"over-time-{index + 1}"
            figures[name] = figure = scores_over_time(report, history, index)
            highest, lowest = history.times[figure.lines.argmax()], history.times[figure.lines.argmin()]
            courses.append(Course(name, report.components.name(index), highest, lowest))
    return Content(OverTime(curves, courses, averaged), figures) if figures else None
