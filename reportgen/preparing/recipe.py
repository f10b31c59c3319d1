"""How a table's columns become the fitted variables. A saved result keeps this, to treat new rows alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from reportgen.arrays import Floats
from reportgen.errors import ReportgenError, did_you_mean, listed, quoted
from reportgen.options import EVERY_COLUMN
from reportgen.preparing.roles import find_columns
from reportgen.reading.table import Chunk, Table


@dataclass(frozen=True)
class Dummy:
    """A category fitted as one 0/1 variable per level. `spellings` gives each text's position in `levels`."""

    column: str
    levels: Sequence[str]
    spellings: Mapping[str, int]


@dataclass(frozen=True)
class Recipe:
    """`logs` gives, for each logged measurement, what is added to it first: 0 or 1."""

    measurements: Sequence[str]
    logs: Mapping[str, int]
    dummies: Sequence[Dummy]

    @property
    def variables(self) -> list[str]:
        return [*self.measurements, *(f"{dummy.column}={level}" for dummy in self.dummies for level in dummy.levels)]

    def encoder(self, names: Sequence[str]) -> Callable[[Chunk], Floats]:
        """A function from a chunk with these column `names` to a fresh matrix of variables, NaN at the gaps."""
        positions = {name: position for position, name in enumerate(names)}
        needed = [*self.measurements, *(dummy.column for dummy in self.dummies)]
        if absent := [name for name in needed if name not in positions]:
            hint = did_you_mean(absent[0], positions.keys() - set(needed)).replace("Choose from", "It also has")
            raise ReportgenError(f"The table lacks the fitted column{'s' * (len(absent) > 1)} {listed(absent)}. {hint}")
        columns = np.array([positions[name] for name in self.measurements], int)
        logged = np.array([slot for slot, name in enumerate(self.measurements) if name in self.logs], int)
        shifts = np.array([self.logs[self.measurements[slot]] for slot in logged])

        def encode(chunk: Chunk) -> Floats:
            values = chunk.numbers.T[columns].T
            if len(logged):
                shifted = values[:, logged] + shifts
                if (bad := (shifted <= 0).any(axis=0)).any():
                    name = self.measurements[logged[bad.argmax()]]
                    raise ReportgenError(
                        f"Column {quoted(name)} was fitted as a logarithm, but has a value too low for one."
                    )
                values[:, logged] = np.log(shifted)
            blocks = [_indicators(dummy, chunk.text(positions[dummy.column])) for dummy in self.dummies]
            return np.concatenate([values.T, *blocks]).T if blocks else values

        return encode


def _indicators(dummy: Dummy, cells: pl.Series) -> Floats:
    codes = cells.replace_strict(dummy.spellings, default=-1, return_dtype=pl.Int16).to_numpy()
    return np.where(codes < 0, np.nan, codes == np.arange(len(dummy.levels))[:, None])


def choose_logs(table: Table, columns: Sequence[int], patterns: Sequence[str]) -> tuple[dict[str, int], list[str]]:
    """The shift for each column to be logged, and the columns that a glob matched but that go below zero."""
    names = [table.names[column] for column in columns]
    low = table.profile.low[columns]
    chosen = find_columns(names, patterns, "log")
    negative = [names[slot] for slot in chosen if low[slot] < 0]
    if refused := (negative if len(negative) == len(chosen) else [name for name in negative if name in patterns]):
        raise ReportgenError(f"--log: {listed(refused)} {'has' if len(refused) == 1 else 'have'} negative values.")
    chosen = [slot for slot in chosen if low[slot] >= 0]
    # A table logged as a whole, such as one of counts, gets one transform throughout.
    alike = EVERY_COLUMN in patterns and bool((low[chosen] == 0).any())
    return {names[slot]: int(alike or low[slot] == 0) for slot in chosen}, negative
