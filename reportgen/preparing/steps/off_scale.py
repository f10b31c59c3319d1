"""A survey's values that are off its answer scale, such as 9 or 99 for "no answer", become gaps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import add
from typing import Any, Self

import numpy as np

from reportgen.arrays import Floats
from reportgen.preparing.answer_scale import find_items
from reportgen.preparing.steps.step import Batch, Step, Training
from reportgen.table.table import Chunk


@dataclass(frozen=True)
class OffScale(Step):
    """`cells` is how many of the fitted rows' values it took out."""

    name = "off_scale"
    items: Sequence[str]
    low: int
    high: int
    cells: int

    @classmethod
    def learn(cls, training: Training) -> Self:
        table, fitted = training.table, set(training.variables)
        found = find_items(table, [column for column, name in enumerate(table.names) if name in fitted])
        if found is None:
            return cls([], 0, 0, 0)
        columns, low, high = list(found.columns), found.low, found.high

        def count(chunk: Chunk) -> int:
            values = chunk.numbers[:, columns]
            return int(np.count_nonzero((values < low) | (values > high)))

        any_off = table.profile.low[columns].min() < low or table.profile.high[columns].max() > high
        cells = table.reduce(count, add, "Surveying") if any_off else 0
        return cls([table.names[column] for column in columns], low, high, cells)

    def apply(self, batch: Batch) -> Floats:
        values = batch.values
        values[((values < self.low) | (values > self.high)) & np.isin(batch.variables, self.items)] = np.nan
        return values

    def to_json(self) -> dict[str, Any]:
        return {"items": list(self.items), "low": self.low, "high": self.high, "cells": self.cells}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored["items"], stored["low"], stored["high"], stored["cells"])

    def describe(self, shown_name: Callable[[str], str]) -> dict[str, Any]:
        return {"items": len(self.items), "low": self.low, "high": self.high, "count": self.cells}

    def rescaled(self, before: Sequence[str]) -> Sequence[str]:
        return ()
