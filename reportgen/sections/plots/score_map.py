"""A map of the rows on two components."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.figures import palette, specs
from reportgen.figures.specs import Label, Series
from reportgen.sections.plots.colouring import by_category, colouring_of
from reportgen.sections.plots.labels import row_labels
from reportgen.sections.shared.plotted import Plotted

if TYPE_CHECKING:
    from reportgen.sections.report import Report

# Fewer rows say too little about their spread.
_LEAST_FOR_ELLIPSE = 5
_INSIDE_ELLIPSE = 0.8
_ELLIPSE_CORNERS = 61
# A narrower map does not repeat the legend of the first.
_WIDTH_FOR_LEGEND = 300
# Beyond this many small maps they share a budget of points, or the report would outgrow its size limit.
UNTHINNED_MAPS = 6
_POINTS_IN_ALL_MAPS = 12_000


def axis_name(report: Report, index: int) -> str:
    shares = report.components.shares
    return report.words("figures")("axis", report.components.name(index), shares[index]) if index < len(shares) else ""


def hub_of(report: Report) -> tuple[float, float]:
    """Where a biplot's arrows start: at the average row, which is the origin unless the fit is uncentred."""
    if report.settings.center or report.plotted.flat:
        return 0, 0
    across, up = report.components.score_means[:2]
    return float(across), float(up)


def score_map(
    report: Report,
    axes: tuple[int, int] = (0, 1),
    *,
    labels: int,
    width: float = specs.FULL_WIDTH,
    tallest: float = 235,
    ends: Sequence[str] = ("", "", "", ""),
    ellipses: bool = False,
    arrows: Sequence[Label] = (),
    group: int | None = None,
    one_of: int = 1,
) -> specs.Map:
    """At most so many rows get `labels`. `group` is a category of the cloud that must colour them.

    `one_of` is the number of such maps that stand together.
    """
    plotted = report.plotted
    across, up = axes
    strip = up >= len(plotted.sd)
    points = np.column_stack(
        [plotted.scores[:, across], np.zeros(len(plotted.scores)) if strip else plotted.scores[:, up]]
    )
    colouring = colouring_of(report, axes) if group is None else by_category(report, group)
    series, members = colouring.series, colouring.members
    outlined = ellipses and not strip and not colouring.by_number
    step = 1 if one_of <= UNTHINNED_MAPS else len(points) * one_of // _POINTS_IN_ALL_MAPS + 1
    return specs.Map(
        points=points[::step],
        members=members[::step],
        series=series,
        axis_names=(axis_name(report, across), axis_name(report, up)),
        labels=row_labels(plotted, points, labels, palette.MUTED if arrows else "", bool(arrows) or one_of > 1),
        arrows=arrows,
        ellipses=_ellipses(points[plotted.sampled], members[plotted.sampled], series) if outlined else [],
        ends=ends,
        width=width,
        tallest=tallest,
        legend=width > _WIDTH_FOR_LEGEND or colouring.title != colouring_of(report, (0, 1)).title,
        legend_title=colouring.title,
        hub=hub_of(report),
        strip=strip,
    )


def _ellipses(points: Floats, members: Ints, series: Sequence[Series]) -> list[tuple[int, Floats]]:
    if len(series) == 1:
        return []
    outlines = []
    for member, look in enumerate(series):
        own = points[members == member]
        # The grey rows are no group.
        if len(own) >= _LEAST_FOR_ELLIPSE and look.color not in palette.NEUTRAL:
            outlines.append((member, _ellipse(own)))
    return outlines


def _ellipse(points: Floats) -> Floats:
    """The outline that holds most of a normal cloud with these rows' mean and covariance."""
    variances, directions = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, _ELLIPSE_CORNERS)
    radii = np.sqrt(-2 * np.log(1 - _INSIDE_ELLIPSE) * np.maximum(variances, 0))
    return np.asarray(points.mean(axis=0) + np.column_stack([np.cos(angles), np.sin(angles)]) * radii @ directions.T)


def along_the_first(plotted: Plotted, most: int) -> Ints:
    """Points in the order of the first component, evenly spread from one of its ends to the other."""
    order = np.argsort(plotted.scores[:, 0], kind="stable")
    return np.take(order, np.linspace(0, len(order) - 1, min(len(order), most)).round().astype(np.int64))
