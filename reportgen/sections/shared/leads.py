"""What stands for a component where all variables share one unit: those, or the bands, with the largest weights.

A correlation would not do there. A gene that hardly moves, or an empty stretch of a spectrum, can follow a component
perfectly and have no part in making it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.kinds.spectra.band_finding import Band, find_bands
from reportgen.result import Result
from reportgen.result.laboratory import SpectralAxis
from reportgen.result.rows import Outlier
from reportgen.wording.formatting import fixed
from reportgen.wording.words import Words

# A variable is named if it has this part of the largest weight on its side, and this part of the largest of all.
_OF_ITS_SIDE, _OF_ALL = 0.4, 0.2
_MOST_PER_SIDE = 5


@dataclass(frozen=True)
class Lead:
    """A variable, or a band with its peak at the variable `index`. `share` is its part of the squared weights."""

    name: str
    index: int
    weight: float
    share: float
    band: Band | None = None


class Leads(NamedTuple):
    """The largest first."""

    high: Sequence[Lead]
    low: Sequence[Lead]

    @property
    def all(self) -> list[Lead]:
        return sorted([*self.high, *self.low], key=lambda lead: -lead.share)


def goes_by_weight(result: Result) -> bool:
    return result.settings.kind in ("counts", "spectra", "composition")


def leads_of(result: Result, weights: Floats, words: Words) -> Leads:
    """`weights` has one number for each variable, and `words` are those of figures."""
    if (axis := result.axis()) is not None:
        found = [_lead(axis, band, weights, words) for band in find_bands(weights[axis.slots], axis.resumes)]
    else:
        names, shares = result.variables().names, weights**2 / (weights @ weights)
        leading = [index for side in heaviest(weights) for index in side]
        found = [Lead(names[index], index, float(weights[index]), float(shares[index])) for index in leading]
    high, low = [each for each in found if each.weight > 0], [each for each in found if each.weight < 0]
    return Leads(high[:_MOST_PER_SIDE], low[:_MOST_PER_SIDE])


def heaviest(weights: Floats) -> tuple[list[int], list[int]]:
    """The variables that lead the high end and the low end, the largest first."""
    sizes = np.abs(weights)
    large = sizes >= np.maximum(_OF_ITS_SIDE * np.where(weights > 0, weights.max(), -weights.min()), 1e-12)
    chosen = np.flatnonzero(large & (sizes >= _OF_ALL * sizes.max()))
    chosen = chosen[np.argsort(-sizes[chosen], kind="stable")]
    return chosen[weights[chosen] > 0][:_MOST_PER_SIDE].tolist(), chosen[weights[chosen] < 0][:_MOST_PER_SIDE].tolist()


def position_text(axis: SpectralAxis, point: int) -> str:
    """With just enough decimals to tell one point from the next."""
    step = np.ptp(axis.positions) / max(len(axis.positions) - 1, 1)
    return fixed(float(axis.positions[point]), max(0, -int(np.floor(np.log10(step or 1) + 1e-9))))


def band_text(axis: SpectralAxis, first: int, last: int, words: Words) -> str:
    return words("band", position_text(axis, first), position_text(axis, last), axis.unit)


def with_bands_named(outlier: Outlier, axis: SpectralAxis, words: Words) -> Outlier:
    causes = [replace(each, name=band_text(axis, *each.band, words)) if each.band else each for each in outlier.causes]
    return replace(outlier, causes=causes)


def _lead(axis: SpectralAxis, band: Band, weights: Floats, words: Words) -> Lead:
    index = int(axis.slots[band.peak])
    return Lead(band_text(axis, band.first, band.last, words), index, float(weights[index]), band.share, band)
