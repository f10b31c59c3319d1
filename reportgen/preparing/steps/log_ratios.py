"""Centred log-ratios, for parts of a whole."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, Self

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.preparing.steps.amounts import amounts, require_two, slots_of
from reportgen.preparing.steps.step import Batch, Step, Training

# The part of the detection limit that distorts least (Martín-Fernández and others 2003).
_OF_THE_LIMIT = 0.65
# The log-ratios of a part that is in fewer rows than this would be little but replaced zeros.
_LEAST_PRESENT, _LEAST_ROWS_PRESENT = 0.1, 2


@frozen
class LogRatios(Step):
    """Each part's logarithm, less the mean of those in its row (Aitchison 1983).

    `for_zero` is what replaces a zero in each of the `kept` parts, and `zeros` the share of the fitted cells that were
    zero. `centre` is the mean of each part's logarithm, which stands in for it when a row with gaps is centred.
    """

    name, divides_by, replaces_zeros = "clr", "total", True
    kept: Sequence[str]
    dropped: int
    for_zero: tuple[float, ...]
    zeros: float
    centre: tuple[float, ...]

    @classmethod
    def learn(cls, training: Training) -> Self:
        variables = training.variables

        def tally(values: Floats) -> Floats:
            parts = amounts(values, variables, cls.name)
            return np.array([(parts > 0).sum(axis=0), (~np.isnan(parts)).sum(axis=0)])

        present, observed = training.added_up(tally)
        common = present >= np.maximum(_LEAST_PRESENT * observed, _LEAST_ROWS_PRESENT)
        kept = list(compress(training.variables, common))
        require_two(kept, cls.name, f"are above 0 in {_LEAST_PRESENT:.0%} of the rows")
        for_zero = _OF_THE_LIMIT * _detection_limits(training)[common]
        zeros = 1 - float(present[common].sum() / observed[common].sum())
        step = cls(kept, len(common) - len(kept), tuple(for_zero.tolist()), zeros, centre=())
        log_sums = training.added_up(lambda values: np.nansum(step._logs(values[:, common]), axis=0))
        return replace(step, centre=tuple((log_sums / observed[common]).tolist()))

    def _logs(self, parts: Floats) -> Floats:
        return np.log(np.where(parts == 0, self.for_zero, parts))

    def apply(self, batch: Batch) -> Floats:
        parts = amounts(batch.values, batch.variables, self.name)
        logs = self._logs(parts[:, slots_of(self.kept, batch.variables)])
        observed = np.maximum((~np.isnan(logs)).sum(axis=1), 1)
        logs -= (np.nansum(logs - self.centre, axis=1) / observed + np.mean(self.centre))[:, None]
        logs[~(parts > 0).any(axis=1)] = np.nan
        return logs

    @property
    def citations(self) -> Sequence[str]:
        return ["aitchison", "martin"] if self.zeros else ["aitchison"]

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            stored["kept"], stored["dropped"], tuple(stored["for_zero"]), stored["zeros"], tuple(stored["centre"])
        )

    def describe(self, shown_name: Callable[[str], str]) -> dict[str, Any]:
        return {
            "dropped": self.dropped,
            "least_present": _LEAST_PRESENT,
            "zeros": self.zeros,
            "of_the_limit": _OF_THE_LIMIT,
        }

    def variables_after(self, before: Sequence[str]) -> Sequence[str]:
        return self.kept


def _detection_limits(training: Training) -> Floats:
    """Each part's smallest value above 0, but no more than is typical of a row's smallest.

    A taxon that is either abundant or absent would otherwise have its zeros filled with an abundance. The limits are
    rounded down to one digit, so that a stored result holds no row's value.
    """

    def positives(values: Floats) -> Floats:
        return np.where(values > 0, values, np.nan)

    def row_smallest(values: Floats) -> Floats:
        smallest = np.log(np.fmin.reduce(positives(values), axis=1, initial=np.nan))
        return np.array([np.nansum(smallest), np.count_nonzero(~np.isnan(smallest))])

    log_sum, rows = training.added_up(row_smallest)
    limits = np.fmin(training.lowest(positives), np.exp(log_sum / rows))
    # A logarithm and its reverse can leave 0.3 just below 0.3.
    limits *= 1 + 1e-9
    place = 10 ** np.floor(np.log10(limits))
    return np.asarray(np.floor(limits / place) * place)
