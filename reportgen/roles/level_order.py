"""Levels that have an order of their own, such as months and fifths."""

import re
from collections.abc import Sequence

# Steps are parted by commas, and the ways to write one step by bars.
_MONTHS = (
    "january|jan, february|feb, march|mar, april|apr, may, june|jun, july|jul, august|aug, september|sept|sep, "
    "october|oct, november|nov, december|dec"
)
_WEEKDAYS = "monday|mon, tuesday|tues|tue, wednesday|wed, thursday|thurs|thur|thu, friday|fri, saturday|sat, sunday|sun"
_FIFTHS = "lowest|bottom|poorest|first, second|poorer, middle|third, fourth|richer, fifth, highest|top|richest"
_AMOUNTS = (
    "lowest|very low, low|lower, lower middle, middle|medium|moderate|mid, upper middle, high|higher, highest|very high"
)
_ORDERS = [
    {word: place for place, step in enumerate(steps.split(", ")) for word in step.split("|")}
    for steps in (_MONTHS, _WEEKDAYS, _FIFTHS, _AMOUNTS)
]
# "Lowest fifth" and "Low income" are ordered by their first words.
_UNIT = re.compile(r" (?:fifth|quintile|quartile|income)$")
# Two levels have no order to get wrong.
_LEAST_LEVELS = 3


def in_own_order(levels: Sequence[str]) -> list[str]:
    """Sorted, if all but at most one are steps of one known order. That one, such as "Unknown", comes last."""
    words = {level: _UNIT.sub("", level.casefold().replace("-", " ").rstrip(".")) for level in levels}
    for order in _ORDERS:
        if sum(word in order for word in words.values()) >= max(len(levels) - 1, _LEAST_LEVELS):
            places = {level: order.get(word, len(order)) for level, word in words.items()}
            return sorted(levels, key=places.__getitem__)
    return list(levels)
