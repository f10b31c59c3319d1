"""A fitted model and its diagnostics, each computed when first needed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.analysis.blocks import TableBlocks
from reportgen.analysis.checks import Check, run_checks
from reportgen.analysis.loading import Loaded
from reportgen.analysis.model import Model
from reportgen.analysis.sampling import generator, sample_positions
from reportgen.analysis.scan import Scan, scan_rows
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.pca import clusters, stability
from reportgen.pca.moments import ObservedMoments, gather_observed
from reportgen.reading.table import Chunk

# Beyond these, components get a line in the variance table but no verdict, or no description.
MOST_JUDGED = 20
MOST_DESCRIBED = 6
_WATCHED_PER_SIDE = 10
_ALL_WATCHED = 60
_EXPLORED = 5


@dataclass(frozen=True)
class Study:
    loaded: Loaded
    model: Model

    @property
    def judged(self) -> int:
        return min(self.model.kept, MOST_JUDGED)

    @cached_property
    def scan(self) -> Scan:
        model = self.model
        return scan_rows(model, min(model.fit.rank, max(model.kept + model.kept % 2, _EXPLORED)), self.clusters)

    @cached_property
    def resamples(self) -> stability.Resamples:
        model, rng = self.model, generator(self.model.options.seed, "bootstrap")
        rows = self._some_rows(stability.MOST_ROWS, rng)
        weights = None if model.sample.weights is None else model.sample.weights[rows]
        return stability.bootstrap(
            model.fit, model.axes, self.judged, model.scaled_sample, rows, weights, self._watched(), rng
        )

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
    def checks(self) -> list[Check]:
        return list(run_checks(self.model, self.scan))

    @cached_property
    def margins(self) -> ObservedMoments:
        """Each variable's observed cells, in the table's own units."""
        model, prepared = self.model, self.model.prepared
        if prepared.recipe.logs:
            return gather_observed(TableBlocks(prepared.table, prepared.unlogged, prepared.weights))
        moments = model.fit.moments
        return model.observed or ObservedMoments(np.full(len(moments.mean), moments.rows), moments.mean, moments.sd)

    def scaled_chunks(self) -> Iterator[tuple[Chunk, Floats]]:
        return (
            (chunk, self.model.scaled(chunk)) for chunk in self.model.prepared.table.map(lambda chunk: chunk, "Scoring")
        )

    def _some_rows(self, most: int, rng: np.random.Generator) -> Ints:
        """Rows of the sample, in an order set by their scores, so that the table's own order changes no draw."""
        model = self.model
        scores = model.scaled_sample @ (model.axes.weights[:, :3] / np.sqrt(model.fit.eigenvalues[:3]))
        order = np.lexsort(np.round(scores, 5).T[::-1])
        return order[sample_positions(len(order), most, rng)]

    def _watched(self) -> Ints:
        """The variables whose correlations are resampled: all, or those that a description might name."""
        correlations = self.model.axes.correlations[:, : min(self.judged, MOST_DESCRIBED)]
        if len(correlations) <= _ALL_WATCHED:
            return np.arange(len(correlations))
        order = np.argsort(correlations, axis=0)
        return np.array(sorted({*order[:_WATCHED_PER_SIDE].ravel(), *order[-_WATCHED_PER_SIDE:].ravel()}))
