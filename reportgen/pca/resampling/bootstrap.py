"""How much the components move when the rows are resampled."""

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.fit.decomposition import Axes, Fit
from reportgen.pca.matching import match_components
from reportgen.pca.resampling.units import UnitKind, Units

MOST_ROWS = 2000
_REFITTED_VARIABLES = 60
_SPARE_COMPONENTS = 20
_WIDEST_TIE = 0.5
# An eigenvalue under this share of the largest is rounding error.
_NO_VARIANCE = 1e-13


@frozen
class Resamples:
    """Per resample: each component's `shares` and `congruence` with the original, and the `correlations` of the
    `watched` variables with the components, shape (resamples, watched, components).

    `refitted` is False where only the leading components were re-estimated.
    """

    shares: Floats
    congruence: Floats
    correlations: Floats
    watched: Ints
    rows: int
    refitted: bool
    drawn: UnitKind


def depth_needed(components: int) -> int:
    return components + _SPARE_COMPONENTS


def bootstrap(
    fit: Fit,
    axes: Axes,
    components: int,
    scaled: Floats,
    units: Units,
    weights: Floats | None,
    watched: Ints,
    rng: np.random.Generator,
) -> Resamples:
    """Resample the `units` of `scaled`, scale them again, refit, and match components by absolute congruence.

    Each resample's departure from the sample is added to the fit's own covariances, which differ if the sample is
    only some of the rows or has filled gaps. With many variables, the scores on the leading components stand in
    for them.
    """
    chosen = units.rows
    rows, width = len(chosen), scaled.shape[1]
    refitted = width <= _REFITTED_VARIABLES
    if refitted:
        basis, columns, size = axes.weights[:, :components], scaled[chosen], width
    else:
        size = min(axes.weights.shape[1], depth_needed(components))
        basis = np.eye(size)[:, :components]
        columns = np.column_stack([scaled @ axes.weights[:, :size], scaled[:, watched]])[chosen]
    draws = 400 if rows * size <= 4000 and size <= 20 else 200 if size <= 20 else 100
    masses: Floats = np.ones(rows) if weights is None else weights[chosen]
    counts = np.vstack([np.ones(rows), units.counts(draws, rng)])
    shares = counts * masses / (counts @ masses)[:, None]
    means, crossed = shares @ columns, second_moments(columns, shares, size)
    # Those of every column with the first `size`. No others are needed but each column's own variance.
    covariances: Floats = crossed - means[:, :, None] * means[:, None, :size]
    variances: Floats = shares @ columns**2 - means**2
    analysed: Floats = (covariances if fit.scaling.centred else crossed)[:, :size]
    lengths: Floats = shares @ np.einsum("ij,ij->i", scaled, scaled)[chosen]
    if rows < fit.moments.rows or fit.completed:
        covariances, variances, analysed, lengths = _recentred(
            fit, axes, watched, size, refitted, units.shrink, covariances, variances, analysed, lengths
        )
    covariances, analysed, lengths = covariances[1:], analysed[1:], lengths[1:]
    sd = np.sqrt(np.maximum(variances[1:], 0))
    # Cancellation leaves a column that became constant with a trace of variance.
    sd[sd < 1e-6 * sd.max(axis=0)] = 0
    divisors = np.ones((draws, size))
    if refitted:
        spread = (
            np.array([np.ptp(columns[drawn > 0], axis=0) for drawn in counts[1:]])
            if fit.scaling.kind == "range"
            else sd
        )
        divisors = fit.scaling.divisors(sd * fit.scale, spread * fit.scale) / fit.scale
        analysed = analysed / divisors[:, :, None] / divisors[:, None, :]
        lengths = np.einsum("dii->d", analysed)
    elif fit.scaling.centred:
        lengths = lengths - np.sum(means[1:, :size] ** 2, axis=1) * rows / fit.moments.rows
    eigenvalues, vectors = np.linalg.eigh(analysed)
    # Rounding decides the directions in which a resample does not vary, so none of them may pass for a component.
    vectors *= (eigenvalues > _NO_VARIANCE * eigenvalues[:, -1:])[:, None, :]
    matches, congruence = match_components(basis.T @ vectors)
    directions = np.take_along_axis(vectors, matches[:, None, :], axis=2) * np.copysign(1, congruence)[:, None, :]
    directions /= divisors[:, :, None]
    with_scores = covariances @ directions
    score_sd = np.sqrt(np.maximum(np.einsum("dik,dik->dk", directions, with_scores[:, :size]), 1e-300))
    slots = watched if refitted else np.arange(size, columns.shape[1])
    correlations = with_scores[:, slots] / np.where(sd > 0, sd, np.inf)[:, slots, None] / score_sd[:, None, :]
    matched_shares = np.take_along_axis(eigenvalues, matches, axis=1) / np.maximum(lengths, 1e-12 * fit.total)[:, None]
    return Resamples(
        matched_shares, np.abs(congruence), np.clip(correlations, -1, 1), watched, rows, refitted, units.kind
    )


def second_moments(columns: Floats, shares: Floats, size: int) -> Floats:
    """For each row of `shares`, the weighted mean product of every column with each of the first `size`."""
    turned = np.ascontiguousarray(columns.T)
    moments = np.empty((len(turned), size, len(shares)))
    for column in range(size):
        moments[column:, column] = (turned[column:] * turned[column]) @ shares.T
        moments[column, column:] = moments[column:size, column]
    return np.ascontiguousarray(moments.transpose(2, 0, 1))


def _recentred(
    fit: Fit, axes: Axes, watched: Ints, size: int, refitted: bool, shrink: float, *sampled: Floats
) -> tuple[Floats, ...]:
    """Move the covariances, variances, analysed moments and totals to those of all rows. Entry 0 is the sample's."""
    offset = (fit.moments.mean - fit.center) / fit.scale
    chosen = np.arange(size) if refitted else watched
    covariance = fit.covariance(chosen) / np.outer(fit.scale[chosen], fit.scale[chosen])
    analysed = covariance + np.outer(offset[chosen], offset[chosen])
    if not refitted:
        weights, eigenvalues = axes.weights[:, :size], fit.eigenvalues[:size]
        across = weights[watched] * eigenvalues
        analysed = np.block([[np.diag(eigenvalues), across.T], [across, analysed]])
        shift = np.concatenate([offset @ weights, offset[watched]])
        covariance = analysed - np.outer(shift, shift)
    wholes = (covariance[:, :size], np.diag(covariance), analysed[:size, :size], fit.total)
    return tuple(whole + shrink * (each - each[0]) for whole, each in zip(wholes, sampled, strict=True))


def near_ties(eigenvalues: Floats, rows: float) -> np.ndarray:
    """Whether each component is too close to the next to be told from it.

    A gap under one standard error is a tie (North and others 1982). A true tie often exceeds that by luck, so a gap
    of under a quarter must also be significant at 5% (Anderson 1963).
    """
    # The formula is for many rows. With few, it would tie components of any size.
    error = min(np.sqrt(2 / rows), _WIDEST_TIE)
    return np.append(-np.diff(eigenvalues) < eigenvalues[:-1] * max(error, min(0.25, np.sqrt(12) * error)), False)
