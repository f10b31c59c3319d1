"""How the variables move together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints, largest
from reportgen.figures import specs
from reportgen.frozen import frozen
from reportgen.pca.rotation.rotating import mostly_positive
from reportgen.pca.rotation.varimax_oblimin import varimax_matrix
from reportgen.result import Result
from reportgen.sections.content import Content
from reportgen.sections.shared.curves import axis_of
from reportgen.sections.shared.variables import MOST_SUMMARISED, best_represented

if TYPE_CHECKING:
    from reportgen.sections.report import Report

# Names head the columns of a matrix only if they are few and short. Otherwise the columns are numbered.
_MOST_HEADED, _LONGEST_HEADING = 6, 14
_AS_SHORT_AS_A_NUMBER = 5
# Covariances need wide columns: on paper, more than 8 come in two blocks, and more than 12 are left out.
_MOST_IN_A_BLOCK = 8
_MOST_ROOMY = 12
_SEEN_AT_A_GLANCE = 3


class Matrices(NamedTuple):
    """`pairs` is how many were searched, and `strong` the bar for counting one."""

    pairs: int
    strong: float
    worth_counting: bool
    numbered: bool
    dense: bool
    wide: bool
    covariances_shown: bool


def build(report: Report) -> Content:
    found = report.correlations
    longest = max(map(len, found.names))
    most_headed = _MOST_ROOMY if longest <= _AS_SHORT_AS_A_NUMBER else _MOST_HEADED
    matrices = Matrices(
        pairs=found.searched * (found.searched - 1) // 2,
        strong=STRONG,
        worth_counting=report.variables > _SEEN_AT_A_GLANCE,
        numbered=len(found.names) > most_headed or longest > _LONGEST_HEADING,
        dense=len(found.names) > _MOST_ROOMY,
        wide=len(found.names) > _MOST_IN_A_BLOCK,
        # Only an unscaled analysis is one of the covariances.
        covariances_shown=report.settings.scale == "none",
    )
    return Content(matrices, {} if found.tabulated else {"heat": specs.Heat(found.names, found.matrix)})


# What a page has room for: the variables of a table of correlations, those of a whole heat map and of an
# abridged one, and listed pairs.
_MOST_TABULATED = 22
_MAPPED, _MAPPED_IN_FULL = (32, 20), (MOST_SUMMARISED, 30)
_LISTED_PAIRS = 8
# Half a million pairs are searched in a few milliseconds.
_MOST_PAIRED = 1000
# Cohen's bar for a large correlation.
STRONG = 0.5
# From here up, two variables draw a line and not a cloud.
_NEARLY_PERFECT = 0.995
# More blocks than this cannot be made out in a small matrix.
_MOST_BLOCKS = 8


@frozen
class Pair:
    """`rows` have a value for both."""

    first: str
    second: str
    r: float
    covariance: float
    rows: int
    indices: tuple[int, int]


class Correlations(NamedTuple):
    """`names` orders both matrices, related variables together. `searched` is how many variables `pairs` considered.

    `example` is the strongest pair that makes a cloud. A pair that never varied together has NaN.
    """

    names: Sequence[str]
    matrix: Floats
    covariances: Floats
    tabulated: bool
    pairs: Sequence[Pair]
    example: Pair
    searched: int
    strong_pairs: int
    unobserved_pairs: int
    total_variance: float


def correlations_of(result: Result, in_full: bool) -> Correlations:
    names = result.variables().names
    most, abridged = _MAPPED_IN_FULL if in_full else _MAPPED
    mapped = best_represented(result, most if len(names) <= most else abridged)
    axis = axis_of(result)
    shown = axis.order[np.isin(axis.order, mapped)] if axis else _related_together(result, mapped)
    searched = best_represented(result, _MOST_PAIRED)
    firsts, seconds = np.triu_indices(len(searched), 1)
    sizes = np.abs(result.correlation(searched)[firsts, seconds])
    unobserved = np.isnan(sizes)
    sizes[unobserved] = -1

    def pair(position: int) -> Pair:
        both = searched[[firsts[position], seconds[position]]]
        first, second = both.tolist()
        r, covariance = float(result.correlation(both)[0, 1]), float(result.covariance(both)[0, 1])
        return Pair(names[first], names[second], r, covariance, int(result.rows_together(both)[0, 1]), (first, second))

    # Rounding keeps equals in table order.
    ranked = largest(sizes.round(12), _LISTED_PAIRS).tolist()
    strongest = [each for each in ranked if sizes[each] > 0] or ranked[:1]
    clouds = np.where((sizes < _NEARLY_PERFECT) & ~unobserved, sizes, 0)
    return Correlations(
        names=[names[index] for index in shown],
        matrix=result.correlation(shown),
        covariances=result.covariance(shown),
        tabulated=len(names) <= _MOST_TABULATED,
        pairs=[pair(position) for position in strongest],
        example=pair(int(clouds.argmax()) if clouds.any() else strongest[0]),
        searched=len(searched),
        strong_pairs=int(np.count_nonzero(sizes >= STRONG)),
        unobserved_pairs=int(np.count_nonzero(unobserved)),
        total_variance=result.variables().total_variance,
    )


def _related_together(result: Result, indices: Ints) -> Ints:
    """Order variables by the rotated component that each follows most, then by the sign and strength of that."""
    components = result.components
    loadings = components.correlations[indices, : min(max(components.kept, 2), _MOST_BLOCKS, len(indices) - 1)]
    turned = mostly_positive(loadings @ varimax_matrix(loadings))
    home = np.abs(turned).argmax(axis=1)
    return indices[np.lexsort((-turned[np.arange(len(indices)), home], home))]
