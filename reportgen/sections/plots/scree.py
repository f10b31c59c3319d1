"""Each component's share, against what chance would give."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reportgen.figures import specs

if TYPE_CHECKING:
    from reportgen.sections.report import Report

# Enough bars to see the tail beyond those kept, but not so many that they blur.
_USUAL_BARS, _MOST_BARS = 20, 60
_BARS_BEYOND_KEPT = 5


def scree(report: Report) -> specs.Scree:
    count = report.count
    shares = report.spectrum.shares[: max(_USUAL_BARS, min(report.kept + _BARS_BEYOND_KEPT, _MOST_BARS))]
    # The test is of the centred table, so its marks would not fit other bars.
    comparable = report.settings.center and not report.spectrum.made_by_far_rows
    marked = min(len(count.tested), count.recommended + 1, len(shares)) if comparable else 0
    return specs.Scree(
        shares=shares,
        # With gaps, chance may be judged on a differently filled table. The marks keep that ratio to each bar.
        limits=shares[:marked] * count.limits[:marked] / count.tested[:marked],
        kept=report.kept,
        target=report.target,
        axis_names=report.words("figures")["scree_axes"],
    )
