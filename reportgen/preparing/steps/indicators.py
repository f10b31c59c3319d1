"""Categories as 0/1 variables, for --dummy."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.preparing.steps.step import Batch, Step, Training
from reportgen.roles.levels import MISSING, level_codes


class Dummy(NamedTuple):
    """A category fitted as one variable per level. `spellings` gives each text's position in `levels`."""

    column: str
    levels: Sequence[str]
    spellings: Mapping[str, int]

    def indicators(self, cells: pl.Series) -> Floats:
        """Shape (levels, rows). An unknown level is a gap."""
        codes = level_codes(cells, self.spellings)
        return np.where(codes == MISSING, np.nan, codes == np.arange(len(self.levels))[:, None])


@frozen
class Indicators(Step):
    """Its variables come after all others."""

    name = "dummy"
    dummies: Sequence[Dummy]

    @classmethod
    def learn(cls, training: Training) -> Self:
        return cls([Dummy(each.name, each.levels, each.spellings) for each in training.categories])

    def apply(self, batch: Batch) -> Floats:
        added = [dummy.indicators(batch.text(dummy.column)) for dummy in self.dummies]
        return np.concatenate([batch.values.T, *added]).T

    def to_json(self) -> dict[str, Any]:
        return {"categories": [dummy._asdict() for dummy in self.dummies]}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls([Dummy(each["column"], each["levels"], each["spellings"]) for each in stored["categories"]])

    def variables_after(self, before: Sequence[str]) -> Sequence[str]:
        return [*before, *(f"{dummy.column}={level}" for dummy in self.dummies for level in dummy.levels)]

    def rescaled(self, before: Sequence[str]) -> Sequence[str]:
        return ()

    @property
    def other_columns(self) -> Sequence[str]:
        return [dummy.column for dummy in self.dummies]
