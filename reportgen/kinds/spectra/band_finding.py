"""The stretches of a curve that stand out, such as the bands of a component's weights."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Ints

# A band is where the curve passes this part of the highest point on its own side of zero.
_OF_THE_PEAK = 0.4
# A side that reaches less than this part of the other has no band.
_OF_THE_OTHER_SIDE = 0.2
# Noise is averaged over, and dips are bridged across, this part of the axis.
_GRAIN = 1 / 150
# After the first, a band must hold this much of the curve's sum of squares.
_LEAST_SHARE = 0.03


@dataclass(frozen=True)
class Band:
    """From the point `first` to the point `last`, with its extreme at `peak`. `share` is of the sum of squares."""

    first: int
    last: int
    peak: int
    rises: bool
    share: float


def find_bands(curve: Floats, resumes: Ints) -> list[Band]:
    """Largest share first. No band runs across a point at which the axis `resumes`."""
    reach = int(len(curve) * _GRAIN / 2)
    smooth = np.convolve(np.pad(curve, reach, mode="edge"), np.ones(2 * reach + 1), "valid")
    total, found = max(float(curve @ curve), 1e-300), []
    for sign in (1, -1):
        side = sign * smooth
        if side.max() <= _OF_THE_OTHER_SIDE * np.abs(smooth).max():
            continue
        points = np.flatnonzero(side >= _OF_THE_PEAK * side.max())
        apart = (np.diff(points) > 2 * reach + 1) | (np.diff(np.searchsorted(resumes, points, side="right")) > 0)
        for run in np.split(points, np.flatnonzero(apart) + 1):
            inside = curve[run[0] : run[-1] + 1]
            peak = run[0] + np.argmax(sign * inside)
            found.append(Band(int(run[0]), int(run[-1]), int(peak), sign > 0, float(inside @ inside) / total))
    found.sort(key=lambda band: -band.share)
    return found[:1] + [band for band in found[1:] if band.share >= _LEAST_SHARE]
