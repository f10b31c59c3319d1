"""Groups and other columns."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.figures.specs import Spec
from reportgen.frozen import frozen
from reportgen.result.categories import Level, Supplementary
from reportgen.sections.content import Content
from reportgen.sections.findings.told import small_findings
from reportgen.sections.plots.score_map import score_map
from reportgen.sections.report import Report
from reportgen.sections.shared.groups import MOST_GROUPS, Group, real_components

# The rows that each table may have. The workbook has them all.
_MOST_LEVELS = 12
_MOST_SUPPLEMENTARY = 15
_MOST_MAPS = {"brief": 0, "standard": 1, "full": 2}
# In a shorter report, a map takes a third of a page, so its groups must be plain to see.
_WORTH_A_MAP = 0.4


@frozen
class Mapped:
    """A component that no other map shows, and the column that accounts for a `share` of it."""

    index: int
    column: str
    share: float

    @property
    def figure(self) -> str:
        return f"groups-{self.index + 1}"


class Groups(NamedTuple):
    """`levels` are the largest of the first group. `has_small` says that some `components` are not counted."""

    components: Sequence[str]
    has_small: bool
    groups: Sequence[Group]
    any_fitted: bool
    levels: Sequence[Level]
    supplementary: Sequence[Supplementary]
    mapped: Sequence[Mapped]


def build(report: Report) -> Content | None:
    depth = _depth(report)
    if not depth or not (report.groups or report.supplementary):
        return None
    length, is_asked = report.contents.length_of("groups"), "groups" in report.contents.asked
    whole = report.contents.insists_on("groups")
    has_news = any(any(each.beats_chance[:depth]) for each in report.groups if not each.fitted)
    has_news |= any(any(each.real[:depth]) for each in report.supplementary)
    if not (has_news or is_asked or whole):
        return None
    # That a fitted category goes with the components is no finding.
    shown = [group for group in report.groups if whole or not group.fitted][:MOST_GROUPS]
    if not (shown or report.supplementary):
        return None
    has_levels = length == "full" or (length == "standard" and is_asked)
    levels = shown[0].levels if shown and has_levels else []
    largest = sorted(levels, key=lambda level: -level.size)[:_MOST_LEVELS]
    least = 0 if length == "full" else _WORTH_A_MAP
    mapped = [each for each in _mapped(report, depth) if each.share >= least][: _MOST_MAPS[length]]
    groups = Groups(
        components=report.components.names(depth),
        has_small=depth > report.recommended,
        groups=shown,
        any_fitted=any(group.fitted for group in shown),
        levels=sorted(largest, key=lambda level: level.code),
        supplementary=report.supplementary[:_MOST_SUPPLEMENTARY],
        mapped=mapped,
    )
    return Content(groups, {each.figure: _map(report, each) for each in mapped})


def _depth(report: Report) -> int:
    """The counted components that the tables have room for, and on to the last one on which a column matters."""
    counted = min(report.components.tabulated, report.recommended)
    flags = [group.beats_chance for group in report.groups if not group.fitted]
    flags += [extra.real for extra in report.supplementary]
    return max([counted, *(index + 1 for real in flags for index in real_components(report.result, real))])


def _mapped(report: Report, depth: int) -> list[Mapped]:
    """For each column, the component after those already drawn on which it shows best."""
    best: dict[str, Mapped] = {}
    drawn = max(report.kept, 2) if report.contents.length_of("maps") == "full" else 2
    for index in range(drawn, min(depth, len(report.plotted.sd))):
        for finding in small_findings(report.result, report.groups, [index]):
            column = finding.main_column
            if column not in best or finding.columns[column] > best[column].share:
                best[column] = Mapped(index, column, finding.columns[column])
    return sorted(best.values(), key=lambda each: -each.share)


def _map(report: Report, mapped: Mapped) -> Spec:
    # Beside a far larger component, a small one would be squeezed into a line.
    axes = (mapped.index - 1, mapped.index)
    group = next((place for place, each in enumerate(report.plotted.groups) if each.name == mapped.column), None)
    return score_map(report, axes, labels=8, tallest=210, group=group)
