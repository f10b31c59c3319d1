"""The sections that plugins add."""

from reportgen.sections.content import Content
from reportgen.sections.report import Report


def build(report: Report) -> Content | None:
    added = report.result.added()
    return Content(repeats=added) if added else None
