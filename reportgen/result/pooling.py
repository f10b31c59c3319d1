"""Show rows only in crowds, so that no figure gives one of them back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.arrays import Floats
from reportgen.options import LEAST_ANONYMOUS
from reportgen.result.categories import Category, Level
from reportgen.result.components import Components
from reportgen.result.rows import NO_LEVEL, Points


def pooled(category: Category, components: Components, rows: int) -> Category:
    """The category without its small levels.

    The overall average and those of the levels shown give the average of the remaining rows, whether these are in a
    small level or in none. So further levels are withheld until the remainder is a crowd as well.
    """
    by_size = sorted(category.levels, key=lambda level: level.size)
    shown = [level for level in by_size if level.size >= LEAST_ANONYMOUS]
    if 0 < rows - sum(level.size for level in shown) < LEAST_ANONYMOUS:
        shown = shown[1:]
    if len(shown) == len(by_size):
        return category
    return replace(
        category,
        levels=sorted(shown, key=lambda level: level.code),
        eta_squared=_eta_squared(shown, components, rows, len(category.eta_squared)),
        withheld=len(by_size) - len(shown),
    )


def _eta_squared(shown: Sequence[Level], components: Components, rows: int, depth: int) -> Floats:
    """With the remainder as one level: the true η² could be solved for the averages within it."""
    overall = components.score_means[:depth]
    masses = np.array([level.mass for level in shown])
    apart = np.array([level.means for level in shown]).reshape(-1, depth) - overall
    between = masses @ apart**2 + (masses @ apart) ** 2 / (rows - masses.sum())
    total = components.score_sd[:depth] ** 2 * (rows - 1) - overall**2 * rows
    return np.asarray(np.clip(between / total, 0, 1))


def disguised(points: Points, categories: Sequence[Category], depth: int, rng: np.random.Generator) -> Points:
    """Scores and weights would give a row's values back, so each row is redrawn from a clump of similar ones.

    Clumps are halved along their widest component for as long as both halves stay large enough. Only the first
    `depth` components are kept, and only the levels that these `categories` show.
    """
    scores = points.scores[:, :depth]
    waiting, orders, redrawn = [np.arange(len(scores))], [], []
    while waiting:
        rows = waiting.pop()
        own = scores[rows]
        if len(rows) >= 2 * LEAST_ANONYMOUS:
            waiting += np.array_split(rows[np.argsort(own[:, own.var(axis=0).argmax()])], 2)
        else:
            orders.append(rng.permutation(rows))
            redrawn.append(rng.normal(own.mean(axis=0), own.std(axis=0), own.shape))
    order = np.concatenate(orders)
    codes = np.full_like(points.codes, NO_LEVEL)
    for category in categories:
        true_codes = points.codes[order, category.slot]
        is_shown = np.isin(true_codes, [level.code for level in category.levels])
        codes[is_shown, category.slot] = true_codes[is_shown]
    return Points(np.concatenate(redrawn), codes, points.sampled[order], disguised=True)
