"""Means and cross-products, gathered a block of rows at a time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints


class Block(NamedTuple):
    """Rows by variables, which whoever receives them may overwrite, and row weights that average 1 over the table."""

    values: Floats
    weights: Floats | None = None


Blocks = Callable[[], Iterable[Block]]


@dataclass(frozen=True)
class Moments:
    """`covariance` divides by n−1, and is None unless it was asked for."""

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


def gather_moments(blocks: Iterable[Block], crossed: bool, ranged: bool = False) -> Moments:
    """Each block is centred on its own mean before multiplying, and the scatter of those means is added at the end.

    That is the update of Chan, Golub and LeVeque (1983); a large offset costs it no accuracy.
    """
    rows, squared_weights = 0, 0.0
    means, masses = [], []
    scatter = origin = low = high = np.empty(0)
    for values, weights in blocks:
        if not rows:
            width = values.shape[1]
            origin, scatter = values[0].copy(), np.zeros((width, width) if crossed else width)
            low, high = origin, origin
        if ranged:
            low, high = np.minimum(low, values.min(axis=0)), np.maximum(high, values.max(axis=0))
        values -= origin
        rows += len(values)
        masses.append(len(values) if weights is None else weights.sum())
        squared_weights += len(values) if weights is None else float(weights @ weights)
        means.append(np.average(values, axis=0, weights=weights))
        values -= means[-1]
        if weights is not None:
            values *= np.sqrt(weights)[:, None]
        scatter += values.T @ values if crossed else np.einsum("ij,ij->j", values, values)
    mean = np.average(means, axis=0, weights=masses)
    between = (np.array(means) - mean) * np.sqrt(masses)[:, None]
    scatter += between.T @ between if crossed else (between**2).sum(axis=0)
    scatter /= rows - 1
    sd = np.sqrt(np.diag(scatter) if crossed else scatter)
    return Moments(
        rows, sum(masses) ** 2 / squared_weights, origin + mean, sd, high - low, scatter if crossed else None
    )


@dataclass(frozen=True)
class Margins:
    """Each variable's summary over the cells that are not gaps."""

    count: Ints
    mean: Floats
    sd: Floats


def gather_margins(blocks: Iterable[Block]) -> Margins:
    counts, masses, means, squares = [], [], [], []
    for values, weights in blocks:
        gaps = np.isnan(values)
        values[gaps] = 0
        weights = np.ones(len(values)) if weights is None else weights
        counts.append(len(values) - np.count_nonzero(gaps, axis=0))
        masses.append(weights @ ~gaps)
        means.append(weights @ values / np.maximum(masses[-1], 1e-300))
        values -= means[-1]
        values[gaps] = 0
        squares.append(weights @ np.square(values, out=values))
    count, mass = np.sum(counts, axis=0), np.sum(masses, axis=0)
    mean = (np.array(masses) * means).sum(axis=0) / mass
    scatter = np.sum(squares, axis=0) + (np.array(masses) * (means - mean) ** 2).sum(axis=0)
    return Margins(count, mean, np.sqrt(scatter / mass * count / np.maximum(count - 1, 1)))
