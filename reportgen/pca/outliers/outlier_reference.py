"""What rows are judged unusual against: a fit that no skew and no far rows have bent, and limits that suit it."""

from dataclasses import replace
from typing import Literal

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca import shapes
from reportgen.pca.count import factor_model, row_constraints
from reportgen.pca.count.tested_forms import MODELLED_VARIABLES
from reportgen.pca.dependence.design import Design
from reportgen.pca.fit.decomposition import Fit, fit_components
from reportgen.pca.fit.impute import Imputer, learn_imputer
from reportgen.pca.fit.moments import OneBlock
from reportgen.pca.outliers import t2_and_q
from reportgen.pca.outliers.far_rows import TOO_FEW_TO_HIDE
from reportgen.pca.outliers.symmetry import Symmetry, learn_symmetry
from reportgen.pca.outliers.t2_and_q import Gross, Limits

# The fit leaves out rows that lie "apart" or have "slips", or is of variables without their "skew". The limits are
# raised for "steps" or heavy "tails".
Adjustment = Literal["apart", "skew", "steps", "tails", "slips"]

# Gaps need only a rough filling here.
_FILLING_ROUNDS = 4
# Simulated rows have about so many cells in all, and the tail is measured on so many of the farthest.
_SIMULATED_CELLS, _TAIL_ROWS = 200_000, 50
# Real counts are large together more often than simulated ones, so their limit is raised by this factor.
_SIMULATION_MARGIN = 1.15
# A reshaped variable is only roughly normal, so its limit for one value is this many deviations further out.
_ROUGHLY_NORMAL, _CELL_ALARMS = 1.0, 0.004
# Tails that are carried on from the bulk of the rows are uncertain, so their limit is raised by this factor.
_BULK_MARGIN = 1.5


@frozen
class OutlierReference:
    """Rows go through `symmetry`, have their gaps filled by `filler`, and are then measured against `fit`.

    `gross` gives, for a held row with one value far beyond the rest, that variable and how far over its limit it is.
    """

    fit: Fit
    filler: Imputer | None
    symmetry: Symmetry | None
    axes: Floats
    limits: Limits
    gross: Gross
    adjustments: frozenset[Adjustment]


def outlier_reference_of(
    fit: Fit, filler: Imputer | None, components: int, design: Design, rng: np.random.Generator
) -> OutlierReference:
    """`fit` is centred and unweighted, and is of the table as `filler` fills it. Normal tables keep both."""
    values, rows, adjustments = design.values, design.table_rows, set[Adjustment]()
    usual = ~design.apart_with_copies
    bulk = values if usual.all() else values[usual]
    shaped = len(values) >= shapes.LEAST_ROWS
    stepped = design.discrete & shaped
    misshapen = design.misshapen(bulk)
    misshapen[stepped] &= shapes.long_scale(bulk[:, stepped])
    if misshapen.any():
        misshapen[misshapen] = shapes.odd_throughout(bulk[:, misshapen])
    symmetry = learn_symmetry(bulk, misshapen) if misshapen.any() else None
    # Single values are judged only if every row is at hand, so that all rows are judged alike.
    whole = not design.sampled
    # Among several skewed variables, some value will dwarf the rest by nature.
    checked = ~misshapen | (np.count_nonzero(misshapen) < shapes.SEVERAL)
    gross = _slips(values, stepped | (checked & (rows <= t2_and_q.SMALL_TABLE)), stepped | misshapen) if whole else {}
    if symmetry:
        values = symmetry.apply(values.copy())
        adjustments.add("skew")
        gross = _beyond_the_tails(values, symmetry.columns, usual) | gross if whole else {}
    if shaped:
        usual[list(gross)] = False
    fitted = usual if np.count_nonzero(~usual) > TOO_FEW_TO_HIDE else np.ones(len(values), bool)
    if not fitted.all():
        adjustments.add("apart" if design.apart.any() else "slips")
    if adjustments:
        enough = fitted if len(design.fair) <= shapes.ENOUGH_ROWS else _fair_rows(design, fitted)
        fit, filler = _refitted(fit, filler, values[fitted], values[enough], components)
    axes = fit.axes(min(components, fit.rank)).weights
    filled_share = float(np.isnan(values).mean()) if filler else 0
    limits = t2_and_q.outlier_limits(fit.eigenvalues, axes.shape[1], rows - int(np.sum(~fitted)), filled_share)
    plain = OutlierReference(fit, filler, symmetry, axes, limits, gross, frozenset(adjustments))
    if not shaped:
        return plain
    return _for_the_cells(plain, values, _fair_rows(design, usual), stepped, design, rng)


def _fair_rows(design: Design, among: Flags) -> Ints:
    return np.asarray(design.fair[among[design.fair]][: shapes.ENOUGH_ROWS])


