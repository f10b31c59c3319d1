"""A table of k common factors and nothing else, made to look like the real one."""

from functools import cached_property

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.frozen import frozen
from reportgen.pca.fit.leading import followed_eigenvectors
from reportgen.pca.shapes import standardised

# Normal values are looked up on a grid of so many steps between these ends.
_STEPS, _END = 512, 4.0
# Terms of the Hermite series; later ones matter only for correlations near 1.
_TERMS = 12
_MOST_ROUNDS = 50
# The fit stops when no loading moves by this share of the variance that is left unexplained.
_SETTLED = 4e-3
# A variable keeps this much noise, so that the model has an inverse.
_LEAST_NOISE = 5e-4
# Steps hide no more of a communality than their linearity says, give or take this factor.
_LEEWAY = 1.2
# Three parts with a noise each fit any correlations at all, so their noises are taken to be equal.
_SATURATED_PARTS = 3


@frozen
class Marginals:
    """Turns normal variables into ones with the table's own distributions, as in Ruscio and Roche (2012).

    `quantiles` has a row for each variable, and its value at each step of the grid.
    """

    quantiles: Floats

    @staticmethod
    def of(values: Floats) -> "Marginals":
        from scipy.special import ndtr

        rows = np.count_nonzero(~np.isnan(values), axis=0)
        places = np.minimum(ndtr(_grid())[:, None] * rows, rows - 1).astype(int)
        ordered = np.sort(np.where(np.isnan(values), np.nan, standardised(values)), axis=0)
        return Marginals(np.nan_to_num(np.take_along_axis(ordered, places, axis=0).T))

    def apply(self, normal: Floats) -> Floats:
        """`normal` has shape (tables, variables, rows)."""
        steps = np.clip((normal + _END) * (_STEPS / (2 * _END)), 0, _STEPS - 1).astype(np.intp)
        steps += _STEPS * np.arange(len(self.quantiles))[:, None]
        return np.asarray(self.quantiles.astype(normal.dtype).ravel()[steps])

    def correlations(self, latent: Floats) -> Floats:
        """What the correlations of normal variables become, by Mehler's formula."""
        seen = np.zeros_like(latent)
        for term in self._coefficients[::-1]:
            seen = (seen + np.outer(term, term)) * latent
        np.fill_diagonal(seen, 1)
        return seen

    @property
    def linearity(self) -> Floats:
        """The share of each variable's variance that follows its normal variable in a straight line."""
        return np.asarray(self._coefficients[0] ** 2)

    @cached_property
    def _coefficients(self) -> Floats:
        grid = _grid()
        density = np.exp(-(grid**2) / 2) / np.exp(-(grid**2) / 2).sum()
        centred = self.quantiles - (self.quantiles @ density)[:, None]
        centred /= np.sqrt(np.maximum(centred**2 @ density, 1e-300))[:, None]
        norms = np.sqrt(np.cumprod(np.arange(1.0, _TERMS + 1)))
        return np.asarray((centred * density @ np.polynomial.hermite_e.hermevander(grid, _TERMS)[:, 1:] / norms).T)


@frozen
class FactorModel:
    """The correlations of the normal variables behind the table, and those that the table would then show."""

    latent: Floats
    seen: Floats


def fit_factors(correlation: Floats, factors: int, margins: Marginals | None, measured: Flags) -> FactorModel:
    """By iterated principal axes, on the pairs that are `measured`."""
    most = np.full(len(correlation), 1 - _LEAST_NOISE)
    common = _common_part(correlation, factors, None, measured, most)
    seen = common
    if margins is not None:
        # Left free, the model would use the bends of the margins to mimic one factor more than it has.
        most = np.minimum(most, _LEEWAY * np.diag(common) / np.maximum(margins.linearity, 1e-6))
        common = _common_part(correlation, factors, margins, measured, most)
        seen = margins.correlations(common)
    np.fill_diagonal(common, 1)
    return FactorModel(common, seen)


def _common_part(correlation: Floats, factors: int, margins: Marginals | None, measured: Flags, most: Floats) -> Floats:
    """The latent correlations, with communalities of at `most` so much on the diagonal.

    Each round corrects them by what the model still misses of the real ones.
    """
    reduced = correlation.copy()
    communalities = np.ones(len(correlation))
    vectors = None
    for _ in range(_MOST_ROUNDS):
        values, vectors = followed_eigenvectors(reduced, factors, vectors)
        loadings = vectors[:, -factors:] * np.sqrt(np.maximum(values[-factors:], 0))
        loadings /= np.sqrt(np.maximum((loadings**2).sum(axis=1) / np.maximum(most, 1e-12), 1))[:, None]
        latent = loadings @ loadings.T
        previous, communalities = communalities, np.diag(latent).copy()
        seen = latent if margins is None else margins.correlations(latent)
        reduced = latent + (correlation - seen) * measured
        np.fill_diagonal(reduced, communalities)
        if np.abs(communalities - previous).max() < _SETTLED * (1 - communalities.mean()):
            break
    return np.asarray(latent)


def rows_like(values: Floats, stepped: Flags, factors: int, rows: int, rng: np.random.Generator) -> Floats:
    """Standardised rows of one cloud with so many factors. The `stepped` variables keep their own distributions."""
    standard, width = standardised(values), values.shape[1]
    own = Marginals.of(values)
    margins = Marginals(np.where(stepped[:, None], own.quantiles, _grid()))
    normal = rng.standard_normal((width, rows), np.float32)
    if factors:
        standard /= np.maximum(np.linalg.norm(standard, axis=0), 1e-150)
        correlation = standard.T @ standard
        model = fit_factors(correlation, factors, margins, np.ones((width, width), bool))
        normal = root_of(model.latent).astype(np.float32) @ normal
    return margins.apply(normal).T.astype(float)


def fit_closed_factors(covariance: Floats, factors: int) -> FactorModel:
    """Likewise for variables whose rows have had their mean taken out, which links even unrelated ones."""
    width = len(covariance)
    centring = np.eye(width) - 1 / width
    noise = np.zeros(width)
    if width == _SATURATED_PARTS and not factors:
        correlation = centring / centring[0, 0]
        return FactorModel(correlation, correlation)
    for _ in range(_MOST_ROUNDS):
        values, vectors = np.linalg.eigh(covariance - centring * noise @ centring)
        loadings = vectors[:, width - factors :] * np.sqrt(np.maximum(values[width - factors :], 0))
        left = np.diag(covariance) - (loadings**2).sum(axis=1)
        previous, noise = noise, np.maximum(np.linalg.solve(centring**2, left), _LEAST_NOISE * np.diag(covariance))
        if np.abs(noise - previous).max() <= _SETTLED * noise.mean():
            break
    model = loadings @ loadings.T + centring * noise @ centring
    sd = np.sqrt(np.maximum(np.diag(model), 1e-300))
    return FactorModel(model / np.outer(sd, sd), model / np.outer(sd, sd))


def identified(factors: int, width: int) -> bool:
    """Ledermann's bound: with more factors than this, a model fits any correlations and tests nothing."""
    return (width - factors) ** 2 > width + factors


def root_of(correlation: Floats) -> Floats:
    """The symmetric square root, which exists for a singular matrix too and changes smoothly with it."""
    values, vectors = np.linalg.eigh(correlation)
    return np.asarray(vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T)


def _grid() -> Floats:
    return (np.arange(_STEPS) + 0.5) * (2 * _END / _STEPS) - _END
