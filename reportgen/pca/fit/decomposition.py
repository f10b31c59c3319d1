"""The exact principal components of a table."""

from dataclasses import replace
from functools import partial
from operator import iadd
from typing import Literal, assert_never

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.fit.moments import Block, Blocks, Moments, gather_moments

_EPSILON = float(np.finfo(float).eps)
# A Gram matrix gives each eigenvalue to about 1e-16 of the largest. Below this share, too few digits are left.
_GRAM_FLOOR = 1e-7
# Only so many eigenvalues must be that accurate: no report shows more.
_LEADING = 100
# Weights this close, relative to their size, differ by rounding alone.
_TIED_WEIGHTS = 1e-6
# A QR decomposition runs fastest on slabs of about this many rows.
_SLAB_ROWS = 2000

ScaleKind = Literal["standard", "none", "range", "pareto"]
Completion = Literal["covariances", "variances"]


@frozen
class Scaling:
    """`factors`, if any, multiply the standard deviations by which variables are divided."""

    kind: ScaleKind = "standard"
    centred: bool = True
    factors: tuple[float, ...] = ()

    def divisors(self, sd: Floats, spread: Floats) -> Floats:
        """What each variable is divided by, given its standard deviation and its range."""
        match self.kind:
            case "standard":
                chosen = sd * np.array(self.factors or 1.0)
            case "none":
                chosen = np.ones_like(sd)
            case "range":
                chosen = spread
            case "pareto":
                chosen = np.sqrt(sd)
            case _:
                assert_never(self.kind)
        # A column can be constant in a resample.
        return np.where(chosen > 0, chosen, 1.0)


@frozen
class Axes:
    """Weights and variable-component correlations, each of shape (variables, components)."""

    weights: Floats
    correlations: Floats


@frozen
class Fit:
    """The components of a table whose variables are (values − center) / scale.

    `eigenvalues` has one value for each component above rounding level; `total` is the sum of all of them.
    `vectors` are the eigenvectors of the smaller Gram matrix: of the variables, or else of the rows of `wide_table`,
    which is the scaled table over √(n − 1). `name_order` ranks the variables by name, which settles a component's
    sign where its largest weights tie. `completed` says what has been corrected for the noise that filled gaps lack.
    """

    scaling: Scaling
    moments: Moments
    center: Floats
    scale: Floats
    eigenvalues: Floats
    total: float
    vectors: Floats
    wide_table: Floats | None
    name_order: Ints
    completed: Completion | None = None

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

    def axes(self, count: int) -> Axes:
        """The first `count` components, or as many as there are."""
        roots = np.sqrt(self.eigenvalues[:count])
        vectors = self.vectors[:, : len(roots)]
        weights = vectors.copy() if self.wide_table is None else self.wide_table.T @ vectors
        weights /= np.linalg.norm(weights, axis=0)
        weights *= leading_signs(weights, self.name_order)
        # Uncentred scores have a mean, which is no part of a correlation.
        offset = _offset(self.moments, self.center, self.scale)
        shift = offset @ weights
        covariances = weights * roots**2 - np.outer(offset, shift)
        score_sd = np.sqrt(np.maximum(roots**2 - shift**2, _EPSILON * roots**2))
        return Axes(weights, np.clip(covariances / (self.moments.sd_divisor / self.scale)[:, None] / score_sd, -1, 1))

    def covariance(self, columns: Ints) -> Floats:
        """Among these variables, in their own units."""
        if self.wide_table is None:
            assert self.moments.covariance is not None, "a tall table keeps its covariances"
            return np.asarray(self.moments.covariance[np.ix_(columns, columns)])
        chosen, offset = self.wide_table[:, columns], _offset(self.moments, self.center, self.scale)[columns]
        chosen, offset = chosen * self.scale[columns], offset * self.scale[columns]
        crossed: Floats = chosen.T @ chosen
        if offset.any():
            crossed -= np.outer(offset, offset)
        if self.completed:
            np.fill_diagonal(crossed, self.moments.sd[columns] ** 2)
        return crossed

    def correlation(self, columns: Ints) -> Floats:
        sd = self.moments.sd_divisor[columns]
        matrix = self.covariance(columns)
        matrix /= np.outer(sd, sd)
        return np.clip(matrix, -1, 1, out=matrix)

    def scaled(self, values: Floats) -> Floats:
        """Centre and scale `values`, in place."""
        values -= self.center
        values /= self.scale
        return values


