"""The exact principal components of a table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.pca.moments import Block, Blocks, Moments, gather_moments

_EPSILON = float(np.finfo(float).eps)
# A Gram matrix gives each eigenvalue to about 1e-16 of the largest. Below this share, too few digits are left.
_GRAM_FLOOR = 1e-7
_LEADING = 100


@dataclass(frozen=True)
class Scaling:
    """`kind` is standard, none, range or pareto."""

    kind: str = "standard"
    centred: bool = True

    def divisors(self, sd: Floats, spread: Floats) -> Floats:
        chosen = {"standard": sd, "none": np.ones_like(sd), "range": spread, "pareto": np.sqrt(sd)}[self.kind]
        # A column can be constant in a resample.
        return np.where(chosen > 0, chosen, 1.0)


@dataclass(frozen=True)
class Axes:
    """Weights and variable-component correlations, each of shape (variables, components)."""

    weights: Floats
    correlations: Floats


@dataclass(frozen=True)
class Fit:
    """`eigenvalues` has one value for each component above rounding level; `total` is the sum of all of them.

    `axes(k)` gives the first k components. `covariance(columns)` is in the variables' own units.
    """

    scaling: Scaling
    moments: Moments
    center: Floats
    scale: Floats
    eigenvalues: Floats
    total: float
    axes: Callable[[int], Axes]
    covariance: Callable[[Ints], Floats]

    @property
    def rank(self) -> int:
        return len(self.eigenvalues)

    @property
    def shares(self) -> Floats:
        return self.eigenvalues / self.total

    @property
    def variances(self) -> Floats:
        """Of the variables as scaled."""
        return np.asarray((self.moments.sd / self.scale) ** 2)

    def correlation(self, columns: Ints) -> Floats:
        sd = self.moments.sd_divisor[columns]
        return np.asarray(np.clip(self.covariance(columns) / np.outer(sd, sd), -1, 1))

    def scaled(self, values: Floats) -> Floats:
        """Centre and scale `values`, in place."""
        values -= self.center
        values /= self.scale
        return values


def fit_components(blocks: Blocks, shape: tuple[int, int], scaling: Scaling, name_order: Ints) -> Fit:
    """`name_order` ranks the variables by name, which settles a component's sign where its largest weights tie."""
    rows, width = shape
    tall = rows >= width
    moments = gather_moments(blocks(), crossed=tall, ranged=scaling.kind == "range")
    center = moments.mean if scaling.centred else np.zeros(width)
    scale = scaling.divisors(moments.sd, moments.spread)
    # What centring would have removed: the second moment is the covariance plus the square of this.
    offset = (moments.mean - center) / scale * np.sqrt(rows / (rows - 1))
    total = float(np.sum((moments.sd / scale) ** 2) + offset @ offset)

    def scaled(block: Block) -> Floats:
        values = block.values
        values -= center
        values /= scale * np.sqrt(rows - 1)
        if block.weights is not None:
            values *= np.sqrt(block.weights)[:, None]
        return values

    most = min(rows - scaling.centred, width)
    if moments.covariance is not None:
        stored = moments.covariance
        gram = stored / scale / scale[:, None]
        eigenvalues, vectors = _descending(gram if scaling.centred else gram + np.outer(offset, offset))
        matrix = None
    else:
        parts = [scaled(block) for block in blocks()]
        matrix = parts[0] if len(parts) == 1 else np.concatenate(parts)
        eigenvalues, vectors = _descending(matrix @ matrix.T)
    floor = _EPSILON * max(most, 16)
    if eigenvalues[min(most, _LEADING) - 1] < _GRAM_FLOOR * eigenvalues[0]:
        triangle = _triangle(map(scaled, blocks()), width) if matrix is None else np.linalg.qr(matrix.T, mode="r")
        _, singular, right = np.linalg.svd(triangle)
        eigenvalues, vectors = singular**2, right.T
        # The data's own rounding, which grows with their offset, sets the level below which nothing is real.
        rounding = _EPSILON * np.abs(moments.mean) / scale * 4
        floor = (_EPSILON * max(shape)) ** 2 + (
            rounding**2 @ vectors**2 if tall else rounding @ rounding
        ) / eigenvalues[0]
    eigenvalues = eigenvalues[: min(most, leading_run(eigenvalues > floor * eigenvalues[0]) or 1)]

    def axes(count: int) -> Axes:
        roots = np.sqrt(eigenvalues[:count])
        weights = vectors[:, : len(roots)].copy() if matrix is None else matrix.T @ (vectors[:, : len(roots)] / roots)
        weights *= leading_signs(weights, name_order)
        shift = offset @ weights
        covariances = weights * roots**2 - np.outer(offset, shift)
        score_sd = np.sqrt(np.maximum(roots**2 - shift**2, _EPSILON * roots**2))
        return Axes(weights, np.clip(covariances / (moments.sd_divisor / scale)[:, None] / score_sd, -1, 1))

    def covariance(columns: Ints) -> Floats:
        if matrix is None:
            return np.asarray(stored[np.ix_(columns, columns)])
        chosen = matrix[:, columns]
        crossed: Floats = chosen.T @ chosen - np.outer(offset[columns], offset[columns])
        return np.asarray(crossed * np.outer(scale[columns], scale[columns]))

    return Fit(scaling, moments, center, scale, eigenvalues, total, axes, covariance)


def leading_run(passes: Flags) -> int:
    """How many components pass before the first that fails."""
    return int(np.logical_and.accumulate(passes).sum())


def leading_signs(weights: Floats, name_order: Ints) -> Floats:
    """The sign that makes each column's largest weight positive."""
    sizes = np.abs(weights)
    near_largest = sizes >= sizes.max(axis=0) * (1 - 1e-6)
    leaders = np.where(near_largest, name_order[:, None], len(name_order)).argmin(axis=0)
    signs: Floats = np.where(weights[leaders, np.arange(weights.shape[1])] < 0, -1.0, 1.0)
    return signs


def _descending(gram: Floats) -> tuple[Floats, Floats]:
    eigenvalues, vectors = np.linalg.eigh(gram)
    return eigenvalues[::-1], vectors[:, ::-1]


def _triangle(parts: Iterable[Floats], width: int) -> Floats:
    """The R of a QR decomposition of all rows. It has their singular values, and merges block by block."""
    triangle: Floats = np.empty((0, width))
    for part in parts:
        step = max(4 * width, 2000)
        for start in range(0, len(part), step):
            triangle = np.asarray(np.linalg.qr(np.concatenate([triangle, part[start : start + step]]), mode="r"))
    return triangle
