"""A fitted table: its components, and how many of them are kept."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from reportgen.analysis.fitting.fitter import Fitter, TableBlocks, require_a_pair
from reportgen.analysis.fitting.sampling import Sample
from reportgen.analysis.fitting.signs import guides, signs_as_before, signs_towards
from reportgen.analysis.fitting.time_and_subject import FoundLayout
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.host.kind import PLAIN, FullKind
from reportgen.options import Options
from reportgen.pca.count.classroom_rules import reaching
from reportgen.pca.count.counting import Count
from reportgen.pca.dependence.design import Design
from reportgen.pca.fit import gaps
from reportgen.pca.fit.decomposition import Axes, Fit, Scaling
from reportgen.pca.fit.impute import Imputer, learn_imputer
from reportgen.pca.fit.moments import ObservedMoments, OneBlock, gather_observed
from reportgen.pca.fit.observed_pairs import ObservedPairs, observed_pairs
from reportgen.pca.group_sums import CrossSums
from reportgen.pca.outliers.outlier_reference import OutlierReference, outlier_reference_of
from reportgen.pca.outliers.symmetry import Symmetry
from reportgen.pca.resampling import bootstrap
from reportgen.pca.rotation.rotating import Rotation, rotate
from reportgen.pca.rotation.simple_structure import clarifies, might_be_simple
from reportgen.preparing.prepare import Prepared, require_fittable
from reportgen.randomness import generator
from reportgen.result.earlier import Earlier
from reportgen.result.fitted import component_name
from reportgen.table.table import Chunk

# With up to this many variables, the result holds every component.
_ALL_COMPONENTS = 100
_LEADING_COMPONENTS = 10
# A correlation this small is rounding error.
_ROUNDED_ZERO = 1e-13
# With more variables, the observed pairs are those of the rows in memory: each chunk would need too many sums.
_MOST_PAIRED_IN_A_PASS = 1000


@frozen
class RowScaler:
    """Takes a chunk through the recipe and any `symmetry`, fills its gaps, and centres and scales it."""

    encode: Callable[[Chunk], Floats]
    filler: Imputer | None
    center: Floats
    scale: Floats
    symmetry: Symmetry | None = None

    def __call__(self, chunk: Chunk) -> Floats:
        values = self.encode(chunk)
        if self.symmetry:
            self.symmetry.apply(values)
        if self.filler:
            self.filler.fill(values)
        values -= self.center
        values /= self.scale
        return values


@frozen
class Model:
    """`centred_fit` is the centred fit, which is `fit` unless `--no-center` was given. `reference` is that fit
    without row weights and with its gaps as filled, from which rows are judged unusual.

    `count_if_standardised` is the count once standardised, if the chosen scaling leaves none.

    `observed` is set if the table has gaps. `components` is the number that the result offers, at least `kept`.
    """

    prepared: Prepared
    options: Options
    kind: FullKind
    sample: Sample
    layout: FoundLayout
    design: Design
    name_order: Ints
    observed: ObservedMoments | None
    gap_filler: Imputer | None
    fit: Fit
    centred_fit: Fit
    reference: Fit
    count: Count
    count_if_standardised: int
    recommended: int
    kept: int
    components: int
    # The result that was given to --compare.
    earlier: Earlier | None = None

    @cached_property
    def columns(self) -> list[str]:
        """The components that scores are given for."""
        return [component_name(index) for index in range(self.options.components or self.components)]

    @property
    def rotated_columns(self) -> list[str]:
        return [component_name(index, rotated=True) for index in range(self.kept)] if self.rotation else []

    @cached_property
    def axes(self) -> Axes:
        axes = self.fit.axes(max(self.components, bootstrap.depth_needed(self.kept + 1)))
        votes = self.kind.sign_votes(self.prepared, axes.weights) if self.kind.sign_votes else axes.weights[0] * 0
        signs = np.where(votes < 0, -1.0, 1.0)
        signs *= self.signs(axes.weights * signs, rotated=False)
        return Axes(axes.weights * signs, axes.correlations * signs)

    def signs(self, scorer: Floats, rotated: bool = True) -> Floats:
        """1 or −1 for each column of `scorer`: as --positive or --negative asks, or else as in the earlier result."""
        signs: Floats = np.ones(scorer.shape[1])
        if self.earlier:
            signs = signs_as_before(self.earlier, self.prepared.variables, scorer, rotated)
        if rising := guides(self.prepared, self.sample, self.options):
            # Guides are meant for the rotated components, if there are any, and may then share a principal one.
            kept, strict = max(self.kept, 1), rotated or self._rotation_as_found is None
            scores, is_index = self.scaled_sample @ scorer[:, :kept], self.options.rank and not rotated
            asked = signs_towards(rising, scores, self.sample.weights, strict, is_index)
            signs[:kept] = np.where(asked, asked, signs[:kept])
        return signs

    @cached_property
    def filled_sample(self) -> Floats:
        return self.gap_filler.fill(self.sample.values.copy()) if self.gap_filler else self.sample.values

    @cached_property
    def scaled_sample(self) -> Floats:
        return self.fit.scaled(self.filled_sample.copy(order="K"))

    @cached_property
    def imputer(self) -> Imputer:
        """What fills the gaps of new rows, whether or not the fitted rows had any."""
        if self.gap_filler:
            return self.gap_filler
        start = self.centred_fit.axes(self.count.recommended).weights
        return learn_imputer(self.sample.values, self.sample.weights, self.fit.moments.mean, start)

    @cached_property
    def rotation(self) -> Rotation | None:
        if (found := self._rotation_as_found) is None:
            return None
        weights = self.fit.axes(self.kept).weights
        before = np.sign(np.sum(weights * self.axes.weights[:, : self.kept], axis=0))
        return found.signed(before, self.signs(weights / np.sqrt(self.fit.eigenvalues[: self.kept]) @ found.turn))

    @cached_property
    def _rotation_as_found(self) -> Rotation | None:
        """As asked or, unasked, if it makes a plain table of standardised measurements clearer."""
        method, fit = self.options.rotate, self.fit
        if method == "none" or self.kept < 2:
            return None
        if method:
            return rotate(fit, self.kept, method)
        plain = self.kind == PLAIN and fit.scaling == Scaling() and not self.prepared.recipe.dummies
        rows = self.design.worth(fit)
        if not plain or self.kept > self.recommended or not might_be_simple(fit, self.kept, rows):
            return None
        rotation = rotate(fit, self.kept, "oblimin")
        return rotation if clarifies(rotation, fit, rows) else None

    @cached_property
    def scaled(self) -> RowScaler:
        return RowScaler(self.prepared.encode, self.gap_filler, self.fit.center, self.fit.scale)

    @cached_property
    def outlier_reference(self) -> OutlierReference:
        components = self.kept if self.options.center else self.count.recommended
        rng = generator(self.options.seed, "outliers")
        return outlier_reference_of(self.reference, self.gap_filler, components, self.design, rng)

    @cached_property
    def scaled_as_reference(self) -> RowScaler:
        outlier_reference = self.outlier_reference
        fit = outlier_reference.fit
        return RowScaler(
            self.prepared.encode, outlier_reference.filler, fit.center, fit.scale, outlier_reference.symmetry
        )

    def covariance(self, columns: Ints) -> Floats:
        return self._pairs(columns).covariance if self.observed else self.fitted_covariance(columns)

    def correlation(self, columns: Ints) -> Floats:
        return self._pairs(columns).correlation if self.observed else self.fit.correlation(columns)

    def rows_together(self, columns: Ints) -> Floats:
        return self._pairs(columns).rows if self.observed else np.full((len(columns),) * 2, self.fit.moments.rows)

    def fitted_covariance(self, columns: Ints) -> Floats:
        # A covariance of exactly 0, as in a balanced design, must not be printed as its rounding error.
        matrix = np.where(np.abs(self.fit.correlation(columns)) > _ROUNDED_ZERO, self.fit.covariance(columns), 0)
        # The fit needs a figure for every pair, but none is given out for one that was never observed together.
        if self.observed:
            matrix[gaps.never_together(self.sample.values[:, columns])] = np.nan
        return matrix

    def _pairs(self, columns: Ints) -> ObservedPairs:
        if self.design.sampled and len(self.name_order) <= _MOST_PAIRED_IN_A_PASS:
            return self._pairs_of_all_rows.among(columns)
        held = OneBlock(self.sample.values[:, columns], self.sample.weights)
        return observed_pairs(held, self.fit.moments.mean[columns])

    @cached_property
    def _pairs_of_all_rows(self) -> ObservedPairs:
        prepared = self.prepared
        return observed_pairs(TableBlocks(prepared.table, prepared.encode, prepared.weights), self.fit.moments.mean)

    def observed_ties(self, sample_scores: Floats) -> Floats:
        """The correlations of each variable's observed cells with these scores, shape (variables, scores)."""
        sums = CrossSums(self.fit.moments.mean, sample_scores.shape[1])
        sums.add(self.sample.values, sample_scores, self.sample.weights)
        return sums.correlations

    def whitened(self, scores: Floats) -> Floats:
        """Anything in the units of scores, one per component along its last axis, whitened if that was asked for."""
        return scores / np.sqrt(self.fit.eigenvalues[: scores.shape[-1]]) if self.options.whiten else scores

    def scorer(self, count: int) -> Floats:
        """The matrix that turns scaled rows into their scores on the first `count` principal components."""
        return self.whitened(self.axes.weights[:, :count])

    def reported_scorer(self, count: int) -> Floats:
        """Likewise for the components of the report, among which the rotated ones replace those that were kept."""
        scorer, rotated = self.scorer(count), self.rotated_scorer
        return scorer if rotated is None else np.column_stack([rotated, scorer[:, self.kept :]])[:, :count]

    def scorer_with_rotated(self, count: int) -> Floats:
        rotated = self.rotated_scorer
        return self.scorer(count) if rotated is None else np.column_stack([self.scorer(count), rotated])

    @property
    def rotated_scorer(self) -> Floats | None:
        if self.rotation is None:
            return None
        return self.axes.weights[:, : self.kept] / np.sqrt(self.fit.eigenvalues[: self.kept]) @ self.rotation.turn


