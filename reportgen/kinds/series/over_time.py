"""For series: the scores over time, the unusual dates, and the weights as curves."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.figures.specs import Curves, Spec
from reportgen.kinds.series.plots import scores_over_time, weight_curves
from reportgen.sections.content import Content
from reportgen.sections.contents import on_first_page
from reportgen.sections.report import Report
from reportgen.sections.shared.curves import axis_of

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
    depth = min(report.kept, _MOST_COMPONENTS[length])
    axis, individuals = axis_of(report.result) if depth else None, report.result.individuals
    history = individuals.of_kind() if individuals and depth else None
    # The first page opens on the weights if they make curves, and else on the first component's course.
    is_told = length != "full" and on_first_page(report, Curves) is not None
    has_curves, first = axis is not None and not is_told, int(is_told and axis is None)
    figures: dict[str, Spec] = {"weight-curves": weight_curves(report, axis, depth)} if axis and has_curves else {}
    courses = []
    for index in range(first, depth) if history else ():
        assert history is not None
        name = f"over-time-{index + 1}"
        figures[name] = figure = scores_over_time(report, history, index)
        highest, lowest = (history.times[int(place)] for place in (figure.lines.argmax(), figure.lines.argmin()))
        courses.append(Course(name, report.components.name(index), highest, lowest))
    over_time = OverTime(
        curves=report.components.names(depth) if has_curves else [],
        courses=courses,
        averaged=history is not None and len(history.times) < len(history.slots),
    )
    return Content(over_time, figures) if figures else None
