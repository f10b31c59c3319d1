"""Rank the rows on the first component."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from reportgen.analysis.fitting.model import Model
from reportgen.analysis.naming import distinct_labels
from reportgen.analysis.panels import RowNamer, row_namer
from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.resampling.loadings import resampled_loadings, resampled_masses
from reportgen.pca.resampling.ranks import FIFTHS, ResampledRanks, SortedScores, settled
from reportgen.pca.resampling.refitting import refit
from reportgen.randomness import generator
from reportgen.result.ranking import Hinge, Period, RankedRows, Ranking
from reportgen.table.table import Chunk

# Half as many resamples are drawn of a table with more cells than this.
_DRAWS, _SMALL_TABLE = 200, 100_000
# Ranks move against so many rivals: every row at either end, where ranks are read one by one, and a sample between.
_RIVALS_PER_END, _RIVALS_BETWEEN = 250, 4500
# So many rows, times the resamples, are ranked in memory at a time.
_BATCH = 50_000
# A value is extreme if it lies this many of the other rows' standard deviations from their mean.
_EXTREME = 5
# It decides a rank if the row would otherwise stand at least so many places away, and this share of all.
_LEAST_MOVE, _LEAST_SHARE_MOVED = 3, 0.01
# Each takes a fit, and no reader would go through more.
_MOST_TRIED = 20
# A period is full if it has this share of the rows of the largest. The last year is often still coming in.
_FULL_PERIOD = 0.8


@frozen
class Ranker:
    model: Model

    def summary(self) -> Ranking:
        model, rivals = self.model, self._rivals
        fifths = self._sorted.fifths(settled(model.scaled_sample @ self._scorer))
        belongs = fifths == np.arange(1, FIFTHS + 1)[:, None]
        masses = belongs * (1.0 if model.sample.weights is None else model.sample.weights)
        values = model.prepared.in_own_units(model.sample.chunk)
        known, counted = masses @ ~np.isnan(values), belongs * 1.0 @ ~np.isnan(values)
        positions = _rival_positions(self._order)
        best, worst = rivals.ranges(rivals.rows, self._sorted.ranks(self._scores[positions]))
        weights = 1.0 if self._weights is None else self._weights[positions]
        return Ranking(
            correlations=self._correlations(),
            sizes=np.bincount(self._sorted.fifths(self._sorted.scores), minlength=FIFTHS + 1)[1:],
            profiles=masses @ np.nan_to_num(values) / np.where(known > 0, known, np.nan),
            profiled_rows=len(values),
            least_profiled=int(counted[counted > 0].min()),
            keeping_their_fifth=rivals.keeping_their_fifth(rivals.counts * weights),
            typical_range=float(np.median((worst - best + 1)[rivals.counts == rivals.counts.max()])),
            resamples=rivals.scorers.shape[1] - 1,
        )

    def _correlations(self) -> Floats:
        """Estimates for the gaps can make a tie that the observed cells lack, above all in extreme rows."""
        model = self.model
        if not model.observed:
            return np.asarray(model.axes.correlations[:, 0])
        return model.observed_ties(model.scaled_sample @ self._scorer[:, None])[:, 0]

    def ends(self, most: int) -> RankedRows:
        """At most so many rows from either end, highest first."""
        return self._highest_first(_ends(self._order, most), self._sorted, self._rivals)

    def latest_period(self, most: int) -> Period | None:
        """Likewise among the rows of a panel's latest full period."""
        if (periods := self._periods) is None:
            return None
        firsts = np.sort(periods.arg_unique().to_numpy()).astype(np.int64)
        times = self._name.courses(self.model.prepared.table.take(firsts)).times
        sizes = periods.unique_counts().to_numpy() * ~np.isnan(times)
        latest = int(np.nanargmax(np.where(sizes >= _FULL_PERIOD * sizes.max(), times, np.nan)))
        name = periods[int(firsts[latest])]
        order = self._order[(periods == name).to_numpy()[self._order]]
        among = SortedScores.of(self._scores[order], None)
        ends = self._highest_first(_ends(order, most), among, self._rivals_among(order))
        subjects = [label.replace(f", {name}", "", 1) for label in ends.labels]
        assert self._name.who is not None, "a panel has subjects"
        return Period(
            name,
            self.model.prepared.table.names[self._name.who],
            len(order),
            bool(times[latest] == np.nanmax(times)),
            replace(ends, labels=subjects),
        )

    def _highest_first(self, positions: Ints, among: SortedScores, rivals: ResampledRanks) -> RankedRows:
        chunk, order = self.model.prepared.table.take(positions), np.argsort(-self._scores[positions], kind="stable")
        found = self._ranked(chunk.rows(order), positions[order], among, rivals)
        return replace(found, labels=distinct_labels(list(found.labels), chunk.row_numbers[order].tolist()))

    def hinges(self) -> list[Hinge]:
        """Among the rows at either end, which in a short table are all. Those nearest to an end come first."""
        model, positions = self.model, _ends(self._order, _RIVALS_PER_END)
        chunk, fit, rows = model.prepared.table.take(positions), model.fit, model.fit.moments.rows
        scaled, values = model.scaled(chunk), model.prepared.in_own_units(chunk)
        squares = (scaled - fit.scaled(fit.moments.mean.copy())) ** 2 / np.maximum(fit.variances, 1e-300)
        is_extreme = squares > _EXTREME**2 * (1 - squares * rows / (rows - 1) ** 2) * (1 - 1 / rows)
        pulls = (scaled - np.median(model.scaled_sample, axis=0)) * self._scorer * (is_extreme & ~np.isnan(values))
        ranks, found = self._sorted.ranks(self._scores[positions]), []
        labels = distinct_labels(self._name(chunk).to_list(), chunk.row_numbers.tolist())
        outside_in = np.argsort(np.minimum(ranks, rows + 1 - ranks), kind="stable")
        for row in outside_in[pulls[outside_in].any(axis=1)][:_MOST_TRIED].tolist():
            variable = int(np.abs(pulls[row]).argmax())
            otherwise = self._rank_at_median(int(positions[row]), variable, pulls[row, variable])
            if abs(otherwise - ranks[row]) >= max(_LEAST_MOVE, _LEAST_SHARE_MOVED * rows):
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
        in_period = self._ranks_in_period()
        for chunk in self.model.prepared.table.map(lambda chunk: chunk, "Ranking"):
            for start in range(0, len(chunk), _BATCH):
                rows = np.arange(start, min(start + _BATCH, len(chunk)))
                found = self._ranked(chunk.rows(rows), chunk.start + rows, self._sorted, self._rivals)
                yield found if in_period is None else replace(found, in_period=in_period[chunk.start + rows])

    def _ranked(self, chunk: Chunk, positions: Ints, among: SortedScores, rivals: ResampledRanks) -> RankedRows:
        scores, whole = self._scores[positions], self._sorted
        ranks = among.ranks(scores)
        best, worst = rivals.ranges(self.model.scaled(chunk), ranks)
        estimated = np.isnan(self.model.prepared.encode(chunk)) @ self._scorer**2 / (self._scorer @ self._scorer)
        labels = self._name(chunk).to_list()
        return RankedRows(labels, ranks, whole.index(scores), whole.fifths(scores), best, worst, estimated)

    def _ranks_in_period(self) -> Ints | None:
        if self._periods is None:
            return None
        rows = pl.DataFrame({"period": self._periods, "score": self._scores})
        ranks = rows.select(pl.col("score").rank("min", descending=True).over("period"))
        return ranks.to_series().to_numpy().astype(np.int64)

    @cached_property
    def _name(self) -> RowNamer:
        return row_namer(self.model)

    @cached_property
    def _periods(self) -> pl.Series | None:
        name = self._name
        return pl.concat(self.model.prepared.table.map(name.periods, "Ranking")) if name.has_periods else None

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

    @cached_property
    def _rivals(self) -> ResampledRanks:
        return self._rivals_among(self._order)

    def _rivals_among(self, order: Ints) -> ResampledRanks:
        """`order` has the positions of the rows that compete, from the lowest to the highest."""
        model, positions = self.model, _rival_positions(order)
        at_an_end = np.isin(positions, _ends(order, _RIVALS_PER_END))
        each_between = (len(order) - at_an_end.sum()) / max(np.count_nonzero(~at_an_end), 1)
        rows = model.scaled(model.prepared.table.take(positions))
        return ResampledRanks(rows, np.where(at_an_end, 1.0, each_between), self._scorers)

    @cached_property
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


def _ends(order: Ints, most: int) -> Ints:
    return np.union1d(order[:most], order[-most:])


def _rival_positions(order: Ints) -> Ints:
    """Those between the ends are evenly spaced in rank, and so do not depend on the table's order."""
    between = order[_RIVALS_PER_END:-_RIVALS_PER_END]
    chosen = np.linspace(0, len(between) - 1, min(len(between), _RIVALS_BETWEEN)).round().astype(int)
    return np.union1d(_ends(order, _RIVALS_PER_END), between[chosen])
