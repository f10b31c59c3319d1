"""The part of the result that tells of single rows."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.analysis.fitting.model import Model
from reportgen.analysis.naming import Names, distinct_labels
from reportgen.analysis.panels import RowNamer, row_namer
from reportgen.analysis.scan import shading_columns
from reportgen.arrays import Floats, Ints, largest
from reportgen.pca.outliers.t2_and_q import contributions
from reportgen.preparing.prepare import Prepared
from reportgen.randomness import sample_positions
from reportgen.result.rows import Cause, Courses, Extra, Grouper, Individuals, ListedRows, Outlier, PointDetails
from reportgen.table.table import Chunk
from reportgen.wording.formatting import localised

# A row's causes are the variables with at least a third of the largest part in its distance, and three at most.
_MOST_CAUSES = 3
_LEAST_PART = 1 / 3
_TYPICAL_ROWS = 3
# One value puts a row where it is if it makes over half of the score, and lies this many standard deviations out.
_FAR_VALUE = 3


def individuals_of(diagnostics: Diagnostics, names: Names) -> Individuals:
    model, prepared = diagnostics.model, diagnostics.model.prepared
    details = cache(partial(_details, diagnostics, names))
    namer = row_namer(model)

    def courses() -> Courses:
        return namer.courses(prepared.table.take(diagnostics.scan.points.positions))

    return Individuals(
        label_column=_label_column(prepared, namer),
        details=details,
        courses=cache(courses) if namer.time else None,
        values=lambda points: _of_points(diagnostics, points, prepared.in_own_units),
        transformed=lambda points: _of_points(diagnostics, points, prepared.encode),
        departures=partial(_departures, diagnostics),
        scorer=model.reported_scorer,
        of_kind=cache(lambda: model.kind.measure_rows(diagnostics) if model.kind.measure_rows else None),
        ranges=cache(partial(_ranges, prepared)),
        standardised_sample=partial(_standardised_sample, model),
        cause=partial(_cause, diagnostics, names),
        worst=lambda most, grouper: _worst(diagnostics, names, details().labels, most, grouper),
        typical=lambda: _typical(diagnostics, details().labels),
        flagged_labels=lambda: diagnostics.scan.flagged_labels.to_list(),
        labels=prepared.labels,
        ranked_ends=diagnostics.ranker.ends,
        ranked_period=diagnostics.ranker.latest_period,
        rank_hinges=cache(diagnostics.ranker.hinges),
        ranked=diagnostics.ranker.listing,
        listing=partial(_listing, diagnostics),
    )


def _label_column(prepared: Prepared, namer: RowNamer) -> str | None:
    if namer.who is None:
        return None
    table = prepared.table
    return ", ".join(table.names[column] for column in (namer.who, *namer.time) if column not in table.unnamed)


def _details(diagnostics: Diagnostics, names: Names) -> PointDetails:
    model, points = diagnostics.model, diagnostics.scan.points
    shading = [model.prepared.table.names[column] for column in shading_columns(model)]
    return PointDetails(
        labels=distinct_labels(list(map(localised, points.labels.tolist())), points.row_numbers.tolist()),
        highlighted=np.isin(points.positions, diagnostics.model.prepared.highlights),
        weights=points.weights,
        t2=points.t2,
        q=points.q,
        excess=points.excess,
        extras=[
            Extra(names.column(name), values, asked=name in model.options.group[:1])
            for name, values in zip(shading, points.extras.T, strict=True)
            if not np.isnan(values).all()
        ],
    )


def _of_points(diagnostics: Diagnostics, points: Ints, encode: Callable[[Chunk], Floats]) -> Floats:
    """The encoded rows of these points, in the order given."""
    positions, slots = np.unique(diagnostics.scan.points.positions[points], return_inverse=True)
    return encode(diagnostics.model.prepared.table.take(positions))[slots]


def _departures(diagnostics: Diagnostics, points: Ints) -> Floats:
    model = diagnostics.model
    return _of_points(diagnostics, points, model.scaled) - model.fit.scaled(model.fit.moments.mean.copy())


def _ranges(prepared: Prepared) -> tuple[Floats, Floats]:
    """A variable that is no column of the table is an indicator, and runs from 0 to 1."""
    columns, profile = prepared.source_columns, prepared.table.profile
    return np.where(columns >= 0, profile.low[columns], 0.0), np.where(columns >= 0, profile.high[columns], 1.0)


def _standardised_sample(model: Model, variables: Sequence[int], most: int, rng: np.random.Generator) -> Floats:
    moments, chosen = model.fit.moments, list(variables)
    values = model.sample.values[:, chosen]
    observed = values[~np.isnan(values).any(axis=1)]
    return np.asarray(
        (observed[sample_positions(len(observed), most, rng)] - moments.mean[chosen]) / moments.sd_divisor[chosen]
    )


def _cause(diagnostics: Diagnostics, names: Names, point: int, component: int) -> Cause | None:
    model, points = diagnostics.model, np.array([point])
    departures = _departures(diagnostics, points)[0]
    parts = departures * model.reported_scorer(component + 1)[:, component]
    index = int(np.argmax(parts * np.sign(parts.sum())))
    value = float(_of_points(diagnostics, points, model.prepared.in_own_units)[0, index])
    is_far = abs(departures[index]) >= _FAR_VALUE * np.sqrt(model.fit.variances[index])
    if np.isnan(value) or not is_far or 2 * abs(parts[index]) <= abs(parts.sum()):
        return None
    return Cause(names.variable(index), value, float(diagnostics.observed.mean[index]))


def _worst(
    diagnostics: Diagnostics, names: Names, labels: Sequence[str], most: int, grouper: Grouper | None
) -> list[Outlier]:
    model, scan = diagnostics.model, diagnostics.scan
    points, outlier_reference = scan.points, model.outlier_reference
    limits = outlier_reference.limits
    rows = largest(points.excess, min(most, len(scan.flagged)))
    if not len(rows):
        return []
    centred = _of_points(diagnostics, rows, model.scaled_as_reference)
    values = _of_points(diagnostics, rows, model.prepared.in_own_units)
    found = []
    for slot, row in enumerate(rows.tolist()):
        t2, q = float(points.t2[row]), float(points.q[row])
        t2_excess, q_excess = t2 / (limits.t2 or np.inf), q / (limits.q or np.inf)
        bands: dict[int, str] = {}
        if max(t2_excess, q_excess) > 1:
            parts = contributions(
                centred[slot], outlier_reference.axes, outlier_reference.fit.eigenvalues, q_excess > t2_excess
            )
            parts[np.isnan(values[slot])] = -np.inf
            if grouper:
                bands = {peak: name for name, peak in grouper(np.sqrt(np.maximum(parts, 0)))}
            candidates = list(bands)[:_MOST_CAUSES] or largest(parts, _MOST_CAUSES).tolist()
            leading = [index for index in candidates if bands or parts[index] >= _LEAST_PART * parts.max()]
        else:
            leading = [outlier_reference.gross[int(points.positions[row])][0]]
        means = diagnostics.observed.mean
        causes = [
            Cause(bands.get(index) or names.variable(index), float(values[slot, index]), float(means[index]))
            for index in leading
        ]
        found.append(Outlier(labels[row], t2, q, far_out=t2_excess > 1, off_plane=q_excess > 1, causes=causes))
    return found


def _typical(diagnostics: Diagnostics, labels: Sequence[str]) -> list[list[str]]:
    points, clusters = diagnostics.scan.points, diagnostics.clusters
    typical = []
    for code, centre in enumerate(clusters.centres if clusters else ()):
        inside = np.flatnonzero(points.codes[:, -1] == code)
        distances = np.linalg.norm(points.scores[inside, : len(centre)] - centre, axis=1)
        typical.append([labels[row] for row in inside[np.argsort(distances)[:_TYPICAL_ROWS]]])
    return typical


def _listing(diagnostics: Diagnostics, components: int) -> Iterator[ListedRows]:
    model, clusters, flagged = diagnostics.model, diagnostics.clusters, diagnostics.scan.flagged
    scale, scorer, kept = model.scaled, model.scorer_with_rotated(components), model.reported_scorer(model.kept)
    name, groupings = row_namer(model), model.prepared.groupings

    def listed(chunk: Chunk) -> ListedRows:
        scaled = scale(chunk)
        return ListedRows(
            labels=name(chunk).to_list(),
            scores=scaled @ scorer,
            levels=[np.array([*each.levels, ""], object)[each.codes(chunk)].tolist() for each in groupings],
            clusters=clusters.assign(scaled @ kept) + 1 if clusters else None,
            flagged=np.isin(chunk.start + np.arange(len(chunk)), flagged),
        )

    return model.prepared.table.map(listed, "Scoring")
