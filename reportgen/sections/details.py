"""What became of each column and row, and the full table of correlations and weights."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.notes import Note
from reportgen.result.context import Columns
from reportgen.sections.content import Content
from reportgen.sections.report import Report
from reportgen.sections.shared.links import TABULATED

# Each column with stray cells has a caution, and there may be thousands.
_MOST_CAUTIONS = 40


class Details(NamedTuple):
    """`told` is how many of the `cautions` the section on the data has given, if with fewer names."""

    columns: Sequence[Columns]
    cautions: Sequence[Note]
    told: int
    has_loadings: bool


def build(report: Report) -> Content | None:
    account, data = report.account, report.contents.section("data")
    cautions = account.cautions[:_MOST_CAUTIONS]
    if report.contents.length_of("details") != "full":
        unfitted = [each for each in account.columns if each.role not in ("measurement", "label")]
        told, insists = len(data.facts.cautions) if data else 0, report.contents.insists_on("details")
        has_news = cautions[told:] or (
            not data and (account.dropped or any(each.reason != "told" for each in unfitted))
        )
        details = Details(account.columns if insists else unfitted, cautions, told, has_loadings=False)
        return Content(details) if has_news or insists else None
    # The section on meaning already lists every variable of a small table, but gives no weights for a plane.
    told_already = report.variables <= TABULATED and len(report.loadings.components) <= len(report.themes)
    # A kind with many variables shows their weights in its own way.
    told_already |= report.kind.many_variables and bool(report.themes)
    return Content(
        Details(
            account.columns,
            cautions,
            told=0,
            has_loadings=report.kept > 0 and not told_already and not report.rotation,
        )
    )
