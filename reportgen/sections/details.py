"""What became of each column and row, and the full table of correlations and weights."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportgen.claims.links import TABULATED
from reportgen.claims.report import Report
from reportgen.notes import Note
from reportgen.sections.content import Content

# "The data" names this many dropped rows for each reason.
_NAMED_ALREADY = 5


@dataclass(frozen=True)
class Details:
    long_lists: Sequence[Note]
    has_loadings: bool


def build(report: Report) -> Content:
    # The section on meaning already lists every variable of a small table, but gives no weights for a plane.
    told_already = report.variables <= TABULATED and len(report.loadings.components) <= len(report.themes)
    long_lists = [note for note in report.account.dropped if len(note.facts["labels"]) > _NAMED_ALREADY]
    return Content(Details(long_lists, has_loadings=report.kept > 0 and not told_already))
