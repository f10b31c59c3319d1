"""Each two variables over the rows in which both are known, as R's "pairwise.complete.obs" has them."""

from functools import partial
from operator import iadd

import numpy as np

from reportgen.arrays import Floats, Ints, distinct_rows
from reportgen.frozen import frozen
from reportgen.pca.fit.moments import Block, Blocks

# Two variables that share fewer rows than this have no correlation to speak of.
LEAST_TOGETHER = 3
# A variance this small, beside the squares that it is the remainder of, is the rounding error of a constant.
_ROUNDING = 1e-12


@frozen
class ObservedPairs:
    """Variables by variables. `rows` counts those that a pair shares. With too few, its other figures are NaN, and so
    is its correlation if either variable is constant in them."""

    rows: Floats
    covariance: Floats
    correlation: Floats

    def among(self, columns: Ints) -> "ObservedPairs":
        chosen = np.ix_(columns, columns)
        return ObservedPairs(self.rows[chosen], self.covariance[chosen], self.correlation[chosen])


def observed_pairs(blocks: Blocks, mean: Floats) -> ObservedPairs:
    """In one pass. Sums are taken about `mean`, so that a large offset costs no accuracy."""
    rows, mass, sums, squares, crossed = blocks.reduce(partial(_pair_sums, mean=mean), iadd)
    mass[rows < LEAST_TOGETHER] = np.nan
    crossed -= sums * sums.T / mass
    scatter = squares - sums**2 / mass
    spread = np.sqrt(np.where(scatter > _ROUNDING * squares, scatter, np.nan))
    correlation = np.clip(crossed / spread / spread.T, -1, 1)
    np.fill_diagonal(correlation, 1)
    # A covariance of exactly 0, as in a balanced design, must not be printed as its rounding error.
    crossed[np.abs(crossed) <= _ROUNDING * np.sqrt(squares * squares.T)] = 0
    return ObservedPairs(rows, crossed / mass * rows / (rows - 1), correlation)


def _pair_sums(block: Block, mean: Floats) -> Floats:
    """Over the rows that i and j share: their number and weight, the sums of i and of its square, and that of i × j."""
    values = block.values
    weights = np.ones((len(values), 1)) if block.weights is None else block.weights[:, None]
    known = ~np.isnan(values)
    values -= mean
    values[~known] = 0
    # Variables without gaps are known in the same rows, as are the levels of a category, so one stands for them all.
    firsts, slots = distinct_rows(known.T)
    patterns = known[:, firsts].astype(float)
    weighted, both = patterns * weights, np.ix_(slots, slots)
    rows, mass = (patterns.T @ patterns)[both], (patterns.T @ weighted)[both]
    sums, squares = (values.T @ weighted)[:, slots], ((values * values).T @ weighted)[:, slots]
    values *= np.sqrt(weights)
    return np.stack([rows, mass, sums, squares, values.T @ values])
