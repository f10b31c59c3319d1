"""A mixed table's columns and levels against the components, and how they are weighted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.preparing.prepare import Prepared
from reportgen.result import Result
from reportgen.result.fitted import Form
from reportgen.sections.report import Report
from reportgen.sections.shared.sheet import Sheet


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


def mixture_of(report: Report) -> Mixture:
    result, variables, components = report.result, report.result.variables(), report.components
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


def level_factors(prepared: Prepared, means: Floats) -> tuple[float, ...]:
    """What turns standardising into a factor analysis of mixed data (Pagès 2004).

    That divides the 0/1 variable of a level with share p by √p, which is its standard deviation over √(1 − p). A
    yes/no column's two levels then add up to exactly its one standardised variable.
    """
    levels = sum(len(dummy.levels) for dummy in prepared.recipe.dummies)
    shares = np.where(np.arange(len(means)) >= len(means) - levels, means, 0)
    return tuple((1 / np.sqrt(np.maximum(1 - shares, 1e-12))).tolist()) if levels else ()


def sign_votes(prepared: Prepared, weights: Floats) -> Floats:
    """Each component rises with most of the yes/no columns."""
    return np.asarray(np.sign(weights[prepared.yes_no]).sum(axis=0))


def sheets(report: Report, depth: int) -> Iterator[Sheet]:
    mixture, names = report.own, report.components.names(depth)
    yield Sheet("by_column", [[each.column, *each.parts[:depth].tolist()] for each in mixture.contributions], names)
    levels = [[each.column, each.level or True, each.share, *each.means[:depth].tolist()] for each in mixture.levels]
    yield Sheet("levels", levels, [report.words("workbook")("mean", name) for name in names])
