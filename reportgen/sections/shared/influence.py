"""The rows that make a component. They need not be improbable: a crash is no surprise among prices."""

from typing import NamedTuple

import numpy as np

from reportgen.arrays import Flags, Floats, largest
from reportgen.result import Result
from reportgen.result.rows import Cause

# The largest of n normal values is about √(2 ln n) standard deviations out. One more is plain to see on a map.
_BEYOND_NORMAL = 1.0
# However far out it lies, a row with a smaller part of a component has not shaped it.
_LEAST_PART = 0.02
_MOST_NAMED = 3


class Driver(NamedTuple):
    """A row that lies so many standard `deviations` out on a `component`, and holds this `part` of its variance.

    It has a `cause` if a single value puts it there.
    """

    label: str
    component: str
    deviations: float
    part: float
    cause: Cause | None


def heaviest_rows(result: Result, component: int, count: int, among: Flags | None = None) -> list[Driver]:
    """Of the points, or of those `among` them, the ones that hold most of the component."""
    if (individuals := result.individuals) is None:
        return []
    details, components = individuals.details(), result.components
    scores = result.points().scores[:, component]
    parts = details.weights * scores**2 / _squares(result, component)
    rows = np.arange(len(parts)) if among is None else np.flatnonzero(among)
    deviations, name = _deviations(result, component), components.name(component)
    return [
        Driver(details.labels[row], name, deviations[row], min(parts[row], 1), individuals.cause(row, component))
        for row in rows[largest(parts[rows], count)].tolist()
    ]


def flagged_rows(result: Result, component: int) -> list[Driver]:
    """Those that have a hand in this component. A row may have been flagged for another."""
    flagged = result.individuals.details().excess > 1 if result.individuals else None
    return [row for row in heaviest_rows(result, component, _MOST_NAMED, flagged) if row.part >= _LEAST_PART]


def extreme_rows(result: Result) -> list[Driver]:
    """Those that lie far out on a counted component and are not flagged, the heaviest first."""
    depth = min(result.components.tabulated, result.spectrum.recommended)
    if result.individuals is None or not depth:
        return []
    unflagged = result.individuals.details().excess <= 1
    far_out = np.sqrt(2 * np.log(result.rows * depth)) + _BEYOND_NORMAL
    found = [
        row
        for component in range(depth)
        for row in heaviest_rows(
            result, component, _MOST_NAMED, unflagged & (_deviations(result, component) >= far_out)
        )
        if row.part >= _LEAST_PART
    ]
    by_label: dict[str, Driver] = {}
    for row in sorted(found, key=lambda row: -row.part):
        by_label.setdefault(row.label, row)
    return list(by_label.values())[:_MOST_NAMED]


def _squares(result: Result, component: int) -> float:
    stability = result.stability()
    assert stability is not None, "components were kept"
    return float(stability.squares[component])


def _deviations(result: Result, component: int) -> Floats:
    mean = result.components.score_means[component]
    variance = max((_squares(result, component) - mean**2 * result.rows) / (result.rows - 1), np.finfo(float).tiny)
    return np.asarray(np.abs(result.points().scores[:, component] - mean) / np.sqrt(variance))
