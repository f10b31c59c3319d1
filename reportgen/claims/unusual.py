"""The rows that were flagged, and the one that lies far out without a flag."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reportgen.claims.leads import with_bands_named
from reportgen.pca.outliers import Limits
from reportgen.result import Result
from reportgen.result.rows import Outlier
from reportgen.wording.words import Words

_LISTED = 8
# The largest of n normal values is about √(2 ln n) standard deviations out. One more is plain to see on a map.
_BEYOND_NORMAL = 1.0


class Extreme(NamedTuple):
    """A row whose score on a `component` is so many standard `deviations` from the average."""

    label: str
    component: str
    deviations: float


@dataclass(frozen=True)
class Unusual:
    """`worst` is empty in an anonymous report.

    Limits that allow for long tails can pass a crash, so the flags are not told without the `unflagged` extreme.
    """

    count: int
    limits: Limits
    worst: Sequence[Outlier]
    unflagged: Extreme | None


def unusual_of(result: Result, words: Words) -> Unusual:
    outliers, individuals = result.outliers(), result.individuals
    worst = individuals.worst(_LISTED) if individuals else []
    if axis := result.axis():
        worst = [with_bands_named(each, axis, words) for each in worst]
    return Unusual(outliers.count, outliers.limits, worst, _unflagged(result) if worst else None)


def _unflagged(result: Result) -> Extreme | None:
    components, scores = result.components, result.points().scores
    depth = min(components.kept, result.spectrum.recommended, scores.shape[1])
    if result.individuals is None or not depth:
        return None
    details, means = result.individuals.details(), components.score_means[:depth]
    # Without centring, `score_sd` is taken about zero.
    variances = components.score_sd[:depth] ** 2 - means**2 * result.rows / (result.rows - 1)
    deviations = np.abs(scores[:, :depth] - means) / np.sqrt(np.maximum(variances, np.finfo(float).tiny))
    deviations[details.excess > 1] = 0
    row, component = divmod(int(deviations.argmax()), depth)
    if deviations[row, component] < np.sqrt(2 * np.log(result.rows * depth)) + _BEYOND_NORMAL:
        return None
    return Extreme(details.labels[row], components.name(component), float(deviations[row, component]))
