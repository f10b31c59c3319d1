"""What became of each column and row, and the full table of correlations and weights."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.notes import Note
from reportgen.sections.content import Content
from reportgen.sections.report import Report
from reportgen.sections.shared.links import TABULATED

# Each column with stray cells has a caution, and there may be thousands.
_MOST_CAUTIONS = 40


class Details(NamedTuple):
    cautions: Sequence[Note]
    has_loadings: bool


def build(report: Report) -> Content:
    # The section on meaning already lists every variable of a small table, but gives no weights for a plane.
    told_already = report.variables <= TABULATED and len(report.loadings.components) <= len(report.themes)
    # A kind with many variables shows their weights in its own way.
    told_already |= report.kind.many_variables and bool(report.themes)
    return Content(
        Details(
            report.account.cautions[:_MOST_CAUTIONS],
            has_loadings=report.kept > 0 and not told_already and not report.rotation,
        )
    )
