"""The rows that were flagged, and those that lie far out without a flag."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.claims.influence import Driver, extreme_rows
from reportgen.claims.leads import with_bands_named
from reportgen.pca.outliers import Limits
from reportgen.result import Result
from reportgen.result.rows import Outlier
from reportgen.wording.words import Words

_LISTED = 8


@dataclass(frozen=True)
class Unusual:
    """`worst` is empty in an anonymous report.

    Limits that allow for long tails can pass a crash, so the flags are not told without the `extreme` rows.
    """

    count: int
    limits: Limits
    worst: Sequence[Outlier]
    extreme: Sequence[Driver]


def unusual_of(result: Result, words: Words) -> Unusual:
    outliers, individuals = result.outliers(), result.individuals
    worst = individuals.worst(_LISTED) if individuals else []
    if axis := result.axis():
        worst = [with_bands_named(each, axis, words) for each in worst]
    return Unusual(outliers.count, outliers.limits, worst, extreme_rows(result))