def _slips(values: Floats, columns: Flags, stepped: Flags) -> Gross:
    if not columns.any():
        return {}
    chosen, positions = values[:, columns], np.flatnonzero(columns)
    found = t2_and_q.gross_cells(np.where(np.isnan(chosen), np.nanmean(chosen, axis=0), chosen), stepped[columns])
    return {row: (int(positions[slot]), ratio) for row, (slot, ratio) in found.items()}


def _beyond_the_tails(reshaped: Floats, columns: Ints, usual: Flags) -> Gross:
    """Reshaping draws a wrong value in, so that T² and Q could miss it among the row's other values."""
    from scipy.special import stdtrit

    chosen = reshaped[:, columns]
    deviations = np.abs(chosen - np.nanmean(chosen[usual], axis=0)) / np.nanstd(chosen[usual], axis=0).clip(1e-300)
    ratios = np.nan_to_num(deviations) / (_ROUGHLY_NORMAL - stdtrit(len(chosen) - 1, _CELL_ALARMS / chosen.size))
    rows = np.flatnonzero(ratios.max(axis=1) > 1).tolist()
    return {row: (int(columns[ratios[row].argmax()]), float(ratios[row].max())) for row in rows}


def _refitted(
    fit: Fit, filler: Imputer | None, values: Floats, some: Floats, components: int
) -> tuple[Fit, Imputer | None]:
    """How to fill the gaps of `values` is learnt from `some` of them."""
    if filler:
        start = fit.axes(min(len(filler.shrinkage), components)).weights
        known = ~np.isnan(values)
        mean = np.nansum(values, axis=0) / np.maximum(known.sum(axis=0), 1)
        filler = learn_imputer(some, None, mean, start, _FILLING_ROUNDS)
        filler.fill(values)
    return fit_components(OneBlock(values), values.shape, fit.scaling, fit.name_order), filler


def _for_the_cells(
    plain: OutlierReference, values: Floats, fair: Ints, stepped: Flags, design: Design, rng: np.random.Generator
) -> OutlierReference:
    """Raise the limits to what stepped variables, or rows of uneven noisiness, give in clean `fair` rows."""
    fit, tail = plain.fit, t2_and_q.FALSE_ALARMS / design.table_rows / 2
    width, components = plain.axes.shape

    def distances(scaled: Floats) -> tuple[Floats, Floats]:
        return t2_and_q.distances(scaled, scaled @ plain.axes, fit.eigenvalues)

    if stepped.any() and width <= MODELLED_VARIABLES:
        order, rows = design.order, max(_SIMULATED_CELLS // width, 40 * _TAIL_ROWS)
        like = factor_model.rows_like(values[fair][:, order], stepped[order], components, rows, rng)
        simulated = like[:, np.argsort(order)] * np.sqrt(fit.variances)
        raised = [_SIMULATION_MARGIN * _exponential_tail(each, tail) for each in distances(simulated)]
        plain = _raised(plain, raised, "steps")
    if design.mostly_discrete:
        uneven = width > MODELLED_VARIABLES
    else:
        uneven = row_constraints.row_scales(values[:, design.probed][fair], np.arange(len(fair))) is not None
    if uneven or (plain.symmetry and len(plain.symmetry.columns) >= shapes.SEVERAL):
        # Reshaping bends straight links a little, which also lengthens the tail.
        scaled = fit.scaled(plain.filler.fill(values[fair]) if plain.filler else values[fair])
        raised = [_from_the_bulk(each, tail) * (_BULK_MARGIN if uneven else 1) for each in distances(scaled)]
        plain = _raised(plain, raised, "tails" if uneven else "skew")
    return plain


def _raised(reference: OutlierReference, at_least: list[float], why: Adjustment) -> OutlierReference:
    old, (least_t2, least_q) = reference.limits, at_least
    t2 = None if old.t2 is None else max(old.t2, least_t2)
    q = None if old.q is None else max(old.q, least_q)
    if (t2, q) == (old.t2, old.q):
        return reference
    return replace(reference, limits=replace(old, t2=t2, q=q), adjustments=reference.adjustments | {why})


def _exponential_tail(distances: Floats, tail: float) -> float:
    """The quantile, by carrying on the farthest rows as an exponential distribution."""
    farthest = np.sort(distances)[-_TAIL_ROWS - 1 :]
    return float(farthest[0] + np.mean(farthest[1:] - farthest[0]) * np.log(_TAIL_ROWS / len(distances) / tail))


def _from_the_bulk(distances: Floats, tail: float) -> float:
    """The quantile, if the cube roots are normal (Wilson and Hilferty 1931), judged from the inner nine tenths."""
    from scipy.special import ndtri

    middle, upper = np.cbrt(np.quantile(distances, [0.5, 0.9]))
    return float((middle - (upper - middle) * ndtri(tail) / ndtri(0.9)) ** 3)
