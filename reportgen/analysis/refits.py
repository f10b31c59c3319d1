"""Would the components change under another reasonable choice?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.analysis.fitting.model import Model
from reportgen.analysis.fitting.sampling import draw_sample, skewed_variables
from reportgen.analysis.scan import Scan
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.host.kind import PLAIN
from reportgen.pca.fit import gaps
from reportgen.pca.fit.decomposition import Scaling, fit_components
from reportgen.pca.fit.impute import Imputer, learn_imputer, mean_imputer
from reportgen.pca.fit.moments import OneBlock, gather_observed
from reportgen.pca.resampling.refitting import Refitted, agreement, refit
from reportgen.preparing.examining import LEAST_VARIABLES
from reportgen.preparing.recipe import Recipe
from reportgen.randomness import generator
from reportgen.result.fitted import Refit, RefitKind

_MOST_COMPARED = 10
# A refit needs this many rows, and a few more than it has components.
_LEAST_ROWS, _SPARE_ROWS = 8, 3
# If standard deviations differ by less than this factor, scaling changes nothing worth reporting.
_UNEQUAL_SPREADS = 1.05
# Fewer complete rows than this share are too unlike the table to stand for it.
_LEAST_COMPLETE = 1 / 5
# Filling fewer cells than this share raises no component's share by enough to show.
_FEW_GAPS = 0.01


def run_refits(model: Model, scan: Scan) -> Iterator[Refit]:
    # A rotation needs all of its components.
    compared = model.kept if model.rotation else min(model.kept, _MOST_COMPARED, model.recommended)
    if not compared or not model.recommended:
        return
    scaling, refitter = model.fit.scaling, _Refitter(model, compared)
    positions, with_gaps, values, weights = _rows(model, scan)
    like = model.fit.scaled(values.copy(order="K")) @ model.reported_scorer(compared)

    def fit(values: Floats, weights: Floats, scaling: Scaling = scaling) -> Refitted:
        return refitter.fit(values, weights, scaling, like)

    whole = len(positions) == model.fit.moments.rows
    as_reported = Refitted(like, refitter.shares, refitter.start) if whole else None
    # Filled cells raise every share, so a refit that has them is compared with a fit that has them too.
    base = as_reported if as_reported and not model.observed else fit(values, weights)

    def check(kind: RefitKind, count: int, other: Refitted, shared: Floats, original: Refitted = base) -> Refit:
        return refitter.compare(kind, count, original, other, shared)

    if plain := refitter.plain():
        yield plain

    if len(scan.flagged) and refitter.enough(rest := weights * ~np.isin(positions, scan.flagged)):
        yield check("outliers", len(scan.flagged), fit(values, rest), rest)

    sd = model.fit.moments.sd
    if sd.max() > _UNEQUAL_SPREADS * sd.min() or scaling.kind == "range":
        if scaling.kind == "standard":
            yield check("unscaled", 0, fit(values, weights, replace(scaling, kind="none")), weights)
        elif not plain:
            yield check("standardised", 0, fit(values, weights, replace(scaling, kind="standard")), weights)

    if len(skewed := skewed_variables(model.prepared, model.sample)[1]):
        logged = values.copy(order="K")
        # An imputed value may lie below the lowest one observed, and so below zero.
        lowest = np.fmin.reduce(with_gaps[:, skewed])
        logged[:, skewed] = np.log(np.maximum(values[:, skewed], lowest) + (lowest <= 0))
        yield check("logs", len(skewed), fit(logged, weights), weights)

    if model.observed:
        complete = weights * ~np.isnan(with_gaps).any(axis=1)
        if refitter.enough(complete) and complete.sum() > _LEAST_COMPLETE * weights.sum():
            yield check("dropped", 0, fit(values, complete), complete, as_reported or base)
        else:
            with_means = mean_imputer(model.observed.mean).fill(with_gaps.copy())
            yield check("mean_filled", 0, fit(with_means, weights), weights, as_reported or base)
    if imputed := refitter.imputed():
        yield imputed


@frozen
class _Refitter:
    """Fits other values as the model was fitted, to so many `compared` components, and rotates them as it did."""

    model: Model
    compared: int

    @property
    def start(self) -> Floats:
        return self.model.axes.weights[:, : self.compared]

    @property
    def shares(self) -> Floats:
        fit, rotation = self.model.fit, self.model.rotation
        return rotation.variances / fit.total if rotation else fit.shares[: self.compared]

    def enough(self, weights: Floats) -> bool:
        return bool(np.count_nonzero(weights) >= max(self.compared + _SPARE_ROWS, _LEAST_ROWS))

    def fit(self, values: Floats, weights: Floats, scaling: Scaling, like: Floats) -> Refitted:
        """`like` has the reported scores of these rows."""
        same_variables = values.shape[1] == len(self.start)
        found = refit(values, weights, scaling, self.start if same_variables else values[: self.compared].T)
        rotation = self.model.rotation
        return found.rotated(rotation.method, like, weights).ordered(like, weights) if rotation else found

    def compare(self, kind: RefitKind, count: int, original: Refitted, other: Refitted, shared: Floats) -> Refit:
        if self.model.rotation:
            other = other.ordered(original.scores, shared)
        # On a sample, the change in a share is measured better than the share itself.
        shares = np.clip(self.shares + other.shares - original.shares, 0, 1)
        return Refit(kind, count, agreement(original.scores, other.scores, shared), shares)

    def plain(self) -> Refit | None:
        """The fitted columns of numbers, standardised but not transformed, if the table's kind did otherwise."""
        model, prepared = self.model, self.model.prepared
        measured = [
            name for name, column in zip(prepared.variables, prepared.source_columns, strict=True) if column >= 0
        ]
        untouched = len(measured) == len(prepared.variables) and not (
            prepared.recipe.rescaled or prepared.recipe.rewrites
        )
        if model.kind == PLAIN or untouched or len(measured) < max(self.compared, LEAST_VARIABLES):
            return None
        chunk, table = model.sample.chunk, prepared.unrewritten
        if prepared.recipe.rewrites:
            row_numbers = chunk.row_numbers
            chunk = table.take(table.positions_where(lambda each: np.isin(each.row_numbers, row_numbers), "Comparing"))
        _, ours, theirs = np.intersect1d(model.sample.chunk.row_numbers, chunk.row_numbers, return_indices=True)
        values = Recipe(measured).encoder(table.names)(chunk)[theirs]
        weights = np.ones(len(ours)) if model.sample.weights is None else model.sample.weights[ours]
        scaling = Scaling(centred=model.options.center)
        excess: Floats | float = 1.0
        if gap_share := np.isnan(values).mean():
            start = np.linalg.qr(self.start[prepared.source_columns >= 0])[0]
            filler = learn_imputer(values, weights, np.nanmean(values, axis=0), start)
            with_gaps, values = values, filler.fill(values.copy())
            if gap_share > _FEW_GAPS:
                excess = self._excess_of_filled(with_gaps, values, weights, scaling, filler)
        like = model.scaled_sample[ours] @ model.reported_scorer(self.compared)
        other = self.fit(values, weights, scaling, like)
        return Refit("plain", 0, agreement(like, other.scores, weights), other.shares / excess)

    def _excess_of_filled(
        self, with_gaps: Floats, values: Floats, weights: Floats, scaling: Scaling, filler: Imputer
    ) -> Floats:
        """Filled cells have no noise. By what factor does that raise each share above what a report would give?"""
        rows, width = values.shape
        filled = fit_components(OneBlock(values, weights), (rows, width), scaling, np.arange(width))
        shuffled = generator(self.model.options.seed, "sample").permutation(rows)
        sd = gather_observed(OneBlock(with_gaps, weights)).sd
        completed = gaps.completed(filled, with_gaps[shuffled], filler, weights[shuffled], sd)
        before, after = filled.shares[: self.compared], completed.shares[: self.compared]
        # A rotation shares out anew what its components hold together.
        is_whole = len(before) == len(after) == self.compared and not self.model.rotation
        return before / after if is_whole else np.full(self.compared, before.sum() / after.sum())

    def imputed(self) -> Refit | None:
        """With the rows that --missing drop left out."""
        model, wider = self.model, self.model.prepared.with_incomplete
        if wider is None:
            return None
        try:
            sample = draw_sample(model.prepared, wider, model.options.seed)
        except ReportgenError:
            # A dropped row has a value that the chosen logarithm cannot take.
            return None
        masses = np.ones(len(sample.values)) if sample.weights is None else sample.weights
        if not self.enough(complete := masses * ~np.isnan(sample.values).any(axis=1)):
            return None
        filled = learn_imputer(sample.values, masses, model.fit.moments.mean, self.start).fill(sample.values)
        like = model.fit.scaled(filled.copy()) @ model.reported_scorer(self.compared)
        original, other = (self.fit(filled, each, model.fit.scaling, like) for each in (complete, masses))
        return self.compare("imputed", len(wider) - model.fit.moments.rows, original, other, complete)


def _rows(model: Model, scan: Scan) -> tuple[Ints, Floats, Floats, Floats]:
    """Positions, values with and without gaps, and weights: the sample, and the worst outliers, which it may miss."""
    sample, prepared = model.sample, model.prepared
    weights = np.ones(len(sample.positions)) if sample.weights is None else sample.weights
    worst = scan.points.positions[scan.points.excess > 1]
    if len(sample.positions) == len(prepared.table) or not len(worst):
        return sample.positions, sample.values, model.filled_sample, weights
    chunk = prepared.table.take(worst)
    extra, extra_weights = prepared.encode(chunk), prepared.weights(chunk)
    filled = model.gap_filler.fill(extra.copy()) if model.gap_filler else extra
    stands_for = (len(prepared.table) - len(worst)) / len(sample.positions) * ~np.isin(sample.positions, worst)
    return (
        np.concatenate([sample.positions, worst]),
        np.concatenate([sample.values, extra]),
        np.concatenate([model.filled_sample, filled]),
        np.concatenate([weights * stands_for, np.ones(len(worst)) if extra_weights is None else extra_weights]),
    )
