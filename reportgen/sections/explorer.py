"""The data behind the interactive map. `templates/script/explorer/rows.js` reads it."""

import base64
import json
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from reportgen.arrays import Floats, Ints
from reportgen.figures import palette
from reportgen.figures.scheme import shown
from reportgen.sections.content import Content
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
# Beyond so many supplementary values, a tooltip gives a row's class instead, which leaves the room to the rows.
_MOST_VALUES = 100_000


class Explorer(NamedTuple):
    """Paper has no explorer, so its data is made only when a template asks."""

    report: Report

    def data(self) -> tuple[Markup, int]:
        """JSON that is safe inside a script element, and its number of rows, which are thinned evenly until it fits."""
        plotted = self.report.plotted
        rows = np.arange(len(plotted.scores))
        spared = np.flatnonzero(plotted.highlighted | ~plotted.sampled)[:_MOST_SPARED]
        while len(encoded := _encode(_describe(self.report, rows))) > _MOST_BYTES:
            fitting = int(len(rows) * _AIM * _MOST_BYTES / len(encoded))
            rows = np.union1d(np.linspace(0, len(plotted.scores) - 1, fitting).astype(int), spared)
        return Markup(encoded.decode()), len(rows)


def build(report: Report) -> Content | None:
    if not report.kept or report.plotted.flat:
        return None
    return Content(Explorer(report), on_paper=False)


def _describe(report: Report, rows: Ints) -> dict[str, Any]:
    plotted = report.plotted
    depth = min(report.components.rotated or len(plotted.sd), MOST_EXPLORED)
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
                "mean": 0 if report.settings.center else report.components.score_means[index],
                "scores": _packed(plotted.scores[rows, index]),
            }
            for index in range(depth)
        ],
        "labels": plotted.labels and [plotted.labels[row] for row in rows.tolist()],
        "highlighted": np.flatnonzero(plotted.highlighted[rows]).tolist(),
        "colourings": colourings,
        "firstColouring": [each["name"] for each in colourings].index(colouring_of(report, (0, 1)).title),
        "arrows": [
            {"name": shortened(name), "tip": tip}
            for name, tip in zip(plotted.arrows.names, np.round(tips / np.abs(tips).max(), 4).tolist(), strict=True)
        ],
    }


def _colourings(report: Report, rows: Ints) -> list[dict[str, Any]]:
    """`values` has each row's own number, or its place among the `levels` where the legend does not list them all."""
    plotted = report.plotted
    found = [_looks(uncoloured(report), rows)]
    for slot, group in enumerate(plotted.groups):
        found.append(_looks(by_category(report, slot), rows))
        if len(group.levels) > len(palette.GROUPS):
            places = {level.code: place for place, level in enumerate(group.levels)}
            own = np.array([places.get(code, np.nan) for code in plotted.codes[rows, slot].tolist()])
            found[-1] |= {"levels": [level.name for level in group.levels], "values": _packed(own)}
    for number, extra in enumerate(plotted.extras, start=1):
        found.append(_looks(by_number(report, extra), rows))
        if number * len(plotted.scores) <= _MOST_VALUES:
            found[-1]["values"] = _packed(extra.values[rows])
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


def _packed(values: Floats) -> dict[str, Any]:
    """Single precision keeps seven digits of small and large alike. The unit, a power of two, keeps them in range."""
    _, exponent = np.frexp(np.abs(np.nan_to_num(values)).max())
    unit = 2.0 ** (int(exponent) - 1)
    return {"unit": unit, "floats": base64.b64encode((values / unit).astype("<f4").tobytes()).decode()}


def _encode(data: dict[str, Any]) -> bytes:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c").encode()
