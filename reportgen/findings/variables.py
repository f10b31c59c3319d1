"""The variables on their own and in pairs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.study import MOST_DESCRIBED, Study
from reportgen.arrays import Floats, Ints
from reportgen.findings.naming import Names
from reportgen.pca.rotation import mostly_positive, varimax_matrix

MOST_SUMMARISED = 40
_ABRIDGED = 20
MOST_TABULATED = 22
_MAPPED = 30
_MOST_PAIRED = 1000
_PAIRS = 8


@dataclass(frozen=True)
class Variable:
    """In the table's own units. `low` and `high` are some row's values, so they are None in an anonymous report."""

    name: str
    description: str
    mean: float
    sd: float
    low: float | None
    high: float | None
    gaps: int


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    r: float
    covariance: float
    indices: tuple[int, int]


@dataclass(frozen=True)
class Correlations:
    """`names` orders both matrices, related variables together. `searched` is how many variables `pairs` considered."""

    names: Sequence[str]
    matrix: Floats
    covariances: Floats
    tabulated: bool
    pairs: Sequence[Pair]
    # The strongest pair that makes a cloud rather than a line.
    example: Pair
    searched: int
    strong_pairs: int
    total_variance: float


@dataclass(frozen=True)
class AnswerScale:
    """The ends of the scale that most survey items share."""

    low: float
    low_label: str
    high: float
    high_label: str


def strongest_in_turn(correlations: Floats, most: int) -> Ints:
    """Up to `most` variables in table order, taken in turn from the top of each component."""
    if len(correlations) <= most:
        return np.arange(len(correlations))
    in_turn = np.argsort(-np.abs(correlations), axis=0)[:most].ravel().tolist()
    return np.sort(list(dict.fromkeys(in_turn))[:most])


def best_represented(study: Study, most: int) -> Ints:
    return strongest_in_turn(study.model.axes.correlations[:, : max(min(study.model.kept, MOST_DESCRIBED), 1)], most)


def summarised(study: Study) -> Ints:
    """The variables that get a row in the report's tables."""
    return best_represented(study, MOST_SUMMARISED if len(study.model.fit.scale) <= MOST_SUMMARISED else _ABRIDGED)


def summarise(study: Study, names: Names, indices: Ints) -> list[Variable]:
    prepared, margins = study.model.prepared, study.margins
    columns, profile = prepared.roles.of("measurement"), prepared.table.profile

    def variable(index: int) -> Variable:
        low, high = (
            (float(profile.low[columns[index]]), float(profile.high[columns[index]]))
            if index < len(columns)
            else (0.0, 1.0)
        )
        private = study.model.options.anonymous
        gaps = len(prepared.table) - int(margins.count[index])
        return Variable(
            names.variable(index),
            names.description(index),
            float(margins.mean[index]),
            float(margins.sd[index]),
            None if private else low,
            None if private else high,
            gaps,
        )

    return [variable(index) for index in indices.tolist()]


def answer_scale(study: Study) -> AnswerScale | None:
    prepared = study.model.prepared
    table, measured = prepared.table, prepared.roles.of("measurement")
    scales = Counter(
        tuple(sorted(table.hints.value_labels[column].items()))
        for column in measured
        if table.hints.value_labels.get(column)
    )
    if not scales or scales.most_common(1)[0][1] <= len(measured) / 2:
        return None
    scale = scales.most_common(1)[0][0]
    items = [column for column in measured if table.hints.value_labels.get(column) == dict(scale)]
    used = [point for point in scale if table.profile.low[items].min() <= point[0] <= table.profile.high[items].max()]
    return AnswerScale(*used[0], *used[-1]) if len(used) > 1 else None


def correlations_of(study: Study, names: Names) -> Correlations:
    fit = study.model.fit
    shown = _related_together(
        study, best_represented(study, MOST_SUMMARISED if len(fit.scale) <= MOST_SUMMARISED else _MAPPED)
    )
    searched = best_represented(study, _MOST_PAIRED)
    sizes = np.abs(np.triu(fit.correlation(searched), 1)).ravel()
    count = min(_PAIRS, len(searched) * (len(searched) - 1) // 2)
    contenders = np.flatnonzero(sizes >= max(np.partition(sizes, -count)[-count], 1e-300))
    strongest = (
        contenders[np.argsort(-np.round(sizes[contenders], 12), kind="stable")[:count]] if len(contenders) else [1]
    )

    def pair(cell: int) -> Pair:
        both = searched[list(divmod(cell, len(searched)))]
        first, second = both.tolist()
        r, covariance = float(fit.correlation(both)[0, 1]), float(fit.covariance(both)[0, 1])
        return Pair(names.variable(first), names.variable(second), r, covariance, (first, second))

    return Correlations(
        [names.variable(index) for index in shown],
        fit.correlation(shown),
        fit.covariance(shown),
        len(fit.scale) <= MOST_TABULATED,
        [pair(cell) for cell in strongest],
        pair(int(np.where(sizes < 0.995, sizes, 0).argmax()) or strongest[0]),
        len(searched),
        int(np.count_nonzero(sizes >= 0.5)),
        float(np.sum(fit.moments.sd**2)),
    )


def _related_together(study: Study, indices: Ints) -> Ints:
    """Order variables by the rotated component that each follows most, then by the sign and strength of that."""
    model = study.model
    loadings = model.axes.correlations[indices, : min(max(model.kept, 2), 8, len(indices) - 1)]
    turned = mostly_positive(loadings @ varimax_matrix(loadings))
    home = np.abs(turned).argmax(axis=1)
    return indices[np.lexsort((-turned[np.arange(len(indices)), home], home))]
