"""Whether the conclusions depend on the unusual rows or on other choices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.result import Result
from reportgen.result.fitted import Refit, RefitKind
from reportgen.sections.content import Content
from reportgen.sections.shared.interpretation import Interpretation
from reportgen.sections.shared.verdicts import Verdict

if TYPE_CHECKING:
    from reportgen.sections.report import Report

# `mixed` components trade places or blend.
Outcome = Literal["same", "similar", "mixed", "changed"]

# Lorenzo-Seva and ten Berge's (2006) bars for "equal" and "fairly similar".
_SAME, _SIMILAR = 0.95, 0.85
# A share that moves this much changes the headline, even if the rows keep their places.
_LARGE_CHANGE_OF_SHARE = 0.15
# These are expected to give other components, which is why they were not chosen.
_ONLY_FOR_COMPARISON = ("unscaled", "plain")


@frozen
class Robustness:
    """`affected` names the components that moved. `agreement` is the lowest correlation between old and new scores,
    and `joint_agreement` that of the old with the best blend of the new.
    """

    kind: RefitKind
    count: int
    outcome: Outcome
    affected: Sequence[str]
    agreement: float
    joint_agreement: float
    shares: Floats
    shares_change: bool

    @property
    def holds(self) -> bool:
        return self.outcome in ("same", "similar")


def robustness_of(result: Result, verdicts: Sequence[Verdict], themes: Sequence[Interpretation]) -> list[Robustness]:
    told_alone = {theme.names[0] for theme in themes if not theme.names[1:]}
    ties = [() if verdict.name in told_alone else verdict.tied_with for verdict in verdicts]
    return [_judged(result, refit, ties) for refit in result.refits()]


def _judged(result: Result, refit: Refit, ties: Sequence[Sequence[str]]) -> Robustness:
    """`ties` names, for each component, those that it is read together with."""
    direct, spanned = refit.agreement.direct, refit.agreement.spanned
    names = result.components.names(len(direct))
    # Tied components may turn within their plane without anything having changed.
    tied = [any(name in names for name in others) for others in ties[: len(direct)]]
    agreement = np.round(np.where(tied, spanned, direct), 2)
    moved = agreement < _SIMILAR
    outcome: Outcome
    if (np.round(spanned, 2) < _SIMILAR).any():
        outcome = "changed"
    elif moved.any():
        outcome = "mixed"
    elif agreement.min() < _SAME:
        outcome = "similar"
    else:
        outcome = "same"
    affected = moved if moved.any() else agreement < _SAME
    return Robustness(
        kind=refit.kind,
        count=refit.count,
        outcome=outcome,
        affected=[names[index] for index in np.flatnonzero(affected)],
        agreement=float(agreement.min()),
        joint_agreement=float(np.round(spanned, 2).min()),
        shares=refit.shares,
        shares_change=bool(abs(refit.shares[0] - result.components.shares[0]) > _LARGE_CHANGE_OF_SHARE),
    )


def build(report: Report) -> Content | None:
    checks = report.robustness
    if not report.contents.insists_on("robustness"):
        checks = [check for check in checks if check.kind not in _ONLY_FOR_COMPARISON]
        if all(check.holds and not check.shares_change for check in checks):
            return None
    return Content(checks) if checks else None
