"""Would the components change under another reasonable choice?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.analysis.model import Model
from reportgen.analysis.sampling import draw_sample, sample_at, skewed_variables
from reportgen.analysis.scan import Scan
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.pca.fit import Scaling
from reportgen.pca.impute import learn_imputer, mean_imputer
from reportgen.pca.sensitivity import Refitted, agreement, refit
from reportgen.preparing.prepare import LEAST_VARIABLES
from reportgen.result.fitted import Refit, RefitKind

_MOST_COMPARED = 10
# A refit needs this many rows, and a few more than it has components.
_LEAST_ROWS, _SPARE_ROWS = 8, 3
# If standard deviations differ by less than this factor, scaling changes nothing worth reporting.
_UNEQUAL_SPREADS = 1.05
# Fewer complete rows than this share are too unlike the table to stand for it.
_LEAST_COMPLETE = 1 / 5


def run_refits(model: Model, scan: Scan) -> Iterator[Refit]:
    compared = min(model.kept, model.recommended, _MOST_COMPARED)
    if not compared:
        return
    scaling, start = model.fit.scaling, model.axes.weights[:, :compared]
    positions, with_gaps, values, weights = _rows(model, scan)
    whole = len(positions) == model.fit.moments.rows
    as_reported = Refitted(model.scaled_sample @ start, model.fit.shares[:compared]) if whole else None
    # Filled cells raise every share, so a refit that has them is compared with a fit that has them too.
    base = as_reported if as_reported and not model.observed else refit(values, weights, scaling, start)

    def check(kind: RefitKind, count: int, other: Refitted, shared: Floats, original: Refitted = base) -> Refit:
        # On a sample, the change in a share is measured better than the share itself.
        shares = np.clip(model.fit.shares[:compared] + other.shares - original.shares, 0, 1)
        return Refit(kind, count, agreement(original.scores, other.scores, shared), shares)

    def enough(rows: Floats) -> bool:
        return bool(np.count_nonzero(rows) >= max(compared + _SPARE_ROWS, _LEAST_ROWS))

    if plain := _plain_refit(model, compared):
        yield plain
    if len(scan.flagged) and enough(rest := weights * ~np.isin(positions, scan.flagged)):
        yield check("outliers", len(scan.flagged), refit(values, rest, scaling, start), rest)
    sd = model.fit.moments.sd
    if sd.max() > _UNEQUAL_SPREADS * sd.min() or scaling.kind == "range":
        if scaling.kind == "standard":
            yield check("unscaled", 0, refit(values, weights, replace(scaling, kind="none"), start), weights)
        elif not plain:
            yield check("standardised", 0, refit(values, weights, replace(scaling, kind="standard"), start), weights)
    if len(skewed := skewed_variables(model.prepared, model.sample)[1]):
        logged = values.copy(order="K")
        # An imputed value may lie below the lowest one observed, and so below zero.
        lowest = np.fmin.reduce(with_gaps[:, skewed])
        logged[:, skewed] = np.log(np.maximum(values[:, skewed], lowest) + (lowest <= 0))
        yield check("logs", len(skewed), refit(logged, weights, scaling, start), weights)
    if model.observed:
        complete = weights * ~np.isnan(with_gaps).any(axis=1)
        if enough(complete) and complete.sum() > _LEAST_COMPLETE * weights.sum():
            yield check("dropped", 0, refit(values, complete, scaling, start), complete, as_reported or base)
        else:
            with_means = mean_imputer(model.observed.mean).fill(with_gaps.copy())
            yield check("mean_filled", 0, refit(with_means, weights, scaling, start), weights, as_reported or base)
    if (wider := model.prepared.with_incomplete) is not None:
        try:
            sample = draw_sample(model.prepared, wider, model.options.seed)
        except ReportgenError:
            # A dropped row has a value that the chosen logarithm cannot take.
            return
        masses = np.ones(len(sample.values)) if sample.weights is None else sample.weights
        if enough(complete := masses * ~np.isnan(sample.values).any(axis=1)):
            filled = learn_imputer(sample.values, masses, model.fit.moments.mean, start).fill(sample.values)
            restored = len(wider) - model.fit.moments.rows
            yield check(
                "imputed",
                restored,
                refit(filled, masses, scaling, start),
                complete,
                refit(filled, complete, scaling, start),
            )


def _plain_refit(model: Model, compared: int) -> Refit | None:
    """The analysis without the table's kind, on the rows that the two share."""
    plain = model.prepared.plain
    if plain is None or len(plain.variables) < LEAST_VARIABLES:
        return None
    if plain.recipe == model.prepared.recipe and model.fit.scaling == Scaling():
        return None
    row_numbers = model.sample.chunk.row_numbers
    positions = plain.table.positions_where(lambda chunk: np.isin(chunk.row_numbers, row_numbers), "Comparing")
    sample = sample_at(plain, plain.table, positions)
    _, ours, theirs = np.intersect1d(row_numbers, sample.chunk.row_numbers, return_indices=True)
    values = sample.mean_filled[theirs]
    weights = np.ones(len(values)) if sample.weights is None else sample.weights[theirs]
    start = values[: min(compared, len(plain.variables))].T
    other = refit(values, weights, Scaling(), start)
    scores = model.scaled_sample[ours] @ model.axes.weights[:, : start.shape[1]]
    return Refit("plain", 0, agreement(scores, other.scores, weights), other.shares)


def _rows(model: Model, scan: Scan) -> tuple[Ints, Floats, Floats, Floats]:
    """Positions, values with and without gaps, and weights: the sample, and the worst outliers, which it may miss."""
    sample, prepared = model.sample, model.prepared
    weights = np.ones(len(sample.positions)) if sample.weights is None else sample.weights
    worst = scan.points.positions[scan.points.excess > 1]
    if len(sample.positions) == len(prepared.table) or not len(worst):
        return sample.positions, sample.values, model.filled_sample, weights
    chunk = prepared.table.take(worst)
    extra, extra_weights = prepared.encode(chunk), prepared.weights(chunk)
    filled = model.gap_filler.fill(extra.copy()) if model.gap_filler else extra
    stands_for = (len(prepared.table) - len(worst)) / len(sample.positions) * ~np.isin(sample.positions, worst)
    return (
        np.concatenate([sample.positions, worst]),
        np.concatenate([sample.values, extra]),
        np.concatenate([model.filled_sample, filled]),
        np.concatenate([weights * stands_for, np.ones(len(worst)) if extra_weights is None else extra_weights]),
    )
