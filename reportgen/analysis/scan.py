"""One pass over all rows for everything that depends on their scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np
import polars as pl

from reportgen.analysis.model import Model
from reportgen.analysis.sampling import generator, sample_positions
from reportgen.arrays import Flags, Floats, Ints
from reportgen.pca import outliers
from reportgen.pca.clusters import Clusters
from reportgen.pca.groups import CrossSums, GroupSums
from reportgen.preparing.labels import labels_of

DRAWN_ROWS = 50_000
EXTREMES = 5
_WORST_OUTLIERS = 200
_SMALL_TABLE = 150


@dataclass(frozen=True)
class Points:
    """The rows that a report may show: all, or a sample (`sampled`) and the extreme, flagged and highlighted ones.

    `scores` are not whitened. `codes` has a column for each grouping, and a last one for the clusters if any.
    """

    positions: Ints
    row_numbers: Ints
    labels: np.ndarray
    sampled: Flags
    weights: Floats
    scores: Floats
    t2: Floats
    q: Floats
    excess: Floats
    codes: Ints

    def where(self, rows: Ints | Flags) -> "Points":
        return Points(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True)
class Scan:
    points: Points
    limits: outliers.Limits
    flagged: Ints
    flagged_labels: pl.Series
    groups: Sequence[GroupSums]
    supplementary: Floats
    gross: Mapping[int, tuple[int, float]]


def scan_rows(model: Model, depth: int, clusters: Clusters | None) -> Scan:
    prepared, reference = model.prepared, model.reference
    table, extras = prepared.table, prepared.roles.of("supplementary")
    weights = model.axes.weights[:, :depth]
    tested = outlier_axes(model)
    filled_share = 1 - model.observed.count.mean() / len(table) if model.observed else 0
    limits = outliers.outlier_limits(reference.eigenvalues, tested.shape[1], len(table), filled_share)
    gross = outliers.gross_cells(model.sample.mean_filled) if len(table) <= _SMALL_TABLE else {}
    drawn = sample_positions(len(table), DRAWN_ROWS, generator(model.options.seed, "points"))
    levels = [len(grouping.levels) for grouping in prepared.groupings] + ([len(clusters.centres)] if clusters else [])
    sums = [GroupSums(count, depth) for count in levels]
    crossed = CrossSums(table.profile.total[extras] / table.profile.count[extras], depth)
    parts, flagged, flagged_labels, start = [], [], [], 0
    for chunk in table.map(lambda chunk: chunk, "Scoring"):
        scaled, row_weights = model.scaled(chunk), prepared.weights(chunk)
        scores = (weights.T @ scaled.T).T
        own_scores = scores[:, : tested.shape[1]]
        if reference is not model.fit:
            scaled = as_reference(model, scaled)
            own_scores = scaled @ tested
        t2, q = outliers.distances(scaled, own_scores, reference.eigenvalues)
        excess = outliers.excess(t2, q, limits)
        for row, (_, ratio) in gross.items():
            if 0 <= row - start < len(chunk) and excess[row - start] <= 1:
                excess[row - start] = ratio
        codes = [grouping.codes(chunk) for grouping in prepared.groupings] + (
            [clusters.assign(scores)] if clusters else []
        )
        for group_sums, members in zip(sums, codes, strict=True):
            group_sums.add(members, scores, row_weights)
        if extras:
            crossed.add(chunk.numbers[:, extras], scores, row_weights)
        positions = start + np.arange(len(chunk))
        sampled = _among(drawn, start, len(chunk))
        rows = np.flatnonzero(sampled | _among(prepared.highlights, start, len(chunk)) | _stand_out(scores, excess))
        beyond = np.flatnonzero(excess > 1)
        named = chunk.only([] if prepared.label is None else [prepared.label])
        label = None if prepared.label is None else 0
        labels = np.array(labels_of(named.rows(rows), label).to_list(), object)
        members = np.array([column[rows] for column in codes], np.int16).reshape(len(codes), len(rows)).T
        masses = np.ones(len(rows)) if row_weights is None else row_weights[rows]
        parts.append(
            Points(
                positions[rows],
                chunk.row_numbers[rows],
                labels,
                sampled[rows],
                masses,
                scores[rows],
                t2[rows],
                q[rows],
                excess[rows],
                members,
            )
        )
        flagged.append(positions[beyond])
        flagged_labels.append(labels_of(named.rows(beyond), label))
        start += len(chunk)
    points = Points(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Points)))
    wanted = points.sampled | np.isin(points.positions, prepared.highlights) | _stand_out(points.scores, points.excess)
    return Scan(
        points.where(wanted),
        limits,
        np.concatenate(flagged),
        pl.concat(flagged_labels),
        sums,
        crossed.correlations,
        gross,
    )


def outlier_axes(model: Model) -> Floats:
    """The centred components against which rows are judged unusual."""
    if model.reference is model.fit:
        return model.axes.weights[:, : model.kept]
    return model.reference.axes(model.kept if model.options.center else model.count.recommended).weights


def as_reference(model: Model, scaled: Floats) -> Floats:
    """Rows as the fit scales them, rescaled as the reference fit does."""
    return model.reference.scaled(scaled * model.fit.scale + model.fit.center)


def _among(positions: Ints, start: int, count: int) -> Flags:
    flags = np.zeros(count, bool)
    flags[positions[np.searchsorted(positions, start) : np.searchsorted(positions, start + count)] - start] = True
    return flags


def _stand_out(scores: Floats, excess: Floats) -> Flags:
    """The rows at either end of each component, and the worst outliers."""
    if len(scores) <= 2 * EXTREMES:
        return np.ones(len(scores), bool)
    flags = np.zeros(len(scores), bool)
    for column in scores.T:
        for signed in (column, -column):
            flags[np.argpartition(signed, EXTREMES)[:EXTREMES]] = True
    beyond = np.flatnonzero(excess > 1)
    flags[beyond[np.argsort(-excess[beyond], kind="stable")[:_WORST_OUTLIERS]]] = True
    return flags
