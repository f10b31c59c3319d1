"""What the components mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.sections.content import Content
from reportgen.sections.report import Report
from reportgen.sections.shared.interpretation import Interpretation
from reportgen.sections.shared.variables import Loadings, strongest_in_turn

# The rows of the table that the firm components share: every variable of up to so many, or else fewer.
_MOST_ROWS, _ABRIDGED = 20, 12
_ALWAYS_DESCRIBED = 3


class Meaning(NamedTuple):
    """`names` are the kept components that get no description, because they are too many or could be `chance`.

    `joint` stands for the tables of single components in a shorter report.
    """

    themes: Sequence[Interpretation]
    names: Sequence[str]
    chance: bool
    joint: Loadings | None


def build(report: Report) -> Content | None:
    rotated = report.result.rotated
    # Of a simple structure, the rotation's own table says it all.
    if not report.themes or not report.sampling or (rotated and (rotated.unasked or report.kind.count_for_rotation)):
        return None
    # A shorter report stops after the first few, or else at the last that it has evidence for.
    evidenced = [theme.names for theme in report.evidenced]
    last = max((place for place, theme in enumerate(report.themes, start=1) if theme.names in evidenced), default=0)
    themes = report.themes[: max(last, _ALWAYS_DESCRIBED)]
    described = sum(len(each.components) for each in themes)
    meaning = Meaning(
        themes=themes,
        names=report.components.names(report.kept)[described:],
        chance=described >= report.recommended and not rotated,
        joint=_joint(report),
    )
    return Content(meaning, report.kind.meaning_figures(report) if report.kind.meaning_figures else {})


def _joint(report: Report) -> Loadings | None:
    if report.contents.length_of("meaning") == "full" or report.kind.by_weight or len(report.evidenced) < 2:
        return None
    components, names = report.components, report.result.variables().names
    columns = [verdict.index for theme in report.evidenced for verdict in theme.components]
    ties = components.correlations[:, columns]
    rows = strongest_in_turn(ties, _MOST_ROWS if report.variables <= _MOST_ROWS else _ABRIDGED)
    homes = np.abs(ties[rows]).argmax(axis=1)
    rows = rows[np.lexsort((-ties[rows, homes], homes))]
    return Loadings(
        names=[names[row] for row in rows],
        components=[components.name(index) for index in columns],
        correlations=ties[rows],
        weights=components.weights[rows][:, columns],
    )
