"""The rows that were flagged."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reportgen.arrays import Floats, largest
from reportgen.figures import specs
from reportgen.figures.specs import Label
from reportgen.frozen import frozen
from reportgen.pca.outliers.t2_and_q import Limits
from reportgen.result import Result
from reportgen.result.rows import Outlier, PointDetails
from reportgen.sections.content import Content
from reportgen.sections.shared.influence import Driver, extreme_rows
from reportgen.sections.shared.leads import leads_of
from reportgen.wording.words import Words

if TYPE_CHECKING:
    from reportgen.sections.report import Report

# More flags than a handful, and than this share of the rows, point at the shape of the data and not at single rows.
_HANDFUL = 3
_MANY_FLAGS = 0.02


class Flagged(NamedTuple):
    """`by_one_value` says that some listed row is within both limits, and was flagged for a single gross value.

    `shaped` says that the limits allow for values that are not normal, and `reshaped` that variables were transformed.
    `refitted` says that, for this or other reasons, the distances are not on the report's own components.
    """

    many: bool
    by_one_value: bool
    shaped: bool
    reshaped: bool
    refitted: bool


def build(report: Report) -> Content | None:
    unusual, individuals = report.unusual, report.result.individuals
    if not unusual.count:
        return None
    adjustments = report.result.outliers().adjustments
    flagged = Flagged(
        many=unusual.count > max(_HANDFUL, _MANY_FLAGS * report.rows),
        by_one_value=any(not row.far_out and not row.off_plane for row in unusual.worst),
        shaped=bool(adjustments & {"skew", "steps", "tails"}),
        reshaped="skew" in adjustments,
        refitted=bool(adjustments & {"apart", "slips"}) or ("skew" in adjustments and bool(unusual.extreme)),
    )
    if individuals is None or report.contents.length_of("unusual") != "full":
        return Content(flagged)
    return Content(flagged, {"distances": _distances(report, individuals.details())})


def _distances(report: Report, details: PointDetails) -> specs.Distances:
    """A distance that does not exist gives its axis to the rows' order."""
    limits, words = report.unusual.limits, report.words("figures")
    order = np.arange(1.0, len(details.t2) + 1)
    points = np.column_stack([details.t2 if limits.t2 else order, details.q if limits.q else order])
    worst = largest(details.excess, len(report.unusual.worst))
    q_axis = "q_axis" if limits.components else "q_axis_without_components"
    return specs.Distances(
        points=points,
        flagged=details.excess > 1,
        limits=(limits.t2, limits.q),
        axis_names=(words["t2_axis" if limits.t2 else "order_axis"], words[q_axis if limits.q else "order_axis"]),
        labels=[Label(details.labels[row], points[row], needed=True) for row in worst],
    )


_LISTED = 8


@frozen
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

    def bands(sizes: Floats) -> list[tuple[str, int]]:
        return [(band.name, band.index) for band in leads_of(result, sizes, words).high]

    worst = individuals.worst(_LISTED, bands if result.kind.bands else None) if individuals else []
    return Unusual(outliers.count, outliers.limits, worst, extreme_rows(result))
