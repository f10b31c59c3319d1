"""Fit a prepared table: fill its gaps, find the components and count them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.analysis.sampling import Sample, draw_sample, generator
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.pca import stability
from reportgen.pca.count import Count, count_components
from reportgen.pca.fit import Axes, Fit, Scaling, fit_components
from reportgen.pca.impute import Imputer, learn_imputer, mean_imputer
from reportgen.pca.moments import Block, Margins, gather_margins
from reportgen.pca.rotation import Rotation, rotate
from reportgen.pca.rules import reaching
from reportgen.preparing.prepare import Prepared, require_fittable
from reportgen.reading.table import Chunk

# With up to this many variables, the result holds every component.
_ALL_COMPONENTS = 100
_LEADING_COMPONENTS = 10


@dataclass(frozen=True)
class Model:
    """`structure` is the centred fit, which is `fit` unless `--no-center` was given.

    `observed` is set if the table has gaps. `components` is the number that the result offers, at least `kept`.
    """

    prepared: Prepared
    options: Options
    sample: Sample
    name_order: Ints
    observed: Margins | None
    gap_filler: Imputer | None
    fit: Fit
    structure: Fit
    count: Count
    recommended: int
    kept: int
    components: int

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
        start = self.structure.axes(self.count.recommended).weights
        return self.gap_filler or learn_imputer(self.sample.values, self.sample.weights, self.fit.moments.mean, start)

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
    shape = len(prepared.table), len(prepared.variables)
    by_name = np.array(sorted(range(shape[1]), key=prepared.variables.__getitem__))
    name_order = np.argsort(by_name)
    sample = draw_sample(prepared, prepared.table, options.seed)
    scaling = Scaling(options.scale, options.center)

    def blocks(filler: Imputer | None) -> Iterator[Block]:
        for chunk in prepared.table.chunks("Fitting"):
            values = prepared.encode(chunk)
            yield Block(filler.fill(values) if filler else values, prepared.weights(chunk))

    observed = gather_margins(blocks(None)) if prepared.may_have_gaps else None
    if observed and observed.count.min() == shape[0]:
        observed = None
    # Imputed cells follow the components and would strengthen them, so the count is made with means in the gaps.
    filler = mean_imputer(observed.mean) if observed else None
    structure = fit_components(lambda: blocks(filler), shape, replace(scaling, centred=True), name_order)

    def whole_table() -> Floats:
        return structure.scaled(filler.fill(sample.values.copy()) if filler else sample.values.copy())

    at_hand = len(sample.positions) == shape[0] and sample.weights is None
    count = count_components(structure, whole_table if at_hand else None, by_name, generator(options.seed, "count"))
    if observed and count.recommended:
        filler = learn_imputer(sample.values, sample.weights, observed.mean, structure.axes(count.recommended).weights)
        structure = fit_components(lambda: blocks(filler), shape, structure.scaling, name_order)
    fit = structure if options.center else fit_components(lambda: blocks(filler), shape, scaling, name_order)
    # Without centring, the average row takes up a component of its own, if it is as large as chance would make one.
    mean_counts = fit.total - structure.total > structure.eigenvalues[min(count.recommended, structure.rank - 1)]
    recommended = min(count.recommended + bool(mean_counts), fit.rank)
    kept = options.components or (reaching(fit.shares, options.variance) if options.variance else recommended)
    if kept > fit.rank:
        raise ReportgenError(f"--components must be from 1 to {fit.rank} for this table, not {kept}.")
    components = fit.rank if shape[1] <= _ALL_COMPONENTS else min(fit.rank, max(kept, _LEADING_COMPONENTS))
    return Model(
        prepared, options, sample, name_order, observed, filler, fit, structure, count, recommended, kept, components
    )
