"""Corrections for the offset and the gain that scattered light gives each spectrum."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from reportgen.arrays import Floats
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.preparing.steps.step import Batch, Step, Training

# Of two points, either correction would leave the same in every row.
_LEAST_POINTS = 3


@frozen
class NormalVariate(Step):
    """The standard normal variate: each row less its mean, over its standard deviation (Barnes and others 1989)."""

    name, divides_by, citations = "snv", "spread", ("barnes",)

    @classmethod
    def learn(cls, training: Training) -> Self:
        require_points(training, cls.name)
        return cls()

    def apply(self, batch: Batch) -> Floats:
        spectra = bridged(batch.values)
        centred = spectra - spectra.mean(axis=1, keepdims=True)
        return _divided(centred, spectra.std(axis=1, ddof=1), batch.values)


@frozen
class ScatterCorrection(Step):
    """Each row is regressed on the mean spectrum, and loses that offset and slope (Geladi and others 1985)."""

    name, divides_by, citations = "msc", "spread", ("geladi",)
    reference: tuple[float, ...]

    @classmethod
    def learn(cls, training: Training) -> Self:
        require_points(training, cls.name)
        mean = training.added_up(lambda values: np.nansum(bridged(values), axis=0)) / len(training.table)
        if np.allclose(mean, mean[0], rtol=1e-9, atol=1e-12):
            raise ReportgenError("--transform msc compares each row with the mean spectrum, which is flat. Use snv.")
        return cls(tuple(mean.tolist()))

    def apply(self, batch: Batch) -> Floats:
        spectra, level = bridged(batch.values), float(np.mean(self.reference))
        shape = np.array(self.reference) - level
        centred = spectra - spectra.mean(axis=1, keepdims=True)
        return _divided(centred, centred @ shape / (shape @ shape), batch.values) + level

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(tuple(map(float, stored["reference"])))


def require_points(training: Training, step: str) -> None:
    if len(training.variables) < _LEAST_POINTS:
        raise ReportgenError(f"--transform {step} takes each row as a curve, and needs {_LEAST_POINTS} variables.")


def bridged(spectra: Floats, axis: Floats | None = None) -> Floats:
    """A copy with straight lines across the gaps, so that these do not spread. `axis` must ascend."""
    filled, gaps = spectra.copy(), np.isnan(spectra)
    axis = np.arange(spectra.shape[1], dtype=float) if axis is None else axis
    for row in np.flatnonzero(gaps.any(axis=1) & ~gaps.all(axis=1)):
        filled[row] = np.interp(axis, axis[~gaps[row]], spectra[row, ~gaps[row]])
    return filled


def _divided(centred: Floats, gains: Floats, original: Floats) -> Floats:
    """With the original's gaps, and nothing for a flat row."""
    flat = ~(np.fmax.reduce(original, axis=1) > np.fmin.reduce(original, axis=1)) | (gains == 0)
    return np.where(np.isnan(original), np.nan, centred / np.where(flat, np.nan, gains)[:, None])
