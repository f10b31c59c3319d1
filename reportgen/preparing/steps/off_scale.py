"""A survey's values that are off its answer scale, such as 9 or 99 for "no answer", become gaps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from operator import add
from typing import Any, Self

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.preparing.answer_scale import Scale, find_items
from reportgen.preparing.steps.step import Batch, Step, Training
from reportgen.table.table import Chunk


@frozen
class OffScale(Step):
    """Items run from `low` to `high`, or on `other_scales`. `cells` is how many fitted values it took out."""

    name = "off_scale"
    items: Sequence[str]
    low: int
    high: int
    cells: int
    other_scales: Mapping[str, Scale] = field(default_factory=dict)

    @classmethod
    def learn(cls, training: Training) -> Self:
        table, fitted = training.table, set(training.variables)
        found = find_items(table, [column for column, name in enumerate(table.names) if name in fitted])
        if found is None:
            return cls([], 0, 0, 0)
        columns, usual = list(found.columns), (found.low, found.high)
        low, high = np.array([found.other_scales.get(column, usual) for column in columns]).T

        def count(chunk: Chunk) -> int:
            values = chunk.numbers[:, columns]
            return int(np.count_nonzero((values < low) | (values > high)))

        any_off = np.any((table.profile.low[columns] < low) | (table.profile.high[columns] > high))
        cells = table.reduce(count, add, "Surveying") if any_off else 0
        others = {table.names[column]: scale for column, scale in found.other_scales.items()}
        return cls([table.names[column] for column in columns], *usual, cells, others)

    def scale_of(self, item: str) -> Scale:
        return self.other_scales.get(item, (self.low, self.high))

    def apply(self, batch: Batch) -> Floats:
        values = batch.values
        low, high = np.array([self.scale_of(name) for name in batch.variables]).T
        values[((values < low) | (values > high)) & np.isin(batch.variables, self.items)] = np.nan
        return values

    def to_json(self) -> dict[str, Any]:
        stored = super().to_json()
        if not self.other_scales:
            del stored["other_scales"]
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        others = {item: (low, high) for item, (low, high) in stored.get("other_scales", {}).items()}
        return cls(stored["items"], stored["low"], stored["high"], stored["cells"], others)

    def describe(self, shown_name: Callable[[str], str]) -> dict[str, Any]:
        usual = len(self.items) - len(self.other_scales)
        return {"items": usual, "low": self.low, "high": self.high, "count": self.cells}

    def rescaled(self, before: Sequence[str]) -> Sequence[str]:
        return ()
