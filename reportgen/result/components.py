"""The one set of components that a report is about, and the eigenvalues by which they were counted."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.pca.count.counting import Count, Decision
from reportgen.pca.rotation.rotating import Method
from reportgen.result.fitted import MOST_DESCRIBED, MOST_JUDGED, component_name


@frozen
class Components:
    """The first `rotated` are RC1, RC2…, and the principal components that are left follow them.

    `shares` has every component, and the other arrays at least the `offered` ones. `weights`, of unit length, are
    the directions in which the scaled variables move, and `reach` is how far they move for one unit of score.
    Without centring, `score_sd` is a root mean square. `mean_cosines` say how closely each component points at the
    average row, which only an uncentred one can.
    """

    shares: Floats
    weights: Floats
    reach: Floats
    correlations: Floats
    score_sd: Floats
    score_means: Floats
    mean_cosines: Floats
    kept: int
    offered: int
    rotated: int
    given_names: Mapping[str, str]

    @property
    def judged(self) -> int:
        return self.rotated or min(self.kept, MOST_JUDGED)

    @property
    def tabulated(self) -> int:
        """How many components the tables of variables show."""
        return max(min(self.kept, MOST_DESCRIBED), 1)

    def name(self, index: int) -> str:
        """The author's name for it, or else its number."""
        key = component_name(index, rotated=index < self.rotated)
        return self.given_names.get(key, key)

    def names(self, count: int) -> list[str]:
        return [self.name(index) for index in range(count)]


@frozen
class Spectrum:
    """The eigenvalues and the count, which no rotation changes, and the `principal` components that they are of.

    `count` is the test of the centred table, which `recommended` may exceed by one for the mean.
    `count_if_standardised` is set where the chosen scaling leaves no component. `limited_by_duplicates` if there are
    fewer components than variables only because so few rows differ.
    """

    principal: Components
    eigenvalues: Floats
    total: float
    count: Count
    count_if_standardised: int
    recommended: int
    limited_by_duplicates: bool

    @property
    def made_by_far_rows(self) -> bool:
        """Whether the first component is larger than chance only with the rows that the count leaves out."""
        return bool(self.count.rows_apart and not self.recommended and self.shares[0] > self.count.chance_share)

    @property
    def shares(self) -> Floats:
        return self.principal.shares

    @cached_property
    def cumulative(self) -> Floats:
        return np.minimum(np.cumsum(self.shares), 1)

    @cached_property
    def left_out(self) -> Floats:
        """The share that the components up to each one leave out. Adding up the rest keeps its small digits."""
        return np.append(np.cumsum(self.shares[:0:-1])[::-1], 0.0)

    def decided(self, index: int) -> Decision:
        """Whether chance or size settled this component. One for the mean goes before those that were tested."""
        for_the_mean = self.recommended - min(self.count.recommended, self.recommended)
        return self.count.decided(index - for_the_mean) if index >= for_the_mean else "counted"

    def name(self, index: int) -> str:
        return self.principal.name(index)


class Rotated(NamedTuple):
    """How the components were rotated. `matrix` turns the principal scores, at variance 1, into theirs.

    `pattern` has shape (variables, components), and equals their correlations unless they are `oblique`. `between`
    correlates the components with each other. `unasked` says that no option and no kind called for a rotation.
    """

    method: Method
    unasked: bool
    oblique: bool
    matrix: Floats
    pattern: Floats
    between: Floats
    communalities: Floats
