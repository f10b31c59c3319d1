"""The data behind the interactive map. `templates/script/explorer/rows.js` reads it."""

from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from reportgen.arrays import Ints, largest
from reportgen.figures import palette, specs
from reportgen.figures.scheme import shown
from reportgen.sections.content import Content
from reportgen.sections.explorer.packing import encoded, packed
from reportgen.sections.explorer.reasons import Reasons, reasons_of
from reportgen.sections.findings.first_figure import ends_of, first_figure
from reportgen.sections.plots.colouring import Colouring, by_category, by_number, colouring_of, uncoloured
from reportgen.sections.plots.score_map import axis_name
from reportgen.sections.report import Report
from reportgen.sections.shared.plotted import MOST_EXPLORED
from reportgen.wording.formatting import shortened

# A page with this much data can still be sent by e-mail.
_MOST_BYTES = 3_000_000
# Thinning aims a little under the limit, so that one round is usually enough.
_AIM = 0.97
_MOST_SPARED = 500
# The page lists so many rows at each end of an axis. Sampling always keeps as many.
_LISTED_AT_AN_END = 5
# Beyond so many supplementary values, a tooltip gives a row's class instead, which leaves the room to the rows.
_MOST_VALUES = 100_000


class Explorer(NamedTuple):
    """Paper has no explorer, so its data is made only when a template asks."""

    report: Report

    def data(self) -> tuple[Markup, int]:
        """The JSON and its number of rows, which are thinned evenly until it fits."""
        report, plotted = self.report, self.report.plotted
        rows, by_interest = np.arange(len(plotted.scores)), _by_interest(report)
        individuals = report.result.individuals
        reasons = reasons_of(report, individuals, by_interest, _depth(report)) if individuals else None
        while len(text := encoded(_describe(report, rows, reasons))) > _MOST_BYTES:
            fitting = int(len(rows) * _AIM * _MOST_BYTES / len(text))
            thinned = np.union1d(
                np.linspace(0, len(plotted.scores) - 1, fitting).astype(int), by_interest[:_MOST_SPARED]
            )
            if len(thinned) >= len(rows):
                break
            rows = thinned
        return Markup(text.decode()), len(rows)


def build(report: Report) -> Content | None:
    if not report.kept or report.plotted.flat:
        return None
    return Content(Explorer(report), on_paper=False)


def _depth(report: Report) -> int:
    return min(report.components.rotated or len(report.plotted.sd), MOST_EXPLORED)


def _by_interest(report: Report) -> Ints:
    """All points: the ends of each axis, the highlighted, those kept for standing out, and then from the outside in."""
    plotted = report.plotted
    scores = plotted.scores[:, : _depth(report)]
    at_an_end = np.zeros(len(scores), bool)
    for signed in (*scores.T, *-scores.T):
        at_an_end[largest(signed, _LISTED_AT_AN_END)] = True
    distances = np.linalg.norm(scores[:, :2] - scores[:, :2].mean(axis=0), axis=1)
    return np.lexsort((-distances, plotted.sampled, ~plotted.highlighted, ~at_an_end))


def _opening(report: Report, colourings: list[str]) -> dict[str, int]:
    """What the menus start on: the first page's map, or where that page has another picture, the first components."""
    first, titles = first_figure(report), [axis_name(report, index) for index in range(_depth(report))]
    across, up, colouring = 0, 1, colouring_of(report, (0, 1)).title
    if isinstance(first, specs.Map) and set(first.axis_names) <= set(titles) and first.legend_title in colourings:
        across, up, colouring = titles.index(first.axis_names[0]), titles.index(first.axis_names[1]), first.legend_title
    return {"x": across, "y": up, "group": colourings.index(colouring)}


def _describe(report: Report, rows: Ints, reasons: Reasons | None) -> dict[str, Any]:
    plotted, depth = report.plotted, _depth(report)
    colourings = _colourings(report, rows)
    tips = plotted.arrows.tips[:, :depth]
    return {
        "total": report.rows,
        "variables": report.variables,
        "components": [
            {
                "index": index,
                "name": report.components.name(index),
                "title": axis_name(report, index),
                "ends": ends_of(report, report.components.name(index)),
                "mean": 0 if report.settings.center else report.components.score_means[index],
                "scores": packed(plotted.scores[rows, index]),
            }
            for index in range(depth)
        ],
        "labels": plotted.labels and [plotted.labels[row] for row in rows.tolist()],
        "highlighted": np.flatnonzero(plotted.highlighted[rows]).tolist(),
        "colourings": colourings,
        "opening": _opening(report, [each["name"] for each in colourings]),
        "listed": _LISTED_AT_AN_END,
        "reasons": reasons and reasons.data | {"rows": _places(reasons.points, rows)},
        "arrows": [
            {"name": shortened(name), "tip": tip}
            for name, tip in zip(plotted.arrows.names, np.round(tips / np.abs(tips).max(), 4).tolist(), strict=True)
        ],
    }


def _places(points: Ints, rows: Ints) -> list[int] | None:
    """Where these points are among the `rows` that are drawn, with −1 if nowhere. None if the two are the same."""
    if np.array_equal(points, rows):
        return None
    return list(np.where(np.isin(points, rows), np.searchsorted(rows, points), -1).tolist())


def _colourings(report: Report, rows: Ints) -> list[dict[str, Any]]:
    """`values` has each row's own number, or its place among the `levels` where the legend does not list them all."""
    plotted = report.plotted
    found = [_looks(uncoloured(report), rows)]
    for slot, group in enumerate(plotted.groups):
        found.append(_looks(by_category(report, slot), rows))
        if len(group.levels) > len(palette.GROUPS):
            places = {level.code: place for place, level in enumerate(group.levels)}
            own = np.array([places.get(code, np.nan) for code in plotted.codes[rows, slot].tolist()])
            found[-1] |= {"levels": [level.name for level in group.levels], "values": packed(own)}
    for number, extra in enumerate(plotted.extras, start=1):
        found.append(_looks(by_number(report, extra), rows))
        if number * len(plotted.scores) <= _MOST_VALUES:
            found[-1]["values"] = packed(extra.values[rows])
    return found


def _looks(colouring: Colouring, rows: Ints) -> dict[str, Any]:
    """`members` has a letter for each row: A for the first series, B for the second."""
    return {
        "name": colouring.title,
        "series": [
            {"name": name, "color": shown(color), "marker": marker, "neutral": color in palette.NEUTRAL}
            for name, color, marker in colouring.series
        ],
        "members": (colouring.members[rows] + ord("A")).astype(np.uint8).tobytes().decode(),
    }
