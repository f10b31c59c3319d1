"""The leading components of each resample, for every variable."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.pca.dependence.design import Design
from reportgen.pca.fit.decomposition import Fit
from reportgen.pca.matching import match_components
from reportgen.pca.resampling.bootstrap import MOST_ROWS, Resamples, depth_needed, second_moments
from reportgen.pca.resampling.units import Units, units_of
from reportgen.pca.rotation.rotating import Rotation, turn_of
from reportgen.threads import in_turn


class Resampled(NamedTuple):
    """`loadings` has shape (variables, components), largest first. The resample scaled each variable by a further
    division by `divisors`."""

    loadings: Floats
    divisors: Floats


def resampled_masses(design: Design, draws: int, rng: np.random.Generator) -> tuple[Units, Floats]:
    """The units of the design that are resampled, and the `masses` of their rows for `resampled_loadings`."""
    units = units_of(design, MOST_ROWS)
    counts = np.vstack([np.ones(len(units.rows)), units.counts(draws, rng)])
    return units, counts if design.weights is None else counts * design.weights[units.rows]


def resampled_loadings(fit: Fit, count: int, scaled: Floats, masses: Floats, shrink: float) -> Iterator[Resampled]:
    """Scale and fit afresh for each row of `masses`, which weighs the rows of `scaled`.

    The first is the sample itself. Each other's departure from it, times `shrink`, is added to the fit's own
    covariances. New components are sought among the fit's leading ones, which in a narrow table are all.
    """
    weights = fit.axes(depth_needed(count)).weights
    shares = masses / masses.sum(axis=1, keepdims=True)
    variances = np.maximum(shares @ scaled**2 - (shares @ scaled) ** 2, 0)
    # Cancellation leaves a column that became constant with a trace of variance.
    sd = np.sqrt(np.where(variances > 1e-12 * variances.max(axis=0), variances, 0)) * fit.scale
    divisors = np.array([fit.scaling.divisors(each, fit.scale) for each in sd])
    divisors = np.where((sd > 0) & (sd[0] > 0), divisors / divisors[0], 1.0)

    # Where there are few more variables than components, all cross-products cost less than each resample's scores.
    narrow = len(weights) <= 2 * weights.shape[1]
    moments = second_moments(scaled, shares, len(weights)) if narrow else None

    def with_scores(draw: int) -> Floats:
        if moments is not None:
            mean = shares[draw] @ scaled * fit.scaling.centred
            return np.asarray(
                (moments[draw] - np.outer(mean, mean)) / divisors[draw] / divisors[draw, :, None] @ weights
            )
        scores = scaled @ (weights / divisors[draw, :, None])
        about = scores - shares[draw] @ scores if fit.scaling.centred else scores
        return np.asarray(scaled.T @ (about * shares[draw, :, None]) / divisors[draw, :, None])

    fitted, sampled = weights * fit.eigenvalues[: weights.shape[1]], with_scores(0)
    for draw in range(1, len(masses)):
        crossed = fitted + shrink * (with_scores(draw) - sampled)
        eigenvalues, vectors = np.linalg.eigh(weights.T @ crossed)
        roots = np.sqrt(np.maximum(eigenvalues[::-1][:count], 1e-12 * fit.total))
        yield Resampled(crossed @ vectors[:, ::-1][:, :count] / roots, divisors[draw] ** shrink)


_DRAWS = 100
# Turning a hundred resamples of more loadings or components than these would take longer than the whole report.
_MOST_LOADINGS, _MOST_COMPONENTS = 6000, 30
# With fewer loadings, two threads would only wait for each other.
_WORTH_TWO_THREADS = 1000


def can_resample(rotation: Rotation) -> bool:
    return rotation.pattern.size <= _MOST_LOADINGS and len(rotation.variances) <= _MOST_COMPONENTS


def resample_rotation(
    fit: Fit, rotation: Rotation, scaled: Floats, design: Design, rng: np.random.Generator
) -> tuple[Resamples, Floats]:
    """Fit and rotate each resample afresh. Congruence compares its pattern with the original.

    Also gives the share of the resamples in which each variable loads most on the same component, with the same sign.
    """
    units, masses = resampled_masses(design, _DRAWS, rng)
    rows = scaled[units.rows]

    def turned(draws: Floats) -> tuple[Floats, Floats]:
        fits = resampled_loadings(fit, len(rotation.variances), rows, np.vstack([masses[0], draws]), units.shrink)
        loadings = np.array([each.loadings for each in fits])
        return loadings, turn_of(loadings, rotation.method)

    halves = np.array_split(masses[1:], 2 if rotation.pattern.size >= _WORTH_TWO_THREADS else 1)
    loadings, turns = map(np.concatenate, zip(*in_turn(turned, halves), strict=True))
    sd = (fit.moments.sd_divisor / fit.scale)[:, None]
    patterns, structures = loadings @ np.swapaxes(np.linalg.pinv(turns), 1, 2) / sd, loadings @ turns / sd
    original = rotation.pattern
    lengths = np.linalg.norm(original, axis=0)[:, None] * np.linalg.norm(patterns, axis=1)[:, None, :]
    matches, congruence = match_components(original.T @ patterns / np.maximum(lengths, 1e-300))
    patterns, structures = (
        np.take_along_axis(each, matches[:, None, :], axis=2) * np.copysign(1, congruence)[:, None, :]
        for each in (patterns, structures)
    )
    variables, homes = np.arange(len(original)), np.abs(original).argmax(axis=1)
    same_sign = patterns[:, variables, homes] * original[variables, homes] > 0
    shares = np.sum(patterns * structures * sd**2, axis=1) / fit.total
    # Uncentred loadings are no correlations, so only their spread is taken over.
    correlations = np.clip(structures - np.median(structures, axis=0) + rotation.structure, -1, 1)
    resamples = Resamples(shares, np.abs(congruence), correlations, variables, len(units.rows), True, units.kind)
    return resamples, np.mean((np.abs(patterns).argmax(axis=2) == homes) & same_sign, axis=0)
