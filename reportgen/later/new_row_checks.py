"""Judge new rows by an earlier result, and gather what a report shows of them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.analysis.naming import distinct_labels
from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.later.comparing import noise_of
from reportgen.later.misfits import Explainer
from reportgen.later.projecting import NewRows, RowScorer
from reportgen.options import LEAST_ANONYMOUS
from reportgen.pca.outliers import new_rows
from reportgen.pca.outliers.t2_and_q import Limits, excess
from reportgen.pca.outliers.value_bounds import Bounds, bounds_of
from reportgen.preparing.labels import labels_of
from reportgen.randomness import generator, sample_positions
from reportgen.result.earlier import Earlier, LaterLimits, OldComponents
from reportgen.result.placement import Drawn, Judged, Placement
from reportgen.result.pooling import disguised
from reportgen.result.rows import Points
from reportgen.table.table import Chunk

# Refitting so many cells a few times takes a moment. The rows stay between these bounds.
_TESTED_CELLS, _LEAST_TESTED, _MOST_TESTED = 200_000, 200, 5000
# With the earlier rows, more than these would be drawn as a density, in which a flagged row is lost.
_MOST_DRAWN, _MOST_FLAGGED_DRAWN = 2500, 500
_MOST_EXPLAINED = 50


def limits_for_new_rows(diagnostics: Diagnostics) -> LaterLimits:
    model = diagnostics.model
    sample, design = model.sample, model.design
    most = int(np.clip(_TESTED_CELLS // sample.values.shape[1], _LEAST_TESTED, _MOST_TESTED))
    # The design's rows are distinct, and in order of subject and time.
    rows = design.rows[np.sort(design.scrambled[:most])]
    limits = new_rows.tested_limits(
        model.fit,
        model.kept,
        model.filled_sample[rows],
        np.isnan(sample.values[rows]),
        None if sample.weights is None else sample.weights[rows],
        usual=~np.isin(sample.positions[rows], diagnostics.scan.flagged),
    )
    # Only an uncentred fit keeps a constant, which has no spread of its own to go by.
    sd = np.sqrt(np.where(model.fit.variances > 0, model.fit.variances, model.fit.total))
    bounds = bounds_of(model.scaled_sample, sd, model.fit.moments.rows)
    return LaterLimits(limits.components, limits.t2, limits.q, bounds, noise_of(model))


@frozen
class _RowCheck:
    scorer: RowScorer
    spread: new_rows.FittedSpread
    limits: Limits
    bounds: Bounds
    components: OldComponents

    def judged(self, chunk: Chunk) -> Judged:
        scaled, gaps = self.scorer.scaled(chunk)
        t2, q = self.distances(scaled, gaps)
        far_out = t2 > (self.limits.t2 or np.inf)
        off_pattern = (q > (self.limits.q or np.inf)) | (~far_out & (self._beyond_bounds(scaled, gaps) > 1))
        return Judged(self.scorer.scored(chunk, scaled), t2, q, far_out, off_pattern)

    def distances(self, scaled: Floats, gaps: Flags) -> tuple[Floats, Floats]:
        t2, q = self.spread.distances(scaled, gaps)
        unscored = np.isnan(scaled[:, 0])
        t2[unscored | (not self.limits.t2)] = np.nan
        q[unscored | (not self.limits.q)] = np.nan
        return t2, q

    def excess(self, scaled: Floats, gaps: Flags) -> Floats:
        t2, q = map(np.nan_to_num, self.distances(scaled, gaps))
        return np.maximum(excess(t2, q, self.limits), self._beyond_bounds(scaled, gaps))

    def _beyond_bounds(self, scaled: Floats, gaps: Flags) -> Floats:
        """Rows too few to give T² or Q a limit show no range either."""
        if not self.limits.t2 and not self.limits.q:
            return np.zeros(len(scaled))
        farthest: Floats = self.bounds.excess(scaled).max(axis=1, where=~gaps, initial=0)
        return np.nan_to_num(farthest)

    def tally(self, chunk: Chunk) -> "_Tally":
        scaled, gaps = self.scorer.scaled(chunk)
        over, scored = self.excess(scaled, gaps), ~np.isnan(scaled[:, 0])
        flagged = np.flatnonzero(over > 1)
        scores = self.components.standard_scores(scaled[scored])
        sums = np.array([scores.sum(axis=0), np.sum(scores**2, axis=0)])
        worst = _worst(chunk.start + flagged, over[flagged])
        return _Tally(int(scored.sum()), len(flagged), sums, *worst)


class _Tally(NamedTuple):
    """`sums` are of the scores and of their squares. `worst` has the positions of the rows furthest over a limit."""

    rows: int
    flagged: int
    sums: Floats
    worst: Ints
    excess: Floats

    def merge(self, other: "_Tally") -> "_Tally":
        worst = _worst(np.append(self.worst, other.worst), np.append(self.excess, other.excess))
        return _Tally(self.rows + other.rows, self.flagged + other.flagged, self.sums + other.sums, *worst)


def _worst(positions: Ints, over: Floats) -> tuple[Ints, Floats]:
    kept = np.argsort(-over, kind="stable")[:_MOST_FLAGGED_DRAWN]
    return positions[kept], over[kept]


def _row_check(earlier: Earlier, rows: NewRows) -> _RowCheck:
    normal = new_rows.normal_limits(earlier.eigenvalues, earlier.kept, earlier.rows, len(earlier.variables))
    return _RowCheck(rows.scorer, earlier.spread, earlier.limits or normal, earlier.bounds, earlier.components)


def judged_rows(earlier: Earlier, rows: NewRows) -> Iterator[Judged]:
    return rows.table.map(_row_check(earlier, rows).judged, "Projecting")


def placement_of(earlier: Earlier, rows: NewRows, file: str, anonymous: bool) -> Placement:
    check, table = _row_check(earlier, rows), rows.table
    tally = table.reduce(check.tally, _Tally.merge, "Projecting")
    chunk = table.take(np.union1d(sample_positions(len(table), _MOST_DRAWN, generator(0, "points")), tally.worst))
    chunk = chunk.rows(np.flatnonzero(~np.isnan(rows.scorer.scaled(chunk)[0][:, 0])))
    scaled, gaps = rows.scorer.scaled(chunk)
    t2, q = check.distances(scaled, gaps)
    over, scores = check.excess(scaled, gaps), scaled @ earlier.components.scorer[:, :2]
    if anonymous or not len(chunk):
        drawn, worst = _disguised(scores), []
    else:
        labels = distinct_labels(labels_of(chunk, rows.scorer.label).to_list(), chunk.row_numbers.tolist())
        drawn = Drawn(scores, t2, q, over, labels)
        explainer = Explainer(earlier, check.limits.t2 or np.inf, check.limits.q or np.inf, rows.recipe)
        own = rows.recipe.in_own_units().encoder(table.names)(chunk)
        listed = np.argsort(-over, kind="stable")[: min(tally.flagged, _MOST_EXPLAINED)]
        worst = [explainer.explain(labels[row], scaled[row], gaps[row], own[row]) for row in listed]
    in_a_crowd = not anonymous or tally.rows >= LEAST_ANONYMOUS
    averages, squares = tally.sums / tally.rows if tally.rows and in_a_crowd else np.empty((2, 0))
    # The findings name the rows that have no place.
    notes = [note for note in rows.notes if note.kind != "unplaced"]
    return Placement(
        earlier=earlier,
        file=file,
        rows=tally.rows,
        unscored=rows.lacks.unplaced,
        unscored_labels=[] if anonymous else rows.lacks.labels,
        flagged=tally.flagged,
        limits=check.limits,
        averages=averages,
        spreads=np.sqrt(np.maximum(squares - averages**2, 0)),
        drawn=drawn,
        worst=worst,
        # The others can name sheets, rows and cells.
        notes=[note for note in notes if not anonymous or note.kind in ("projected_gaps", "unknown_levels")],
        anonymous=anonymous,
    )


def _disguised(scores: Floats) -> Drawn:
    """No point is flagged, and too few to make a crowd are not drawn."""
    if len(scores) < LEAST_ANONYMOUS:
        scores = scores[:0]
    else:
        points = Points(scores, np.empty((len(scores), 0), int), np.ones(len(scores), bool))
        scores = disguised(points, [], scores.shape[1], generator(0, "figures")).scores
    nothing = np.zeros(len(scores))
    return Drawn(scores, nothing, nothing, nothing, labels=None)
