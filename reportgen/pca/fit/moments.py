"""Means and cross-products, gathered a block of rows at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen

Summary = TypeVar("Summary")


class Block(NamedTuple):
    """Rows by variables, which whoever receives them may overwrite, and row weights that average 1 over the table."""

    values: Floats
    weights: Floats | None = None


class Blocks(Protocol):
    def reduce(self, summarise: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]) -> Summary:
        """Summarise each block by itself, and merge the summaries in order. `merge` may reuse its first argument."""


@frozen
class OneBlock:
    """A table that is held whole."""

    values: Floats
    weights: Floats | None = None

    def reduce(self, summarise: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]) -> Summary:
        return summarise(Block(self.values.copy(order="K"), self.weights))


@frozen
class Moments:
    """`covariance` divides by n−1, and is None unless it was asked for. `effective_rows` is Kish's number."""

    rows: int
    effective_rows: float
    mean: Floats
    sd: Floats
    spread: Floats
    covariance: Floats | None

    @property
    def sd_divisor(self) -> Floats:
        """Dividing by this gives a constant, which only an uncentred fit has, a correlation of 0."""
        return np.where(self.sd > 0, self.sd, np.inf)


@frozen
class ObservedMoments:
    """Each variable's summary over the cells that are not gaps."""

    count: Ints
    mean: Floats
    sd: Floats


def gather_moments(blocks: Blocks, crossed: bool, ranged: bool = False) -> Moments:
    """The covariance matrix is found only if `crossed`, and the variables' ranges only if `ranged`."""
    total = blocks.reduce(partial(_Scatter.of, crossed=crossed, ranged=ranged), _Scatter.merge)
    second = total.scatter
    second /= total.rows - 1
    return Moments(
        rows=total.rows,
        effective_rows=total.mass**2 / total.squared_weights,
        mean=total.origin + total.mean,
        sd=np.sqrt(np.diag(second) if crossed else second),
        spread=total.high - total.low,
        covariance=second if crossed else None,
    )


def gather_observed(blocks: Blocks) -> ObservedMoments:
    total = blocks.reduce(_ObservedScatter.of, _ObservedScatter.merge)
    variances = total.scatter / total.mass * total.count / np.maximum(total.count - 1, 1)
    return ObservedMoments(total.count, total.mean, np.sqrt(variances))


@dataclass
class _Scatter:
    """Sums of squares about the rows' own mean, merged as in Chan, Golub and LeVeque (1983).

    `mean` is measured from `origin`, the first row, so that a large offset costs no accuracy.
    """

    rows: int
    mass: float
    squared_weights: float
    origin: Floats
    mean: Floats
    scatter: Floats
    low: Floats
    high: Floats

    @staticmethod
    def of(block: Block, crossed: bool, ranged: bool) -> "_Scatter":
        values, weights = block
        origin = values[0].copy()
        low, high = (values.min(axis=0), values.max(axis=0)) if ranged else (np.zeros_like(origin),) * 2
        values -= origin
        mean = np.average(values, axis=0, weights=weights)
        values -= mean
        if weights is not None:
            values *= np.sqrt(weights)[:, None]
        return _Scatter(
            rows=len(values),
            mass=len(values) if weights is None else float(weights.sum()),
            squared_weights=len(values) if weights is None else float(weights @ weights),
            origin=origin,
            mean=mean,
            scatter=values.T @ values if crossed else np.einsum("ij,ij->j", values, values),
            low=low,
            high=high,
        )

    def merge(self, other: "_Scatter") -> "_Scatter":
        mass = self.mass + other.mass
        apart = (other.origin - self.origin) + (other.mean - self.mean)
        between = apart * np.sqrt(self.mass * other.mass / mass)
        self.scatter += other.scatter
        self.scatter += np.outer(between, between) if self.scatter.ndim == 2 else between**2
        self.mean = self.mean + apart * other.mass / mass
        self.rows += other.rows
        self.mass = mass
        self.squared_weights += other.squared_weights
        self.low, self.high = np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        return self


@frozen
class _ObservedScatter:
    """Likewise for each variable by itself, leaving out its gaps."""

    count: Ints
    mass: Floats
    mean: Floats
    scatter: Floats

    @staticmethod
    def of(block: Block) -> "_ObservedScatter":
        values = block.values
        weights = np.ones(len(values)) if block.weights is None else block.weights
        gaps = np.isnan(values)
        values[gaps] = 0
        mass = weights @ ~gaps
        mean = weights @ values / np.maximum(mass, 1e-300)
        values -= mean
        values[gaps] = 0
        count = len(values) - np.count_nonzero(gaps, axis=0)
        return _ObservedScatter(count, mass, mean, weights @ np.square(values, out=values))

    def merge(self, other: "_ObservedScatter") -> "_ObservedScatter":
        mass = self.mass + other.mass
        apart, others_share = other.mean - self.mean, other.mass / np.maximum(mass, 1e-300)
        scatter = self.scatter + other.scatter + apart**2 * self.mass * others_share
        return _ObservedScatter(self.count + other.count, mass, self.mean + apart * others_share, scatter)
