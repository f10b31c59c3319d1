"""Fit a prepared table: fill its gaps, find the components and count them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.analysis.blocks import TableBlocks
from reportgen.analysis.sampling import Sample, draw_sample, generator
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.pca import stability
from reportgen.pca.count import Count, Design, count_components
from reportgen.pca.fit import Axes, Fit, Scaling, fit_components
from reportgen.pca.impute import Imputer, learn_imputer, mean_imputer
from reportgen.pca.moments import ObservedMoments, gather_observed
from reportgen.pca.rotation import Rotation, rotate
from reportgen.pca.rules import reaching
from reportgen.preparing.prepare import Prepared, require_fittable
from reportgen.reading.table import Chunk

# With up to this many variables, the result holds every component.
_ALL_COMPONENTS = 100
_LEADING_COMPONENTS = 10


def component_name(index: int) -> str:
    return f"PC{index + 1}"


@dataclass(frozen=True)
class Model:
    """`structure` is the centred fit, which is `fit` unless `--no-center` was given. `reference` is that fit
    without row weights, against which rows are judged unusual.

    `masked` is the count once standardised, if the chosen scaling leaves none.

    `observed` is set if the table has gaps. `components` is the number that the result offers, at least `kept`.
    """

    prepared: Prepared
    options: Options
    sample: Sample
    name_order: Ints
    observed: ObservedMoments | None
    gap_filler: Imputer | None
    fit: Fit
    structure: Fit
    reference: Fit
    count: Count
    masked: int
    recommended: int
    kept: int
    components: int

    @cached_property
    def columns(self) -> list[str]:
        """The components that scores are given for."""
        return [component_name(index) for index in range(self.options.components or self.components)]

    @property
    def rotated_columns(self) -> list[str]:
        return [f"RC{index + 1}" for index in range(self.kept)] if self.rotation else []

    @cached_property
    def axes(self) -> Axes:
        return self.fit.axes(max(self.components, stability.depth_needed(self.kept + 1)))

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
        start = self.structure.axes(self.count.recommended).weights
        return learn_imputer(self.sample.values, self.sample.weights, self.fit.moments.mean, start)

    @cached_property
    def rotation(self) -> Rotation | None:
        if not self.options.rotate or self.kept < 2:
            return None
        return rotate(self.axes, self.fit.eigenvalues, self.kept, self.name_order)

    def scaled(self, chunk: Chunk) -> Floats:
        values = self.prepared.encode(chunk)
        return self.fit.scaled(self.gap_filler.fill(values) if self.gap_filler else values)

    def scorer(self, count: int) -> Floats:
        """The matrix that turns scaled rows into their scores, whitened if that was asked for."""
        weights = self.axes.weights[:, :count]
        return weights / np.sqrt(self.fit.eigenvalues[:count]) if self.options.whiten else weights

    @property
    def rotated_scorer(self) -> Floats | None:
        if self.rotation is None:
            return None
        return self.axes.weights[:, : self.kept] / np.sqrt(self.fit.eigenvalues[: self.kept]) @ self.rotation.matrix


def fit_model(prepared: Prepared, options: Options) -> Model:
    require_fittable(prepared)
    fitter = _Fitter(prepared, options)
    scaling = Scaling(options.scale, options.center)
    observed = gather_observed(fitter.blocks(None)) if prepared.may_have_gaps else None
    if observed and observed.count.min() == len(prepared.table):
        observed = None
    filler, structure, count = fitter.find_structure(replace(scaling, centred=True), observed)
    fit = structure if options.center else fitter.fit(scaling, filler)
    # Weights say how much a row counts, not how usual it is.
    reference = structure if prepared.weight is None else fitter.fit(structure.scaling, filler, weighted=False)
    masked = 0
    if not count.recommended and options.scale != "standard":
        masked = fitter.find_structure(Scaling(), observed)[2].recommended
    # Without centring, the average row takes up a component of its own, if it is as large as chance would make one.
    mean_counts = fit.total - structure.total > structure.eigenvalues[min(count.recommended, structure.rank - 1)]
    recommended = min(count.recommended + bool(mean_counts), fit.rank)
    usual = recommended or min(2 * bool(masked), fit.rank)
    kept = options.components or (reaching(fit.shares, options.variance) if options.variance else usual)
    if kept > fit.rank:
        raise ReportgenError(f"--components must be from 1 to {fit.rank} for this table, not {kept}.")
    components = fit.rank if len(fit.scale) <= _ALL_COMPONENTS else min(fit.rank, max(kept, _LEADING_COMPONENTS))
    return Model(
        prepared,
        options,
        fitter.sample,
        fitter.name_order,
        observed,
        filler,
        fit,
        structure,
        reference,
        count,
        masked,
        recommended,
        kept,
        components,
    )


class _Fitter:
    def __init__(self, prepared: Prepared, options: Options) -> None:
        self._prepared, self._seed = prepared, options.seed
        names, measured = prepared.variables, len(prepared.recipe.measurements)
        by_name = np.array(sorted(range(len(names)), key=names.__getitem__))
        self.name_order = np.argsort(by_name)
        self.sample = draw_sample(prepared, prepared.table, options.seed)
        at_hand = len(self.sample.positions) == len(prepared.table) and prepared.weight is None
        self._design = Design(
            np.concatenate([by_name[by_name < measured], np.arange(measured, len(names))]),
            self.sample.values if at_hand else None,
            [len(dummy.levels) for dummy in prepared.recipe.dummies],
        )

    def blocks(self, filler: Imputer | None, weighted: bool = True) -> TableBlocks:
        prepared = self._prepared
        return TableBlocks(prepared.table, prepared.encode, prepared.weights if weighted else None, filler)

    def fit(self, scaling: Scaling, filler: Imputer | None, weighted: bool = True) -> Fit:
        shape = len(self._prepared.table), len(self.name_order)
        return fit_components(self.blocks(filler, weighted), shape, scaling, self.name_order)

    def find_structure(self, scaling: Scaling, observed: ObservedMoments | None) -> tuple[Imputer | None, Fit, Count]:
        """Fill the gaps, fit and count.

        Imputed cells strengthen the components that they follow, and means in the gaps can make a component of the
        pattern of gaps. So the lower of the two counts is taken, unless imputing leaves none.
        """
        filler = mean_imputer(observed.mean) if observed else None
        fit = self.fit(scaling, filler)
        count = count_components(fit, self._design, generator(self._seed, "count"))
        while observed and count.recommended:
            start = fit.axes(count.recommended).weights
            filler = learn_imputer(self.sample.values, self.sample.weights, observed.mean, start)
            fit = self.fit(scaling, filler)
            again = count_components(fit, replace(self._design, values=None), generator(self._seed, "count"))
            if not 0 < again.recommended < count.recommended:
                break
            count = again
        return filler, fit, count
