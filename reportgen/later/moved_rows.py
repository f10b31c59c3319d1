"""Follow the rows that an earlier result also has, by their labels."""

import numpy as np
import polars as pl

from reportgen.analysis.fitting.model import Model
from reportgen.arrays import Flags, Ints
from reportgen.pca.matching import unit_columns
from reportgen.pca.resampling.difference_tests import far_movers
from reportgen.preparing.labels import labels_of
from reportgen.result.comparison import Move, Movers
from reportgen.result.earlier import Earlier, OldComponents
from reportgen.table.table import Chunk

# Fewer rows do not show how far rows usually move.
_LEAST_SHARED = 8
# In standard deviations. Where most rows stand still, any move is beyond chance, but a smaller one is hard to see.
_LEAST_MOVE = 0.5
# If the places before and now agree less than this, the labels are running numbers that name different rows.
_LEAST_AGREEMENT = 0.3
# A variable that is gone moves every row that was unusual in it, unless it had less than this part in a component.
_MOST_LOST = 0.02
_MOST_LISTED = 10


def movers_of(model: Model, earlier: Earlier, components: OldComponents, theirs: Ints, ours: Ints) -> Movers:
    """Rows are placed on the earlier `components`, so one whose values are the same has not moved at all.

    `theirs` and `ours` are the positions of the shared variables.
    """
    old_map, label = earlier.old_map, model.prepared.label
    if old_map is None or components.points is None or not old_map.labels or label is None:
        return Movers(0, unfollowed="no_labels")
    depth = min(max(components.kept, 1), components.points.shape[1])
    if np.sum(unit_columns(components.scorer)[theirs, :depth] ** 2, axis=0).min() < 1 - _MOST_LOST:
        return Movers(0, unfollowed="variables_lost")
    known = pl.Series(old_map.labels, dtype=pl.String)

    def is_known(chunk: Chunk) -> Flags:
        return labels_of(chunk, label).is_in(known.implode()).to_numpy()

    table = model.prepared.table
    rows = table.take(table.positions_where(is_known, "Comparing")[: 2 * len(known)])
    if len(rows):
        rows = rows.rows(np.flatnonzero(labels_of(rows, label).is_unique().to_numpy()))
    if len(rows) < _LEAST_SHARED:
        return Movers(len(rows), unfollowed="few_shared")
    labels = labels_of(rows, label).to_list()
    projection = earlier.projection
    places = {name: place for place, name in enumerate(old_map.labels)}
    before = components.standardised(components.points[[places[name] for name in labels], :depth])
    # A variable that is gone is a gap like any other.
    values = np.full((len(rows), len(earlier.variables)), np.nan)
    values[:, theirs] = model.prepared.encode(rows)[:, ours]
    scaled = (projection.imputer.fill(values) - projection.center) / projection.scale
    now = components.standardised(scaled @ components.scorer[:, :depth])

    ranks = [np.argsort(np.argsort(each[:, 0])) for each in (before, now)]
    if np.corrcoef(np.array(ranks, float))[0, 1] < _LEAST_AGREEMENT:
        return Movers(len(rows), unfollowed="unrelated")
    moved = np.flatnonzero(far_movers(now - before, _LEAST_MOVE))
    own = np.abs(now - before - np.median(now - before, axis=0))
    farthest = [(row, int(own[row].argmax())) for row in moved[np.argsort(-own[moved].max(axis=1))][:_MOST_LISTED]]
    listed = [Move(labels[row], axis, float(before[row, axis]), float(now[row, axis])) for row, axis in farthest]
    return Movers(len(rows), len(moved), listed)
