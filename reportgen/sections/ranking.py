"""The rows ranked on the first component."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.result.ranking import Hinge, Period, RankedRows, Ranking
from reportgen.sections.content import Content
from reportgen.sections.findings.standings import RankDoubt, rank_doubt
from reportgen.sections.report import Report
from reportgen.sections.shared.links import NAMEABLE

# A table of up to so many rows is listed whole, and a longer one by its ends.
_LISTED = {"brief": (10, 5), "standard": (25, 10), "full": (60, 15)}
# A screen has every rank besides, while that adds under a megabyte.
_MOST_ON_SCREEN = 5000
_MOST_PROFILED = {"brief": 0, "standard": 8, "full": 12}
_NAMED_PER_SIDE = 4
# With less of the variation than this, the index leaves out more than it holds.
_MOST_OF_IT = 0.5


class Profile(NamedTuple):
    name: str
    correlation: float
    is_share: bool
    means: Floats
    sd: float


class Index(NamedTuple):
    """`rising` and `falling` name the variables most tied to it. `listed` is None in an anonymous report.

    `everyone` ranks all the rows, if only the ends are `listed` and a screen has room for more. A panel lists the
    ends of one `period` in their place.
    """

    ranking: Ranking
    doubt: RankDoubt | None
    partial: bool
    rising: Sequence[str]
    falling: Sequence[str]
    profiles: Sequence[Profile]
    period: Period | None
    listed: RankedRows | None
    per_end: int | None
    everyone: Callable[[], RankedRows] | None
    hinges: Sequence[Hinge]


def build(report: Report) -> Content | None:
    result = report.result
    if result.ranking is None:
        return None
    ranking, variables, ties = result.ranking(), result.variables(), result.ranking().correlations
    length, individuals = report.contents.length_of("ranking"), result.individuals
    strongest = np.argsort(-np.abs(ties), kind="stable").tolist()
    named = [row for row in strongest if abs(ties[row]) >= min(NAMEABLE, abs(ties[strongest[0]]))]
    is_share = [source.form != "number" for source in variables.sources]
    profiles = [
        Profile(variables.names[row], ties[row], is_share[row], means[:, row], variables.sd[row])
        for row in sorted(strongest[: _MOST_PROFILED[length]], key=lambda row: -ties[row])
        if (means := ranking.profiles) is not None
    ]
    most, per_end = _LISTED[length]
    whole, fits_a_screen = report.rows <= most, report.rows <= _MOST_ON_SCREEN
    period = individuals.ranked_period(per_end) if individuals else None
    index = Index(
        ranking=ranking,
        doubt=rank_doubt(report),
        partial=bool(report.spectrum.shares[0] < _MOST_OF_IT),
        rising=[variables.names[row] for row in named if ties[row] > 0][:_NAMED_PER_SIDE],
        falling=[variables.names[row] for row in named if ties[row] < 0][:_NAMED_PER_SIDE],
        profiles=profiles,
        period=period,
        listed=individuals.ranked_ends(most if whole else per_end) if individuals else None,
        per_end=None if whole else per_end,
        everyone=partial(individuals.ranked_ends, report.rows) if individuals and fits_a_screen and not whole else None,
        hinges=individuals.rank_hinges() if individuals else [],
    )
    return Content(index)
