"""Test a category or a supplementary variable against the components, by the rows that are really independent.

What differs between subjects is tested on their averages, what differs between times on theirs, and what is left on
the rows themselves. Series are first cleared of what each row carries over from those before it.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca import shapes
from reportgen.pca.dependence.design import Design
from reportgen.pca.dependence.row_correlations import Layout, group_sums, within

# The chance that any category, or any supplementary variable, is wrongly related to any of the tested components.
FALSE_ALARMS = 0.01
# So many components are tested at least, kept or not: a small one can hold all that separates two groups.
LEAST_TESTED = 5
# Rarer levels than these are tested as one.
_MOST_LEVELS = 60
# With so many subjects to spare, their agreement is the evidence, whatever links the rows of each.
_SPARE_SUBJECTS = 8
# Fewer shared times than this are a few fixed occasions, and no series.
_LEAST_TIMES = 8
# A series is filtered by one earlier row for every so many that it has, up to a limit.
_ROWS_PER_LAG, _MOST_LAGS = 50, 4
# Too little filtering makes false effects, so persistence is taken to be this many standard errors above its estimate.
_CAUTION = 2.5
# Subjects share the shocks of a time if its average varies this many times as much as that of unrelated rows.
_SHARED_SHOCKS = 1.3


def category_p_values(design: Design, scores: Floats, codes: Ints) -> Floats:
    """One for each column of `scores`. Both are given for the design's `values`, and a negative code is a gap."""
    codes = codes[design.rows]
    known = codes >= 0
    sizes = np.bincount(codes[known])
    levels = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_LEVELS)][1:]
    return _p_values(design, scores, (codes[:, None] == levels) * 1.0, known)


def variable_p_values(design: Design, scores: Floats, values: Floats) -> Floats:
    """Likewise for a column of numbers, with NaN at its gaps."""
    column = values[design.rows, None]
    if design.layout.times is None:
        column = shapes.bell_shaped(column, shapes.not_bell_shaped(column))
    return _p_values(design, scores, shapes.standardised(column), ~np.isnan(column[:, 0]))


def real(p_values: Floats, columns: int) -> Flags:
    """Which components a column is related to, given that so many `columns` were tested on each (Bonferroni)."""
    return np.asarray(p_values < FALSE_ALARMS / (max(columns, 1) * len(p_values)))


@frozen
class _Stratum:
    """Scores and predictors, by row. `lost` is how many averages have been taken out of them."""

    scores: Floats
    predictors: Floats
    weights: Floats
    lost: int = 1

    def averages(self, groups: Ints) -> "_Stratum":
        sizes = np.bincount(groups)
        scores, predictors = (group_sums(each, groups) / sizes[:, None] for each in (self.scores, self.predictors))
        return _Stratum(scores, predictors, np.bincount(groups, self.weights) / sizes)

    def departures(self, groups: Ints) -> "_Stratum":
        lost = self.lost + int(groups.max())
        return _Stratum(within(self.scores, groups), within(self.predictors, groups), self.weights, lost)

    @cached_property
    def directions(self) -> Floats:
        """An orthonormal basis of the contrasts that the weighted predictors make among the rows."""
        centred = self.predictors - self.weights @ self.predictors / self.weights.sum()
        return _basis(centred * self.weights[:, None])

    def residuals(self) -> Floats:
        """What the predictors leave of the scores."""
        centred, basis = self.scores - self.scores.mean(axis=0), _basis(self.predictors - self.predictors.mean(axis=0))
        return np.asarray(centred - basis @ (basis.T @ centred))


def _p_values(design: Design, scores: Floats, predictors: Floats, known: Flags) -> Floats:
    rows = np.flatnonzero(known)
    if len(rows) < 3 or not predictors.shape[1]:
        return np.ones(scores.shape[1])
    weights = np.ones(len(rows)) if design.row_weights is None else design.row_weights[rows]
    whole = _Stratum(scores[design.rows[rows]], predictors[rows], weights / weights.mean())
    found = list(_by_stratum(whole, design.layout.of(rows)))
    return np.minimum(len(found) * np.min(found, axis=0), 1) if found else np.ones(scores.shape[1])


