"""Groups and other columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.claims.groups import MOST_GROUPS, Group, real_components
from reportgen.claims.report import Report
from reportgen.result.categories import Level, Supplementary
from reportgen.sections.content import Content

# The rows that each table may have. The workbook has them all.
_MOST_LEVELS = 12
_MOST_SUPPLEMENTARY = 15


@dataclass(frozen=True)
class Groups:
    """`levels` are the largest of the first group. `has_small` says that some `components` are not counted."""

    components: Sequence[str]
    has_small: bool
    groups: Sequence[Group]
    any_fitted: bool
    levels: Sequence[Level]
    supplementary: Sequence[Supplementary]


def build(report: Report) -> Content | None:
    depth = _depth(report)
    if not depth or not (report.groups or report.supplementary):
        return None
    levels = report.groups[0].levels if report.groups else []
    largest = sorted(levels, key=lambda level: -level.size)[:_MOST_LEVELS]
    groups = Groups(
        components=report.spectrum.names(depth),
        has_small=depth > report.recommended,
        groups=report.groups[:MOST_GROUPS],
        any_fitted=any(group.fitted for group in report.groups),
        levels=sorted(largest, key=lambda level: level.code),
        supplementary=report.supplementary[:_MOST_SUPPLEMENTARY],
    )
    return Content(groups)


def _depth(report: Report) -> int:
    """The counted components that the tables have room for, and on to the last one on which a column matters."""
    counted = min(report.spectrum.tabulated, report.recommended)
    flags = [group.beats_chance for group in report.groups] + [extra.real for extra in report.supplementary]
    return max([counted, *(index + 1 for real in flags for index in real_components(report.result, real))])
