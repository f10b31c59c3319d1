"""The clusters, if they were asked for."""

from reportgen.claims.report import Report
from reportgen.sections.content import Content
from reportgen.sections.plots.score_map import score_map


def build(report: Report) -> Content | None:
    if not report.settings.clusters:
        return None
    if report.clustering is None:
        return Content()
    figure = score_map(report, labels=20, ellipses=True, tallest=230, group=len(report.cloud.groups) - 1)
    return Content(report.clustering, {"clusters": figure})
