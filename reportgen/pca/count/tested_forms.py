"""The forms of a table in which its components are tested against chance.

What can be taken out of a table is taken out: copies, rows that lie apart, skew, the noisiness of rows, and what
each row carries over from others. What cannot is left for the simulated tables to share: steps, gaps, weights and
a constant sum.
"""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca import shapes
from reportgen.pca.count import row_constraints
from reportgen.pca.count.factor_model import Marginals, identified
from reportgen.pca.dependence import row_correlations
from reportgen.pca.dependence.design import LEAST_WORTH, Design
from reportgen.pca.fit import gaps
from reportgen.pca.fit.decomposition import Fit, Scaling, fit_components, with_covariance
from reportgen.pca.fit.moments import OneBlock
from reportgen.pca.fit.observed_pairs import LEAST_TOGETHER

# "steps" are ratings and the like, and "margins" says that the factor models shared them. "innovations" are what
# is new in each row. "sample" says that the rows are only some of the table's.
Allowance = Literal[
    "zeros",
    "apart",
    "log_ratios",
    "closure",
    "ranks",
    "steps",
    "row_scales",
    "gaps",
    "innovations",
    "sample",
    "margins",
]

# Up to so many variables, a factor model is fitted to a table with steps or gaps, and gaps are met pair by pair.
MODELLED_VARIABLES = 200
# Rows that are worth fewer than this show the shape of their own wandering, which no table of independent rows has.
_LEAST_AS_THEY_STAND = 20
# Dependent rows give chance a longer tail than their effective number does, so that number is cut by this much.
_CAUTION = 0.85
# Ranks blur the large counts, which say the most, so counts are ranked only if their tails are heavier than this, or
# if the first component is worth this many variables: its few highest rows would then make patterns of their own.
_WILD_KURTOSIS, _WIDELY_SHARED = 30, 3.5
# A transform of series must lower the fourth moment of their changes by this factor to be preferred.
_CLEARLY_LIGHTER = 0.93


@frozen
class View:
    """`fit` is centred, and its variables have the variances that they have in the report.

    `values` are its rows, with gaps, in an order that makes the first few a fair sample; None if they are not at hand.
    So many of them as are `independent` make a table as informative as this one.
    """

    fit: Fit
    order: Ints
    independent: int
    values: Floats | None = None
    weights: Floats | None = None
    allowances: frozenset[Allowance] = frozenset()
    # For a constant sum: the variables' standard deviations in the units in which it is constant.
    closed_sd: Floats | None = None
    # The same rows without scores by rank, if those were taken.
    unranked: "View | None" = None

    @property
    def width(self) -> int:
        return len(self.order)

    @property
    def pairwise(self) -> bool:
        return "gaps" in self.allowances and self.width <= MODELLED_VARIABLES

    @property
    def average(self) -> float:
        """The variance of an average variable."""
        return self.fit.total / self.width

    @property
    def distorted(self) -> bool:
        """Whether steps or gaps can make one factor look like two, in a table narrow enough to model that."""
        return bool(self.allowances & {"steps", "gaps"}) and self.width <= MODELLED_VARIABLES

    def identifies(self, factors: int) -> bool:
        return identified(factors, self.width - (self.closed_sd is not None))

    @cached_property
    def worth(self) -> int:
        """The rows of a complete, unweighted table whose correlations are as precise."""
        worth = float(self.independent)
        if self.weights is not None:
            worth *= self.weights.mean() ** 2 / np.mean(self.weights**2)
        if self.values is not None and self.pairwise:
            worth /= np.mean(len(self.values) / gaps.rows_together(self.values)[self.measured])
        elif self.values is not None and "gaps" in self.allowances:
            worth *= _evenness_of_gaps(self.values)
        return max(round(worth), LEAST_WORTH)

    @cached_property
    def measured(self) -> Flags:
        """Which pairs of variables have a correlation."""
        if self.values is None or not self.pairwise:
            return np.ones((self.width, self.width), bool)
        return np.asarray((gaps.rows_together(self.values) >= LEAST_TOGETHER) | np.eye(self.width, dtype=bool))

    @cached_property
    def margins(self) -> Marginals | None:
        if self.values is None or "steps" not in self.allowances:
            return None
        return Marginals.of(self.values[:, self.order])

    @cached_property
    def completed(self) -> "View":
        """With the EM covariance, in which small components are not drowned by the noise of pairwise correlations."""
        if self.values is None or not self.pairwise or not gaps.can_estimate(*self.values.shape):
            return self
        rows = min(len(self.values), gaps.affordable_rows(self.values))
        weights = None if self.weights is None else self.weights[:rows]
        covariance, _ = gaps.expected_covariance(self.values[:rows], weights, 2 * gaps.ROUNDS_FOR_A_TEST)
        factors = np.sqrt(self.fit.variances / np.maximum(np.diag(covariance), 1e-300))
        fit = with_covariance(self.fit, covariance * np.outer(factors, factors))
        return View(fit, self.order, min(self.worth, rows), closed_sd=self.closed_sd)


