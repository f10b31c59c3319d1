"""The variance-stabilising transform of counts, with its filter for low ones."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from typing import Any, Self

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.preparing.steps.amounts import amounts, require_two, slots_of
from reportgen.preparing.steps.step import Batch, Step, Training

# A feature with no more than one count to a sample is nearly all counting noise.
_LEAST_MEAN = 1
# As in DESeq: where the trend starts, and how far from it a feature may lie and still count.
_START = (0.1, 1.0)
_LEAST_RATIO, _MOST_RATIO = 1e-4, 15
_MOST_ROUNDS = 100
# Fewer features than this cannot show a trend.
_LEAST_FOR_TREND = 20
# The trend cannot be flatter than for pure counting noise, at which the transform is a square root.
_LEAST_DISPERSION = 1e-4


@frozen
class Stabilising(Step):
    """Of Anders and Huber (2010), for counts of mean m and variance (1 + extra_poisson) m + dispersion m².

    High counts become their logarithm to base 2. `dropped` is how many variables were too low to be `kept`.
    """

    name, citations = "vst", ("anders",)
    kept: Sequence[str]
    dropped: int
    dispersion: float
    extra_poisson: float

    @classmethod
    def learn(cls, training: Training) -> Self:
        variables = training.variables

        def summarise(values: Floats) -> Floats:
            counts = amounts(values, variables, cls.name)
            return np.array([(~np.isnan(counts)).sum(axis=0), np.nansum(counts, axis=0), np.nansum(counts**2, axis=0)])

        rows, sums, squares = training.added_up(summarise)
        enough = sums > _LEAST_MEAN * rows
        kept = list(compress(training.variables, enough))
        require_two(kept, cls.name, f"have a mean above {_LEAST_MEAN}")
        means = sums[enough] / rows[enough]
        variances = (squares[enough] - sums[enough] * means) / np.maximum(rows[enough] - 1, 1)
        return cls(kept, len(enough) - len(kept), *_trend(means, (variances - means) / means**2))

    def apply(self, batch: Batch) -> Floats:
        counts = amounts(batch.values, batch.variables, self.name)[:, slots_of(self.kept, batch.variables)]
        bend = self.dispersion / (1 + self.extra_poisson)
        return np.asarray((2 * np.arcsinh(np.sqrt(bend * counts)) - np.log(4 * bend)) / np.log(2))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored["kept"], stored["dropped"], float(stored["dispersion"]), float(stored["extra_poisson"]))

    def describe(self, shown_name: Callable[[str], str]) -> dict[str, Any]:
        return {
            "dropped": self.dropped,
            "least_mean": _LEAST_MEAN,
            "dispersion": self.dispersion,
            "extra_poisson": self.extra_poisson,
        }

    def variables_after(self, before: Sequence[str]) -> Sequence[str]:
        return self.kept


def _trend(means: Floats, dispersions: Floats) -> tuple[float, float]:
    """a and b of dispersion = a + b / mean, by a gamma regression that leaves out the features far from it.

    Where that has no positive solution, all features get one dispersion.
    """
    design = np.array([np.ones(len(means)), 1 / means])
    coefficients = np.array(_START)
    for _ in range(_MOST_ROUNDS):
        expected = coefficients @ design
        ratios = dispersions / expected
        near = (ratios > _LEAST_RATIO) & (ratios < _MOST_RATIO)
        weighted = design * (near / expected)
        previous, coefficients = coefficients, np.linalg.lstsq(weighted @ weighted.T, weighted @ ratios)[0]
        if near.sum() < _LEAST_FOR_TREND or coefficients.min() <= 0:
            return max(float(np.median(dispersions)), _LEAST_DISPERSION), 0.0
        if np.allclose(coefficients, previous, rtol=1e-8, atol=0):
            break
    return float(coefficients[0]), float(coefficients[1])
