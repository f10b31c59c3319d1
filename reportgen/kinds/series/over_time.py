"""For series: the scores over time, the unusual dates, and the weights as curves."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.figures import palette
from reportgen.figures.specs import Curves, Label, Series, Spec
from reportgen.kinds.series.scores_in_time import History
from reportgen.sections.content import Content
from reportgen.sections.contents import on_first_page
from reportgen.sections.report import Report
from reportgen.sections.shared.curves import Axis, axis_of

# As many lines as can be told apart in one figure, and as many figures as fill a page.
_MOST_COMPONENTS = {"brief": 0, "standard": 3, "full": 4}
_TICKS = 8
# Dates that begin with the year are marked where the year, the month or the day begins, if that is often enough.
_ISO_DATE = re.compile(r"\d{4}-\d\d")
_PREFIXES, _LEAST_TICKS = (4, 7, 10), 3
# Up to this many points, each is marked.
_FEW_POINTS = 40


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
    figures: dict[str, Spec] = {"weight-curves": _weights(report, axis, depth)} if axis and has_curves else {}
    courses = []
    for index in range(first, depth) if history else ():
        assert history is not None
        name = f"over-time-{index + 1}"
        figures[name] = figure = _scores(report, history, index)
        highest, lowest = (history.times[int(place)] for place in (figure.lines.argmax(), figure.lines.argmin()))
        courses.append(Course(name, report.components.name(index), highest, lowest))
    over_time = OverTime(
        curves=report.components.names(depth) if has_curves else [],
        courses=courses,
        averaged=history is not None and len(history.times) < len(history.slots),
    )
    return Content(over_time, figures) if figures else None


def _weights(report: Report, axis: Axis, depth: int) -> Curves:
    """The variables stand evenly apart, since maturities and the like crowd together at one end."""
    names = [report.result.variables().names[index] for index in axis.order]
    return Curves(
        x=np.arange(float(len(names))),
        lines=report.components.weights[axis.order, :depth].T,
        series=list(map(Series, report.components.names(depth), palette.GROUPS, palette.MARKERS)),
        axis_names=("", report.words("series")["weight_axis"]),
        ticks=list(enumerate(names)),
        legend_title=report.words("figures")["components"],
        zero=True,
        dots=len(names) <= _FEW_POINTS,
    )


def _scores(report: Report, history: History, index: int) -> Curves:
    scores = np.bincount(history.slots, report.plotted.scores[:, index]) / np.bincount(history.slots)
    extremes = dict.fromkeys([int(scores.argmax()), int(scores.argmin())])
    return Curves(
        x=np.arange(float(len(scores))),
        lines=scores[None],
        series=[Series("", palette.GROUPS[index], "o")],
        axis_names=("", report.words("series")["score_axis"]),
        ticks=_ticks(history.times),
        labels=[Label(history.times[place], np.array([place, scores[place]]), needed=True) for place in extremes],
        zero=True,
        dots=len(scores) <= _FEW_POINTS,
        height=120 if report.contents.length_of("over_time") == "full" else 95,
    )


def _ticks(times: Sequence[str]) -> list[tuple[float, str]]:
    for length in _PREFIXES if _ISO_DATE.match(times[0]) else ():
        starts = [place for place in range(1, len(times)) if times[place][:length] != times[place - 1][:length]]
        if len(starts) >= _LEAST_TICKS:
            return [(place, times[place][:length]) for place in starts[:: 1 + len(starts) // (2 * _TICKS)]]
    return [(place, times[place]) for place in range(0, len(times), 1 + len(times) // _TICKS)]
