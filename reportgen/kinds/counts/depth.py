"""Sequencing depth, by sample and against each component."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.figures.sample_specs import DepthPanels, SampleBars
from reportgen.figures.specs import Spec
from reportgen.sections.content import Content
from reportgen.sections.plots.colouring import by_category
from reportgen.sections.report import Report

# A sample with less than this part of the median count has probably failed.
_SHALLOW = 0.1


class Depths(NamedTuple):
    """Each range is a lowest and a highest. The `shallow` samples are under `shallow_under` of the median."""

    totals: tuple[float, float]
    median: float
    detected: tuple[int, int]
    factors: tuple[float, float] | None
    shallow: Sequence[str]
    shallow_under: float


def build(report: Report) -> Content | None:
    individuals, marks = report.result.individuals, report.own
    if individuals is None:
        return Content() if marks else None
    libraries, labels = individuals.of_kind(), individuals.details().labels
    totals, factors, median = libraries.totals, libraries.factors, float(np.median(libraries.totals))
    order = np.argsort(totals, kind="stable")
    depths = Depths(
        totals=(totals.min(), totals.max()),
        median=median,
        detected=(libraries.detected.min(), libraries.detected.max()),
        factors=None if factors is None else (factors.min(), factors.max()),
        shallow=[labels[row] for row in order[totals[order] < _SHALLOW * median]],
        shallow_under=_SHALLOW,
    )
    figures: dict[str, Spec] = {}
    length = report.contents.length_of("depth")
    if length == "brief" and not depths.shallow and not (marks and marks.marked):
        return None
    if marks and (length == "full" or (length == "standard" and marks.marked)):
        colouring, words = by_category(report, 0), report.words("figures")
        if length == "full":
            figures["depths"] = SampleBars(
                heights=totals[order],
                names=[labels[row] for row in order],
                members=colouring.members[order],
                series=colouring.series,
                legend_title=colouring.title,
                axis_names=(words("by_depth", report.row_noun[1]), words["total_count"]),
            )
        figures["depth_scores"] = DepthPanels(
            depths=np.maximum(totals, 1),
            scores=report.plotted.scores,
            members=colouring.members,
            series=colouring.series,
            legend_title=colouring.title,
            axis_name=words["total_count_logged"],
            titles=[words("with_r", *pair) for pair in zip(marks.components, marks.correlations, strict=True)],
        )
    return Content(depths, figures)
