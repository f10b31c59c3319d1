"""What stands for a component where all variables share one unit: those, or the bands, with the largest weights.

A correlation would not do there. A gene that hardly moves, or an empty stretch of a spectrum, can follow a component
perfectly and have no part in making it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.result import Result
from reportgen.wording.words import Words

# A variable is named if it has this part of the largest weight on its side, and this part of the largest of all.
_OF_ITS_SIDE, _OF_ALL = 0.4, 0.2
_MOST_PER_SIDE = 5


@frozen
class Lead:
    """A variable, or a `band` between two points with its peak at `index`. `share` is of the squared weights."""

    name: str
    index: int
    weight: float
    share: float
    band: tuple[int, int] | None = None


class Leads(NamedTuple):
    """The largest first."""

    high: Sequence[Lead]
    low: Sequence[Lead]

    @staticmethod
    def of(found: Sequence[Lead]) -> "Leads":
        high, low = [each for each in found if each.weight > 0], [each for each in found if each.weight < 0]
        return Leads(high[:_MOST_PER_SIDE], low[:_MOST_PER_SIDE])

    def ends(self, words: Words, high: str = "high_in", low: str = "low_in") -> tuple[str, str]:
        """Captions for the low and the high end, with these two of the figures' words."""
        return (
            words(high, self.low[0].name) if self.low else words(low, self.high[0].name),
            words(high, self.high[0].name) if self.high else words(low, self.low[0].name),
        )

    @property
    def all(self) -> list[Lead]:
        return sorted([*self.high, *self.low], key=lambda lead: -lead.share)


def leads_of(result: Result, weights: Floats, words: Words) -> Leads:
    """`weights` has one number for each variable, and `words` are those of figures."""
    if result.kind.bands:
        return result.kind.bands(result, weights, words)
    names, shares = result.variables().names, weights**2 / (weights @ weights)
    leading = [index for side in heaviest(weights) for index in side]
    return Leads.of([Lead(names[index], index, float(weights[index]), float(shares[index])) for index in leading])


def heaviest(weights: Floats) -> tuple[list[int], list[int]]:
    """The variables that lead the high end and the low end, the largest first."""
    sizes = np.abs(weights)
    large = sizes >= np.maximum(_OF_ITS_SIDE * np.where(weights > 0, weights.max(), -weights.min()), 1e-12)
    chosen = np.flatnonzero(large & (sizes >= _OF_ALL * sizes.max()))
    chosen = chosen[np.argsort(-sizes[chosen], kind="stable")]
    return chosen[weights[chosen] > 0][:_MOST_PER_SIDE].tolist(), chosen[weights[chosen] < 0][:_MOST_PER_SIDE].tolist()
