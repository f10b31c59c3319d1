"""The figures of series: the weights as curves, and the scores over time."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.figures import palette
from reportgen.figures.specs import Curves, Label, Series
from reportgen.kinds.series.scores_in_time import History
from reportgen.sections.report import Report
from reportgen.sections.shared.curves import Axis
from reportgen.wording.formatting import dated, localised

_TICKS = 8
# Dates that begin with the year are marked where the year, the month or the day begins, if that is often enough.
_ISO_DATE = re.compile(r"\d{4}-\d\d")
_PREFIXES, _LEAST_TICKS = (4, 7, 10), 3
# Up to this many points, each is marked.
_FEW_POINTS = 40


def picture(report: Report) -> Curves | None:
    """The curves of the first three patterns or, if the variables lie along no axis, the first over time."""
    if axis := report.own:
        return replace(weight_curves(report, axis, min(report.kept, report.recommended, 3)), width=420, height=200)
    individuals = report.result.individuals
    # A panel's average course says less than its map.
    history = individuals.of_kind() if individuals and not report.dependence.subject else None
    return replace(scores_over_time(report, history, 0), width=420, height=180) if history else None


def weight_curves(report: Report, axis: Axis, depth: int) -> Curves:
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


def scores_over_time(report: Report, history: History, index: int) -> Curves:
    scores = np.bincount(history.slots, report.plotted.scores[:, index]) / np.bincount(history.slots)
    extremes = dict.fromkeys([int(scores.argmax()), int(scores.argmin())])
    return Curves(
        x=np.arange(float(len(scores))),
        lines=scores[None],
        series=[Series("", palette.GROUPS[index], "o")],
        axis_names=("", report.words("series")["score_axis"]),
        ticks=_ticks(history.times),
        labels=[
            Label(localised(history.times[place]), np.array([place, scores[place]]), needed=True) for place in extremes
        ],
        zero=True,
        dots=len(scores) <= _FEW_POINTS,
        height=120,
    )


def _ticks(times: Sequence[str]) -> list[tuple[float, str]]:
    for length in _PREFIXES if _ISO_DATE.match(times[0]) else ():
        starts = [place for place in range(1, len(times)) if times[place][:length] != times[place - 1][:length]]
        if len(starts) >= _LEAST_TICKS:
            return [(place, dated(times[place][:length])) for place in starts[:: 1 + len(starts) // (2 * _TICKS)]]
    return [(place, localised(times[place])) for place in range(0, len(times), 1 + len(times) // _TICKS)]
