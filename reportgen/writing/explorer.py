"""The data behind the report's interactive plot."""

import json
from typing import Any

import numpy as np
from markupsafe import Markup

from reportgen.analysis.model import component_name
from reportgen.figures.plan import axis_name, series_of
from reportgen.findings.naming import shortened
from reportgen.findings.report import Report

_MOST_BYTES = 3_000_000
_MOST_COMPONENTS = 20
_STEPS = 9999


def explorer_data(report: Report) -> Markup | None:
    """JSON that is safe inside a script element. Rows are thinned, evenly, until it fits the size limit."""
    cloud = report.cloud
    if not report.kept or len(cloud.sd) < 2:
        return None
    rows = np.arange(len(cloud.scores))
    while len(encoded := _encode(_describe(report, rows))) > _MOST_BYTES:
        spaced = np.linspace(0, len(cloud.scores) - 1, int(len(rows) * 0.97 * _MOST_BYTES / len(encoded))).astype(int)
        rows = np.union1d(spaced, np.flatnonzero(cloud.highlighted | ~cloud.sampled)[:500])
    return Markup(encoded.decode())


def _describe(report: Report, rows: np.ndarray) -> dict[str, Any]:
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
            {"name": component_name(index), "title": axis_name(report, index), "unit": units[index], "steps": steps}
            for index, steps in enumerate(np.rint(scores / units).astype(int).T.tolist())
        ],
        "labels": None if report.settings.anonymous else [cloud.labels[row] for row in rows.tolist()],
        "highlighted": np.flatnonzero(cloud.highlighted[rows]).tolist(),
        "groups": groups,
        "arrows": [
            {"name": shortened(name, 32), "tip": tip}
            for name, tip in zip(cloud.arrows.names, np.round(tips / np.abs(tips).max(), 4).tolist(), strict=True)
        ],
    }


def _encode(data: dict[str, Any]) -> bytes:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c").encode()
