"""The tests of a fitted model, each made when first needed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.analysis.blocks import TableBlocks
from reportgen.analysis.model import Model
from reportgen.analysis.refits import run_refits
from reportgen.analysis.scan import EXTREMES, Scan, scan_rows
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.pca import clusters, stability
from reportgen.pca.moments import ObservedMoments, gather_observed
from reportgen.randomness import generator, sample_positions
from reportgen.result.fitted import MOST_DESCRIBED, MOST_JUDGED, Refit, Stability

# Resampling follows every variable of a table this narrow. Of a wider one, it follows those at either end of each
# described component: twice as many as a description names.
_ALL_WATCHED = 60
_WATCHED_PER_SIDE = 10
# Rows are scored on at least this many components, kept or not, for the explorer.
_LEAST_SCORED = 5


@dataclass(frozen=True)
class Diagnostics:
    model: Model

    @cached_property
    def scan(self) -> Scan:
        # Components are plotted in pairs.
        plotted = self.model.kept + self.model.kept % 2
        return scan_rows(self.model, min(self.model.fit.rank, max(plotted, _LEAST_SCORED)), self.clusters)

    @cached_property
    def stability(self) -> Stability | None:
        model, rng = self.model, generator(self.model.options.seed, "bootstrap")
        if not (judged := min(model.kept, MOST_JUDGED)):
            return None
        rows = self._some_rows(stability.MOST_ROWS, rng)
        weights = None if model.sample.weights is None else model.sample.weights[rows]
        resamples = stability.bootstrap(
            model.fit, model.axes, judged, model.scaled_sample, rows, weights, self._watched(), rng
        )
        return Stability(resamples, self._heaviest(judged), len(model.sample.positions))

    @cached_property
    def clusters(self) -> clusters.Clusters | None:
        model, wanted = self.model, self.model.options.clusters
        if not wanted or not model.kept:
            return None
        if isinstance(wanted, int) and wanted >= model.fit.moments.rows:
            raise ReportgenError(f"--clusters must be fewer than the {model.fit.moments.rows} rows, not {wanted}.")
        rng = generator(model.options.seed, "clusters")
        rows = self._some_rows(clusters.MOST_ROWS, rng)
        scores = (model.scaled_sample @ model.axes.weights[:, : model.kept])[rows]
        return clusters.find_clusters(scores, wanted if isinstance(wanted, int) else None, rng)

    @cached_property
    def refits(self) -> list[Refit]:
        return list(run_refits(self.model, self.scan))

    @cached_property
    def observed(self) -> ObservedMoments:
        """Each variable's observed cells, in the table's own units."""
        model, prepared = self.model, self.model.prepared
        if prepared.recipe.rescaled:
            return gather_observed(TableBlocks(prepared.table, prepared.in_own_units, prepared.weights))
        moments = model.fit.moments
        return model.observed or ObservedMoments(np.full(len(moments.mean), moments.rows), moments.mean, moments.sd)

    def _heaviest(self, components: int) -> Floats:
        points, fit = self.scan.points, self.model.fit
        squares = points.weights * points.scores[:, :components].T ** 2
        parts = squares / (fit.eigenvalues[:components, None] * (fit.moments.rows - 1))
        return np.sort(parts, axis=1)[:, ::-1][:, :EXTREMES]

    def _some_rows(self, most: int, rng: np.random.Generator) -> Ints:
        """Rows of the sample, in an order set by their scores, so that the table's own order changes no draw."""
        model = self.model
        scores = model.scaled_sample @ (model.axes.weights[:, :3] / np.sqrt(model.fit.eigenvalues[:3]))
        order = np.lexsort(np.round(scores, 5).T[::-1])
        return order[sample_positions(len(order), most, rng)]

    def _watched(self) -> Ints:
        """The variables whose correlations are resampled: all, or those that a description might name."""
        correlations = self.model.axes.correlations[:, : min(self.model.kept, MOST_DESCRIBED)]
        if len(correlations) <= _ALL_WATCHED:
            return np.arange(len(correlations))
        order = np.argsort(correlations, axis=0)
        return np.array(sorted({*order[:_WATCHED_PER_SIDE].ravel(), *order[-_WATCHED_PER_SIDE:].ravel()}))
