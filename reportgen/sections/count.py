"""How many components to keep, and how far each can be trusted."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from reportgen.pca.count.counting import FLOOR, Decision
from reportgen.sections.content import Content
from reportgen.sections.report import Report
from reportgen.sections.shared.verdicts import STEADY

# What the text shows of the test. An adjusted table has other eigenvalues than those that the report lists.
Evidence = Literal["masked", "eigenvalues", "adjusted", "none"]

# Within this part of its limit, another seed could let a component pass.
_NARROW_MISS = 0.97
_SIGNIFICANT = 0.05


class Test(NamedTuple):
    name: str
    eigenvalue: float
    limit: float
    decided: Decision

    @property
    def missed_narrowly(self) -> bool:
        return self.decided != "floor" and self.eigenvalue > _NARROW_MISS * self.limit


class Counting(NamedTuple):
    """`correlated` is the outcome of Bartlett's test, and `steady` the congruence that passes.

    `small` names the counted components under the `floor`, which is a fraction of an average variable.
    """

    evidence: Evidence
    last_passed: Test | None
    first_failed: Test | None
    small: Sequence[str]
    floor: float
    narrow_miss: bool
    correlated: bool
    steady: float


def build(report: Report) -> Content:
    evidence, failed = _evidence(report), _test(report, report.count.recommended)
    spectrum = report.spectrum
    adequacy = report.adequacy if report.contents.length_of("count") == "full" else None
    counting = Counting(
        evidence=evidence,
        last_passed=_test(report, report.count.recommended - 1),
        first_failed=failed,
        small=[spectrum.name(index) for index in range(report.recommended) if spectrum.decided(index) == "small"],
        floor=FLOOR,
        narrow_miss=evidence != "masked" and failed is not None and failed.missed_narrowly,
        correlated=adequacy is not None and adequacy.p_value < _SIGNIFICANT,
        steady=STEADY,
    )
    return Content(counting)


def _evidence(report: Report) -> Evidence:
    if report.spectrum.count_if_standardised:
        return "masked"
    if not report.settings.center:
        return "none"
    tested = report.count.tested[: min(report.count.recommended + 1, len(report.spectrum.eigenvalues))]
    return "eigenvalues" if np.allclose(tested, report.spectrum.eigenvalues[: len(tested)], 1e-6, 0) else "adjusted"


def _test(report: Report, index: int) -> Test | None:
    count = report.count
    if not 0 <= index < len(count.tested):
        return None
    return Test(
        report.spectrum.name(index), float(count.tested[index]), float(count.limits[index]), count.decided(index)
    )