def fit_model(prepared: Prepared, options: Options, kind: FullKind) -> Model:
    require_fittable(prepared)
    fitter = Fitter(prepared, options)
    scaling = Scaling(options.scale, options.center)
    observed = gather_observed(fitter.blocks(None)) if prepared.may_have_gaps else None
    if observed and kind.scale_factors:
        scaling = replace(scaling, factors=kind.scale_factors(prepared, observed.mean))
    if observed and observed.count.min() == len(prepared.table):
        observed = None
    if observed:
        require_a_pair(fitter.sample.values)
    filler, filled_fit, count = fitter.find_structure(replace(scaling, centred=True), observed)
    centred_fit = fitter.completed(filled_fit, filler, observed)
    fit = centred_fit if options.center else fitter.completed(fitter.fit(scaling, filler), filler, observed)
    # Weights say how much a row counts, not how usual it is.
    reference = filled_fit if prepared.weight is None else fitter.fit(centred_fit.scaling, filler, weighted=False)
    count_if_standardised = 0
    if not count.recommended and options.scale != "standard":
        count_if_standardised = fitter.find_structure(Scaling(), observed)[2].recommended
    # Without centring, the average row takes up a component of its own, if it is as large as chance would make one.
    mean_counts = fit.total - centred_fit.total > centred_fit.eigenvalues[min(count.recommended, centred_fit.rank - 1)]
    recommended = min(count.recommended + 1 if mean_counts else count.recommended, fit.rank)
    if kind.count_for_rotation and options.rotate != "none":
        recommended = kind.count_for_rotation(fit, recommended)
    if options.components:
        kept = options.components
    elif options.variance:
        kept = reaching(fit.shares, options.variance)
    elif count_if_standardised and not recommended:
        # There is structure that this scaling hides, so the report still draws a map.
        kept = min(2, fit.rank)
    else:
        kept = recommended
    if kept > fit.rank:
        raise ReportgenError(f"--components must be from 1 to {fit.rank} for this table, not {kept}.")
    components = fit.rank if len(fit.scale) <= _ALL_COMPONENTS else min(fit.rank, max(kept, _LEADING_COMPONENTS))
    return Model(
        prepared=prepared,
        options=options,
        kind=kind,
        sample=fitter.sample,
        layout=fitter.layout,
        design=fitter.design,
        name_order=fitter.name_order,
        observed=observed,
        gap_filler=filler,
        fit=fit,
        centred_fit=centred_fit,
        reference=reference,
        count=count,
        count_if_standardised=count_if_standardised,
        recommended=recommended,
        kept=kept,
        components=components,
    )
