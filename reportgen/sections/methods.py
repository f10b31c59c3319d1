"""The methods, their sources, and how to repeat the analysis."""

from collections.abc import Mapping
from typing import NamedTuple

from reportgen.pca import association
from reportgen.pca.count import counting
from reportgen.pca.outliers import t2_and_q
from reportgen.sections.content import Content
from reportgen.sections.report import Report

# The thresholds that are our own choice, which the paragraph discloses.
_THRESHOLDS = {
    "level": counting.LEVEL,
    "margin": counting.MARGIN - 1,
    "strict_level": counting.STRICT_LEVEL,
    "wide_margin": counting.MARGIN_BELOW_AVERAGE - 1,
    "floor": counting.FLOOR,
    "small_margin": counting.SMALL_MARGIN,
    "small_floor": counting.SMALL_FLOOR,
    "false_effects": association.FALSE_ALARMS,
    "false_flags": t2_and_q.FALSE_ALARMS,
}
_MAIN_WORKS = ("jolliffe", "josse", "horn", "achim", "ward")
_OF_ROTATIONS = {"varimax": ["kaiser"], "promax": ["kaiser", "hendrickson"], "oblimin": ["jennrich"]}


class Methods(NamedTuple):
    """`ran` says, for each work that the paragraph can cite, whether its method was used.

    `tested` is how many components the categories and supplementary columns were tested on, or 0 if there are none.
    """

    ran: Mapping[str, bool]
    ours: Mapping[str, float]
    tested: int
    gross_values: bool


def build(report: Report) -> Content:
    if report.contents.length_of("methods") == "brief":
        return Content()
    result, allowances, gaps, dependence = report.result, report.count.allowances, report.gaps, report.dependence
    adjustments = result.outliers().adjustments
    ran = {
        "jolliffe": True,
        "josse": gaps is not None and gaps.rank > 0,
        "dempster": gaps is not None and gaps.by_em,
        "bartlett": dependence.serial or dependence.subject is not None,
        "kish": dependence.weighted,
        "aitchison": "log_ratios" in allowances,
        "horn": True,
        "lee_schnelli": report.count.null == "edge",
        "achim": report.count.modelled,
        "ruscio": report.count.modelled and "margins" in allowances,
        "north": report.sampling is not None and report.rotation is None,
        "rousseeuw_driessen": "apart" in adjustments or "apart" in allowances,
        "johnson": "skew" in adjustments,
        "box": result.outliers().limits.q is not None,
        "ward": report.clustering is not None,
        "rousseeuw": report.clustering is not None,
    }
    tests = [each.p_values for each in result.categories()] + [each.p_values for each in result.supplementary()]
    methods = Methods(
        ran=ran,
        ours=_THRESHOLDS,
        tested=len(tests[0]) if tests else 0,
        gross_values=report.rows <= t2_and_q.SMALL_TABLE or bool(adjustments & {"skew", "steps", "slips"}),
    )
    in_full = report.contents.length_of("methods") == "full"
    citations = [key for key, used in ran.items() if used and (in_full or key in _MAIN_WORKS)]
    citations += [key for step in report.settings.steps for key in step.citations]
    citations += _OF_ROTATIONS[result.rotated.method] if result.rotated else []
    return Content(methods, citations=citations)
