"""Choose the tables of chance that a view is compared with: a quick normal one, then if need be an imitation."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from reportgen.arrays import Floats
from reportgen.pca.count import factor_model, null_eigenvalues
from reportgen.pca.count.tested_forms import View
from reportgen.pca.dependence.design import Design

NullKind = Literal["shuffled", "simulated", "edge"]

# Up to so many cells, tables are imitated at once. Up to the larger numbers, only if a quick null leaves doubt.
_QUICK_CELLS = 20_000
_MOST_MODELLED_CELLS, _MOST_SHUFFLED_CELLS = 100_000, 10_000_000
# Beyond so many variables, a formula is as good as drawing normal tables.
_SIMULATED_VARIABLES = 80
# With categories it must give every eigenvalue, and for that needs so many variables and so many rows.
_SIMULATED_SIDE = 500
# A few rows have too few different shuffles.
_LEAST_SHUFFLED = 8
# With this many rows to each variable, correlations are as good as normal, whatever the cells.
_PLENTY = 100


def unrelated(view: View, design: Design, rng: np.random.Generator) -> Iterator[tuple[null_eigenvalues.Null, NullKind]]:
    """Nulls of unrelated variables, each more faithful and more costly than the last."""
    rows, cells = view.worth, view.independent * view.width
    irregular = bool(view.allowances & {"steps", "gaps"}) or view.weights is not None or not view.allowances
    can_shuffle = view.independent >= _LEAST_SHUFFLED and cells <= _MOST_SHUFFLED_CELLS and not design.category_sizes
    imitate = view.values is not None and irregular and can_shuffle
    latent = _model(view, 0).latent if view.closed_sd is not None else None
    if not imitate or cells > _QUICK_CELLS:
        yield _normal(view, _within_categories(view, design) if latent is None else [latent], rng)
    if imitate and (cells <= _MOST_MODELLED_CELLS or rows < _PLENTY * view.width or not view.measured.all()):
        draws = 4000 if cells <= 300 else int(np.clip(600_000 // cells, 30 if cells <= 100_000 else 12, 300))
        yield null_eigenvalues.imitated(view, latent, draws, rng), "shuffled" if latent is None else "simulated"


def ceiling(view: View, design: Design) -> null_eigenvalues.Null | None:
    """For a large table of categories, a quick null that is at least as high as that of `unrelated`."""
    if not design.category_sizes or min(view.width, view.worth) <= _SIMULATED_SIDE:
        return None
    blocks = _within_categories(view, design)
    return null_eigenvalues.marchenko_pastur(blocks, view.fit.variances[view.order], view.worth)[0]


def after(view: View, found: int, rng: np.random.Generator) -> Iterator[null_eigenvalues.Null]:
    """Likewise for the eigenvalue after the first `found`, if the table had just that many common factors."""
    fit, variances = view.fit, view.fit.variances[view.order]
    if view.width > _SIMULATED_VARIABLES and not view.distorted:
        axes = fit.axes(found)
        residual = fit.variances * (1 - (axes.correlations**2).sum(axis=1))
        leverage = np.minimum((axes.weights**2).sum(axis=1), 0.9)
        yield null_eigenvalues.edge(np.maximum(residual / (1 - leverage), 1e-12), max(view.worth - found, 3))[0]
        return
    model = _model(view, found)
    exact = float(np.linalg.eigvalsh(model.seen * np.sqrt(np.outer(variances, variances)))[-1 - found])
    if view.measured.all():
        quick = null_eigenvalues.simulated([model.seen], variances, view.worth, _draws(view.width**2), rng)
        yield replace(quick.after(found), exact=exact)
    cells = view.independent * view.width
    irregular = view.distorted or view.weights is not None
    if not view.measured.all() or (view.values is not None and irregular and cells <= _MOST_MODELLED_CELLS):
        imitated = null_eigenvalues.imitated(view, model.latent, int(np.clip(400_000 // cells, 10, 100)), rng)
        yield replace(imitated.after(found), exact=exact)


def _normal(view: View, blocks: list[Floats], rng: np.random.Generator) -> tuple[null_eigenvalues.Null, NullKind]:
    """Of normal variables that are related only within the `blocks`: by formula where one holds."""
    variances, rows = view.fit.variances[view.order], view.worth
    side, holds = min(view.width, rows), False
    if not blocks and view.width > _SIMULATED_VARIABLES:
        null, holds = null_eigenvalues.edge(variances, rows)
    elif view.closed_sd is None and side > _SIMULATED_SIDE:
        null, holds = null_eigenvalues.marchenko_pastur(blocks, variances, rows)
    if holds:
        return null, "edge"
    return null_eigenvalues.simulated(blocks, variances, rows, _draws(view.width * side), rng), "simulated"


def _within_categories(view: View, design: Design) -> list[Floats]:
    """The correlations that the 0/1 variables of each category have by construction."""
    ends = view.width - sum(design.category_sizes) + np.cumsum([0, *design.category_sizes])
    return [view.fit.correlation(view.order[start:end]) for start, end in pairwise(ends)]


def _model(view: View, count: int) -> factor_model.FactorModel:
    correlation = view.fit.correlation(view.order)
    if view.closed_sd is not None:
        return factor_model.fit_closed_factors(correlation * np.outer(view.closed_sd, view.closed_sd), count)
    return factor_model.fit_factors(correlation, count, view.margins, view.measured[np.ix_(view.order, view.order)])


def _draws(cells: int) -> int:
    """Small tables are cheap to draw, and their eigenvalues are the least bell-shaped."""
    return 2000 if cells <= 16 else int(np.clip(100_000 // cells, 12 if cells > 10_000 else 40, 200))
