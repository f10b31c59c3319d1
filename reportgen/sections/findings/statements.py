"""What a pattern lets us say about the rows, in words that need no knowledge of PCA.

Two variables at opposite ends of a later component may still rise together in the table, as an earlier one moves them
both. So "rows that are higher in A tend to be lower in B" is held against the correlation of A with B.
"""

from collections.abc import Sequence
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from reportgen.result import Result
from reportgen.sections.shared.links import Leader

# Rows that are higher in the first variables are lower in the second (`against`), or higher (`together`), or higher in
# `all` or `most` others. Where the table bears out none of these, some rows are high in the first `relative` to the
# second, or in the first `alone`.
Form = Literal["against", "together", "all", "most", "relative", "alone"]

# A weaker correlation than this cannot be seen in a scatter plot, and is no tendency to tell a reader of.
_TENDS = 0.2
# "Most" variables rise together if three pairs in four do, which this many variables, evenly spread, show well enough.
_MOST_PAIRS = 0.75
_MOST_COMPARED = 200
# What a short sentence has room for. Longer names go in a list below it.
_MOST_PER_SIDE, _MOST_IF_RELATIVE, _MOST_IN_ONE_RUN = 3, 2, 5
_LONGEST_IN_A_SENTENCE, _CHARACTERS_PER_SIDE = 34, 36
_LISTED_PER_SIDE = 2


class Statement(NamedTuple):
    """The `first` variables rise with the pattern, or fall if it is `falling`.

    `listed` says that the names are too long for a sentence.
    """

    form: Form
    first: Sequence[Leader]
    second: Sequence[Leader]
    falling: bool
    listed: bool

    @property
    def is_tendency(self) -> bool:
        return self.form not in ("relative", "alone")

    @property
    def leaders(self) -> list[Leader]:
        return [*self.first, *self.second]


def statement_of(
    result: Result, high: Sequence[Leader], low: Sequence[Leader], overall: bool = False, brief: bool = False
) -> Statement:
    """`overall` says that most variables follow the pattern in one direction. A `brief` list is one of several."""
    most_listed = 1 if brief else _LISTED_PER_SIDE
    if not (high and low):
        return _one_sided(result, high or low, overall, most_listed)
    top, runner_up = sorted([*high, *low], key=lambda each: -abs(each.r))[:2]
    against = _against(result, high, low, most_listed)
    if against and (runner_up in against.leaders or top.r * runner_up.r < 0):
        return against
    # A contrast that has to leave out the second strongest variable tells less than the two strongest together do.
    together = _one_sided(result, high if top.r > 0 else low, False, most_listed)
    if runner_up in together.second:
        return together
    return against or _relative(high, low, most_listed)


def _one_sided(result: Result, leaders: Sequence[Leader], overall: bool, most_listed: int) -> Statement:
    leader, *others = leaders
    falling = leader.r < 0
    if overall and others[1:] and (form := _overall_form(result)):
        return Statement(form, [] if _too_long([leader]) else [leader], [], falling, listed=False)
    companions = [other for other in others if _correlation(result, leader, other) >= _TENDS]
    listed = _too_long([leader, *companions[:1]])
    shown = companions[:most_listed] if listed else _fitting(companions, _MOST_IN_ONE_RUN - 1)
    return Statement("together" if shown else "alone", [leader], shown, falling, listed)


def _against(result: Result, high: Sequence[Leader], low: Sequence[Leader], most_listed: int) -> Statement | None:
    """The strongest at either end, as far down as all tend apart. Weaker ones that do would hardly be the pattern."""

    def opposed(ones: Sequence[Leader], others: Sequence[Leader]) -> bool:
        return all(_correlation(result, one, other) <= -_TENDS for one, other in product(ones, others))

    listed = _too_long([high[0], low[0]])
    if not opposed(high[:1], low[:1]):
        return None
    offered = [
        each for side in (high, low) for each in (side[:most_listed] if listed else _fitting(side, _MOST_PER_SIDE))
    ]
    first, second = [high[0]], [low[0]]
    for each in sorted(offered, key=lambda each: -abs(each.r)):
        side, own, other = (high, first, second) if each.r > 0 else (low, second, first)
        if side.index(each) == len(own) and opposed([each], other):
            own.append(each)
    return Statement("against", first, second, False, listed)


def _relative(high: Sequence[Leader], low: Sequence[Leader], most_listed: int) -> Statement:
    listed = _too_long([high[0], low[0]])
    first, second = (side[:most_listed] if listed else _fitting(side, _MOST_IF_RELATIVE) for side in (high, low))
    return Statement("relative", first, second, False, listed)


def _overall_form(result: Result) -> Form | None:
    width = len(result.components.weights)
    chosen = np.linspace(0, width - 1, min(width, _MOST_COMPARED)).round().astype(int)
    rising = result.correlation(chosen)[np.triu_indices(len(chosen), 1)] > 0
    if rising.all() and len(chosen) == width:
        return "all"
    return "most" if rising.mean() >= _MOST_PAIRS else None


def _correlation(result: Result, one: Leader, other: Leader) -> float:
    return float(result.correlation(np.array([one.index, other.index]))[0, 1])


def _too_long(leaders: Sequence[Leader]) -> bool:
    return any(len(leader.name) > _LONGEST_IN_A_SENTENCE for leader in leaders)


def _fitting(leaders: Sequence[Leader], most: int) -> list[Leader]:
    """The first, and as many more as there is room for."""
    lengths = np.cumsum([len(leader.name) for leader in leaders[:most]])
    return list(leaders[: max(int(np.sum(lengths <= _CHARACTERS_PER_SIDE)), 1)])
