"""A mixed table's columns and levels against the components."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.result import Result
from reportgen.result.fitted import Form


class Contribution(NamedTuple):
    """A column's `parts` in each component, which add up to 1 over the columns. A category's are those of its levels
    together."""

    column: str
    form: Form
    parts: Floats


class LevelPlace(NamedTuple):
    """The average scores of the `share` of the rows that have a level, or that answer yes (`level` is then empty)."""

    column: str
    level: str
    share: float
    means: Floats
    correlations: Floats


class Mixture(NamedTuple):
    """The first three count columns. `contributions` start with the largest on the first component."""

    yes_no: int
    categories: int
    numbers: int
    contributions: Sequence[Contribution]
    levels: Sequence[LevelPlace]


def mixture_of(result: Result) -> Mixture:
    variables, components = result.variables(), result.components
    weights, correlations = (each[:, : components.offered] for each in (components.weights, components.correlations))
    rows_of: dict[str, list[int]] = {}
    for row, source in enumerate(variables.sources):
        rows_of.setdefault(source.key, []).append(row)
    contributions = []
    for rows in rows_of.values():
        source = variables.sources[rows[0]]
        contributions.append(Contribution(source.column, source.form, np.sum(weights[rows] ** 2, axis=0)))
    levels = [
        LevelPlace(source.column, source.level, share, _means(result, correlations[row], share), correlations[row])
        for row, (source, share) in enumerate(zip(variables.sources, variables.mean.tolist(), strict=True))
        if source.form != "number" and share > 0
    ]
    forms = Counter(each.form for each in contributions)
    contributions.sort(key=lambda each: -each.parts[0])
    return Mixture(forms["yes_no"], forms["level"], forms["number"], contributions, levels)


def _means(result: Result, correlations: Floats, share: float) -> Floats:
    """A 0/1 variable's correlation with a score fixes the average score of the rows that have a 1."""
    components, depth = result.components, len(correlations)
    means, rows = components.score_means[:depth], result.rows
    spread = np.sqrt(np.maximum(components.score_sd[:depth] ** 2 * (rows - 1) / rows - means**2, 0))
    return np.asarray(means + correlations * spread * np.sqrt((1 - share) / share))
