"""Ranks on a score, and how far they move when its weights are estimated again."""

from functools import cached_property

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen

FIFTHS = 5
# Scores of variance 1 that agree to so many places differ by rounding alone.
_PLACES = 9
_RANGE = (2.5, 97.5)


def settled(scores: Floats) -> Floats:
    """Rounded, so that equal rows tie."""
    return np.round(scores, _PLACES)


@frozen
class SortedScores:
    """`scores` in ascending order. `below[i]` is the mass of the first i of them."""

    scores: Floats
    below: Floats

    @staticmethod
    def of(scores: Floats, masses: Floats | None) -> "SortedScores":
        if masses is None:
            return SortedScores(np.sort(scores), np.arange(len(scores) + 1.0))
        order = np.argsort(scores, kind="stable")
        return SortedScores(scores[order], np.append(0, np.cumsum(masses[order])))

    def above(self, scores: Floats) -> Floats:
        """The mass that lies strictly higher."""
        return np.asarray(self.below[-1] - self.below[np.searchsorted(self.scores, scores, side="right")])

    def ranks(self, scores: Floats) -> Ints:
        """1 is the highest, and tied rows share their best rank."""
        return np.asarray(len(self.scores) + 1 - np.searchsorted(self.scores, scores, side="right"))

    def fifths(self, scores: Floats) -> Ints:
        """From 1, the lowest, to 5. Tied rows go together, to the fifth that holds their middle."""
        ends = [self.below[np.searchsorted(self.scores, scores, side=side)] for side in ("left", "right")]
        fifths: Ints = (FIFTHS * np.mean(ends, axis=0) / self.below[-1]).astype(int)
        return np.minimum(fifths, FIFTHS - 1) + 1

    def index(self, scores: Floats) -> Floats:
        """From 0 at the lowest score to 100 at the highest."""
        return np.asarray(np.clip(100 * (scores - self.scores[0]) / (self.scores[-1] - self.scores[0]), 0, 100))


@frozen
class ResampledRanks:
    """Scaled `rows` that stand for the whole table, each for `counts` of its rows.

    `scorers` has shape (variables, 1 + resamples): the fitted weights, and then each resample's.
    """

    rows: Floats
    counts: Floats
    scorers: Floats

    @cached_property
    def _sorted_by_resample(self) -> list[SortedScores]:
        return [SortedScores.of(scores, self.counts) for scores in settled(self.scorers.T @ self.rows.T)]

    def ranges(self, scaled: Floats, ranks: Ints) -> Ints:
        """The best and worst rank of these rows in 95% of the resamples, shape (2, rows)."""
        above = np.array(
            [
                in_order.above(settled(scaled @ scorer))
                for in_order, scorer in zip(self._sorted_by_resample, self.scorers.T, strict=True)
            ],
            np.float32,
        )
        # Only the movement comes from the rivals, who may be a sample. The rank itself is exact.
        best, worst = np.percentile(above[1:] - above[0], _RANGE, axis=0)
        moves = np.array([np.floor(np.minimum(best, 0)), np.ceil(np.maximum(worst, 0))], int)
        return np.asarray(np.clip(ranks + moves, 1, round(self.counts.sum())))

    def keeping_their_fifth(self, masses: Floats) -> float:
        """The share of the rows that a resample leaves in their fifth, on average. `masses` weigh the `rows`."""
        fifths = np.array(
            [SortedScores.of(each, masses).fifths(each) for each in settled(self.scorers.T @ self.rows.T)]
        )
        return float(np.mean(fifths[1:] == fifths[0], axis=0) @ masses / masses.sum())
