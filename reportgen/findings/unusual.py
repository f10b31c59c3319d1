"""The flagged rows, and whether the conclusions depend on them or on other choices."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.model import component_name
from reportgen.analysis.scan import as_reference, outlier_axes
from reportgen.analysis.study import Study
from reportgen.arrays import Floats
from reportgen.findings.naming import Names
from reportgen.findings.verdicts import Verdict
from reportgen.pca.outliers import Limits, contributions

_LISTED = 8
_SAME, _SIMILAR = 0.95, 0.85


@dataclass(frozen=True)
class Cause:
    name: str
    value: float
    mean: float


@dataclass(frozen=True)
class Outlier:
    label: str
    t2: float
    q: float
    far_out: bool
    off_plane: bool
    causes: Sequence[Cause]


@dataclass(frozen=True)
class Unusual:
    """`worst` is empty in an anonymous report."""

    count: int
    limits: Limits
    worst: Sequence[Outlier]


@dataclass(frozen=True)
class Robustness:
    """`outcome` is same, similar, mixed (the components trade places or blend) or changed.

    `affected` names the components that moved; `agreement` is the lowest correlation between old and new scores.
    """

    kind: str
    count: int
    outcome: str
    affected: Sequence[str]
    agreement: float
    shares: Floats


def unusual_of(study: Study, names: Names) -> Unusual:
    model, scan = study.model, study.scan
    points, limits = scan.points, scan.limits
    rows = np.argsort(-points.excess, kind="stable")[
        : 0 if model.options.anonymous else min(_LISTED, len(scan.flagged))
    ]
    if not len(rows):
        return Unusual(len(scan.flagged), limits, [])
    chunk = model.prepared.table.take(points.positions[np.sort(rows)])
    centred = as_reference(model, model.scaled(chunk))
    values, axes = model.prepared.unlogged(chunk), outlier_axes(model)

    def outlier(row: int, slot: int) -> Outlier:
        t2, q = float(points.t2[row]), float(points.q[row])
        t2_excess, q_excess = t2 / (limits.t2 or np.inf), q / (limits.q or np.inf)
        parts = contributions(centred[slot], axes, model.reference.eigenvalues, q_excess > t2_excess)
        parts[np.isnan(values[slot])] = -np.inf
        leading = [index for index in np.argsort(-parts)[:3].tolist() if parts[index] >= parts.max() / 3]
        if max(t2_excess, q_excess) <= 1:
            leading = [scan.gross[int(points.positions[row])][0]]
        causes = [
            Cause(names.variable(index), float(values[slot, index]), float(study.margins.mean[index]))
            for index in leading
        ]
        return Outlier(names.points[row], t2, q, t2_excess > 1, q_excess > 1, causes)

    slots = np.argsort(np.argsort(rows))
    return Unusual(len(scan.flagged), limits, [outlier(row, slot) for row, slot in zip(rows, slots, strict=True)])


def robustness_of(study: Study, verdicts: Sequence[Verdict]) -> list[Robustness]:
    found = []
    for check in study.checks:
        direct, spanned = check.agreement.direct, check.agreement.spanned
        # Tied components may turn within their plane without anything having changed.
        compared = {component_name(index) for index in range(len(direct))}
        tied = np.array([bool(compared.intersection(verdict.tied_with)) for verdict in verdicts[: len(direct)]])
        agreement = np.round(np.where(tied, spanned, direct), 2)
        moved, lost = agreement < _SIMILAR, np.round(spanned, 2) < _SIMILAR
        outcome = (
            "changed" if lost.any() else "mixed" if moved.any() else "same" if agreement.min() >= _SAME else "similar"
        )
        affected = [
            component_name(index) for index in np.flatnonzero(moved if moved.any() else agreement < _SAME).tolist()
        ]
        found.append(Robustness(check.kind, check.count, outcome, affected, float(agreement.min()), check.shares))
    return found
