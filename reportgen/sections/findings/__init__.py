"""The first page."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from reportgen.notes import Note
from reportgen.sections.content import Content
from reportgen.sections.findings.first_figure import opening_of
from reportgen.sections.findings.room import Room
from reportgen.sections.findings.segments import Segments, segments_of
from reportgen.sections.findings.standings import Standings, standings_of
from reportgen.sections.findings.told import Finding, small_findings
from reportgen.sections.robustness import Robustness
from reportgen.sections.shared.estimates import MANY_GAPS
from reportgen.sections.shared.groups import tested_depth
from reportgen.sections.shared.influence import Driver

if TYPE_CHECKING:
    from reportgen.sections.comparison import Changes
    from reportgen.sections.report import Report

# `masked` patterns are hidden by the scaling. `only_the_mean` is an uncentred fit of a table without any.
Case = Literal["patterns", "masked", "only_the_mean", "nothing"]

# Small components wait for their own section, tentative ones sooner.
_MOST_FINDINGS = 3
# A rotation shares the variation out evenly, so none of its components is minor.
_MOST_ROTATED = 6
_MOST_SMALL = 2
# A column is worth a second finding if it accounts for half as much again there.
_FAR_BETTER = 1.5
_WORTH_TELLING, _WORTH_TELLING_IF_FIRM = 0.05, 0.02
# Cautions that can overturn the findings, and as many of them as the page has room for.
_SERIOUS = ("dominant",)
_MOST_CAUTIONS = 2
# With fewer rows, finding nothing says little.
_FEW_ROWS = 30
# The characters that the usual title has before the table's name.
_BEFORE_THE_NAME = 24


class Sensitivity(NamedTuple):
    """The `checks` under which these components would change."""

    components: Sequence[str]
    checks: list[Robustness]

    @property
    def only_blend(self) -> bool:
        return all(check.outcome == "mixed" for check in self.checks)


class Findings(NamedTuple):
    """Of the kept components, `firm` are so. The `told` ones are given in full, as far as there is room.
    `smaller` gives the shares of the others, if so many are told.

    `confounded` gives the categories from which one cannot be told apart. `abridged` is an example of a name that was
    cut, and the whole one. `second_matters` says that the map's upright axis is a finding.
    The `extreme` rows are those that no finding has named yet. `changes`, `standings` and `segments` answer the options
    that ask a question, and `picture` says what the figure shows.
    """

    case: Case
    firm: int
    told: Sequence[Finding]
    smaller: Callable[[int], list[float]]
    confounded: Mapping[str, Sequence[str]]
    abridged: tuple[str, str] | None
    second_matters: bool
    sensitivities: Sequence[Sensitivity]
    extreme: Sequence[Driver]
    cautions: Sequence[Note]
    many_gaps: bool
    replaced_zeros: float
    few_rows: bool
    changes: Changes | None
    standings: Standings | None
    segments: Segments | None
    picture: str
    room: Room


def build(report: Report) -> Content:
    is_rotated = bool(report.findings) and report.result.rotated is not None
    leading = report.findings[:_MOST_ROTATED] if is_rotated else _leading(report.findings)
    described = sum(len(each.names) for each in leading)
    told = [*leading, *_small(report, leading, report.kept if is_rotated else described)]
    names = [name for each in told for name in each.names]
    drivers = {row.label for each in report.verdicts if each.name in names for row in each.drivers}
    zeros = float(report.result.variables().replaced_zeros.mean())
    opening, compared = opening_of(report), report.contents.section("comparison")
    findings = Findings(
        case=_case(report),
        firm=sum(each.grade == "firm" for each in report.verdicts),
        told=told,
        smaller=lambda count: _untold_shares(report, [name for each in told[:count] for name in each.names]),
        confounded=_confounded(told),
        abridged=_abridged(report, told),
        second_matters=report.recommended > 1 or report.components.name(1) in names,
        sensitivities=_sensitivities(report.robustness, report.components.names(described)),
        extreme=[row for row in report.unusual.extreme if row.label not in drivers],
        cautions=[note for note in report.account.cautions if note.kind in _SERIOUS][:_MOST_CAUTIONS],
        many_gaps=report.gaps is not None and report.gaps.share >= MANY_GAPS,
        replaced_zeros=zeros if zeros >= MANY_GAPS else 0,
        few_rows=report.rows < _FEW_ROWS,
        changes=compared.facts if compared else None,
        standings=standings_of(report),
        segments=segments_of(report),
        picture=opening.picture,
        room=Room.of(report, len(report.title) or _BEFORE_THE_NAME + len(report.name)),
    )
    return Content(findings, {"main": opening.figure})


def _case(report: Report) -> Case:
    if report.spectrum.count_if_standardised:
        return "masked"
    if report.count.recommended:
        return "patterns"
    return "only_the_mean" if report.recommended else "nothing"


def _leading(findings: Sequence[Finding]) -> list[Finding]:
    # The average row of an uncentred fit is no pattern, and leaves little for those that are.
    sure = 2 if findings and findings[0].theme and findings[0].theme.shape == "average" else 1
    leading = list(findings[:sure])
    for each in findings[sure:_MOST_FINDINGS]:
        if each.share < (_WORTH_TELLING_IF_FIRM if each.mark == "firm" else _WORTH_TELLING):
            break
        leading.append(each)
    return leading


def _small(report: Report, leading: Sequence[Finding], start: int) -> list[Finding]:
    """Later components, for the sake of an unfitted column that shows far better there than in any before."""
    if not leading:
        return []
    found: list[Finding] = []
    for finding in small_findings(report.result, report.groups, range(start, tested_depth(report.result))):
        column = finding.main_column
        if all(_FAR_BETTER * each.columns.get(column, 0) < finding.columns[column] for each in [*leading, *found]):
            found.append(finding)
    # One that is counted has a reading and a grade of its own.
    read = {
        each.names[0]: each
        for each in report.findings
        if each.theme and not each.names[1:] and report.reading(each.theme)
    }
    return [read.get(finding.names[0], finding) for finding in found[:_MOST_SMALL]]


def _untold_shares(report: Report, told: Sequence[str]) -> list[float]:
    """Of the components that are both kept and counted, or of all the rotated ones."""
    components = report.components
    names, shares = components.names(components.rotated or min(report.kept, report.recommended)), components.shares
    return [float(share) for name, share in zip(names, shares, strict=False) if name not in told]


def _confounded(told: Sequence[Finding]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for separation in (finding.separates for finding in told if finding.separates):
        for other in separation.confounded_with:
            if separation.group not in found.get(other, []) and other not in found.get(separation.group, []):
                found.setdefault(separation.group, []).append(other)
    return found


def _abridged(report: Report, told: Sequence[Finding]) -> tuple[str, str] | None:
    stands_for = report.result.variables().stands_for
    named = [leader for each in told for said in each.sets or each.statements for leader in said.leaders]
    return next(((leader.name, stands_for[leader.index]) for leader in named if stands_for[leader.index]), None)


def _sensitivities(checks: Sequence[Robustness], told: Sequence[str]) -> list[Sensitivity]:
    # These two are expected to give other components, which is why they were not chosen.
    failed = [check for check in checks if not check.holds and check.kind not in ("unscaled", "plain")]
    found: list[Sensitivity] = []
    for check in failed:
        if not set(affected := list(check.affected)).intersection(told):
            continue
        if found and found[-1].components == affected:
            found[-1].checks.append(check)
        else:
            found.append(Sensitivity(affected, [check]))
    return found
