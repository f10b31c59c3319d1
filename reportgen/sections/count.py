"""How many components to keep, and how far each can be trusted."""

from dataclasses import dataclass
from typing import Literal

from reportgen.claims.report import Report
from reportgen.claims.verdicts import STEADY
from reportgen.sections.content import Content

# What the text shows of the test. Only a centred table without gaps was tested on the eigenvalues that it reports.
Evidence = Literal["masked", "eigenvalues", "both_fillings", "none"]

# Within this part of its limit, another seed could let a component pass.
_NARROW_MISS = 0.97
_SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Test:
    name: str
    eigenvalue: float
    limit: float


@dataclass(frozen=True)
class Counting:
    """`correlated` is the outcome of Bartlett's test, and `steady` the congruence that passes."""

    evidence: Evidence
    last_passed: Test | None
    first_failed: Test | None
    narrow_miss: bool
    correlated: bool
    steady: float


def build(report: Report) -> Content:
    evidence, failed = _evidence(report), _test(report, report.count.recommended)
    counting = Counting(
        evidence=evidence,
        last_passed=_test(report, report.count.recommended - 1),
        first_failed=failed,
        narrow_miss=evidence != "masked" and failed is not None and failed.eigenvalue > _NARROW_MISS * failed.limit,
        correlated=report.adequacy is not None and report.adequacy.p_value < _SIGNIFICANT,
        steady=STEADY,
    )
    citations = ["horn"]
    if used_nest(report):
        citations.append("achim")
    if report.verdicts:
        citations.append("north")
    return Content(counting, citations=citations)


def used_nest(report: Report) -> bool:
    return report.rows > report.variables and report.count.recommended > 0 and not report.account.named("dummy")


def _evidence(report: Report) -> Evidence:
    if report.spectrum.count_if_standardised:
        return "masked"
    if report.gaps:
        return "both_fillings"
    return "eigenvalues" if report.settings.center else "none"


def _test(report: Report, index: int) -> Test | None:
    count = report.count
    if not 0 <= index < len(count.tested):
        return None
    return Test(report.spectrum.name(index), float(count.tested[index]), float(count.limits[index]))
