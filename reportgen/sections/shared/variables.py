"""Which variables the tables show, and what they say of each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.result import Result

# A table of variables may fill a page. If even that cannot hold them all, half a page of examples is enough.
MOST_SUMMARISED = 40
_ABRIDGED = 20


class Variable(NamedTuple):
    """In the table's own units. `low` and `high` are some row's values, so they are None in an anonymous report."""

    name: str
    description: str
    mean: float
    sd: float
    low: float | None
    high: float | None
    gaps: int


class Loadings(NamedTuple):
    """Correlations and weights, shape (variables, components), of the variables that are summarised."""

    names: Sequence[str]
    components: Sequence[str]
    correlations: Floats
    weights: Floats


def strongest_in_turn(correlations: Floats, most: int) -> Ints:
    """Up to `most` variables in table order, taken in turn from the top of each component."""
    if len(correlations) <= most:
        return np.arange(len(correlations))
    in_turn = np.argsort(-np.abs(correlations), axis=0)[:most].ravel().tolist()
    return np.sort(list(dict.fromkeys(in_turn))[:most])


def best_represented(result: Result, most: int) -> Ints:
    components = result.components
    ties = components.weights if result.kind.by_weight else components.correlations
    return strongest_in_turn(ties[:, : components.tabulated], most)


def summarised(result: Result) -> Ints:
    """The variables that get a row in the report's tables."""
    all_fit = len(result.components.weights) <= MOST_SUMMARISED
    return best_represented(result, MOST_SUMMARISED if all_fit else _ABRIDGED)


def summaries_of(result: Result, indices: Ints) -> list[Variable]:
    variables = result.variables()
    ranges = result.individuals.ranges() if result.individuals else None
    return [
        Variable(
            name=variables.names[index],
            description=variables.descriptions[index],
            mean=float(variables.mean[index]),
            sd=float(variables.sd[index]),
            low=float(ranges[0][index]) if ranges else None,
            high=float(ranges[1][index]) if ranges else None,
            gaps=int(variables.gaps[index]),
        )
        for index in indices.tolist()
    ]


def loadings_of(result: Result, indices: Ints) -> Loadings:
    components, names = result.components, result.variables().names
    depth = components.tabulated
    return Loadings(
        names=[names[index] for index in indices],
        components=components.names(depth),
        correlations=components.correlations[indices, :depth],
        weights=components.weights[indices, :depth],
    )
