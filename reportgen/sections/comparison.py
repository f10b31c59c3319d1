"""What has changed since the result that was given to --compare."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from reportgen.frozen import frozen
from reportgen.result.comparison import Comparison, Pair
from reportgen.sections.content import Content

if TYPE_CHECKING:
    from reportgen.sections.report import Report

Outcome = Literal["incomparable", "preparation", "few_rows", "changed", "rows_only", "same"]


@frozen
class Changes:
    """`reordered` has the pairs whose component has another number now."""

    comparison: Comparison
    outcome: Outcome
    changed: list[Pair]
    reordered: list[Pair]


def build(report: Report) -> Content | None:
    if (comparison := report.result.comparison()) is None:
        return None
    changed = [pair for pair in comparison.pairs if pair.changed]
    paired = [pair for pair in comparison.pairs if pair.before is not None and pair.now is not None]
    reordered = [pair for pair in paired if pair.before != pair.now]
    return Content(Changes(comparison, _outcome(comparison, bool(changed)), changed, reordered))


def _outcome(comparison: Comparison, changed: bool) -> Outcome:
    if not comparison.pairs:
        return "incomparable"
    if comparison.obstacle:
        return comparison.obstacle
    if changed:
        return "changed"
    return "rows_only" if comparison.movers.count else "same"