def views_of(fit: Fit, design: Design) -> list[View]:
    """The table as it stands and, if rows depend on each other, what is new in each. Either may hold a pattern."""
    if len(design.order) > MODELLED_VARIABLES and design.sampled and design.given.empty:
        # A sample of a table this wide would say less than the whole does, even taken as normal.
        worth = design.worth(fit) * _evenness_of_gaps(design.values)
        return [View(fit, design.order, max(round(worth), LEAST_WORTH))]
    slots = np.flatnonzero(~design.apart)
    rows = design.rows[slots]
    allowances: set[Allowance] = {"apart"} if design.apart.any() else set()
    # Independent rows are put in order later, and only if that is needed.
    whole = not design.dependent and design.weights is None and len(rows) == len(design.values)
    values = design.values if whole else design.values[rows]
    if design.closure == "parts":
        values = row_constraints.log_ratios(values)
        allowances.add("log_ratios")
    maker = _Maker(fit, design, frozenset(allowances))
    if not design.dependent:
        return [maker.view(values, np.argsort(design.rows) if whole else slots, 1.0)]

    views = []
    layout = design.layout.of(slots)
    if len(slots) / design.effect >= _LEAST_AS_THEY_STAND or layout.times is None:
        views.append(maker.view(values, slots, design.effect))
    # The changes of a stepped variable have artefacts of their own, which no simulated table here would share.
    if not (views and views[0].worth >= _LEAST_AS_THEY_STAND and design.mostly_discrete):
        fresh, defined = row_correlations.innovations(_evened(values, layout, design), layout)
        if len(defined) > LEAST_WORTH and np.nan_to_num(fresh).any():
            effect = row_correlations.design_effect(fresh[:, design.probed], layout.of(defined))
            maker = replace(maker, allowances=maker.allowances | {"innovations"})
            views.append(maker.view(fresh, slots[defined], effect))
    return views or [maker.view(values, slots, design.effect)]


def _evenness_of_gaps(values: Floats) -> float:
    """With means in the gaps, the fullest rows weigh most, and chance acts as in a table of fewer rows like them."""
    known = np.count_nonzero(~np.isnan(values), axis=1)
    return float(known.mean() / known.max())


def _evened(values: Floats, layout: row_correlations.Layout, design: Design) -> Floats:
    """On the scale where a change means the same at every level: as they are, as logarithms, or as scores by rank."""
    if layout.times is None:
        return shapes.bell_shaped(values, design.misshapen(values))
    series = layout.series(len(values))

    def tails(candidate: Floats) -> float:
        changes = np.diff(candidate[:, design.probed], axis=0)[series[1:] == series[:-1]]
        return float(np.mean(np.log(np.maximum(shapes.skew_and_kurtosis(changes)[1] + 3, 1))))

    positive = np.fmin.reduce(values) > 0
    best, lightest = values, tails(values)
    for candidate in (np.log(values, where=positive, out=values.copy()), shapes.normal_scores(values)):
        if (weight := tails(candidate)) < lightest + np.log(_CLEARLY_LIGHTER):
            best, lightest = candidate, weight
    return best


