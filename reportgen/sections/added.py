"""The sections that plugins add."""

from reportgen.claims.report import Report
from reportgen.sections.content import Content


def build(report: Report) -> Content | None:
    added = report.result.added()
    return Content(repeats=added) if added else None
