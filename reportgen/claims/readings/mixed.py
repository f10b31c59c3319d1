"""A component of a mixed table, as the answers found at either end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.claims.interpretation import Interpretation
from reportgen.claims.links import Side
from reportgen.claims.report import Report
from reportgen.result.fitted import Source

# A component counts yeses if three quarters of the yes/no columns follow it, and none leans against it.
_LEAST_COLUMNS, _MOST_FOLLOW = 4, 0.75
_FOLLOWS, _LEANS = 0.2, 0.15
# What a sentence has room for at each end.
_NAMED = 3


@dataclass(frozen=True)
class Answers:
    """`counts_yeses` says that nearly every yes/no column is highest at the `high` end."""

    high: Sequence[Source]
    low: Sequence[Source]
    counts_yeses: bool


def read(report: Report, theme: Interpretation) -> Answers | None:
    if not theme.has_direction:
        return None
    sources = report.result.variables().sources
    ties = report.spectrum.correlations[[each.form == "yes_no" for each in sources], theme.components[0].index]
    counts_yeses = len(ties) >= _LEAST_COLUMNS and np.mean(ties >= _FOLLOWS) >= _MOST_FOLLOW and ties.min() > -_LEANS

    def named(side: Side) -> list[Source]:
        return [sources[leader.index] for leader in side.leaders[:_NAMED]]

    high, low = named(theme.bundles[0].high), named(theme.bundles[0].low)
    return Answers(high, low, bool(counts_yeses and high)) if high or low else None
