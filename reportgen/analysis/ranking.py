"""Rank the rows on the first component."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.analysis.fitting.model import Model
from reportgen.analysis.naming import distinct_labels
from reportgen.arrays import Floats, Ints
from reportgen.pca.resampling.loadings import resampled_loadings, resampled_masses
from reportgen.pca.resampling.ranks import FIFTHS, ResampledRanks, SortedScores, settled
from reportgen.pca.resampling.refitting import refit
from reportgen.preparing.labels import labels_of
from reportgen.randomness import generator
from reportgen.result.ranking import Hinge, RankedRows, Ranking
from reportgen.table.table import Chunk

# Half as many resamples are drawn of a table with more cells than this.
_DRAWS, _SMALL_TABLE = 200, 100_000
# Ranks move against so many rivals: every row at either end, where ranks are read one by one, and a sample between.
_RIVALS_PER_END, _RIVALS_BETWEEN = 250, 4500
# So many rows, times the resamples, are ranked in memory at a time.
_BATCH = 50_000
# A value is extreme if it lies this many of the other rows' standard deviations from their mean.
_EXTREME = 5
# It decides a rank if the row would otherwise stand at least so many places away.
_LEAST_MOVE = 3
# Each takes a fit, and no reader would go through more.
_MOST_TRIED = 20


@dataclass(frozen=True)
class Ranker:
    model: Model

    def summary(self) -> Ranking:
        model, rivals = self.model, self._rivals
        fifths = self._sorted.fifths(settled(model.scaled_sample @ self._scorer))
        belongs = fifths == np.arange(1, FIFTHS + 1)[:, None]
        masses = belongs * (1.0 if model.sample.weights is None else model.sample.weights)
        values = model.prepared.in_own_units(model.sample.chunk)
        known, counted = masses @ ~np.isnan(values), belongs * 1.0 @ ~np.isnan(values)
        positions = self._rival_positions
        best, worst = rivals.ranges(rivals.rows, self._sorted.ranks(self._scores[positions]))
        weights = 1.0 if self._weights is None else self._weights[positions]
        return Ranking(
            sizes=np.bincount(self._sorted.fifths(self._sorted.scores), minlength=FIFTHS + 1)[1:],
            profiles=masses @ np.nan_to_num(values) / np.where(known > 0, known, np.nan),
            profiled_rows=len(values),
            least_profiled=int(counted[counted > 0].min()),
            keeping_their_fifth=rivals.keeping_their_fifth(rivals.counts * weights),
            typical_range=float(np.median((worst - best + 1)[rivals.counts == rivals.counts.max()])),
            resamples=rivals.scorers.shape[1] - 1,
        )

    def ends(self, most: int) -> RankedRows:
        """At most so many rows from either end, highest first."""
        positions = self._ends(most)
        chunk = self.model.prepared.table.take(positions)
        found, order = self._ranked(chunk, positions), np.argsort(-self._scores[positions], kind="stable")
        labels = distinct_labels(list(found.labels), chunk.row_numbers.tolist())
        ranks, fifths, best, worst = (each[order] for each in (found.ranks, found.fifths, found.best, found.worst))
        return RankedRows([labels[row] for row in order], ranks, found.index[order], fifths, best, worst)

    def hinges(self) -> list[Hinge]:
        """Among the rows at either end, which in a short table are all. Those nearest to an end come first."""
        model, positions = self.model, self._ends(_RIVALS_PER_END)
        chunk, fit, rows = model.prepared.table.take(positions), model.fit, model.fit.moments.rows
        scaled, values = model.scaled(chunk), model.prepared.in_own_units(chunk)
        squares = (scaled - fit.scaled(fit.moments.mean.copy())) ** 2 / np.maximum(fit.variances, 1e-300)
        is_extreme = squares > _EXTREME**2 * (1 - squares * rows / (rows - 1) ** 2) * (1 - 1 / rows)
        pulls = (scaled - np.median(model.scaled_sample, axis=0)) * self._scorer * (is_extreme & ~np.isnan(values))
        ranks, found = self._sorted.ranks(self._scores[positions]), []
        labels = distinct_labels(labels_of(chunk, model.prepared.label).to_list(), chunk.row_numbers.tolist())
        outside_in = np.argsort(np.minimum(ranks, rows + 1 - ranks), kind="stable")
        for row in outside_in[pulls[outside_in].any(axis=1)][:_MOST_TRIED].tolist():
            variable = int(np.abs(pulls[row]).argmax())
            otherwise = self._rank_at_median(int(positions[row]), variable, pulls[row, variable])
            if abs(otherwise - ranks[row]) >= _LEAST_MOVE:
                found.append(Hinge(labels[row], int(ranks[row]), variable, float(values[row, variable]), otherwise))
        return found

    def _rank_at_median(self, position: int, variable: int, pull: float) -> int:
        """A small table is fitted again. In a large one the weights hardly move, and only the `pull` is lost."""
        model = self.model
        if model.sample.values.size > _SMALL_TABLE or len(model.sample.values) < len(self._scores):
            # A row that falls is no longer among those above it.
            return int(self._sorted.ranks(self._scores[position] - pull)) - int(pull > 0)
        values = model.filled_sample.copy()
        values[position, variable] = np.nanmedian(model.sample.values[:, variable])
        weights = np.ones(len(values)) if self._weights is None else self._weights
        scores = refit(values, weights, model.fit.scaling, self._scorer[:, None]).scores[:, 0]
        scores *= np.sign(scores @ self._scores)
        return 1 + int(np.sum(scores > scores[position]))

    def listing(self) -> Iterator[RankedRows]:
        """All rows, in the table's order."""
        for chunk in self.model.prepared.table.map(lambda chunk: chunk, "Ranking"):
            for start in range(0, len(chunk), _BATCH):
                rows = np.arange(start, min(start + _BATCH, len(chunk)))
                yield self._ranked(chunk.rows(rows), chunk.start + rows)

    def _ranked(self, chunk: Chunk, positions: Ints) -> RankedRows:
        scores, in_order = self._scores[positions], self._sorted
        ranks = in_order.ranks(scores)
        best, worst = self._rivals.ranges(self.model.scaled(chunk), ranks)
        labels = labels_of(chunk, self.model.prepared.label).to_list()
        return RankedRows(labels, ranks, in_order.index(scores), in_order.fifths(scores), best, worst)

    @cached_property
    def _scorer(self) -> Floats:
        return np.asarray(self.model.axes.weights[:, 0] / np.sqrt(self.model.fit.eigenvalues[0]))

    @cached_property
    def _scores(self) -> Floats:
        scale, scorer = self.model.scaled, self._scorer
        chunks = self.model.prepared.table.map(lambda chunk: settled(scale(chunk) @ scorer), "Ranking")
        return np.concatenate(list(chunks))

    @cached_property
    def _weights(self) -> Floats | None:
        prepared = self.model.prepared
        if prepared.weight is None:
            return None
        return np.concatenate([each for each in prepared.table.map(prepared.weights, "Ranking") if each is not None])

    @cached_property
    def _sorted(self) -> SortedScores:
        return SortedScores.of(self._scores, self._weights)

    @cached_property
    def _order(self) -> Ints:
        return np.argsort(self._scores, kind="stable")

    def _ends(self, most: int) -> Ints:
        return np.union1d(self._order[:most], self._order[-most:])

    @cached_property
    def _rival_positions(self) -> Ints:
        """Those between the ends are evenly spaced in rank, and so do not depend on the table's order."""
        between = self._order[_RIVALS_PER_END:-_RIVALS_PER_END]
        chosen = np.linspace(0, len(between) - 1, min(len(between), _RIVALS_BETWEEN)).round().astype(int)
        return np.union1d(self._ends(_RIVALS_PER_END), between[chosen])

    @cached_property
    def _rivals(self) -> ResampledRanks:
        model, positions = self.model, self._rival_positions
        at_an_end = np.isin(positions, self._ends(_RIVALS_PER_END))
        each_between = (len(self._scores) - at_an_end.sum()) / max(np.count_nonzero(~at_an_end), 1)
        rows = model.scaled(model.prepared.table.take(positions))
        return ResampledRanks(rows, np.where(at_an_end, 1.0, each_between), self._scorers())

    def _scorers(self) -> Floats:
        """Each resample's own first component, whichever of the fit's it resembles. A tie thus shows in the ranks."""
        model = self.model
        draws = _DRAWS if model.scaled_sample.size <= _SMALL_TABLE else _DRAWS // 2
        units, masses = resampled_masses(model.design, draws, generator(model.options.seed, "bootstrap"))
        scorers = [self._scorer]
        for loadings, divisors in resampled_loadings(
            model.fit, 1, model.scaled_sample[units.rows], masses, units.shrink
        ):
            weights = loadings[:, 0] * (1 if loadings[:, 0] @ self._scorer >= 0 else -1)
            scorers.append(weights / divisors / max(float(weights @ weights), 1e-300))
        return np.column_stack(scorers)
