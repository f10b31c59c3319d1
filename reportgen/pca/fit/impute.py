"""Fill gaps by regularised iterative PCA (Josse and Husson 2012)."""

import numpy as np

from reportgen.arrays import Flags, Floats, distinct_rows
from reportgen.frozen import frozen
from reportgen.options import LEAST_ANONYMOUS
from reportgen.pca.fit.leading import leading_components
from reportgen.pca.fit.stacked_systems import inverses, solved

_MOST_ROUNDS = 50
# Few values of a bell-shaped variable lie more standard deviations than this from its mean.
FARTHEST = 3.5
_SETTLED = 1e-3
# A batch of rows stays in the processor's cache, unless they are very long.
_BATCH_CELLS, _LEAST_BATCH_ROWS = 100_000, 32
# With this many components, and rows to each pattern of gaps, it pays to find the patterns and solve each once.
_LEAST_SHARED_RANK, _ROWS_PER_PATTERN = 7, 30
# A bound that would be some row's own value is drawn in to whole steps from the mean, in standard deviations.
_BOUND_STEP, _MOST_BOUND_STEPS = 0.25, 16


@frozen
class Imputer:
    """A low-rank model of the standardised variables. With no components it fills in the means.

    `shrinkage` is (λ − σ²)/λ for each component: the part of its variance that is not noise. Filled values
    stay between `low` and `high`.
    """

    mean: Floats
    sd: Floats
    vectors: Floats
    shrinkage: Floats
    low: Floats
    high: Floats

    def fill(self, values: Floats) -> Floats:
        """Fill the gaps of `values` in place, each row with the point at which iterating the model would settle.

        That point solves (I − VₘᵀVₘD)t = Vₒᵀxₒ for the scores t, where m are the row's gaps and o its other cells.
        """
        gaps = np.isnan(values)
        holed = np.flatnonzero(gaps.any(axis=1))
        rank = len(self.shrinkage)
        if not rank or not len(holed):
            np.copyto(values, self.mean, where=gaps)
            return values
        shrunk = self.vectors * self.shrinkage
        products = np.einsum("ji,jk->jik", self.vectors, shrunk).reshape(len(shrunk), -1)
        step = max(_LEAST_BATCH_ROWS, _BATCH_CELLS // max(values.shape[1], rank**2))
        for rows in np.split(holed, range(step, len(holed), step)):
            standard, holes = values[rows], gaps[rows]
            cells = np.flatnonzero(holes)
            slots, columns = np.divmod(cells, values.shape[1])
            standard -= self.mean
            standard /= self.sd
            # One extreme cell must not send the estimates of its whole row off the scale.
            np.clip(standard, -FARTHEST, FARTHEST, out=standard)
            standard[slots, columns] = 0
            scores = _settled_scores(products, holes, self.vectors.T @ standard.T)
            estimates = (scores.T @ (shrunk.T * self.sd)).take(cells) + self.mean[columns]
            values[rows[slots], columns] = np.clip(estimates, self.low[columns], self.high[columns])
        return values


def _settled_scores(products: Floats, holes: Flags, start: Floats) -> Floats:
    """Shape (components, rows), like the scores at the `start`. Rows with the same `holes` share one system."""
    rank = len(start)

    def systems_for(rows: Flags) -> Floats:
        systems: Floats = (-products.T @ rows.astype(float).T).reshape(rank, rank, -1)
        systems[range(rank), range(rank)] += 1
        return systems

    if rank >= _LEAST_SHARED_RANK:
        firsts, patterns = distinct_rows(holes)
        if len(firsts) * _ROWS_PER_PATTERN <= len(holes):
            scores = np.empty_like(start)
            for pattern, inverse in enumerate(inverses(systems_for(holes[firsts])).transpose(2, 0, 1)):
                scores[:, patterns == pattern] = inverse @ start[:, patterns == pattern]
            return scores
    return solved(systems_for(holes), start[:, None])[:, 0]


def mean_imputer(mean: Floats) -> Imputer:
    return Imputer(mean, np.ones_like(mean), np.empty((len(mean), 0)), np.empty(0), mean, mean)


def _bounds(values: Floats, mean: Floats) -> tuple[Floats, Floats]:
    """Each variable's range, narrowed a little unless a crowd shares its end, so that any result may store it."""
    squares = np.fmax((values - mean) ** 2, 0)
    step = _BOUND_STEP * np.sqrt(squares.sum(axis=0) / np.maximum(np.sum(~np.isnan(values), axis=0), 1))

    def narrowed(end: Floats) -> Floats:
        steps = np.trunc((end - mean) / np.where(step > 0, step, 1)).clip(-_MOST_BOUND_STEPS, _MOST_BOUND_STEPS)
        return np.where(np.sum(values == end, axis=0) >= LEAST_ANONYMOUS, end, mean + steps * step)

    return narrowed(np.fmin(np.fmin.reduce(values), mean)), narrowed(np.fmax(np.fmax.reduce(values), mean))


def learn_imputer(
    values: Floats, weights: Floats | None, mean: Floats, start: Floats, rounds: int = _MOST_ROUNDS
) -> Imputer:
    """Learn from a table with gaps. `start` is a guess at the components, and sets their number."""
    rows, width = values.shape
    rank = min(start.shape[1], width - 1, rows - 2)
    model = mean_imputer(mean)
    if rank < 1:
        return model
    gaps = np.nonzero(np.isnan(values))
    low, high = _bounds(values, mean)
    shares = np.full(rows, 1 / rows) if weights is None else weights / weights.sum()
    filled, vectors = model.fill(values.copy()), start[:, :rank]
    for _ in range(rounds):
        mean = shares @ filled
        standard = filled - mean
        standard *= np.sqrt(shares)[:, None]
        sd = np.sqrt(np.einsum("ij,ij->j", standard, standard))
        sd[sd == 0] = 1
        standard /= sd
        eigenvalues, vectors = leading_components(standard, rank, vectors)
        # The residual variance per cell, as an eigenvalue, allowing for the parameters that the model has used.
        residual = max(np.einsum("ij,ij->", standard, standard) - eigenvalues.sum(), 0)
        noise = residual * rows * width / min(width, rows - 1) / ((rows - 1 - rank) * (width - rank))
        model = Imputer(mean, sd, vectors, np.clip(1 - noise / np.maximum(eigenvalues, 1e-300), 0, 1 - 1e-6), low, high)
        previous, filled[gaps] = filled[gaps], np.nan
        moves = (model.fill(filled)[gaps] - previous) / sd[gaps[1]]
        if moves @ moves <= _SETTLED**2 * len(moves):
            break
    return model
