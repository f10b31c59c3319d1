"""Which values keep a new row from fitting an earlier result."""

import math
from typing import Any

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.frozen import frozen
from reportgen.preparing.recipe import Recipe
from reportgen.preparing.steps.changes import Changes
from reportgen.result.earlier import Earlier
from reportgen.result.placement import Extreme, Misfit, OddValue

# A sentence has room for so many values.
_MOST_VALUES = 3
# A value that does less than this part of what the first one does is not named.
_LEAST_PART = 1 / 4
_NEARLY_AS_ODD = 2 / 3


@frozen
class Explainer:
    """A limit that does not exist is infinite."""

    earlier: Earlier
    t2_limit: float
    q_limit: float
    recipe: Recipe

    def explain(self, label: str, scaled: Floats, gaps: Flags, own: Floats) -> Misfit:
        """`scaled` is the row as fitted, with its `gaps` filled, and `own` has its values in the table's units."""
        t2, q = self._distances(scaled, gaps)
        odd, mended = self._mended(scaled, gaps) if q > self.q_limit else ([], scaled)
        t2_left, q_left = self._distances(mended, gaps)
        surprises = [self._value(index, scaled, mended, own) for index in odd]
        extreme = self._extreme(scaled, gaps, own) if min(t2, t2_left) > self.t2_limit else None
        strays = [] if surprises or extreme else self._strays(scaled, gaps, own)
        return Misfit(label, t2, q, surprises, more=q_left > self.q_limit, extreme=extreme, strays=strays)

    @property
    def _average(self) -> Floats:
        projection = self.earlier.projection
        return (self.earlier.means - projection.center) / projection.scale

    def _strays(self, scaled: Floats, gaps: Flags, own: Floats) -> list[OddValue]:
        over = np.where(gaps, 0, self.earlier.bounds.excess(scaled))
        farthest = np.argsort(-over)[:_MOST_VALUES]
        return [self._value(index, scaled, self._average, own) for index in farthest if over[index] > 1]

    def _distances(self, scaled: Floats, gaps: Flags) -> tuple[float, float]:
        t2, q = self.earlier.spread.distances(scaled[None], gaps[None])
        return float(t2[0]), float(q[0])

    def _mended(self, scaled: Floats, gaps: Flags) -> tuple[list[int], Floats]:
        """The few values whose change would bring the row nearest to fitting, and the row once they are changed.

        The largest residual is often not the odd value, which drags the others' expectations with it. So each value is
        set free in turn, and the sum of the two distances, each over its limit, is made least.
        """
        spread, q_limit = self.earlier.spread, self.q_limit
        weights = spread.weights
        # That sum is a quadratic form, with the matrix I / q_limit + weights @ diag(pulls) @ weights.T.
        along = 1 / spread.sd**2 / self.t2_limit
        pulls = along - 1 / q_limit
        diagonal = 1 / q_limit + weights**2 @ pulls
        chosen: list[int] = []
        mended, first_gain = scaled.copy(), 0.0
        while len(chosen) < _MOST_VALUES:
            slopes = mended / q_limit + weights @ (pulls * (mended @ weights) - along * spread.means)
            gains = np.where(gaps, 0, slopes**2 / np.maximum(diagonal, np.finfo(float).tiny))
            gains[chosen] = 0
            first_gain = first_gain or float(gains.max())
            # Even once the row fits, a value that is nearly as odd as the first must not go unnamed.
            fits = self._distances(mended, gaps)[1] <= q_limit
            if gains.max() <= (_NEARLY_AS_ODD if fits else _LEAST_PART) ** 2 * first_gain:
                break
            chosen.append(int(gains.argmax()))
            block = np.eye(len(chosen)) / q_limit + weights[chosen] * pulls @ weights[chosen].T
            mended[chosen] -= np.linalg.lstsq(block, slopes[chosen])[0]
        return chosen, mended

    def _extreme(self, scaled: Floats, gaps: Flags, own: Floats) -> Extreme:
        components, average = self.earlier.components, self._average
        scores = components.standard_scores(scaled)
        component = int(np.abs(scores).argmax())
        parts = np.where(gaps, 0, (scaled - average) * components.scorer[:, component] * np.sign(scores[component]))
        leading = [index for index in np.argsort(-parts)[:_MOST_VALUES] if parts[index] > _LEAST_PART * parts.max()]
        values = [self._value(each, scaled, average, own) for each in leading]
        return Extreme(component, float(scores[component]), values)

    def _value(self, index: int, scaled: Floats, expected: Floats, own: Floats) -> OddValue:
        earlier, projection = self.earlier, self.earlier.projection
        unscaled = float(expected[index] * projection.scale[index] + projection.center[index])
        # A straight line can expect less than nothing of an amount.
        impossible = unscaled < 0 <= projection.imputer.low[index] < projection.imputer.high[index]
        name, value = earlier.variables[index], float(own[index])
        known = name not in self.recipe.rescaled or name in self._ways
        high = bool(scaled[index] > expected[index])
        rounded = _rounded(unscaled, value) if known and not impossible else None
        return OddValue(earlier.shown_variables[index], value, rounded, high, self._ways.get(name))

    @property
    def _ways(self) -> dict[str, Any]:
        """The series whose changes are fitted as they stand. The table holds those in place of their levels."""
        last = self.recipe.steps[-1] if self.recipe.steps else None
        return dict(last.ways) if isinstance(last, Changes) else {}


def _rounded(expected: float, value: float) -> float:
    """To two digits of the difference, which is all that an expectation is good for, or else of itself."""
    size = min(abs(value - expected), abs(expected) or np.inf)
    return round(expected, 1 - math.floor(math.log10(size))) if size else expected
