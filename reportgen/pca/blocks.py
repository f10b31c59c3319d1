"""How the engine sees a table: as blocks of rows, which it can only summarise."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from reportgen.arrays import Floats

Summary = TypeVar("Summary")


class Block(NamedTuple):
    """Rows by variables, which whoever receives them may overwrite, and row weights that average 1 over the table."""

    values: Floats
    weights: Floats | None = None


class Blocks(Protocol):
    def reduce(self, summarise: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]) -> Summary:
        """Summarise each block by itself, and merge the summaries in order. `merge` may reuse its first argument."""


@dataclass(frozen=True)
class OneBlock:
    """A table that is held whole."""

    values: Floats
    weights: Floats | None = None

    def reduce(self, summarise: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]) -> Summary:
        return summarise(Block(self.values.copy(order="K"), self.weights))
