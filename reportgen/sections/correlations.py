"""How the variables move together."""

from typing import NamedTuple

from reportgen.claims.correlations import STRONG
from reportgen.claims.report import Report
from reportgen.figures import specs
from reportgen.sections.content import Content

# Names head the columns of a matrix only if they are few and short. Otherwise the columns are numbered.
_MOST_HEADED, _LONGEST_HEADING = 6, 14
# Covariances need wide columns: on paper, more than 8 come in two blocks, and more than 12 are left out.
_MOST_IN_A_BLOCK = 8
_MOST_ROOMY = 12
_SEEN_AT_A_GLANCE = 3


class Matrices(NamedTuple):
    """`pairs` is how many were searched, and `strong` the bar for counting one."""

    pairs: int
    strong: float
    worth_counting: bool
    numbered: bool
    dense: bool
    wide: bool
    covariances_shown: bool


def build(report: Report) -> Content:
    found = report.correlations
    matrices = Matrices(
        pairs=found.searched * (found.searched - 1) // 2,
        strong=STRONG,
        worth_counting=report.variables > _SEEN_AT_A_GLANCE,
        numbered=len(found.names) > _MOST_HEADED or max(map(len, found.names)) > _LONGEST_HEADING,
        dense=len(found.names) > _MOST_ROOMY,
        wide=len(found.names) > _MOST_IN_A_BLOCK,
        # Only an unscaled analysis is one of the covariances.
        covariances_shown=report.settings.scale == "none",
    )
    return Content(matrices, {} if found.tabulated else {"heat": specs.Heat(found.names, found.matrix)})