def _by_stratum(rest: _Stratum, layout: Layout) -> Iterator[Floats]:
    """A predictor that tells every subject or time from the others leaves no averages to test, and skips that step."""
    by_subject = False
    if layout.subjects is not None:
        subjects = rest.averages(layout.subjects)
        if (contrasts := subjects.directions.shape[1]) < len(subjects.scores) - 1:
            if contrasts:
                yield _regression(subjects)
            rest, by_subject = rest.departures(layout.subjects), True
    if layout.subjects is not None and layout.times is not None:
        times = np.unique(layout.times, return_inverse=True)[1]
        if _LEAST_TIMES <= times.max() + 1 <= len(times) / 2 and _share_shocks(rest, times):
            series = rest.averages(times)
            if 0 < series.directions.shape[1] < len(series.scores) - 1:
                yield _prewhitened(series, np.zeros(len(series.scores), int))
                rest = rest.departures(times)
    if not (contrasts := rest.directions.shape[1]):
        return
    if layout.subjects is not None and by_subject and layout.subjects.max() >= contrasts + _SPARE_SUBJECTS:
        yield _agreement(rest, layout.subjects)
    elif layout.times is not None:
        yield _prewhitened(rest, layout.series(len(rest.scores)))
    else:
        yield _regression(rest)


def _share_shocks(stratum: _Stratum, times: Ints) -> bool:
    sums = group_sums(shapes.standardised(stratum.residuals()), times)
    return bool(np.mean(sums**2 / np.bincount(times)[:, None]) > _SHARED_SHOCKS)


def _regression(stratum: _Stratum) -> Floats:
    """The F test, which for a category of equal weights is the analysis of variance. Skewed scores are ranked."""
    directions = stratum.directions
    skewed = shapes.not_bell_shaped(stratum.scores, alike=False)
    scores = shapes.standardised(shapes.bell_shaped(stratum.scores, skewed))
    explained = np.sum((directions.T @ scores) ** 2, axis=0) / len(scores)
    # A weighted fit turns its components towards the heavy rows, which then also count most in each contrast.
    explained /= np.maximum(stratum.weights**2 @ scores**2 / np.sum(stratum.weights**2), 1)
    return _tail(explained, directions.shape[1], len(scores) - stratum.lost)


def _prewhitened(stratum: _Stratum, series: Ints) -> Floats:
    """Each component's own autoregression filters both it and the predictors."""
    visits = np.bincount(series)
    lags = int(np.clip(np.median(visits[series]) // _ROWS_PER_LAG, 1, _MOST_LAGS))
    rows = lags + np.flatnonzero(series[lags:] == series[:-lags])
    earlier = rows[:, None] - np.arange(1, lags + 1)
    p_values = np.ones(stratum.scores.shape[1])
    if len(rows) <= stratum.lost + lags + 1:
        return p_values
    averages = stratum.lost + stratum.directions.shape[1]
    predictors, earlier_predictors = stratum.predictors[rows], stratum.predictors[earlier]
    for component, (scores, residuals) in enumerate(zip(stratum.scores.T, stratum.residuals().T, strict=True)):
        carry_over = np.linalg.lstsq(residuals[earlier], residuals[rows])[0]
        persistence = float(np.clip(carry_over.sum(), -1, 1))
        # Each average that was taken out hides some persistence (Kendall 1954).
        hidden = averages * (lags + 3 * max(persistence, 0)) / len(rows)
        error = np.sqrt((1 - persistence) * (lags + persistence) / len(rows))
        carry_over[0] += min(persistence + hidden + _CAUTION * error, 1) - carry_over.sum()
        filtered = _Stratum(
            scores=(scores[rows] - scores[earlier] @ carry_over)[:, None],
            predictors=predictors - carry_over @ earlier_predictors,
            weights=stratum.weights[rows],
            lost=stratum.lost + lags,
        )
        p_values[component] = _regression(filtered)[0]
    return p_values


def _agreement(stratum: _Stratum, subjects: Ints) -> Floats:
    """Hotelling's test that the subjects' own contrasts average zero."""
    directions, p_values = stratum.directions, []
    for scores in stratum.scores.T:
        basis = _basis(group_sums(directions * scores[:, None], subjects))
        p_values.append(_tail(np.sum(basis.sum(axis=0) ** 2) / len(basis), basis.shape[1], len(basis)))
    return np.array(p_values)


def _basis(columns: Floats) -> Floats:
    """Directions with no more length than rounding leaves of columns near unit size are dropped."""
    sizes, vectors = np.linalg.eigh(columns.T @ columns)
    kept = sizes > max(1e-10 * sizes[-1], 1e-18)
    return np.asarray(columns @ (vectors[:, kept] / np.sqrt(sizes[kept])))


def _tail(explained: Floats, contrasts: int, freedom: int) -> Floats:
    """The chance that so many contrasts explain this share of normal noise."""
    from scipy.special import betaincc

    if not 0 < contrasts < freedom:
        return np.ones_like(explained)
    return np.asarray(betaincc(contrasts / 2, (freedom - contrasts) / 2, np.clip(explained, 0, 1)))
