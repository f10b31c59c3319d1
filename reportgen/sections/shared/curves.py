"""Whether the variables lie along an axis, and what shape a component's weights take along it."""

from typing import Literal, NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.axis_names import positions_in
from reportgen.result import Result

CurveShape = Literal["level", "slope", "curvature"]

_BY_CROSSINGS: tuple[CurveShape, ...] = ("level", "slope", "curvature")
# Neighbours on a real axis are strongly correlated, and more so than variables that lie far apart.
_NEIGHBOURLY = 0.5
# Weights under this part of the largest are too near zero to count as a change of sign.
_NEAR_ZERO = 0.2
# A level moves most of the curve, not just one stretch of it.
_MOST_OF_THE_CURVE = 2 / 3
# A matrix of this many variables is quick to take, and a curve needs no more points to show its order.
_MOST_PROBED = 60


class Axis(NamedTuple):
    """`order` lists the variables along the axis, and `positions` their places on it."""

    order: Ints
    positions: Floats


class Stretch(NamedTuple):
    """Neighbouring variables that move one way. `rises` is with a high score."""

    first: str
    last: str
    rises: bool


class Curve(NamedTuple):
    shape: CurveShape
    stretches: list[Stretch]


def axis_of(result: Result) -> Axis | None:
    positions = positions_in(result.variables().keys)
    if positions is None:
        return None
    order = np.argsort(positions)
    correlations = np.nan_to_num(result.correlation(order[:: 1 + len(order) // _MOST_PROBED]))
    near, far = np.median(np.diag(correlations, 1)), np.median(np.diag(correlations, len(correlations) // 2))
    return Axis(order, positions[order]) if near >= _NEIGHBOURLY and near > far else None


def curve_of(result: Result, axis: Axis, component: int) -> Curve | None:
    """None if the weights cross zero more than twice."""
    weights = result.components.weights[axis.order, component]
    clear = np.flatnonzero(np.abs(weights) >= _NEAR_ZERO * np.abs(weights).max())
    runs = np.split(clear, np.flatnonzero(np.diff(weights[clear] > 0)) + 1)
    if len(runs) > len(_BY_CROSSINGS) or (len(runs) == 1 and len(clear) < _MOST_OF_THE_CURVE * len(weights)):
        return None
    names = [result.variables().names[index] for index in axis.order]
    stretches = [Stretch(names[run[0]], names[run[-1]], bool(weights[run[0]] > 0)) for run in runs]
    return Curve(_BY_CROSSINGS[len(runs) - 1], stretches)
