"""One pass over all rows for everything that depends on their scores."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np
import polars as pl

from reportgen.analysis.fitting.model import Model, RowScaler
from reportgen.analysis.panels import RowNamer, row_namer
from reportgen.arrays import Flags, Floats, Ints, largest
from reportgen.frozen import frozen
from reportgen.pca.clusters import Clusters
from reportgen.pca.group_sums import CrossSums, GroupSums
from reportgen.pca.outliers import t2_and_q
from reportgen.preparing.labels import labels_of, without_midnight
from reportgen.randomness import generator, sample_positions
from reportgen.roles.levels import Grouping
from reportgen.table.table import Chunk

# More points than this would only slow the explorer and swell the page.
DRAWN_ROWS = 50_000
# The rows kept from either end of each component, sampled or not: enough for the examples and for "few rows".
EXTREMES = 5
_WORST_OUTLIERS = 200
# The values of so many supplementary columns are kept, to colour by. No menu could usefully list more.
_MOST_SHADING = 100


@frozen
class KeptRows:
    """The rows that a report may show: all, or a sample (`sampled`) and the extreme, flagged and highlighted ones.

    `codes` has a column for each grouping, and a last one for the clusters if any.
    `extras` has the values of the `shading_columns`.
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
    extras: Floats

    def where(self, rows: Ints | Flags) -> "KeptRows":
        return KeptRows(*(getattr(self, field.name)[rows] for field in fields(self)))

    @staticmethod
    def joined(parts: Sequence["KeptRows"]) -> "KeptRows":
        return KeptRows(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(KeptRows)))


@frozen
class Scan:
    """`squares` are the weighted sums of the squared scores."""

    points: KeptRows
    flagged: Ints
    flagged_labels: pl.Series
    groups: Sequence[GroupSums]
    supplementary: Floats
    squares: Floats


def shading_columns(model: Model) -> list[int]:
    """The supplementary columns that can colour the rows, with those that --group names first."""
    names, columns = model.prepared.table.names, model.prepared.roles.of("supplementary")
    return sorted(columns, key=lambda column: names[column] not in model.options.group)[:_MOST_SHADING]


def scan_rows(model: Model, depth: int, clusters: Clusters | None) -> Scan:
    """Score every row on the first `depth` components."""
    prepared = model.prepared
    table, extras = prepared.table, prepared.roles.of("supplementary")
    outlier_reference = model.outlier_reference
    scanner = _Scanner(
        scale=model.scaled,
        weigh=prepared.weights,
        scorer=model.reported_scorer(depth),
        scale_as_reference=None if outlier_reference.fit is model.fit else model.scaled_as_reference,
        tested=outlier_reference.axes,
        eigenvalues=outlier_reference.fit.eigenvalues,
        limits=outlier_reference.limits,
        gross=outlier_reference.gross,
        groupings=prepared.groupings,
        clusters=clusters,
        extras=extras,
        extra_means=table.profile.total[extras] / table.profile.count[extras],
        shading=shading_columns(model),
        label=prepared.label,
        name=row_namer(model),
        drawn=sample_positions(len(table), DRAWN_ROWS, generator(model.options.seed, "points")),
        highlights=prepared.highlights,
    )
    summary = table.reduce(scanner.summarise, _Summary.merge, "Scoring")
    points = KeptRows.joined(summary.kept)
    # What stood out in its chunk need not stand out in the table.
    wanted = points.sampled | np.isin(points.positions, prepared.highlights) | _stand_out(points.scores, points.excess)
    return Scan(
        points=points.where(wanted),
        flagged=np.concatenate(summary.flagged),
        flagged_labels=pl.concat(summary.flagged_labels),
        groups=summary.groups,
        supplementary=summary.supplementary.correlations,
        squares=summary.squares,
    )


@dataclass
class _Summary:
    """The lists of rows have an entry per chunk, and are joined once, at the end."""

    kept: list[KeptRows]
    flagged: list[Ints]
    flagged_labels: list[pl.Series]
    groups: list[GroupSums]
    supplementary: CrossSums
    squares: Floats

    def merge(self, other: "_Summary") -> "_Summary":
        self.kept += other.kept
        self.flagged += other.flagged
        self.flagged_labels += other.flagged_labels
        self.groups = [ours.merge(theirs) for ours, theirs in zip(self.groups, other.groups, strict=True)]
        self.supplementary = self.supplementary.merge(other.supplementary)
        self.squares = self.squares + other.squares
        return self


