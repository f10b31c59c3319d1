"""What --rank asks: who is at the top and the bottom, and what the index is made of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from reportgen.pca.resampling.bootstrap import near_ties
from reportgen.result.ranking import Hinge, Period, RankedRows
from reportgen.sections.shared.leads import leads_of
from reportgen.sections.shared.links import NAMEABLE

if TYPE_CHECKING:
    from reportgen.sections.report import Report

# The gravest first. `chance`: the component could be noise. `tied`: the second is as large. `one_of_several`: the
# findings are rotated components, which it blends. `tentative`: its verdict has another doubt.
RankDoubt = Literal["chance", "tied", "one_of_several", "tentative"]

_PER_END, _MOST_INGREDIENTS, _MOST_HINGES = 5, 8, 2
# A row's index is partly a guess if its gaps carry this share of the squared weights.
_MUCH_ESTIMATED = 0.25


class Ingredient(NamedTuple):
    """A variable, its correlation with the index, and its averages in the `highest` and the `lowest` fifth."""

    name: str
    r: float
    is_share: bool
    highest: float
    lowest: float
    sd: float


class Standings(NamedTuple):
    """`ends` is None in an anonymous report. In a panel they are those of one `period`, and `among` counts its rows.

    `parted_at` is where rows are left out between the ends. `outright` says that neither end is shared.
    `hinges` and `estimated` are of the rows shown.
    """

    doubt: RankDoubt | None
    ingredients: Sequence[Ingredient]
    has_averages: bool
    among: int
    ends: RankedRows | None = None
    period: Period | None = None
    parted_at: int | None = None
    outright: bool = False
    hinges: Sequence[Hinge] = ()
    estimated: Sequence[str] = ()


def standings_of(report: Report) -> Standings | None:
    result = report.result
    if result.ranking is None:
        return None
    ingredients = _ingredients(report)
    has_averages = bool(np.isfinite([(each.highest, each.lowest) for each in ingredients]).any())
    standings = Standings(rank_doubt(report), ingredients, has_averages, report.rows)
    if (individuals := result.individuals) is None:
        return standings
    period = individuals.ranked_period(_PER_END)
    ends, among = (period.ends, period.rows) if period else (individuals.ranked_ends(_PER_END), report.rows)
    labels = [f"{label}, {period.name}" for label in ends.labels] if period else ends.labels
    return standings._replace(
        among=among,
        ends=ends,
        period=period,
        parted_at=_PER_END if among > len(ends.labels) else None,
        outright=len(ends.ranks) > 1 and bool(ends.ranks[0] < ends.ranks[1] and ends.ranks[-2] < ends.ranks[-1]),
        hinges=[each for each in individuals.rank_hinges() if each.label in labels][:_MOST_HINGES],
        estimated=[label for label, part in zip(ends.labels, ends.estimated, strict=True) if part >= _MUCH_ESTIMATED],
    )


def rank_doubt(report: Report) -> RankDoubt | None:
    if not report.count.recommended:
        return "chance"
    if near_ties(report.spectrum.eigenvalues, report.result.dependence.worth)[0]:
        return "tied"
    if report.rotation:
        return "one_of_several"
    return None if report.verdicts and report.verdicts[0].grade == "firm" else "tentative"


def _ingredients(report: Report) -> list[Ingredient]:
    """Those most tied to the index, from the most positive to the most negative."""
    result, principal = report.result, report.spectrum.principal
    assert result.ranking is not None
    variables, ties, profiles = result.variables(), result.ranking().correlations, result.ranking().profiles
    if report.kind.by_weight:
        names = {
            each.index: each.name for each in leads_of(result, principal.weights[:, 0], report.words("figures")).all
        }
    else:
        strong = np.flatnonzero(np.abs(ties) >= min(NAMEABLE, np.abs(ties).max() / 2))
        names = {row: variables.names[row] for row in strong[np.argsort(-np.abs(ties[strong]), kind="stable")].tolist()}
    lowest, highest = np.full((2, len(ties)), np.nan) if profiles is None else profiles[[0, -1]]
    # Few observed values may lie in the two fifths, and point the other way.
    shown = [row for row in names if not (variables.gaps[row] and (highest[row] - lowest[row]) * ties[row] < 0)]
    return [
        Ingredient(
            names[row], ties[row], variables.sources[row].form != "number", highest[row], lowest[row], variables.sd[row]
        )
        for row in sorted(shown[:_MOST_INGREDIENTS], key=lambda row: -ties[row])
    ]
