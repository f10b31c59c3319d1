"""A questionnaire: many items on one answer scale, or on a few."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from reportgen.arrays import Floats
from reportgen.host.kind import Evidence, Noun
from reportgen.options import Options
from reportgen.preparing.answer_scale import Items, find_items
from reportgen.preparing.examining import Examined
from reportgen.preparing.prepare import Prepared

# So many items suffice if their names are those of a questionnaire. Without such names it takes more, and more still
# on a long scale, where grades and small counts look the same.
_LEAST_NAMED, _LEAST_UNNAMED, _LEAST_ON_LONG_SCALE = 5, 8, 12
_LONGEST_SHORT_SCALE = 7
_LEAST_ROWS = 30
_MOST_COLUMNS = 1000
# A scale ends at an answer that people give, in most items. Counts thin out, each to an end of its own.
_LEAST_AT_TOP, _MOST_REACH_TOP = 0.01, 0.5
_RARE_TOP, _SOME_END_ELSEWHERE = 0.06, 0.2
# A value farther above the top than this is a code for a gap.
_TAIL_STEPS = 3
# Species and rare events are mostly absent.
_MOSTLY_ZERO = 0.6


def recognise(plain: Examined, options: Options) -> Evidence | None:
    measurements = plain.roles.of("measurement")
    items = find_items(plain.table, measurements) if len(measurements) <= _MOST_COLUMNS else None
    if items is None or len(items.columns) < _LEAST_NAMED:
        return None
    # More columns than rows are markers or species, unless both their names and their values say otherwise.
    if len(plain.table) <= len(items.columns) and (not items.named or _could_be_counts(items)):
        return None
    labelled = all(column in plain.table.hints.value_labels for column in items.columns)
    # −1, 0 and 1 are votes, and a scale with unused steps is a set of codes.
    if not labelled and ((items.low, items.high) == (-1, 1) or not items.usage[1:].all()):
        return None
    if not labelled and (items.usage[-1] < _LEAST_AT_TOP or items.at_top < _MOST_REACH_TOP):
        return None
    prevail = 2 * len(items.columns) > len(measurements) and len(plain.table) >= _LEAST_ROWS
    if not prevail and not items.named:
        return None
    # Graded traits of named things, such as the flavours of whiskies, are no questionnaire.
    otherwise = not items.named and (_could_be_counts(items) or plain.has_named_rows)
    thins_out = not labelled and _thins_out(items, plain)
    strong = prevail and len(items.columns) >= _least_items(items) and not otherwise and not thins_out
    on_usual_scale = len(items.columns) - len(items.other_scales)
    return Evidence(strong, {"items": on_usual_scale, "low": items.low, "high": items.high})


def defaults(plain: Examined, options: Options) -> dict[str, Any]:
    measurements = plain.roles.of("measurement")
    items = find_items(plain.table, measurements)
    others = set(measurements) - set(items.columns) if items else set()
    return {"rotate": "oblimin", "supplementary": [plain.table.names[column] for column in sorted(others)]}


def nouns(facts: Mapping[str, Any], prepared: Prepared) -> tuple[Noun | None, Noun]:
    return None if prepared.has_named_rows else ("respondent", "respondents"), ("item", "items")


def sign_votes(prepared: Prepared, weights: Floats) -> Floats:
    """The first component rises with most of the items."""
    return np.asarray(np.sign(weights).sum(axis=0) * (np.arange(weights.shape[1]) == 0))


def _least_items(items: Items) -> int:
    if items.named:
        return _LEAST_NAMED
    return _LEAST_UNNAMED if len(items.usage) <= _LONGEST_SHORT_SCALE else _LEAST_ON_LONG_SCALE


def _thins_out(items: Items, plain: Examined) -> bool:
    """Whether the top is where a tail of counts happens to end: rare, and missed or passed by some of the columns."""
    profile, measurements = plain.table.profile, plain.roles.of("measurement")
    ends = profile.high[measurements]
    is_near = profile.whole[measurements] & (ends > items.low + 1) & (ends <= items.high + _TAIL_STEPS)
    candidates = {*items.columns, *np.array(measurements)[is_near]}
    elsewhere = np.count_nonzero(is_near & (ends != items.high)) / len(candidates)
    return bool(items.usage[-1] < _RARE_TOP and elsewhere >= _SOME_END_ELSEWHERE)


def _could_be_counts(items: Items) -> bool:
    """Genotypes count from 0 to 2."""
    return items.low == 0 and (items.high == 2 or items.usage[0] > _MOSTLY_ZERO)
