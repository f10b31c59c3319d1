"""The axis of spectra, and the stretches of a curve over it that stand out."""

from typing import NamedTuple

import numpy as np

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.arrays import Floats, Ints
from reportgen.axis_names import find_axis, region_starts, unit_in
from reportgen.result import Result
from reportgen.sections.shared.leads import Lead, Leads
from reportgen.wording.formatting import fixed
from reportgen.wording.words import Words

# A band is where the curve passes this part of the highest point on its own side of zero.
_OF_THE_PEAK = 0.4
# A side that reaches less than this part of the other has no band.
_OF_THE_OTHER_SIDE = 0.2
# Noise is averaged over, and dips are bridged across, this part of the axis.
_GRAIN = 1 / 150
# After the first, a band must hold this much of the curve's sum of squares.
_LEAST_SHARE = 0.03


class Band(NamedTuple):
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


class SpectralAxis(NamedTuple):
    """The variables at `slots` stand at the ascending `positions`. It resumes after a cut at each of `resumes`.

    `unit` is a keyword of ours, or None if the names do not say. `descending` is the way it runs in the table.
    """

    slots: Ints
    positions: Floats
    resumes: Ints
    unit: str | None
    descending: bool


def axis_of(diagnostics: Diagnostics) -> SpectralAxis:
    """Where the names are no positions, the variables are numbered in their order."""
    prepared = diagnostics.model.prepared
    measured = np.count_nonzero(prepared.source_columns >= 0)
    found = find_axis(prepared.variables[:measured])
    if found is None or len(np.unique(found.positions)) <= measured / 2:
        return SpectralAxis(np.arange(measured), np.arange(1.0, measured + 1), np.empty(0, int), None, False)
    order = np.argsort(found.positions, kind="stable")
    return SpectralAxis(
        slots=found.slots[order],
        positions=found.positions[order],
        resumes=region_starts(found.positions[order]),
        unit=unit_in(f"{prepared.turned_by} {found.affixes}"),
        descending=bool(found.positions[0] > found.positions[-1]),
    )


def _position_text(axis: SpectralAxis, point: int) -> str:
    """With just enough decimals to tell one point from the next."""
    step = np.ptp(axis.positions) / max(len(axis.positions) - 1, 1)
    return fixed(float(axis.positions[point]), max(0, -int(np.floor(np.log10(step or 1) + 1e-9))))


def band_text(axis: SpectralAxis, first: int, last: int, words: Words) -> str:
    return words("band", _position_text(axis, first), _position_text(axis, last), axis.unit)


def bands_of(result: Result, weights: Floats, words: Words) -> Leads:
    axis: SpectralAxis = result.of_kind()
    found = []
    for band in find_bands(weights[axis.slots], axis.resumes):
        index, name = int(axis.slots[band.peak]), band_text(axis, band.first, band.last, words)
        found.append(Lead(name, index, float(weights[index]), band.share, (band.first, band.last)))
    return Leads.of(found)
