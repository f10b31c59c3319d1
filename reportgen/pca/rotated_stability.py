"""How much the rotated components move when the rows are resampled."""

import numpy as np

from reportgen.arrays import Floats
from reportgen.pca.design import Design
from reportgen.pca.fit import Fit
from reportgen.pca.matching import match_components
from reportgen.pca.resampled_loadings import resampled_loadings, resampled_masses
from reportgen.pca.rotation import Rotation, turn_of
from reportgen.pca.stability import Resamples

_DRAWS = 100
# Turning a hundred resamples of more loadings or components than these would take longer than the whole report.
_MOST_LOADINGS, _MOST_COMPONENTS = 6000, 30


def can_resample(rotation: Rotation) -> bool:
    return rotation.pattern.size <= _MOST_LOADINGS and len(rotation.variances) <= _MOST_COMPONENTS


def resample_rotation(
    fit: Fit, rotation: Rotation, scaled: Floats, design: Design, rng: np.random.Generator
) -> tuple[Resamples, Floats]:
    """Fit and rotate each resample afresh. Congruence compares its pattern with the original.

    Also gives the share of the resamples in which each variable loads most on the same component, with the same sign.
    """
    units, masses = resampled_masses(design, _DRAWS, rng)
    draws = resampled_loadings(fit, len(rotation.variances), scaled[units.rows], masses, units.shrink)
    loadings = np.array([each.loadings for each in draws])
    turns, sd = turn_of(loadings, rotation.method), (fit.moments.sd_divisor / fit.scale)[:, None]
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
