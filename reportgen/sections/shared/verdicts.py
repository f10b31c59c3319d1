"""How far each component can be trusted."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.pca.count.counting import Decision
from reportgen.pca.resampling.bootstrap import near_ties
from reportgen.result import Result
from reportgen.result.components import Spectrum
from reportgen.sections.shared.estimates import rests_on_estimates
from reportgen.sections.shared.influence import Driver, flagged_rows, heaviest_rows
from reportgen.sections.shared.rotation import Doubt, Rotation

Grade = Literal["firm", "tentative", "chance"]

# Lorenzo-Seva and ten Berge (2006) find components "fairly similar" from this congruence up.
STEADY = 0.85
# Within this factor of its limit, another seed could decide a component the other way.
NARROW = 1.03
# In normal data an eighth of the rows hold half of a component. One row in 25 is too few.
_ROWS_PER_CARRIER = 25
# In a smaller table, one row often holds half by chance.
_LEAST_ROWS_FOR_CARRIERS = 8
# Fewer rows have too few different resamples to show anything, so whichever of them hold half are too few.
_LEAST_ROWS_TO_BE_FIRM = 5
# Unusual rows make a component if they hold this part of it, and this many times their share of the rows.
_MADE_BY_UNUSUAL, _TIMES_FAIR_SHARE = 0.25, 3


@frozen
class Footing:
    """What a component rests on, if that is too little.

    `few_rows` is how many rows hold half of its variance, if they are too few, and else 0. `unusual_part` is likewise
    the part of it that unusual rows hold, if that is too much. The `drivers` are the heaviest of either.
    It is `estimated` if much of it comes from cells that were made up.
    """

    name: str
    few_rows: int
    unusual_part: float
    drivers: Sequence[Driver]
    estimated: bool


@frozen
class Verdict(Footing):
    """`interval` is the 95% range of the share. `tied_with` names the neighbours that it cannot be told from.

    `decided` says what settled the count for it.
    `borne_out` is False if the table was tested in another form, and the patterns that passed there are not this one.
    `of_rotation` is the doubt, if any, that only a rotated component can have. `is_trend` says that it rests mostly
    on the levels of series that wander.
    """

    index: int
    share: float
    interval: tuple[float, float]
    beats_chance: bool
    narrowly: bool
    tied_with: Sequence[str]
    congruence: float
    borne_out: bool
    decided: Decision
    of_rotation: Doubt | None
    is_trend: bool

    @property
    def steady(self) -> bool:
        return round(self.congruence, 2) >= STEADY

    @property
    def grade(self) -> Grade:
        if not self.beats_chance:
            return "chance"
        on_little = self.few_rows or self.unusual_part or self.estimated or self.is_trend
        has_doubts = self.narrowly or self.tied_with or self.of_rotation or on_little
        return "tentative" if has_doubts or not (self.steady and self.borne_out) else "firm"


def verdicts_of(result: Result, rotation: Rotation | None) -> list[Verdict]:
    """One for each judged component."""
    components, spectrum, stability = result.components, result.spectrum, result.stability()
    if stability is None:
        return []
    # A rotation settles the directions that a tie leaves open.
    ties = near_ties(spectrum.eigenvalues, result.dependence.worth) & (rotation is None)
    shares, resamples = components.shares[: components.judged], stability.resamples
    # Resampling pushes leading shares up. Centring the range on the estimate takes that bias out.
    low, middle, high = np.percentile(resamples.shares if resamples else [shares], [2.5, 50, 97.5], axis=0)
    intervals = np.clip([shares + low - middle, shares + high - middle], 0, 1)
    # No component holds nothing. Among very few rows, a range that would say so is shrunk in proportion instead.
    intervals[0] = np.where(intervals[0] > 0, intervals[0], shares * low / np.maximum(middle, 1e-300))
    congruence = np.median(resamples.congruence, axis=0) if resamples else np.full(len(shares), np.nan)
    verdicts = []
    for index in range(components.judged):
        neighbours = [other for other in (index - 1, index + 1) if other >= 0 and ties[min(index, other)]]
        verdict = Verdict(
            **vars(footing_of(result, index)),
            index=index,
            share=float(shares[index]),
            interval=(float(intervals[0, index]), float(intervals[1, index])),
            beats_chance=index < spectrum.recommended,
            narrowly=rotation is None and _passed_narrowly(spectrum, index),
            tied_with=[components.name(other) for other in neighbours],
            congruence=float(congruence[index]),
            borne_out=rotation is not None or _borne_out(result, index),
            decided=spectrum.decided(index),
            of_rotation=rotation.components[index].doubt if rotation else None,
            is_trend=_is_trend(result, index),
        )
        verdicts.append(verdict)
    return verdicts


def footing_of(result: Result, index: int) -> Footing:
    """Of any scored component, judged or not. If none was kept, no row has been weighed."""
    if (stability := result.stability()) is None:
        return Footing(result.components.name(index), 0, 0.0, [], rests_on_estimates(result, index))
    few_rows = _rows_holding_half(stability.heaviest[index], result.rows)
    unusual_part = _part_of_unusual_rows(result, float(stability.held_by_flagged[index]))
    drivers = flagged_rows(result, index) if unusual_part and not few_rows else heaviest_rows(result, index, few_rows)
    return Footing(result.components.name(index), few_rows, unusual_part, drivers, rests_on_estimates(result, index))


def _passed_narrowly(spectrum: Spectrum, index: int) -> bool:
    count = spectrum.count
    # An uncentred fit has a component more than was tested, so its tests do not line up.
    if index >= count.recommended or count.recommended != spectrum.recommended:
        return False
    return bool(count.tested[index] < NARROW * count.limits[index])


def _borne_out(result: Result, index: int) -> bool:
    spectrum = result.spectrum
    passed = spectrum.count.axes
    # Weights on log-ratios, or those of an uncentred fit, are of another kind and cannot be compared.
    comparable = result.settings.center and "log_ratios" not in spectrum.count.allowances
    if passed is None or index >= spectrum.recommended or not comparable:
        return True
    return bool(np.linalg.norm(result.components.weights[:, index] @ passed) >= STEADY)


def _is_trend(result: Result, index: int) -> bool:
    squares = result.components.weights[:, index] ** 2
    return bool(2 * squares[list(result.dependence.wandering)].sum() > squares.sum())


def _part_of_unusual_rows(result: Result, part: float) -> float:
    fair_share = result.outliers().count / result.rows
    return min(part, 1) if part >= max(_MADE_BY_UNUSUAL, _TIMES_FAIR_SHARE * fair_share) else 0.0


def _rows_holding_half(heaviest: Floats, rows: int) -> int:
    needed = int(np.searchsorted(np.cumsum(heaviest), 0.5)) + 1
    if rows < _LEAST_ROWS_TO_BE_FIRM:
        return needed
    too_few = min(max(rows // _ROWS_PER_CARRIER, 1), len(heaviest))
    return needed if rows >= _LEAST_ROWS_FOR_CARRIERS and needed <= too_few else 0
