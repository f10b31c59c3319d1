"""How much the rotated components move when the rows are resampled."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats
from reportgen.pca.fit import Fit
from reportgen.pca.resampled_loadings import resampled_loadings
from reportgen.pca.rotation import Rotation, turn_of
from reportgen.pca.stability import match_components

DRAWS = 100
# Turning a hundred resamples of more loadings or components than these would take longer than the whole report.
_MOST_LOADINGS, _MOST_COMPONENTS = 6000, 30


@dataclass(frozen=True)
class RotatedStability:
    """`congruence`, shape (resamples, components), compares each resampled pattern with the original. `stays` is the
    share of the resamples in which each variable loads most on the same component, with the same sign."""

    congruence: Floats
    stays: Floats


def can_resample(rotation: Rotation) -> bool:
    return rotation.pattern.size <= _MOST_LOADINGS and len(rotation.variances) <= _MOST_COMPONENTS


def resample_rotation(fit: Fit, rotation: Rotation, scaled: Floats, masses: Floats, shrink: float) -> RotatedStability:
    """Fit and rotate afresh for each row of `masses` after the first, as `resampled_loadings` describes."""
    draws = resampled_loadings(fit, len(rotation.variances), scaled, masses, shrink)
    loadings = np.array([each.loadings for each in draws])
    patterns = loadings @ np.swapaxes(np.linalg.pinv(turn_of(loadings, rotation.method)), 1, 2)
    patterns /= (fit.moments.sd_divisor / fit.scale)[:, None]

    original = rotation.pattern
    lengths = np.linalg.norm(original, axis=0)[:, None] * np.linalg.norm(patterns, axis=1)[:, None, :]
    matches, congruence = match_components(original.T @ patterns / np.maximum(lengths, 1e-300))
    patterns = np.take_along_axis(patterns, matches[:, None, :], axis=2) * np.sign(congruence)[:, None, :]
    variables, homes = np.arange(len(original)), np.abs(original).argmax(axis=1)
    same_sign = patterns[:, variables, homes] * original[variables, homes] > 0
    return RotatedStability(np.abs(congruence), np.mean((np.abs(patterns).argmax(axis=2) == homes) & same_sign, axis=0))
