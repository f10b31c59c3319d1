"""The first page's figure: the kind's own picture, or the rows on the first two patterns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from reportgen.figures.specs import Map, Spec
from reportgen.sections.findings.told import Finding
from reportgen.sections.plots.paths import with_paths
from reportgen.sections.plots.score_map import score_map
from reportgen.sections.plots.scree import scree
from reportgen.sections.shared.interpretation import MANY_VARIABLES
from reportgen.sections.shared.links import Leader

if TYPE_CHECKING:
    from reportgen.sections.report import Report

_LABELS = 14
# Under the answer to an option, a map has less of the page.
_TALLEST, _TALLEST_UNDER_AN_ANSWER = 262, 200
# A category names the ends of an axis if it holds this much of it.
_NAMES_THE_ENDS = 0.7
# The characters that an end's caption has room for: two names, or the whole.
_ROOM_FOR_TWO_NAMES, _ROOM_AT_AN_END = 30, 36


class Opening(NamedTuple):
    picture: Literal["scree", "kind", "clusters", "paths", "map"]
    figure: Spec


def opening_of(report: Report) -> Opening:
    result, own = report.result, report.kind.picture
    if own and report.themes and report.count.recommended and not _is_about_rows(report) and (picture := own(report)):
        return Opening("kind", picture)
    figure = first_figure(report)
    if not isinstance(figure, Map):
        return Opening("scree", figure)
    if report.clustering:
        return Opening("clusters", figure)
    # Changes lead nowhere: each starts afresh from zero.
    if result.individuals and result.individuals.courses and not (report.settings.of_changes or figure.strip):
        figure = with_paths(figure, report.plotted, result.individuals.courses())
    return Opening("paths" if figure.paths else "map", figure)


def first_figure(report: Report) -> Spec:
    """The map of the rows, or the scree plot if there is nothing to map."""
    if not report.kept:
        return replace(scree(report), width=380, cumulative=False)
    across, up = report.components.names(2)
    return score_map(
        report,
        labels=_LABELS,
        width=400,
        tallest=_TALLEST_UNDER_AN_ANSWER if _is_about_rows(report) or report.result.comparison() else _TALLEST,
        ends=[*ends_of(report, across), *ends_of(report, up)],
        group=len(report.plotted.groups) - 1 if report.clustering else None,
    )


def _is_about_rows(report: Report) -> bool:
    return report.result.ranking is not None or report.clustering is not None


def ends_of(report: Report, name: str) -> tuple[str, str]:
    """What lies at the low and the high end: the first variables named for it, or the level found there."""
    found = next((each for each in report.findings if list(each.names) == [name]), None)
    by_weight = found is not None and report.kind.by_weight and found.theme and report.reading(found.theme)
    if found is None or not (found.statements or by_weight):
        return "", ""
    if found.separates and found.separates.eta_squared >= _NAMES_THE_ENDS and report.variables > MANY_VARIABLES:
        return found.separates.low, found.separates.high
    if by_weight and found.theme:
        return _leads_at_ends(report, found.theme.components[0].index)
    return _variables_at_ends(report, found)


def _leads_at_ends(report: Report, component: int) -> tuple[str, str]:
    own = report.kind.ends
    captions = own(report, component) if own else report.leads(component).ends(report.words("figures"))
    low, high = (text if len(text) <= _ROOM_AT_AN_END else "" for text in captions)
    return low, high


def _variables_at_ends(report: Report, finding: Finding) -> tuple[str, str]:
    statement, words = finding.statements[0], report.words("figures")
    if statement.form in ("all", "most"):
        lower, higher = words["lower_overall"], words["higher_overall"]
        if len(report.changed) == report.variables:
            lower, higher = words["falling_overall"], words["rising_overall"]
        return (higher, lower) if statement.falling else (lower, higher)
    leaders = statement.leaders
    high: Sequence[Leader] = [each for each in leaders if each.r > 0]
    low: Sequence[Leader] = [each for each in leaders if each.r < 0]
    # The sentence may leave out one side, but the map has both ends.
    bundle = finding.theme.bundles[0] if finding.theme else None
    high, low = (high or bundle.high.leaders, low or bundle.low.leaders) if bundle else (high, low)
    return _end(report, low, high), _end(report, high, low)


def _end(report: Report, high_here: Sequence[Leader], low_here: Sequence[Leader]) -> str:
    words, sources = report.words("figures"), report.result.variables().sources
    first, *others = (high_here or low_here)[:2]
    source = sources[first.index]
    if source.form == "level":
        if len(source.column + source.level) > _ROOM_AT_AN_END:
            return ""
        return words("level" if high_here else "not_level", source.column, source.level)
    phrases = _phrases(report, first)
    names = [first.name, *(each.name for each in others if _phrases(report, each) == phrases)]
    shown = ", ".join(names) if len("".join(names)) < _ROOM_FOR_TWO_NAMES else names[0]
    return words(phrases[0 if high_here else 1], shown) if len(shown) <= _ROOM_AT_AN_END else ""


def _phrases(report: Report, leader: Leader) -> tuple[str, str]:
    """The words for being high and low in this variable."""
    form = report.result.variables().sources[leader.index].form
    if form == "level":
        return "level", "not_level"
    if form == "yes_no":
        return "yes_for", "no_for"
    return ("rise_in", "fall_in") if leader.name in report.changed else ("high_in", "low_in")
