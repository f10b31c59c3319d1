"""Savitzky-Golay derivatives, on any axis."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.axis_names import find_axis, region_starts
from reportgen.errors import ReportgenError, listed
from reportgen.frozen import frozen
from reportgen.preparing.steps.scatter import bridged, require_points
from reportgen.preparing.steps.step import Batch, Step, Training

# The usual window. In a spectrum of few points it would span whole bands, so it narrows.
_WINDOW, _NARROW_WINDOW, _FEW_POINTS = 11, 5, 60
_DEGREE = 2


@frozen
class Derivative(Step):
    """The slope, per unit of the axis, of a parabola through the `window` points around each (Savitzky and Golay 1964).

    `axis` has each variable's position. Near an end, or a cut in the axis, the window stays where it last fitted.
    """

    name, citations = "derivative", ("savitzky",)
    axis: tuple[float, ...]
    window: int

    @classmethod
    def learn(cls, training: Training) -> Self:
        require_points(training, cls.name)
        names = training.variables
        positions, found = np.arange(len(names), dtype=float), find_axis(names)
        if found and len(np.unique(found.positions)) > len(names) / 2:
            if strangers := [names[slot] for slot in np.setdiff1d(np.arange(len(names)), found.slots)]:
                raise ReportgenError(
                    f"--transform derivative: the variables lie on an axis, but not {listed(strangers)}. "
                    "Take those out of the fit with --supplementary."
                )
            if len(np.unique(found.positions)) == len(names):
                positions = found.positions
        return cls(tuple(positions.tolist()), _WINDOW if len(names) >= _FEW_POINTS else _NARROW_WINDOW)

    @cached_property
    def _filter(self) -> tuple[Ints, Floats]:
        """For each point of the ascending axis, its window's points and their coefficients: shape (points, window)."""
        axis = np.sort(self.axis)
        starts, ends = _regions(axis)
        points = np.arange(len(axis))
        first = np.maximum(np.minimum(points - self.window // 2, ends - self.window), starts)
        members = first[:, None] + np.arange(self.window)
        # A region shorter than the window leaves some of its places empty.
        inside = members < ends[:, None]
        members = np.minimum(members, ends[:, None] - 1)
        offsets = axis[members] - axis[:, None]
        reach = np.abs(offsets).max(axis=1, keepdims=True)
        powers = (offsets / reach)[:, :, None] ** np.arange(_DEGREE + 1) * inside[:, :, None]
        return members, np.linalg.pinv(powers)[:, 1] / reach

    def apply(self, batch: Batch) -> Floats:
        order = np.argsort(self.axis)
        spectra = bridged(batch.values[:, order], np.sort(self.axis))
        members, coefficients = self._filter
        slopes = np.empty_like(batch.values)
        slopes[:, order] = sum(spectra[:, members[:, place]] * coefficients[:, place] for place in range(self.window))
        return np.where(np.isnan(batch.values), np.nan, slopes)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(tuple(map(float, stored["axis"])), int(stored["window"]))

    def describe(self, shown_name: Callable[[str], str]) -> dict[str, Any]:
        return {"window": min(self.window, len(self.axis))}


def _regions(axis: Floats) -> tuple[Ints, Ints]:
    """Where the unbroken region of each point starts and ends. Each has enough points for a parabola."""
    bounds = [0]
    for cut in region_starts(axis):
        if min(cut - bounds[-1], len(axis) - cut) > _DEGREE:
            bounds.append(int(cut))
    bounds.append(len(axis))
    return np.repeat(bounds[:-1], np.diff(bounds)), np.repeat(bounds[1:], np.diff(bounds))
