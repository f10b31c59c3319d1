"""Size factors, which put samples that were sequenced to different depths on one scale."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.preparing.steps.amounts import amounts, positive_logs
from reportgen.preparing.steps.step import Batch, Step, Training

# A median of ratios needs features that are in every sample. Fewer than these are not typical of the table.
_LEAST_SHARED, _LEAST_SHARE_SHARED = 10, 0.05


@frozen
class Depth(Step):
    """Divides each row by the median of its ratios to a reference sample (Anders and Huber 2010).

    `reference` is each variable's geometric mean, and so 0 for one that some sample lacks. Where too few are left it
    is None, and a row's factor is its sum over `total`, the geometric mean of the sums.
    """

    name, divides_by, takes_counts = "depth", "total", True
    reference: tuple[float, ...] | None
    total: float

    @classmethod
    def learn(cls, training: Training) -> Self:
        variables = training.variables

        def summarise(values: Floats) -> Floats:
            counts = amounts(values, variables, cls.name)
            # A zero leaves a variable without a reference, so its logarithms are not needed.
            zeros = np.append((counts == 0).any(axis=0), False)
            logs = positive_logs(np.column_stack([counts[:, ~zeros[:-1]], _sums(counts)]))
            summary = np.array([0 * zeros, 0 * zeros, zeros], float)
            summary[:2, ~zeros] = np.nansum(logs, axis=0), (~np.isnan(logs)).sum(axis=0)
            return summary

        log_sums, positives, zeros = training.added_up(summarise)
        means = np.exp(log_sums / np.maximum(positives, 1)) * ((zeros == 0) & (positives > 0))
        reference, total = means[:-1], float(means[-1])
        enough = np.count_nonzero(reference) >= max(_LEAST_SHARED, _LEAST_SHARE_SHARED * len(reference))
        return cls(tuple(reference.tolist()) if enough else None, total)

    @cached_property
    def _shared(self) -> tuple[Ints, Floats]:
        """The variables that have a reference, and its logarithm."""
        reference = np.array(self.reference)
        return np.flatnonzero(reference > 0), np.log(reference[reference > 0])

    def factors(self, counts: Floats) -> Floats:
        """One for each row, and NaN for a row without counts."""
        sums = _sums(counts)
        factors: Floats = np.where(sums > 0, sums / self.total, np.nan)
        if self.reference is not None:
            slots, log_reference = self._shared
            ratios = positive_logs(counts[:, slots]) - log_reference
            comparable = ~np.isnan(ratios).all(axis=1)
            factors[comparable] = np.exp(np.nanmedian(ratios[comparable], axis=1))
        return factors

    def apply(self, batch: Batch) -> Floats:
        counts = amounts(batch.values, batch.variables, self.name)
        return counts / self.factors(counts)[:, None]

    @property
    def citations(self) -> Sequence[str]:
        return ["anders"] if self.reference else []

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        reference = stored["reference"]
        return cls(None if reference is None else tuple(map(float, reference)), float(stored["total"]))

    def describe(self, shown_name: Callable[[str], str]) -> dict[str, Any]:
        return {"shared": 0 if self.reference is None else int(np.count_nonzero(self.reference))}


def _sums(counts: Floats) -> Floats:
    """Of each row. `nansum` copies the table, even where it has no gap."""
    sums = counts.sum(axis=1)
    return np.asarray(np.nansum(counts, axis=1) if np.isnan(sums).any() else sums)
