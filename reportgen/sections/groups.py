"""Groups and other columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.claims.groups import MOST_GROUPS, Group
from reportgen.claims.report import Report
from reportgen.result.categories import Level, Supplementary
from reportgen.sections.content import Content

# The rows that each table may have. The workbook has them all.
_MOST_LEVELS = 12
_MOST_SUPPLEMENTARY = 15


@dataclass(frozen=True)
class Groups:
    """`levels` are the largest of the first group."""

    components: Sequence[str]
    groups: Sequence[Group]
    any_fitted: bool
    levels: Sequence[Level]
    supplementary: Sequence[Supplementary]


def build(report: Report) -> Content | None:
    if not report.themes or not (report.groups or report.supplementary):
        return None
    levels = report.groups[0].levels if report.groups else []
    largest = sorted(levels, key=lambda level: -level.size)[:_MOST_LEVELS]
    groups = Groups(
        components=report.loadings.components[: report.recommended],
        groups=report.groups[:MOST_GROUPS],
        any_fitted=any(group.fitted for group in report.groups),
        levels=sorted(largest, key=lambda level: level.code),
        supplementary=report.supplementary[:_MOST_SUPPLEMENTARY],
    )
    return Content(groups)
