"""The rows at either end of a component."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.result import Result

_PER_END = 3


class Example(NamedTuple):
    label: str
    score: float
    values: Floats


class Ends(NamedTuple):
    """Each end starts with its most extreme row."""

    component: str
    high: Sequence[Example]
    low: Sequence[Example]


def ends_of(result: Result, components: Sequence[int], variables: Ints) -> list[Ends]:
    """The ends of each of these components, with the rows' own values of these variables."""
    if (individuals := result.individuals) is None:
        return []
    labels, found = individuals.details().labels, []
    for component in components:
        scores = result.points().scores[:, component]
        count = min(_PER_END, len(scores) // 2)
        order = np.argsort(-scores, kind="stable")
        rows = np.concatenate([order[:count], order[::-1][:count]])
        examples = [
            Example(labels[row], float(scores[row]), values)
            for row, values in zip(rows.tolist(), individuals.values(rows)[:, variables], strict=True)
        ]
        found.append(Ends(result.components.name(component), examples[:count], examples[count:]))
    return found