def fit_components(blocks: Blocks, shape: tuple[int, int], scaling: Scaling, name_order: Ints) -> Fit:
    """Fit a table of this `shape`, rows by variables, that has no gaps."""
    rows, width = shape
    moments = gather_moments(blocks, crossed=rows >= width, ranged=scaling.kind == "range")
    center = moments.mean if scaling.centred else np.zeros(width)
    scale = scaling.divisors(moments.sd, moments.spread)
    offset = _offset(moments, center, scale)
    as_factor = partial(_as_factor, center=center, divisors=scale * np.sqrt(rows - 1))

    if moments.covariance is None:
        parts: list[Floats] = blocks.reduce(lambda block: [as_factor(block)], iadd)
        wide_table = parts[0] if len(parts) == 1 else np.concatenate(parts)
        gram = wide_table @ wide_table.T
    else:
        wide_table = None
        gram = moments.covariance / scale / scale[:, None]
        if not scaling.centred:
            gram += np.outer(offset, offset)
    eigenvalues, vectors = _solve_gram(gram)

    most = min(rows - 1 if scaling.centred else rows, width)
    noise: Floats | float = _EPSILON * max(most, 16) * eigenvalues[0]
    if eigenvalues[min(most, _LEADING) - 1] < _GRAM_FLOOR * eigenvalues[0]:
        if wide_table is None:
            triangle = blocks.reduce(lambda block: _triangle(as_factor(block)), _merge_triangles)
        else:
            triangle = np.asarray(np.linalg.qr(wide_table.T, mode="r"))
        eigenvalues, vectors = _solve_triangle(triangle)
        # The data's own rounding, which grows with their offset, sets the level below which nothing is real.
        rounding = _EPSILON * np.abs(moments.mean) / scale * 4
        from_data = rounding**2 @ vectors**2 if wide_table is None else rounding @ rounding
        noise = (_EPSILON * max(shape)) ** 2 * eigenvalues[0] + from_data
    rank = min(most, max(leading_run(eigenvalues > noise), 1))
    return Fit(
        scaling=scaling,
        moments=moments,
        center=center,
        scale=scale,
        eigenvalues=eigenvalues[:rank],
        total=float(np.sum((moments.sd / scale) ** 2) + offset @ offset),
        vectors=vectors,
        wide_table=wide_table,
        name_order=name_order,
    )


def with_covariance(fit: Fit, covariance: Floats) -> Fit:
    """The fit of the same table by a better estimate of its covariances than its filled cells give."""
    moments = replace(fit.moments, sd=np.sqrt(np.maximum(np.diag(covariance), 0)), covariance=covariance)
    scale = fit.scaling.divisors(moments.sd, moments.spread)
    offset = _offset(moments, fit.center, scale)
    gram = covariance / scale / scale[:, None] + np.outer(offset, offset)
    eigenvalues, vectors = _solve_gram(gram)
    rank = min(max(leading_run(eigenvalues > _GRAM_FLOOR * eigenvalues[0]), 1), moments.rows - 1)
    return replace(
        fit,
        moments=moments,
        scale=scale,
        # The rows may allow fewer components than these covariances have.
        eigenvalues=eigenvalues[:rank] + np.maximum(eigenvalues[rank:], 0).sum() / rank,
        total=float(np.trace(gram)),
        vectors=vectors,
        wide_table=None,
        completed="covariances",
    )


def with_variances(fit: Fit, variances: Floats) -> Fit:
    """The same, where only the variances are known better. What they gain is noise, which links no variables."""
    if fit.wide_table is None:
        assert fit.moments.covariance is not None, "a tall table keeps its covariances"
        covariance = fit.moments.covariance + np.diag(variances - fit.moments.sd**2)
        return replace(with_covariance(fit, covariance), completed="variances")
    moments = replace(fit.moments, sd=np.sqrt(variances))
    scale = fit.scaling.divisors(moments.sd, moments.spread)
    wide_table = fit.wide_table * (fit.scale / scale)
    eigenvalues, vectors = _solve_gram(wide_table @ wide_table.T)
    noise = float(np.sum((variances - fit.moments.sd**2) / scale**2))
    return replace(
        fit,
        moments=moments,
        scale=scale,
        eigenvalues=np.maximum(eigenvalues[: fit.rank], _EPSILON * eigenvalues[0]) + noise / fit.rank,
        total=float(eigenvalues.sum()) + noise,
        vectors=vectors,
        wide_table=wide_table,
        completed="variances",
    )


def leading_run(passes: Flags) -> int:
    """How many components pass before the first that fails."""
    return int(np.logical_and.accumulate(passes).sum())


def leading_signs(weights: Floats, name_order: Ints) -> Floats:
    """The sign that makes each column's largest weight positive."""
    sizes = np.abs(weights)
    near_largest = sizes >= sizes.max(axis=0) * (1 - _TIED_WEIGHTS)
    leaders = np.where(near_largest, name_order[:, None], len(name_order)).argmin(axis=0)
    signs: Floats = np.where(weights[leaders, np.arange(weights.shape[1])] < 0, -1.0, 1.0)
    return signs


def _offset(moments: Moments, center: Floats, scale: Floats) -> Floats:
    """What centring would have removed: the second moment is the covariance plus the square of this."""
    return np.asarray((moments.mean - center) / scale * np.sqrt(moments.rows / (moments.rows - 1)))


def _as_factor(block: Block, center: Floats, divisors: Floats) -> Floats:
    """The block's rows of a matrix whose Gram matrix is the one to be decomposed."""
    values = block.values
    values -= center
    values /= divisors
    if block.weights is not None:
        values *= np.sqrt(block.weights)[:, None]
    return values


def _solve_gram(gram: Floats) -> tuple[Floats, Floats]:
    """The quick solver. Squaring the table halves the digits of its small components."""
    eigenvalues, vectors = np.linalg.eigh(gram)
    return eigenvalues[::-1], vectors[:, ::-1]


def _solve_triangle(triangle: Floats) -> tuple[Floats, Floats]:
    """The accurate solver: an SVD of the R of the table's QR decomposition, which has the same singular values."""
    _, singular, right = np.linalg.svd(triangle)
    return singular**2, right.T


def _triangle(rows: Floats) -> Floats:
    triangle: Floats = rows[:0]
    step = max(4 * rows.shape[1], _SLAB_ROWS)
    for start in range(0, len(rows), step):
        triangle = _merge_triangles(triangle, rows[start : start + step])
    return triangle


def _merge_triangles(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.linalg.qr(np.concatenate([first, second]), mode="r"))
