"""How much the rotated components move when the rows are resampled."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats
from reportgen.pca.fit import Fit
from reportgen.pca.rotation import Rotation, turn_of
from reportgen.pca.stability import depth_needed, match_components

DRAWS = 100
# Turning a hundred resamples of more loadings or components than these would take longer than the whole report.
_MOST_LOADINGS, _MOST_COMPONENTS = 3000, 20


@dataclass(frozen=True)
class RotatedStability:
    """`congruence`, shape (resamples, components), compares each resampled pattern with the original. `stays` is the
    share of the resamples in which each variable loads most on the same component, with the same sign."""

    congruence: Floats
    stays: Floats


def can_resample(rotation: Rotation) -> bool:
    return rotation.pattern.size <= _MOST_LOADINGS and len(rotation.variances) <= _MOST_COMPONENTS


def resample_rotation(fit: Fit, rotation: Rotation, scaled: Floats, masses: Floats, shrink: float) -> RotatedStability:
    """Refit and rotate afresh for each row of `masses`, which weighs the rows of `scaled`. The first is the sample
    itself, and each other's departure from it, times `shrink`, is added to the fit's own covariances."""
    count = len(rotation.variances)
    weights = fit.axes(depth_needed(count)).weights
    scores = scaled @ weights
    crossed = np.array([_covariances(scaled, scores, each / each.sum(), fit.scaling.centred) for each in masses])
    crossed = weights * fit.eigenvalues[: weights.shape[1]] + shrink * (crossed[1:] - crossed[0])
    eigenvalues, vectors = np.linalg.eigh(weights.T @ crossed)
    roots = np.sqrt(np.maximum(eigenvalues[:, None, -count:], 1e-12 * fit.total))
    loadings = crossed @ vectors[:, :, -count:] / roots
    patterns = loadings @ np.swapaxes(np.linalg.pinv(turn_of(loadings, rotation.method)), 1, 2)
    patterns /= (fit.moments.sd_divisor / fit.scale)[:, None]

    original = rotation.pattern
    lengths = np.linalg.norm(original, axis=0)[:, None] * np.linalg.norm(patterns, axis=1)[:, None, :]
    matches, congruence = match_components(original.T @ patterns / np.maximum(lengths, 1e-300))
    patterns = np.take_along_axis(patterns, matches[:, None, :], axis=2) * np.sign(congruence)[:, None, :]
    variables, homes = np.arange(len(original)), np.abs(original).argmax(axis=1)
    same_sign = patterns[:, variables, homes] * original[variables, homes] > 0
    return RotatedStability(np.abs(congruence), np.mean((np.abs(patterns).argmax(axis=2) == homes) & same_sign, axis=0))


def _covariances(values: Floats, scores: Floats, shares: Floats, centred: bool) -> Floats:
    about = scores - shares @ scores if centred else scores
    return values.T @ (about * shares[:, None])
