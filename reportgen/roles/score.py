"""Add up the evidence on a column of numbers to the probability that it is no measurement."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from reportgen.roles import evidence, lexicon
from reportgen.roles.columns import LEAST_IN_A_SET, Column, TableFacts

# A lost measurement is worse than a fitted code, so setting a column aside takes more than even odds, and grounds.
_LEAST_TO_SET_ASIDE = 0.6
# Between these, it is a close call.
_SURELY_MEASURED, _SURELY_NOT = 0.1, 0.97
# What holds for more of a table's columns than this singles none of them out.
_MOST_ALIKE = 2 / 3
# Sorting a table must not change its analysis, so this piece can raise a doubt, but decides no role.
ORDER = "in_order"
# "Cell number", "school" and "finish time" head measurements too often to be set aside on the name alone.
_LOOSE_NAMES = frozenset(["named_serial", "named_trait", "named_occasion"])
# The grounds for each other meaning. The remaining pieces also fit ratings and amounts, however they add up.
_GROUNDS = {
    "identifier": "named_identifier named_serial named_subject named_unit numbers_a_thing unnamed_first outline "
    "counts_rows places issued padded leads_unnamed panel fixes_another",
    "class": "named_class named_trait mentions_class labelled ends_unnamed two_kinds planned mirrors_text turns",
    "time": "named_year named_date named_calendar named_occasion numbers_a_time mentions_time years recent_years "
    "yyyymmdd stamps cycle year_fractions",
}


class Score(NamedTuple):
    """The `pieces` of evidence that were found, each with the log odds that it adds to those of the `start`."""

    start: float
    pieces: Mapping[str, float]

    @property
    def probability(self) -> float:
        return 1 / (1 + math.exp(-self.start - sum(self.pieces.values())))

    @property
    def sets_aside(self) -> bool:
        firm = Score(self.start, {name: weight for name, weight in self.pieces.items() if name != ORDER})
        is_borne_out = any(weight > 0 and name not in _LOOSE_NAMES for name, weight in firm.pieces.items())
        return firm.probability >= _LEAST_TO_SET_ASIDE and is_borne_out and self._grounds(self.meaning) > 0

    @property
    def is_close(self) -> bool:
        return self.probability < _SURELY_NOT if self.sets_aside else self.probability > _SURELY_MEASURED

    @property
    def meaning(self) -> str:
        """What the column holds, if not measurements."""
        best = max(_GROUNDS, key=self._grounds)
        return "class" if not self._grounds(best) and "few_codes" in self.pieces else best

    def _grounds(self, meaning: str) -> float:
        """Any code may be spread like a class, so a name counts double."""
        found = self.pieces.keys() & _GROUNDS[meaning].split()
        return sum(self.pieces[name] * (2 if name.startswith("named") else 1) for name in sorted(found))


@cache
def fitted_weights() -> dict[str, float]:
    return {name: float(weight) for name, weight in lexicon.read_lines("weights.txt")}


def score_of(found: Iterable[str], weights: Mapping[str, float]) -> Score:
    return Score(weights["start"], {name: weights[name] for name in found})


def gather(facts: TableFacts, columns: Sequence[Column]) -> dict[int, list[str]]:
    """The names of the pieces of evidence on each of these columns that is under any suspicion, by position."""
    outer = set(facts.outer_positions)
    named = {column: _found(evidence.of_name(column)) for column in columns}
    studied = [column for column in columns if (named[column] or column.position in outer) and len(column.values)]
    laid_out = {column: _found(evidence.of_layout(column)) for column in studied}
    valued = {
        column: laid_out[column] + _found(evidence.of_values(column) if column.whole else {}) for column in studied
    }
    alike = Counter(name for found in valued.values() for name in found)
    most = max(LEAST_IN_A_SET - 1, _MOST_ALIKE * len(facts.outer_columns))
    leads = {column: named[column] + [name for name in valued[column] if alike[name] <= most] for column in studied}
    return {
        column.position: found + _found(evidence.of_suspect(column, bool(laid_out[column])))
        for column, found in leads.items()
        if found
    }


def _found(pieces: evidence.Pieces) -> list[str]:
    return [name for name, holds in pieces.items() if holds]
