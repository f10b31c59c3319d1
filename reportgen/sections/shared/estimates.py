"""Where a finding rests on cells that were not observed: imputed gaps, and zeros that a logarithm had to replace."""

from collections.abc import Sequence

import numpy as np

from reportgen.frozen import frozen
from reportgen.result import Result
from reportgen.sections.shared.separations import Separation

# From this share of the cells, the first page says how many were made up.
MANY_GAPS = 0.05
# A named variable is remarked on if a fifth of it was made up, and clearly more than the reader has been told of all.
_OFTEN, _TIMES_THE_TABLE = 0.2, 1.5
# What is said of a group is not borne out if most of its rows lack the value.
_MOST = 0.5
# A component could come out otherwise under another guess if this much of it is made-up cells of single variables.
# A variable counts from this part of the squared weights: among hundreds of taxa, none makes a component alone.
_TOO_MUCH, _LEAST_PART = 0.3, 0.05
# Correlations that differ by less would be read alike.
_NOTICEABLE = 0.05


@frozen
class Estimate:
    """A variable that was missing, or `zero`, in this `share` of all rows, of a `group`, or in one `row`."""

    name: str
    share: float
    zero: bool = False
    group: str = ""
    row: str = ""


def rests_on_estimates(result: Result, component: int) -> bool:
    variables = result.variables()
    made_up = variables.gaps / result.rows + variables.replaced_zeros
    parts = result.components.weights[:, component] ** 2
    return bool(parts * (parts >= _LEAST_PART) @ (made_up * (made_up > _MOST)) >= _TOO_MUCH)


def departure_of_scores(result: Result) -> tuple[str, float] | None:
    """The variable whose correlation with a component is furthest from that of its cells with the scores, and how far.

    The first is estimated for a table without gaps, whereas a row with gaps has only an estimate of its scores.
    """
    if result.observed_ties is None or result.kind.by_weight:
        return None
    shown = result.components.rotated or result.components.tabulated
    apart = np.abs(result.observed_ties()[:, :shown] - result.components.correlations[:, :shown]).max(axis=1)
    return (result.variables().names[apart.argmax()], float(apart.max())) if apart.max() >= _NOTICEABLE else None


def estimates_of(
    result: Result, component: int, named: Sequence[int], separates: Separation | None, names_ends: bool
) -> list[Estimate]:
    """Of the `named` variables, those that were often made up, or mostly so in a group or a row that is named too."""
    variables, gaps = result.variables(), result.gaps
    often = max(_OFTEN, _TIMES_THE_TABLE * gaps.share) if gaps and gaps.share >= MANY_GAPS else _OFTEN
    ends = _gaps_at_the_ends(result, component) if gaps and names_ends else {}
    found = []
    for index in named:
        name, missing = variables.names[index], float(variables.gaps[index] / result.rows)
        lacking = [level for level in separates.ends if level.gaps[index] > _MOST] if separates and gaps else []
        weighs = result.components.weights[index, component] ** 2 >= _LEAST_PART
        if weighs and variables.replaced_zeros[index] >= _OFTEN:
            found.append(Estimate(name, float(variables.replaced_zeros[index]), zero=True))
        elif lacking:
            found += [Estimate(name, float(level.gaps[index]), group=level.name) for level in lacking]
        elif missing >= often:
            found.append(Estimate(name, missing))
        else:
            found += [Estimate(name, 1.0, row=label) for label, absent in ends.items() if index in absent]
    return found


def _gaps_at_the_ends(result: Result, component: int) -> dict[str, list[int]]:
    if (individuals := result.individuals) is None:
        return {}
    scores = result.points().scores[:, component]
    rows = np.array([scores.argmax(), scores.argmin()])
    return {
        individuals.details().labels[row]: np.flatnonzero(np.isnan(values)).tolist()
        for row, values in zip(rows, individuals.values(rows), strict=True)
    }
