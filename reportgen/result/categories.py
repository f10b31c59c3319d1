"""Categories, clusters and supplementary variables against the components."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.arrays import Flags, Floats
from reportgen.frozen import frozen


@frozen
class Level:
    """`code` is its value in the points' codes. `mass` is its size after weighting, and `means` its average scores.

    `color` is a plugin's choice, if there is one. `gaps` is the share of its rows that lack each variable, if any do.
    """

    name: str
    code: int
    size: int
    mass: float
    means: Floats
    color: str | None
    gaps: Floats


@frozen
class Category:
    """`slot` is its column of the points' codes. `eta_squared`, `p_values` and `real` have one entry per scored
    component. `real` is the verdict, which allows for how many components and categories were tested.

    `asked` says that the user or the plugin gave it as a group, and `fitted` that it is among the variables.
    `withheld` counts the levels that an anonymous result leaves out.
    """

    name: str
    key: str
    slot: int
    levels: Sequence[Level]
    eta_squared: Floats
    p_values: Floats
    real: Flags
    asked: bool
    fitted: bool
    withheld: int = 0


class Clustering(NamedTuple):
    """`category` has a level for each cluster, named by its number. `profiles` gives each of those levels' averages
    in the table's own units, shape (levels, variables).

    `by_chance` is the silhouette width that slicing a single cloud could give. `distinct` is the verdict.
    """

    category: Category
    profiles: Floats
    silhouette: float
    by_chance: float
    distinct: bool


class Supplementary(NamedTuple):
    """A column of numbers that was not fitted, and its correlation with each scored component, tested likewise."""

    name: str
    correlations: Floats
    p_values: Floats
    real: Flags
