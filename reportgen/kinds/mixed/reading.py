"""A component of a mixed table, as the answers found at either end."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.result.fitted import Source
from reportgen.sections.findings.statements import Statement, statement_of
from reportgen.sections.report import Report
from reportgen.sections.shared.interpretation import Interpretation
from reportgen.sections.shared.links import Side

# A component counts yeses if three quarters of the yes/no columns follow it, and none leans against it.
_LEAST_COLUMNS, _MOST_FOLLOW = 4, 0.75
_FOLLOWS, _LEANS = 0.2, 0.15
# What a sentence has room for at each end.
_NAMED = 3
# The share of the second component that a parabola in the first must hold, among enough rows to show a curve.
_ARCH, _LEAST_FOR_ARCH = 0.5, 30


class Answers(NamedTuple):
    """`counts_yeses` says that nearly every yes/no column is highest at the `high` end.

    `arch_of` names the first component if this, the second, is mostly a curve of it: the arch or Guttman effect.
    The `statement` has only those answers that the table shows to go together.
    """

    high: Sequence[Source]
    low: Sequence[Source]
    counts_yeses: bool
    arch_of: str | None
    statement: Statement


def read(report: Report, theme: Interpretation) -> Answers | None:
    if not theme.has_direction:
        return None
    sources = report.result.variables().sources
    ties = report.components.correlations[[each.form == "yes_no" for each in sources], theme.components[0].index]
    counts_yeses = len(ties) >= _LEAST_COLUMNS and np.mean(ties >= _FOLLOWS) >= _MOST_FOLLOW and ties.min() > -_LEANS

    def named(side: Side) -> list[Source]:
        return [sources[leader.index] for leader in side.leaders[:_NAMED]]

    high, low = named(theme.bundles[0].high), named(theme.bundles[0].low)
    arch_of = report.components.name(0) if theme.components[0].index == 1 and _is_arch(report) else None
    if not high and not low:
        return None
    statement = statement_of(report.result, theme.bundles[0].high.leaders, theme.bundles[0].low.leaders)
    return Answers(high, low, bool(counts_yeses and high), arch_of, statement)


def _is_arch(report: Report) -> bool:
    first, second = report.plotted.scores[report.plotted.sampled, :2].T
    powers = np.vander(first / first.std(), 3)
    residuals = second - powers @ np.linalg.lstsq(powers, second)[0]
    return len(first) >= _LEAST_FOR_ARCH and bool(residuals.var() <= (1 - _ARCH) * second.var())
