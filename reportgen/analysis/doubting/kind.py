"""Doubts on the kind of a table that was analysed as a plain one."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from reportgen.analysis.doubting.present import Reading, Suspicion
from reportgen.analysis.doubting.sketch import Sketch
from reportgen.doubts import Doubt

# A table that counts cases by two categories has few levels of each, and nothing else but their names.
_LEAST_LEVELS, _MOST_LEVELS = 3, 20
# Percentages and marks end here.
_HIGHEST_MARK = 100
# Counts of one thing have totals within this factor, and vary down a column by this share of its mean.
_ONE_UNIT, _UNEVEN = 30, 0.5


def on_kind(reading: Reading, wanders: Callable[[], bool]) -> Iterator[Suspicion]:
    """`wanders` says whether series that wander in time were fitted as levels."""
    if not reading.is_plain or reading.loaded.recognition.told:
        return
    recognition = reading.loaded.recognition
    perhaps = recognition.perhaps
    if wanders():
        yield Suspicion(_kind_doubt("series", "trends"))
        perhaps = None if perhaps == "series" else perhaps
    if perhaps:
        doubt = _kind_doubt(perhaps, "perhaps")
        # A kind that leaves the values as they are differs by what it fits. Any other differs by its transforms.
        yield Suspicion(doubt, partial(_with_categories, reading) if perhaps == "mixed" else None)
    elif _counts_cases(reading):
        yield Suspicion(_kind_doubt("composition", "contingency"))


def _kind_doubt(kind: str, reason: str) -> Doubt:
    return Doubt("kind", (), "", reason, {"setting": kind}, True, {"kind": kind}, {"kind": "plain"})


def _with_categories(reading: Reading) -> Sketch:
    sketch = reading.sketch
    for grouping in reading.prepared.groupings:
        codes = grouping.codes(reading.chunk)
        # Two levels are one variable.
        levels = np.arange(len(grouping.levels) == 2, len(grouping.levels))
        sketch = sketch.with_variables((codes[:, None] == levels) * 1.0, [grouping.name] * len(levels))
    return sketch


def _counts_cases(reading: Reading) -> bool:
    prepared, values = reading.prepared, reading.sample.values
    if not all(_LEAST_LEVELS <= side <= _MOST_LEVELS for side in values.shape):
        return False
    if not prepared.has_named_rows or prepared.groupings or not np.all((values >= 0) & (values == np.floor(values))):
        return False
    totals = values.sum(axis=0)
    uneven = np.median(values.std(axis=0) - _UNEVEN * values.mean(axis=0)) >= 0
    return bool(values.max() > _HIGHEST_MARK and totals.max() <= _ONE_UNIT * totals.min() and uneven)
