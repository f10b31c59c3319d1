"""The data behind the interactive map."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from reportgen.arrays import Ints
from reportgen.claims.report import Report
from reportgen.sections.plots.colouring import series_of
from reportgen.sections.plots.score_map import axis_name
from reportgen.wording.formatting import shortened

# A page with this much data can still be sent by e-mail.
_MOST_BYTES = 3_000_000
_MOST_COMPONENTS = 20
_STEPS = 9999
# Thinning aims a little under the limit, so that one round is usually enough.
_AIM = 0.97
_MOST_SPARED = 500
_LONGEST_ARROW_NAME = 32


@dataclass(frozen=True)
class Explorer:
    """Paper has no explorer, so its data is made only when a template asks."""

    report: Report

    def data(self) -> Markup:
        """JSON that is safe inside a script element. Rows are thinned, evenly, until it fits the size limit."""
        cloud = self.report.cloud
        rows = np.arange(len(cloud.scores))
        spared = np.flatnonzero(cloud.highlighted | ~cloud.sampled)[:_MOST_SPARED]
        while len(encoded := _encode(_describe(self.report, rows))) > _MOST_BYTES:
            fitting = int(len(rows) * _AIM * _MOST_BYTES / len(encoded))
            rows = np.union1d(np.linspace(0, len(cloud.scores) - 1, fitting).astype(int), spared)
        return Markup(encoded.decode())


def _describe(report: Report, rows: Ints) -> dict[str, Any]:
    cloud = report.cloud
    depth = min(len(cloud.sd), _MOST_COMPONENTS)
    scores = cloud.scores[rows, :depth]
    units = np.maximum(np.abs(scores).max(axis=0), 1e-300) / _STEPS
    groups = []
    for slot, group in enumerate(cloud.groups):
        series, members = series_of(report, slot)
        digits = (members[rows] + ord("0")).astype(np.uint8).tobytes().decode()
        groups.append({"name": group.name, "series": [entry._asdict() for entry in series], "members": digits})
    tips = cloud.arrows.tips[:, :depth]
    return {
        "total": report.rows,
        "components": [
            {
                "name": report.spectrum.name(index),
                "title": axis_name(report, index),
                "unit": units[index],
                "steps": steps,
            }
            for index, steps in enumerate(np.rint(scores / units).astype(int).T.tolist())
        ],
        "labels": cloud.labels and [cloud.labels[row] for row in rows.tolist()],
        "highlighted": np.flatnonzero(cloud.highlighted[rows]).tolist(),
        "groups": groups,
        "arrows": [
            {"name": shortened(name, _LONGEST_ARROW_NAME), "tip": tip}
            for name, tip in zip(cloud.arrows.names, np.round(tips / np.abs(tips).max(), 4).tolist(), strict=True)
        ],
    }


def _encode(data: dict[str, Any]) -> bytes:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c").encode()
