"""The stretches of spectra that are noisy, as where a detector runs out or the sample absorbs all the light."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.kinds.spectra.bands import band_text
from reportgen.sections.report import Report

# A channel's noise is what its two neighbours cannot predict, which a real peak, however narrow, leaves little of.
# It is noisy with this many times the typical channel's, if that is also a noticeable part of its own variance.
_TIMES_TYPICAL, _LEAST_PART = 25, 0.01
# A stretch has at least so many noisy channels, and bridges up to so many others.
_LEAST_CHANNELS, _BRIDGED = 4, 4
# With fewer rows than this, two neighbours predict anything.
_LEAST_ROWS = 8
# From this share of all variation, the reader must be told at once.
_SERIOUS = 0.2
_BLOCK = 200


class Noise(NamedTuple):
    """The variables at `slots` lie in the `stretches`, which come largest first and hold `share` of the variation."""

    stretches: Sequence[str]
    slots: Ints
    share: float

    @property
    def serious(self) -> bool:
        return self.share >= _SERIOUS


def noise_of(report: Report) -> Noise | None:
    result, axis, words = report.result, report.result.of_kind(), report.words("figures")
    if result.rows < _LEAST_ROWS or len(axis.slots) < 2 * _LEAST_CHANNELS:
        return None
    blocks = [axis.slots[start : start + _BLOCK + 2] for start in range(0, len(axis.slots) - 2, _BLOCK)]
    inner = np.concatenate([_variance_and_noise(result.fitted_covariance(block)) for block in blocks], axis=1)
    variance, noise = np.pad(inner, ((0, 0), (1, 1)), mode="edge")
    noisy = np.flatnonzero((noise > _TIMES_TYPICAL * np.median(noise)) & (noise > _LEAST_PART * variance))
    runs = np.split(noisy, np.flatnonzero(np.diff(noisy) > _BRIDGED + 1) + 1)
    stretches = [np.arange(run[0], run[-1] + 1) for run in runs if len(run) >= _LEAST_CHANNELS]
    if not stretches:
        return None
    stretches.sort(key=lambda points: -variance[points].sum())
    points = np.concatenate(stretches)
    # Scaling evens the channels out, and with them the noisy ones' share.
    share = variance[points].sum() / variance.sum() if result.settings.scale == "none" else len(points) / len(variance)
    return Noise([band_text(axis, each[0], each[-1], words) for each in stretches], axis.slots[points], float(share))


def _variance_and_noise(covariance: Floats) -> Floats:
    """Of each channel but the first and the last: shape (2, channels)."""
    middle = np.arange(1, len(covariance) - 1)
    sides = np.column_stack([middle - 1, middle + 1])
    among, with_middle = covariance[sides[:, :, None], sides[:, None, :]], covariance[middle[:, None], sides]
    explained = np.einsum("ci,cij,cj->c", with_middle, np.linalg.pinv(among, hermitian=True), with_middle)
    variance = covariance[middle, middle]
    return np.array([variance, np.maximum(variance - explained, 0)])
