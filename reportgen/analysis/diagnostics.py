"""The tests of a fitted model, each made when first needed."""

from functools import cached_property, partial

import numpy as np

from reportgen.analysis.fitting.fitter import TableBlocks
from reportgen.analysis.fitting.model import Model
from reportgen.analysis.ranking import Ranker
from reportgen.analysis.refits import run_refits
from reportgen.analysis.scan import EXTREMES, Scan, scan_rows
from reportgen.arrays import Flags, Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.frozen import frozen
from reportgen.pca import clusters
from reportgen.pca.association import LEAST_TESTED
from reportgen.pca.fit.moments import ObservedMoments, gather_observed
from reportgen.pca.resampling import bootstrap
from reportgen.pca.resampling.loadings import can_resample, resample_rotation
from reportgen.pca.resampling.units import units_of
from reportgen.randomness import generator
from reportgen.result.fitted import MOST_DESCRIBED, MOST_JUDGED, Refit, Stability
from reportgen.threads import beside

# Resampling follows every variable of a table this narrow. Of a wider one, it follows those at either end of each
# described component: twice as many as a description names.
_ALL_WATCHED = 60
_WATCHED_PER_SIDE = 10


@frozen
class Diagnostics:
    model: Model

    @property
    def depth(self) -> int:
        """How many components the rows are scored on, and categories tested on. They are plotted in pairs."""
        model = self.model
        return min(model.fit.rank, max(model.kept if model.rotation else model.kept + model.kept % 2, LEAST_TESTED))

    @cached_property
    def scan(self) -> Scan:
        return scan_rows(self.model, self.depth, self.clusters)

    @cached_property
    def sample_scores(self) -> Floats:
        return self.model.scaled_sample @ self.model.reported_scorer(self.depth)

    @cached_property
    def sample_gaps(self) -> Flags:
        """Stored row by row. It has no columns if the table has no gaps."""
        values = self.model.sample.values
        return np.isnan(values if self.model.observed else values[:, :0], order="C")

    @cached_property
    def stability(self) -> Stability | None:
        model = self.model
        if not (judged := model.kept if model.rotation else min(model.kept, MOST_JUDGED)):
            return None
        with beside(partial(self._resampled, judged, model.scaled_sample)) as resampling:
            points, squares = self.scan.points, self.scan.squares
        resamples, stays = resampling.result()
        # The part of each component that each of the kept rows holds.
        parts = points.weights * points.scores.T**2 / squares[:, None]
        return Stability(
            resamples=resamples,
            stays=stays,
            squares=squares,
            heaviest=np.sort(parts, axis=1)[:, ::-1][:, :EXTREMES],
            held_by_flagged=parts @ (points.excess > 1),
            held_rows=len(model.sample.positions),
        )

    @cached_property
    def clusters(self) -> clusters.Clusters | None:
        model, wanted = self.model, self.model.options.clusters
        if not wanted or not model.kept:
            return None
        if isinstance(wanted, int) and wanted >= model.fit.moments.rows:
            raise ReportgenError(f"--clusters must be fewer than the {model.fit.moments.rows} rows, not {wanted}.")
        rng = generator(model.options.seed, "clusters")
        count, scorer = wanted if isinstance(wanted, int) else None, model.reported_scorer(model.kept)
        return clusters.find_clusters(model.design, model.fit, model.scaled_sample, scorer, count, rng)

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self.model)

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

    def _resampled(self, judged: int, scaled: Floats) -> tuple[bootstrap.Resamples | None, Floats | None]:
        model, rng = self.model, generator(self.model.options.seed, "bootstrap")
        if model.rotation is None:
            units, weights = units_of(model.design, bootstrap.MOST_ROWS), model.sample.weights
            resamples = bootstrap.bootstrap(model.fit, model.axes, judged, scaled, units, weights, self._watched(), rng)
            return resamples, None
        if can_resample(model.rotation):
            return resample_rotation(model.fit, model.rotation, scaled, model.design, rng)
        return None, None

    def _watched(self) -> Ints:
        """The variables whose correlations are resampled: all, or those that a description might name."""
        correlations = self.model.axes.correlations[:, : min(self.model.kept, MOST_DESCRIBED)]
        if len(correlations) <= _ALL_WATCHED:
            return np.arange(len(correlations))
        order = np.argsort(correlations, axis=0)
        return np.array(sorted({*order[:_WATCHED_PER_SIDE].ravel(), *order[-_WATCHED_PER_SIDE:].ravel()}))
