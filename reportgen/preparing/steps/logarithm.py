"""Natural logarithms, for --log."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from reportgen.arrays import Floats
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.frozen import frozen
from reportgen.notes import Note
from reportgen.options import EVERY_COLUMN
from reportgen.preparing.steps.step import Batch, Step, Training
from reportgen.roles.assigning import find_columns


@frozen
class Logarithm(Step):
    """`shifts` gives, for each logged variable, what is added to it first: 1 to allow for zeros, or else 0."""

    name = "log"
    shifts: Mapping[str, int]

    @classmethod
    def learn(cls, training: Training) -> Self:
        names, patterns, low = training.variables, training.options.log, training.lowest()
        matched = find_columns(names, patterns, "log")
        negative = [names[slot] for slot in matched if low[slot] < 0]
        chosen = [slot for slot in matched if low[slot] >= 0]
        # A glob may pass over what it cannot log, but a column that was asked for by name may not be.
        if refused := [name for name in negative if name in patterns or not chosen]:
            raise ReportgenError(f"--log: {listed(refused)} {'has' if len(refused) == 1 else 'have'} negative values.")
        if negative:
            training.notes.append(Note("not_logged", names=negative))
        # A table logged as a whole, such as one of counts, gets one transform throughout.
        all_shifted = EVERY_COLUMN in patterns and bool((low[chosen] == 0).any())
        return cls({names[slot]: 1 if all_shifted or low[slot] == 0 else 0 for slot in chosen})

    def apply(self, batch: Batch) -> Floats:
        slots = [slot for slot, name in enumerate(batch.variables) if name in self.shifts]
        shifted = batch.values[:, slots] + [self.shifts[batch.variables[slot]] for slot in slots]
        if (too_low := (shifted <= 0).any(axis=0)).any():
            name = batch.variables[slots[too_low.argmax()]]
            raise ReportgenError(f"Column {quoted(name)} was fitted as a logarithm, but has a value too low for one.")
        batch.values[:, slots] = np.log(shifted)
        return batch.values

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored["shifts"])

    def describe(self, shown_name: Callable[[str], str]) -> dict[str, Any]:
        return {"names": [shown_name(name) for name in self.shifts], "shifted": any(self.shifts.values())}

    def rescaled(self, before: Sequence[str]) -> Sequence[str]:
        return list(self.shifts)
