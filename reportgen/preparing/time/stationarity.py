"""Which series wander, and whether they move by amounts or in proportion to their level."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.axis_names import positions_in
from reportgen.frozen import frozen
from reportgen.pca.matching import unit_columns
from reportgen.preparing.time.timeline import Timeline
from reportgen.table.table import Table

Way = Literal["changes", "returns"]

# The 1% point of Dickey and Fuller's t statistic with a constant, in a long series. It is strict because taking
# changes needlessly costs little, while the levels of wandering series show patterns that are not there.
_RETURNS_TO_ITS_MEAN = -3.43
# The test's lags grow as the cube root of the length, up to a year of months.
_MOST_LAGS = 12
# A short series passes that test for lack of power, so it must also resemble its previous values this much.
_PERSISTENT = 0.5
# Series keep their levels beside others that do not only if they are this much less persistent. Treating similar
# series differently would split a pattern that they share.
_CLEARLY_LESS_PERSISTENT = 0.4
# One wandering series makes no false correlation.
_LEAST_WANDERING = 2
# Of similar series, some fail the test by chance. They all count as wandering if this share does.
_SHARE_WANDERING = 1 / 3
# In log-likelihood: what proportional moves must gain over moves by amounts, or may lose if the names suggest prices.
_CLEAR_GAIN, _BEARABLE_LOSS = 1.0, -5.0
# A step is a crash or a slip if it is so many times this quantile of the steps: five standard deviations, if normal.
_JUMP, _ORDINARY = 3, 0.9
# So many steps after it may be its rebound, which is no return to a mean.
_REBOUND = 5
# Letter case must decide nothing, so the longer words are also found where a name runs them together.
_RATE = re.compile(r"%|yield|spread|percent|inflation|unemployment|temperature|(?:rates?|pct|temp)(?![a-z])")
_PRICE = re.compile(r"price|clos(?:e|ing)|index|stock|(?:usd|eur|gbp)(?![a-z])|(?<![a-z])(?:adj|fx|nav)(?![a-z])")
_TICKER = re.compile(r"\^[a-z]+|[a-z]{2,4}|[a-z]{1,6}(?:=[a-z]|[.-][a-z]{1,2})")


@frozen
class Series:
    """Pairs of consecutive rows: `now` and `before` have shape (pairs, variables), in order of time."""

    names: Sequence[str]
    now: Floats
    before: Floats

    @staticmethod
    def of(table: Table, values: Floats, names: Sequence[str], timeline: Timeline) -> "Series":
        """`values` are those of the table's head, which is long enough to show how its series behave."""
        pairs = timeline.pairs(table.head, table.names, np.asarray(~np.isnan(values).all(axis=1)))
        return Series(names, values[pairs.now], values[pairs.before])

    @cached_property
    def persistence(self) -> Floats:
        """Each series' correlation with its previous value."""
        now, before = _centred(self.now, self._calm), _centred(self.before, self._calm)
        return np.asarray(np.sum(unit_columns(now) * unit_columns(before), axis=0))

    @cached_property
    def _known(self) -> Flags:
        return ~np.isnan(self.now - self.before)

    @cached_property
    def _calm(self) -> Flags:
        """The known steps but for jumps and their rebounds. In a short series, one jump can outweigh all else."""
        sizes = np.where(self._known, np.abs(self.now - self.before), np.inf)
        places = (_ORDINARY * np.maximum(self._known.sum(axis=0) - 1, 0)).astype(int)
        ordinary = np.take_along_axis(np.sort(sizes, axis=0), places[None], axis=0)
        # A series that seldom moves has nothing but jumps to go by.
        jumps = np.cumsum(self._known & (sizes > _JUMP * ordinary) & (ordinary > 0), axis=0)
        earlier_jumps = np.pad(jumps, ((1 + _REBOUND, 0), (0, 0)))[: len(jumps)]
        return np.asarray(self._known & (jumps == earlier_jumps))

    @cached_property
    def clockwork(self) -> Flags:
        """The series that rise by the same amount in every row, as time itself does."""
        steps = np.abs(_centred(self.now - self.before, self._known)).max(axis=0)
        return np.asarray(steps <= 1e-9 * np.fmax.reduce(np.abs(self.now), initial=0))

    def ways(self) -> dict[str, Way]:
        """How to take the wandering out of those series that need it."""
        if len(self.now) < 2:
            return {}
        wanders = (self.persistence > _PERSISTENT) & (self._dickey_fuller() > _RETURNS_TO_ITS_MEAN) & ~self.clockwork
        if np.count_nonzero(wanders) < _LEAST_WANDERING:
            return {}
        alike = (self.persistence > np.median(self.persistence[wanders]) - _CLEARLY_LESS_PERSISTENT) & ~self.clockwork
        if np.count_nonzero(wanders) < _SHARE_WANDERING * np.count_nonzero(alike):
            return {}
        chosen = np.flatnonzero(alike)
        proportional = self._proportional(chosen)
        return {self.names[slot]: "returns" if slot in proportional else "changes" for slot in chosen.tolist()}

    def _proportional(self, chosen: np.ndarray) -> set[int]:
        """Positive series are judged together, since one alone rarely ranges widely enough to tell."""
        # Series along an axis, such as yields by maturity, are compared in their own unit.
        if positions_in(self.names) is not None:
            return set()
        positive = np.fmin.reduce(np.fmin(self.now, self.before)) > 0
        slots = [slot for slot in chosen.tolist() if positive[slot] and not _is_rate(self.names[slot])]
        if not slots:
            return set()
        now, before = self.now[:, slots], self.before[:, slots]
        known = self._known[:, slots]
        # The likelihoods of Laplace steps, which a few crashes do not sway.
        by_amounts = np.log(np.abs(_centred(now - before, known)).sum(axis=0))
        in_proportion = np.log(np.abs(_centred(np.log(now / before), known)).sum(axis=0) + np.finfo(float).tiny)
        gain = np.sum(known.sum(axis=0) * (by_amounts - in_proportion) - np.log(np.where(known, before, 1)).sum(axis=0))
        named_as_prices = np.mean([_is_price(self.names[slot]) for slot in slots]) > 0.5
        return set(slots) if gain > (_BEARABLE_LOSS if named_as_prices else _CLEAR_GAIN) else set()

    def _dickey_fuller(self) -> Floats:
        """The t statistic of the previous level, in a regression of the change on it and on the last few changes."""
        changes, levels = (unit_columns(_centred(each, self._calm)).T for each in (self.now - self.before, self.before))
        rows = changes.shape[1]
        lags = min(_MOST_LAGS, int(np.cbrt(rows)) // 2)
        terms = np.stack([levels[:, lags:], *(changes[:, lags - lag : rows - lag] for lag in range(1, lags + 1))], 1)
        aims = changes[:, lags:, None]
        inverse = np.linalg.pinv(terms @ terms.mT, hermitian=True)
        slopes = inverse @ (terms @ aims)
        noise = np.sum((aims - terms.mT @ slopes) ** 2, axis=(1, 2)) / max(rows - 2 * lags - 2, 1)
        return np.asarray(slopes[:, 0, 0] / np.maximum(np.sqrt(noise * inverse[:, 0, 0]), 1e-12))


def _centred(values: Floats, counted: Flags) -> Floats:
    """With 0 for the pairs that are not counted."""
    means = np.where(counted, values, 0).sum(axis=0) / np.maximum(counted.sum(axis=0), 1)
    return np.where(counted, values - means, 0)


def _is_rate(name: str) -> bool:
    return bool(_RATE.search(name.casefold()))


def _is_price(name: str) -> bool:
    return bool(_TICKER.fullmatch(name.casefold()) or _PRICE.search(name.casefold()))