@frozen
class _Maker:
    fit: Fit
    design: Design
    allowances: frozenset[Allowance]

    def view(self, values: Floats, slots: Ints, effect: float) -> View:
        """`slots` gives the position of each row among the design's `rows`."""
        design, allowances = self.design, set(self.allowances)
        stepped = design.discrete & ("innovations" not in allowances)
        misshapen = design.misshapen(values)
        if (misshapen & stepped).any():
            widely_shared = self.fit.shares[0] * len(stepped) > _WIDELY_SHARED
            inflated = misshapen & stepped & shapes.long_scale(values) & shapes.zero_inflated(values)
            if not widely_shared and np.count_nonzero(inflated) >= shapes.SEVERAL:
                values, misshapen = shapes.upper_counts(values, inflated), misshapen & ~inflated
                allowances.add("zeros")
            wild = shapes.skew_and_kurtosis(values)[1] > _WILD_KURTOSIS
            misshapen &= ~stepped | (shapes.long_scale(values) & (wild | widely_shared))
        normal = not misshapen.any()
        # A table with room for one pattern only is tested exactly by shuffling, whatever its shapes.
        misshapen &= np.count_nonzero(misshapen) >= shapes.SEVERAL and (
            design.dependent or identified(1, len(misshapen))
        )
        if stepped.any():
            allowances.add("steps")
        if design.holed:
            allowances.add("gaps")
        closed_sd = None
        if design.closure != "open":
            allowances.add("closure")
            closed_sd = np.sqrt(np.nansum((values - np.nanmean(values, axis=0)) ** 2, axis=0))[design.order]
        ranked = shapes.bell_shaped(values, misshapen)
        scales = (
            None
            if design.mostly_discrete
            else row_constraints.row_scales(ranked[:, design.probed], self._fair_order(slots))
        )
        if scales is not None:
            allowances.add("row_scales")
            # Scales that come from the table itself add noise, as in Tyler's (1987) estimator of shape.
            effect *= 1 + 2 / np.mean(np.count_nonzero(~np.isnan(values), axis=1))
        independent = max(round(len(values) / effect * (_CAUTION if effect > 1 / _CAUTION else 1)), LEAST_WORTH)
        plain = View(self.fit, design.order, independent, allowances=frozenset(allowances), closed_sd=closed_sd)
        untouched = len(values) == len(design.values) and not allowances - {"steps", "closure"}
        if untouched and not misshapen.any():
            return self._as_fitted(plain, values, slots, normal)
        unranked = self._refitted(plain, values, slots, scales) if misshapen.any() and not stepped.any() else None
        if misshapen.any():
            plain = replace(plain, allowances=plain.allowances | {"ranks"})
        return replace(self._refitted(plain, ranked, slots, scales), unranked=unranked)

    def _as_fitted(self, view: View, values: Floats, slots: Ints, normal: bool) -> View:
        """The rows are passed on, to be shuffled, unless normal tables would do as well."""
        design = self.design
        if design.sampled and not view.allowances and design.given.empty:
            return replace(view, independent=max(round(design.worth(self.fit)), LEAST_WORTH))
        if design.sampled:
            return self._refitted(view, values, slots, None)
        if view.allowances or not normal or design.weights is not None or len(values) < 2 * shapes.LEAST_ROWS:
            fair = self._fair_order(slots)
            weights = None if design.row_weights is None else design.row_weights[slots[fair]]
            return replace(view, values=values[fair], weights=weights)
        return view

    def _refitted(self, view: View, values: Floats, slots: Ints, scales: Floats | None) -> View:
        fair = self._fair_order(slots)
        values = values[fair]
        known = ~np.isnan(values)
        weights = None if self.design.row_weights is None else self.design.row_weights[slots[fair]]
        weights = None if weights is None else weights / weights.mean()
        if scales is not None:
            values = np.where(known, shapes.standardised(values, 1 / scales[fair] ** 2) / scales[fair, None], np.nan)
        standard = shapes.standardised(values, weights)
        sd = np.sqrt(self.fit.variances)
        if weights is not None:
            standard *= np.sqrt(weights)[:, None]
        standard *= sd / np.maximum(np.linalg.norm(standard, axis=0), 1e-300) * np.sqrt(len(values) - 1)
        unweighted = standard if weights is None else standard / np.sqrt(weights)[:, None]
        sample: set[Allowance] = {"sample"} if self.design.sampled else set()
        view = replace(view, values=values, weights=weights, allowances=view.allowances | sample)
        fit = fit_components(OneBlock(unweighted, weights), values.shape, Scaling("none"), self.fit.name_order)
        if view.pairwise:
            fit = with_covariance(fit, gaps.pairwise_correlations(standard.T, known.T * 1.0) * np.outer(sd, sd))
        return replace(view, fit=fit)

    def _fair_order(self, slots: Ints) -> Ints:
        return np.argsort(np.argsort(self.design.scrambled)[slots])
