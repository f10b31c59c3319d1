"""The rotated components: a sorted table of loadings, and the components' own correlations and verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.claims.report import Report
from reportgen.claims.rotation import Rotation
from reportgen.claims.variables import strongest_in_turn
from reportgen.pca.rotation import CROSS_LOADING, SALIENT
from reportgen.result.rotated import Rotated
from reportgen.sections.content import Content

# As many columns as fit across a page, and as many rows as fill four.
_MOST_COMPONENTS = 10
_MOST_ROWS, _ABRIDGED = 160, 40
_MOST_TIES = 20
_CITATIONS = {"varimax": ["kaiser"], "promax": ["kaiser", "hendrickson"], "oblimin": ["jennrich"]}


@dataclass(frozen=True)
class Row:
    """`home` is the component on which the variable loads most, or None if no loading is salient."""

    index: int
    name: str
    loadings: Sequence[float]
    home: int | None
    communality: float

    @property
    def highest(self) -> list[int]:
        """The two components on which it loads most."""
        return sorted(range(len(self.loadings)), key=lambda index: -abs(self.loadings[index]))[:2]


class Tie(NamedTuple):
    """The average rotated scores of a level's `rows`, or a supplementary column's correlations with them."""

    column: str
    level: str
    rows: int | None
    values: Floats


class Loadings(NamedTuple):
    """Only the first `shown` components get columns. If there are more, each variable has its two highest loadings."""

    rotated: Rotated
    rotation: Rotation
    shown: int
    rows: Sequence[Row]
    levels: Sequence[Tie]
    supplementary: Sequence[Tie]
    salient: float = SALIENT
    muted: float = CROSS_LOADING


def build(report: Report) -> Content | None:
    rotated, rotation = report.result.rotated, report.rotation
    if rotated is None or rotation is None:
        asked = report.settings.rotate not in (None, "none") and report.settings.kind != "survey"
        return Content() if asked else None
    pattern, names = rotated.pattern, report.result.variables().names
    homes = {member.index: each.index for each in rotation.components for member in each.members}
    rows = [
        Row(index, names[index], pattern[index].tolist(), homes.get(index), float(rotated.communalities[index]))
        for index in _sorted_variables(pattern, homes).tolist()
    ]
    turn = rotated.matrix[:, :_MOST_COMPONENTS]
    supplementary = [Tie(each.name, "", None, each.correlations[: report.kept] @ turn) for each in report.supplementary]
    loadings = Loadings(rotated, rotation, turn.shape[1], rows, _levels(report, turn), supplementary[:_MOST_TIES])
    return Content(loadings, citations=_CITATIONS[rotated.method])


def _levels(report: Report, turn: Floats) -> list[Tie]:
    """Of as many whole categories as there is room for."""
    ties: list[Tie] = []
    to_rotated = turn / report.spectrum.score_sd[: report.kept, None]
    for group in report.groups:
        if not group.fitted and len(ties) + len(group.levels) <= _MOST_TIES:
            ties += [
                Tie(group.name, each.name, each.size, each.means[: report.kept] @ to_rotated) for each in group.levels
            ]
    return ties


def _sorted_variables(pattern: Floats, homes: dict[int, int]) -> Ints:
    """By component and then by strength. Those that belong to none come last."""
    chosen = strongest_in_turn(pattern, _MOST_ROWS if len(pattern) <= _MOST_ROWS else _ABRIDGED)
    places = [homes.get(index, np.inf) for index in chosen.tolist()]
    return np.asarray(chosen[np.lexsort((-np.abs(pattern[chosen]).max(axis=1), places))])
