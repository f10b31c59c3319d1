"""How many components stand out from chance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.pca import chance
from reportgen.pca.fit import Fit, leading_run

_SHUFFLED_CELLS = 100_000
_MOST_SHUFFLED_CELLS = 10_000_000
_BEYOND_DOUBT = 2.5
_SIMULATED_VARIABLES = 80
# A component that only NEST finds must exceed its chance value by a margin, because with many rows trivial misfits
# of the model are significant. One smaller than an average variable needs stronger evidence, and has a floor.
_MARGIN, _MARGIN_BELOW_AVERAGE = 1.12, 1.25
_FLOOR = 0.7


@dataclass(frozen=True)
class Count:
    """`limits` is what each of the first eigenvalues had to exceed, and `tested` is those eigenvalues.

    `parallel` is the count by parallel analysis alone. `null` is shuffled, simulated or edge.
    """

    recommended: int
    parallel: int
    tested: Floats
    limits: Floats
    null: str
    draws: int | None


@dataclass(frozen=True)
class Design:
    """What the null model needs besides the fit.

    `order` arranges the variables in a way that does not depend on the table, so that neither do the random draws.
    It ends with the 0/1 variables of any categories, `category_sizes` at a time. `values` is the whole table with
    its gaps, if that is at hand and unweighted.
    """

    order: Ints
    values: Floats | None = None
    category_sizes: Sequence[int] = ()


def count_components(fit: Fit, design: Design, rng: np.random.Generator) -> Count:
    """Parallel analysis (Horn 1965), continued by NEST (Achim 2017), which finds what strong components hide.

    `fit` is centred.
    """
    rows, width = max(round(fit.moments.effective_rows), 3), len(fit.scale)
    tested = fit.eigenvalues[: min(fit.rank, width - 1)]
    for candidate in _independence(fit, rows, design, rng):
        null, kind = candidate
        limits = _extended(null.limit(0.95), len(tested))
        # The first component decides between structure and none, so it faces the stricter test.
        limits[0] = null.limit(0.98)[0]
        found = parallel = leading_run(tested > limits * (1 + 1e-9))
        if not found or tested[found - 1] > _BEYOND_DOUBT * limits[found - 1]:
            break
    average = fit.total / width
    # A factor model cannot describe the levels of a category, which exclude one another.
    modelled = rows > width and not design.category_sizes
    while modelled and 0 < found < len(tested) and _identified(found, width):
        if tested[found] < 0.95 * _FLOOR * average:
            # Well under the floor, no simulation could save it.
            limits[found] = min(limits[found], _FLOOR * average)
            break
        hidden = _next_eigenvalue(fit, found, rows, design.order, rng)
        limit = min(
            max(hidden.limit(0.95)[0], _MARGIN * hidden.mean[0], average),
            max(hidden.limit(0.99)[0], _MARGIN_BELOW_AVERAGE * hidden.mean[0], _FLOOR * average),
        )
        if kind == "shuffled" and width > _SIMULATED_VARIABLES:
            # The formula assumes light tails. Shuffling has measured how much that understates chance.
            limit *= max(1, null.mean[0] / chance.edge(fit.variances, rows)[0].mean[0])
        limits[found] = min(limits[found], limit)
        if tested[found] <= limit:
            break
        found += 1
    return Count(found, parallel, tested, limits, kind, None if null.draws is None else len(null.draws))


def _independence(fit: Fit, rows: int, design: Design, rng: np.random.Generator) -> Iterator[tuple[chance.Null, str]]:
    """Nulls of unrelated variables: a quick one that assumes normal data, then, for close cases, one that does not."""
    variances = fit.variances[design.order]
    width, cells = len(variances), rows * len(variances)
    # A few rows have too few different shuffles.
    can_shuffle = rows >= 8 and cells <= _MOST_SHUFFLED_CELLS and not design.category_sizes
    values = design.values if can_shuffle else None
    if values is None or cells > _SHUFFLED_CELLS:
        null, holds = chance.edge(variances, rows)
        if holds and width > _SIMULATED_VARIABLES and not design.category_sizes:
            yield null, "edge"
        else:
            draws = _draws(width * min(width, rows))
            yield chance.simulated(_within_categories(fit, design), variances, rows, draws, rng), "simulated"
    if values is not None:
        draws = 4000 if cells <= 300 else int(np.clip(1_500_000 // cells, 30 if cells <= _SHUFFLED_CELLS else 12, 300))
        yield chance.shuffled(values[:, design.order], variances, draws, rng), "shuffled"


def _within_categories(fit: Fit, design: Design) -> Floats:
    """A root of the correlations that the 0/1 variables of one category have by construction."""
    category = np.repeat(np.arange(len(design.category_sizes)), design.category_sizes)
    correlation = fit.correlation(design.order[len(design.order) - len(category) :]) * (category[:, None] == category)
    values, vectors = np.linalg.eigh(correlation)
    return np.asarray(vectors * np.sqrt(np.maximum(values, 0)))


def _next_eigenvalue(fit: Fit, found: int, rows: int, order: Ints, rng: np.random.Generator) -> chance.Null:
    """The eigenvalue after the first `found`, if the table had just that many common factors."""
    if len(order) > _SIMULATED_VARIABLES:
        axes = fit.axes(found)
        residual = fit.variances * (1 - (axes.correlations**2).sum(axis=1))
        leverage = np.minimum((axes.weights**2).sum(axis=1), 0.9)
        return chance.edge(np.maximum(residual / (1 - leverage), 1e-12), rows - found)[0]
    model = _factor_model(fit.correlation(order), found)
    null = chance.simulated(np.linalg.cholesky(model), fit.variances[order], rows, _draws(len(order) ** 2), rng)
    return chance.Null(null.mean[found:], null.sd[found:], None if null.draws is None else null.draws[:, found:])


def _factor_model(correlation: Floats, factors: int) -> Floats:
    """The correlation matrix that this many factors imply, by iterated principal axes."""
    reduced = correlation.copy()
    for _ in range(50):
        values, vectors = np.linalg.eigh(reduced)
        loadings = vectors[:, -factors:] * np.sqrt(np.maximum(values[-factors:], 0))
        loadings /= np.sqrt(np.maximum((loadings**2).sum(axis=1, keepdims=True) / 0.995, 1))
        common = (loadings**2).sum(axis=1)
        settled = np.abs(common - np.diag(reduced)).max() < 2e-3
        np.fill_diagonal(reduced, common)
        if settled:
            break
    model: Floats = loadings @ loadings.T
    np.fill_diagonal(model, 1)
    return model


def _identified(factors: int, width: int) -> bool:
    """Ledermann's bound: with more factors than this, a model fits any correlations and tests nothing."""
    return (width - factors) ** 2 > width + factors


def _draws(cells: int) -> int:
    return 2000 if cells <= 16 else int(np.clip(100_000 // cells, 12 if cells > 100_000 else 40, 200))


def _extended(limits: Floats, length: int) -> Floats:
    return np.pad(limits[:length], (0, max(0, length - len(limits))), mode="edge")
