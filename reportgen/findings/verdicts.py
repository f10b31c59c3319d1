"""How far each component can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.model import component_name
from reportgen.analysis.scan import EXTREMES
from reportgen.analysis.study import Study
from reportgen.findings.naming import Names
from reportgen.pca.stability import near_ties

# Lorenzo-Seva and ten Berge (2006) find components "fairly similar" from this congruence up.
STEADY = 0.85
_NARROW = 1.03


@dataclass(frozen=True)
class Verdict:
    """`interval` is the 95% range of the share. `tied_with` names the neighbours that it cannot be told from.

    `few_rows` is how many rows hold half of its variance, if they are too few, and else 0.
    """

    index: int
    name: str
    share: float
    interval: tuple[float, float]
    beats_chance: bool
    narrowly: bool
    tied_with: Sequence[str]
    congruence: float
    few_rows: int
    few_labels: Sequence[str]

    @property
    def steady(self) -> bool:
        return round(self.congruence, 2) >= STEADY

    @property
    def grade(self) -> str:
        if not self.beats_chance:
            return "chance"
        return "firm" if self.steady and not (self.narrowly or self.tied_with or self.few_rows) else "tentative"


def verdicts_of(study: Study, names: Names) -> list[Verdict]:
    if not study.judged:
        return []
    model, resamples = study.model, study.resamples
    ties = near_ties(model.fit.eigenvalues, model.fit.moments.effective_rows)
    # Resampling pushes leading shares up. Centring the range on the estimate takes that bias out.
    low, middle, high = np.percentile(resamples.shares, [2.5, 50, 97.5], axis=0)
    shares = model.fit.shares[: study.judged]
    intervals = np.clip([shares + low - middle, shares + high - middle], 0, 1)
    congruence = np.median(resamples.congruence, axis=0)
    count, verdicts = model.count, []
    for index in range(study.judged):
        neighbours = [other for other in (index - 1, index + 1) if other >= 0 and ties[min(index, other)]]
        rows = _rows_holding_half(study, index)
        verdicts.append(
            Verdict(
                index,
                component_name(index),
                float(shares[index]),
                (float(intervals[0, index]), float(intervals[1, index])),
                index < model.recommended,
                index < count.recommended == model.recommended and count.tested[index] < _NARROW * count.limits[index],
                [component_name(other) for other in neighbours],
                float(congruence[index]),
                len(rows),
                [names.points[row] for row in rows if names.points[row]],
            )
        )
    return verdicts


def _rows_holding_half(study: Study, index: int) -> list[int]:
    """In normal data that takes an eighth of the rows. A twenty-fifth or fewer, up to five rows, is too few."""
    model, points = study.model, study.scan.points
    rows = model.fit.moments.rows
    parts = points.weights * points.scores[:, index] ** 2 / (model.fit.eigenvalues[index] * (rows - 1))
    largest = np.argsort(-parts)[: int(np.clip(rows // 25, 1, EXTREMES))]
    needed = int(np.searchsorted(np.cumsum(parts[largest]), 0.5)) + 1
    return list(largest[:needed].tolist()) if needed <= len(largest) and rows >= 8 else []
