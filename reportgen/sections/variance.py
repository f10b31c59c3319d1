"""How much each component holds."""

from typing import Literal, NamedTuple

from reportgen.figures.specs import Scree
from reportgen.sections.content import Content
from reportgen.sections.contents import on_first_page
from reportgen.sections.plots.scree import scree
from reportgen.sections.report import Report

# Why there are fewer components than variables.
Shortfall = Literal["few_rows", "duplicate_rows", "collinear"]

# The table runs one past the kept components, within these bounds.
_ROWS, _ROWS_IN_FULL = (5, 12), (10, 30)
# Eigenvalues line up at the first one's decimals, unless the last would be left with under two digits.
_WIDEST_ALIGNED_RATIO = 300


class Variance(NamedTuple):
    """`shown` is the number of components in the table, whose eigenvalues are rounded to `scale` if there is one."""

    shown: int
    scale: float | None
    shortfall: Shortfall | None


def build(report: Report) -> Content:
    eigenvalues = report.spectrum.eigenvalues
    least, most = _ROWS_IN_FULL if report.contents.length_of("variance") == "full" else _ROWS
    shown = min(len(eigenvalues), max(least, min(report.kept + 1, most)))
    aligned = eigenvalues[shown - 1] > eigenvalues[0] / _WIDEST_ALIGNED_RATIO
    variance = Variance(shown, float(eigenvalues[0]) if aligned else None, _shortfall(report))
    is_told = report.contents.length_of("variance") != "full" and on_first_page(report, Scree)
    return Content(variance, {} if is_told else {"scree": scree(report)})


def _shortfall(report: Report) -> Shortfall | None:
    components = len(report.spectrum.eigenvalues)
    if components >= report.variables:
        return None
    if report.spectrum.limited_by_duplicates:
        return "duplicate_rows"
    return "few_rows" if components >= report.rows - 1 else "collinear"
