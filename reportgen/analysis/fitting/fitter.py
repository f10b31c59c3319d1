"""The passes that fit a table and fill its gaps, and the design by which its components are counted."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from reportgen.analysis.fitting.sampling import draw_sample
from reportgen.analysis.fitting.time_and_subject import find_layout
from reportgen.arrays import Floats
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.options import Options
from reportgen.pca.count.counting import Count, count_components, lower_count
from reportgen.pca.count.tested_forms import MODELLED_VARIABLES
from reportgen.pca.dependence.design import Design
from reportgen.pca.fit import gaps
from reportgen.pca.fit.decomposition import Fit, Scaling, fit_components
from reportgen.pca.fit.impute import Imputer, learn_imputer, mean_imputer
from reportgen.pca.fit.moments import Block, ObservedMoments, Summary
from reportgen.pca.fit.observed_pairs import LEAST_TOGETHER
from reportgen.preparing.prepare import Prepared
from reportgen.randomness import generator
from reportgen.table.table import Chunk, Table


@frozen
class TableBlocks:
    """Each chunk becomes a block by `encode`, with its gaps filled if there is a `filler`."""

    table: Table
    encode: Callable[[Chunk], Floats]
    weigh: Callable[[Chunk], Floats | None] | None = None
    filler: Imputer | None = None

    def reduce(self, summarise: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]) -> Summary:
        encode, weigh, filler = self.encode, self.weigh, self.filler

        def summarise_chunk(chunk: Chunk) -> Summary:
            values = encode(chunk)
            return summarise(Block(filler.fill(values) if filler else values, weigh(chunk) if weigh else None))

        return self.table.reduce(summarise_chunk, merge, "Fitting")


def require_a_pair(values: Floats) -> None:
    width = values.shape[1]
    if width <= MODELLED_VARIABLES and np.count_nonzero(gaps.never_together(values)) == width * (width - 1):
        raise ReportgenError(
            f"Too many gaps: no two variables are both known in {LEAST_TOGETHER} rows, so none can be related. "
            "If an empty cell means 0, give --missing zero."
        )


class Fitter:
    def __init__(self, prepared: Prepared, options: Options) -> None:
        self._prepared, self._seed = prepared, options.seed
        names = prepared.variables
        category_sizes = [len(dummy.levels) for dummy in prepared.recipe.dummies]
        measured = len(names) - sum(category_sizes)
        by_name = np.array(sorted(range(len(names)), key=lambda slot: (names[slot].casefold(), names[slot])))
        self.name_order = np.argsort(by_name)
        self.sample = draw_sample(prepared, prepared.table, options.seed)
        order = np.concatenate([by_name[by_name < measured], np.arange(measured, len(names))])
        self.layout = find_layout(prepared, self.sample, options, order)
        self.design = Design(
            values=self.sample.values,
            order=order,
            table_rows=len(prepared.table),
            weights=self.sample.weights,
            given=self.layout.layout,
            category_sizes=category_sizes,
            groups=[grouping.codes(self.sample.chunk) for grouping in prepared.groupings],
        )

    def blocks(self, filler: Imputer | None, weighted: bool = True) -> TableBlocks:
        prepared = self._prepared
        return TableBlocks(prepared.table, prepared.encode, prepared.weights if weighted else None, filler)

    def fit(self, scaling: Scaling, filler: Imputer | None, weighted: bool = True) -> Fit:
        shape = len(self._prepared.table), len(self.name_order)
        return fit_components(self.blocks(filler, weighted), shape, scaling, self.name_order)

    def completed(self, fit: Fit, filler: Imputer | None, observed: ObservedMoments | None) -> Fit:
        """With the variance that filled cells lack."""
        if filler is None or observed is None:
            return fit
        rows = np.argsort(self.design.scrambling, kind="stable")
        weights = None if self.sample.weights is None else self.sample.weights[rows]
        return gaps.completed(fit, self.sample.values[rows], filler, weights, observed.sd)

    def find_structure(self, scaling: Scaling, observed: ObservedMoments | None) -> tuple[Imputer | None, Fit, Count]:
        """Count the components, fill the gaps with as many, and fit.

        A table too wide to be counted pair by pair is counted with means in its gaps, which can make a component of
        their pattern. So it is counted again once imputed, and the lower count is taken, unless that is none.
        """
        filler = mean_imputer(observed.mean) if observed else None
        fit = self.fit(scaling, filler)
        count = count_components(fit, self.design, generator(self._seed, "count"))
        while observed and count.recommended:
            start = fit.axes(count.recommended).weights
            filler = learn_imputer(self.sample.values, self.sample.weights, observed.mean, start)
            filler = gaps.restrained(filler, self.sample.values, self.sample.weights)
            fit = self.fit(scaling, filler)
            if len(self.name_order) <= MODELLED_VARIABLES:
                break
            imputed = replace(self.design, values=filler.fill(self.sample.values.copy()))
            again = lower_count(fit, imputed, count.recommended, generator(self._seed, "count"))
            if again is None:
                break
            count = replace(again, allowances=again.allowances | {"gaps"})
        return filler, fit, count