@frozen
class _Scanner:
    """All that is needed to scan a chunk, without the table. Rows are judged unusual against the `tested` axes."""

    scale: RowScaler
    weigh: Callable[[Chunk], Floats | None]
    scorer: Floats
    scale_as_reference: RowScaler | None
    tested: Floats
    eigenvalues: Floats
    limits: t2_and_q.Limits
    gross: Mapping[int, tuple[int, float]]
    groupings: Sequence[Grouping]
    clusters: Clusters | None
    extras: list[int]
    extra_means: Floats
    shading: list[int]
    label: int | None
    name: RowNamer
    drawn: Ints
    highlights: Ints

    def summarise(self, chunk: Chunk) -> _Summary:
        scaled, weights = self.scale(chunk), self.weigh(chunk)
        # Each component's scores are to lie together in memory.
        scores = (self.scorer.T @ scaled.T).T
        t2, q, excess = self._distances(chunk, scaled)
        codes, groups = self._group_sums(chunk, scores, weights)
        supplementary = CrossSums(self.extra_means, scores.shape[1])
        if self.extras:
            supplementary.add(chunk.numbers[:, self.extras], scores, weights)
        sampled = _among(self.drawn, chunk)
        rows = np.flatnonzero(sampled | _among(self.highlights, chunk) | _stand_out(scores, excess))
        kept = KeptRows(
            positions=chunk.start + rows,
            row_numbers=chunk.row_numbers[rows],
            labels=np.array(self._names(chunk, rows).to_list(), object),
            sampled=sampled[rows],
            weights=np.ones(len(rows)) if weights is None else weights[rows],
            scores=scores[rows],
            t2=t2[rows],
            q=q[rows],
            excess=excess[rows],
            codes=np.array([column[rows] for column in codes], np.int16).reshape(len(codes), len(rows)).T,
            extras=chunk.numbers[rows[:, None], self.shading] if self.shading else np.empty((len(rows), 0)),
        )
        beyond = np.flatnonzero(excess > 1)
        squares = np.einsum("ij,ij->j", scores, scores if weights is None else scores * weights[:, None])
        return _Summary([kept], [chunk.start + beyond], [self._labels(chunk, beyond)], groups, supplementary, squares)

    def _distances(self, chunk: Chunk, scaled: Floats) -> tuple[Floats, Floats, Floats]:
        if self.scale_as_reference is not None:
            scaled = self.scale_as_reference(chunk)
        t2, q = t2_and_q.distances(scaled, (self.tested.T @ scaled.T).T, self.eigenvalues)
        excess = t2_and_q.excess(t2, q, self.limits)
        for position, (_, ratio) in self.gross.items():
            row = position - chunk.start
            if 0 <= row < len(chunk) and excess[row] <= 1:
                excess[row] = ratio
        return t2, q, excess

    def _group_sums(self, chunk: Chunk, scores: Floats, weights: Floats | None) -> tuple[list[Ints], list[GroupSums]]:
        codes = [grouping.codes(chunk) for grouping in self.groupings]
        groups = [GroupSums(len(grouping.levels), scores.shape[1]) for grouping in self.groupings]
        if self.clusters:
            codes.append(self.clusters.assign(scores))
            groups.append(GroupSums(len(self.clusters.centres), scores.shape[1]))
        for sums, members in zip(groups, codes, strict=True):
            sums.add(members, scores, weights)
        return codes, groups

    def _names(self, chunk: Chunk, rows: Ints) -> pl.Series:
        return self.name(chunk.rows(rows)) if self.name.time else without_midnight(self._labels(chunk, rows))

    def _labels(self, chunk: Chunk, rows: Ints) -> pl.Series:
        # Taking the label's column first spares copying the others.
        if self.label is None:
            return labels_of(chunk.only([]).rows(rows), None)
        return labels_of(chunk.only([self.label]).rows(rows), 0)


def _among(positions: Ints, chunk: Chunk) -> Flags:
    """Which of the chunk's rows are at these ascending positions of the table."""
    first, last = np.searchsorted(positions, [chunk.start, chunk.start + len(chunk)])
    flags = np.zeros(len(chunk), bool)
    flags[positions[first:last] - chunk.start] = True
    return flags


def _stand_out(scores: Floats, excess: Floats) -> Flags:
    """The rows at either end of each component, and the worst outliers."""
    if len(scores) <= 2 * EXTREMES:
        return np.ones(len(scores), bool)
    flags = np.zeros(len(scores), bool)
    for column in scores.T:
        for signed in (column, -column):
            flags[largest(signed, EXTREMES)] = True
    beyond = np.flatnonzero(excess > 1)
    flags[beyond[largest(excess[beyond], _WORST_OUTLIERS)]] = True
    return flags
