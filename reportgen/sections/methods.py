"""The methods, their sources, and how to repeat the analysis."""

from dataclasses import dataclass

from reportgen.claims.report import Report
from reportgen.pca.outliers import SMALL_TABLE
from reportgen.sections.content import Content
from reportgen.sections.count import used_nest


@dataclass(frozen=True)
class Methods:
    """Which of the optional methods ran."""

    nest: bool
    imputed: bool
    gross_values: bool


def build(report: Report) -> Content:
    methods = Methods(
        nest=used_nest(report),
        imputed=report.gaps is not None and report.gaps.rank > 0,
        gross_values=report.rows <= SMALL_TABLE,
    )
    return Content(methods, citations=["box"])
