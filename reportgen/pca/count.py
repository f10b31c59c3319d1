"""How many components stand out from chance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.pca import chance
from reportgen.pca.fit import Fit

_SHUFFLED_CELLS = 100_000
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


def count_components(fit: Fit, scaled: Callable[[], Floats] | None, order: Ints, rng: np.random.Generator) -> Count:
    """Parallel analysis (Horn 1965), continued by NEST (Achim 2017), which finds what strong components hide.

    `fit` is centred. `scaled` gives its whole table, if that is unweighted and at hand. `order` is an order of the
    variables that does not depend on the table's, so that neither do the random draws.
    """
    rows, width = max(round(fit.moments.effective_rows), 3), len(fit.scale)
    null, kind = _independence(fit.variances[order], rows, scaled, order, rng)
    depth = min(fit.rank, width - 1)
    tested = fit.eigenvalues[:depth]
    limits = _extended(null.limit(0.95), depth)
    # The first component decides between structure and none, so it faces the stricter test.
    limits[0] = null.limit(0.99)[0]
    found = parallel = _leading(tested > limits * (1 + 1e-9))
    average = fit.total / width
    while 0 < found < depth and rows > width and tested[found] > _FLOOR * average and _identified(found, width):
        hidden = _next_eigenvalue(fit, found, rows, order, rng)
        limit = min(
            max(hidden.limit(0.95)[0], _MARGIN * hidden.mean[0], average),
            max(hidden.limit(0.99)[0], _MARGIN_BELOW_AVERAGE * hidden.mean[0], _FLOOR * average),
        )
        limits[found] = min(limits[found], limit)
        if tested[found] <= limit:
            break
        found += 1
    return Count(found, parallel, tested, limits, kind, null.draws)


def _independence(
    variances: Floats, rows: int, scaled: Callable[[], Floats] | None, order: Ints, rng: np.random.Generator
) -> tuple[chance.Null, str]:
    width = len(variances)
    if scaled is not None and rows * width <= _SHUFFLED_CELLS:
        # Sorted columns shuffle the same whatever the order of the rows.
        draws = int(np.clip(1_500_000 // (rows * width), 30, 300))
        return chance.shuffled(np.sort(scaled()[:, order], axis=0), draws, rng), "shuffled"
    if width > _SIMULATED_VARIABLES:
        null, holds = chance.edge(variances, rows)
        if holds:
            return null, "edge"
    return chance.simulated(None, variances, rows, _draws(width * min(width, rows)), rng), "simulated"


def _next_eigenvalue(fit: Fit, found: int, rows: int, order: Ints, rng: np.random.Generator) -> chance.Null:
    """The eigenvalue after the first `found`, if the table had just that many common factors."""
    if len(order) > _SIMULATED_VARIABLES:
        axes = fit.axes(found)
        residual = fit.variances * (1 - (axes.correlations**2).sum(axis=1))
        leverage = np.minimum((axes.weights**2).sum(axis=1), 0.9)
        return chance.edge(np.maximum(residual / (1 - leverage), 1e-12), rows - found)[0]
    model = _factor_model(fit.correlation(order), found)
    null = chance.simulated(np.linalg.cholesky(model), fit.variances[order], rows, _draws(len(order) ** 2), rng)
    return chance.Null(null.mean[found:], null.sd[found:], null.draws)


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
    return int(np.clip(100_000 // cells, 12 if cells > 100_000 else 40, 200))


def _extended(limits: Floats, length: int) -> Floats:
    return np.pad(limits[:length], (0, max(0, length - len(limits))), mode="edge")


def _leading(passes: np.ndarray) -> int:
    return int(np.logical_and.accumulate(passes).sum())
