"""Add up the evidence on a column of numbers to the probability that it is a class, an identifier or a time."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from reportgen.roles import evidence, lexicon
from reportgen.roles.columns import LEAST_IN_A_SET, Column, TableFacts

MEANINGS = ("class", "identifier", "time")
# A lost measurement is worse than a fitted code, so setting a column aside takes more than even odds. It also takes
# one piece that adds this much by itself: the lesser ones fit ratings and amounts too, however they add up.
_LEAST_TO_SET_ASIDE, FIRM = 0.6, 3.0
# Between these, it is a close call.
_SURELY_MEASURED, _SURELY_NOT = 0.15, 0.95
# What holds for more of a table's columns than this singles none of them out.
_MOST_ALIKE = 2 / 3
# Sorting a table must not change its analysis, so this piece can raise a doubt, but decides no role.
ORDER = "in_order"

Weights = Mapping[str, Sequence[float]]


class Score(NamedTuple):
    """What a column holds if not measurements, how probable that is, and the log odds that each piece adds to it."""

    meaning: str
    probability: float
    pieces: Mapping[str, float]
    sets_aside: bool

    @property
    def is_close(self) -> bool:
        if not self.sets_aside:
            return self.probability > _SURELY_MEASURED
        # A rating can have a U-shaped link too, so a turn settles nothing by itself.
        return self.probability < _SURELY_NOT or max(self.pieces.values()) == self.pieces.get("turns")


@cache
def fitted_weights() -> Weights:
    """For each piece, a weight for each meaning. For a figure, also where it starts to count and counts in full."""
    return {name: tuple(map(float, numbers)) for name, *numbers in lexicon.read_lines("weights.txt")}


def strengths_of(pieces: evidence.Pieces, weights: Weights) -> evidence.Pieces:
    """How far each piece holds, up to 1. Those that do not are left out."""
    ranges = {name: weights[name][len(MEANINGS) :] or (0, 1) for name in pieces}
    found = {name: (pieces[name] - start) / (full - start) for name, (start, full) in ranges.items()}
    return {name: min(float(strength), 1) for name, strength in found.items() if strength > 0}


def score_of(pieces: evidence.Pieces, weights: Weights) -> Score:
    strengths = strengths_of(pieces, weights)
    added = [{name: weights[name][slot] * each for name, each in strengths.items()} for slot in range(len(MEANINGS))]
    odds = [math.exp(start + sum(each.values())) for start, each in zip(weights["start"], added, strict=True)]
    unordered = [odds[slot] / math.exp(each.get(ORDER, 0)) for slot, each in enumerate(added)]
    firmest = [max((weight for weight in each.values() if weight >= FIRM), default=0) for each in added]
    best = max(range(len(MEANINGS)), key=lambda slot: (firmest[slot], unordered[slot]))
    sets_aside = any(firmest) and sum(unordered) / (1 + sum(unordered)) >= _LEAST_TO_SET_ASIDE
    return Score(MEANINGS[best], sum(odds) / (1 + sum(odds)), added[best], sets_aside)


def gather(facts: TableFacts, columns: Sequence[Column]) -> dict[int, evidence.Pieces]:
    """The evidence on each of these columns, by position. Fractions, items and genes need a lead to be suspects."""
    outer = set(facts.outer_positions)
    named = {column: _found(evidence.of_name(column)) for column in columns}
    studied = [column for column in columns if (named[column] or column.position in outer) and len(column.values)]
    patterns = {
        each: evidence.of_layout(each) | (evidence.of_numbering(each) if each.whole else {}) for each in studied
    }
    alike = Counter(name for pieces in patterns.values() for name in _found(pieces))
    most = max(LEAST_IN_A_SET - 1, _MOST_ALIKE * len(facts.outer_columns))
    found = {}
    for column in studied:
        leads = named[column] | {name: True for name in _found(patterns[column]) if alike[name] <= most}
        has_steps = column.whole and len(column.levels) > 2
        is_one_of_many = facts.ranges[column.low, column.high] > LEAST_IN_A_SET or evidence.is_amid_many(column)
        if leads or (has_steps and not is_one_of_many):
            spread = evidence.of_spread(column) if has_steps else {}
            found[column.position] = leads | spread | evidence.of_circumstances(column, leads)
    return found


def _found(pieces: evidence.Pieces) -> evidence.Pieces:
    return {name: holds for name, holds in pieces.items() if holds}
