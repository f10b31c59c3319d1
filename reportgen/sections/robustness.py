"""Would the conclusion change?"""

from reportgen.claims.report import Report
from reportgen.sections.content import Content


def build(report: Report) -> Content | None:
    return Content(report.robustness) if report.robustness else None
