"""The rotated components: a sorted table of loadings, and the components' own correlations and verdicts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.rotation.rotating import CROSS_LOADING, SALIENT
from reportgen.result.components import Rotated
from reportgen.sections.content import Content
from reportgen.sections.report import Report
from reportgen.sections.shared.rotation import Rotation
from reportgen.sections.shared.variables import strongest_in_turn

# As many columns as fit across a page.
_MOST_COMPONENTS = 10
# Of more variables than the first number, the table has the second.
_ROWS = {"brief": (12, 12), "standard": (30, 20), "full": (160, 40)}


@frozen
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


class Loadings(NamedTuple):
    """Only the first `shown` components get columns. If there are more, each variable has its two highest loadings."""

    rotated: Rotated
    rotation: Rotation
    shown: int
    rows: Sequence[Row]
    salient: float = SALIENT
    muted: float = CROSS_LOADING

    @property
    def passes_one(self) -> bool:
        """Whether a loading, as printed, is larger than any correlation can be."""
        return any(round(abs(loading), 2) > 1 for row in self.rows for loading in row.loadings)


def build(report: Report) -> Content | None:
    rotated, rotation = report.result.rotated, report.rotation
    if rotated is None or rotation is None:
        asked = report.settings.rotate not in (None, "none") and not report.kind.count_for_rotation
        return Content() if asked else None
    pattern, names = rotated.pattern, report.result.variables().names
    homes = {member.index: each.index for each in rotation.components for member in each.members}
    rows = [
        Row(index, names[index], pattern[index].tolist(), homes.get(index), float(rotated.communalities[index]))
        for index in _sorted_variables(pattern, homes, *_ROWS[report.contents.length_of("rotation")]).tolist()
    ]
    loadings = Loadings(rotated, rotation, min(report.kept, _MOST_COMPONENTS), rows)
    return Content(loadings)


def _sorted_variables(pattern: Floats, homes: dict[int, int], most: int, abridged: int) -> Ints:
    """By component and then by strength. Those that belong to none come last."""
    chosen = strongest_in_turn(pattern, most if len(pattern) <= most else abridged)
    places = [homes.get(index, np.inf) for index in chosen.tolist()]
    return np.asarray(chosen[np.lexsort((-np.abs(pattern[chosen]).max(axis=1), places))])
