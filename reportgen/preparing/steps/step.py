"""What every transform is: something that learns, applies, stores itself and describes itself."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.roles.decisions import Roles
from reportgen.roles.levels import Grouping
from reportgen.table.table import Chunk, Table


@frozen
class Batch:
    """A chunk of rows on its way through the recipe.

    `values` has shape (rows, variables), NaN at the gaps, and may be overwritten. `positions` finds the chunk's other
    columns by name.
    """

    values: Floats
    variables: Sequence[str]
    chunk: Chunk
    positions: Mapping[str, int]

    def text(self, column: str) -> pl.Series:
        return self.chunk.text(self.positions[column])


@frozen
class Training:
    """What a step learns from: the fitted rows, which `encode` takes through the steps before it.

    `categories` are those to be fitted. A step may add to `notes`, the account of the table.
    """

    table: Table
    roles: Roles
    encode: Callable[[Chunk], Floats]
    variables: Sequence[str]
    categories: Sequence[Grouping]
    options: Options
    notes: list[Note]

    def lowest(self, of: Callable[[Floats], Floats] = np.asarray) -> Floats:
        """Each variable's lowest value, or the lowest `of` its values."""
        encode = self.encode
        lowest = self.table.reduce(
            lambda chunk: np.fmin.reduce(of(encode(chunk)), initial=np.nan), np.fmin, "Surveying"
        )
        return np.asarray(lowest)

    def added_up(self, summarise: Callable[[Floats], Floats]) -> Floats:
        """The sum, over the chunks, of what `summarise` makes of their values."""
        encode = self.encode
        return self.table.reduce(lambda chunk: summarise(encode(chunk)), np.add, "Surveying")


@frozen
class Step(ABC):
    """A frozen dataclass of what was learned. `templates/steps/NAME.j2` words it.

    Most steps need only the row in hand, and `apply` to each chunk. One that needs other rows `rewrites` the table.
    """

    name: ClassVar[str]
    rewrites: ClassVar[bool] = False
    # A large count is no code for a gap, and a row with no "total" or no "spread" cannot be divided by it.
    takes_counts: ClassVar[bool] = False
    divides_by: ClassVar[str | None] = None
    replaces_zeros: ClassVar[bool] = False

    @property
    def stored_name(self) -> str:
        return self.name

    @property
    def citations(self) -> Sequence[str]:
        """Keys of `templates/references.j2`, or whole references."""
        return ()

    @classmethod
    def learn(cls, training: Training) -> Self:
        """Find what the step needs to treat any row, fitted or new, in the same way."""
        return cls()

    @abstractmethod
    def apply(self, batch: Batch) -> Floats:
        """The batch's values after this step, one column for each of `variables_after`."""

    def to_json(self) -> dict[str, Any]:
        """Each field under its name. Stored results outlive this class, so a renamed field must keep its key."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """The reverse of `to_json`, key by key, for whatever any release has stored."""
        return cls()

    def rewrite(self, table: Table, encode: Callable[[Chunk], Floats], variables: Sequence[str]) -> Table:
        """The same rows, with the `variables` as this step leaves them. `encode` gives them as it finds them."""
        return table

    def describe(self, shown_name: Callable[[str], str]) -> dict[str, Any]:
        """The facts for the step's template. `shown_name` gives the report's name for a variable."""
        return {}

    def variables_after(self, before: Sequence[str]) -> Sequence[str]:
        return before

    def rescaled(self, before: Sequence[str]) -> Sequence[str]:
        """The variables that it takes out of their own units. A step that only adds or drops variables has none."""
        return before

    @property
    def other_columns(self) -> Sequence[str]:
        """The columns that it reads besides the measurements."""
        return ()
