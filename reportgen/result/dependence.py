"""How the rows depend on each other."""

from collections.abc import Sequence
from typing import NamedTuple


class Dependence(NamedTuple):
    """What the tests allowed for. `worth` is how many independent rows of equal weight would say as much.

    `serial` rows follow each other by the `time` columns or, if there are none, in the order of the file. `subject`
    is the column by which rows repeat. `copies` says that some rows are copies of others. `wandering` has the
    positions of the variables that were fitted as levels although they wander in time.
    """

    serial: bool
    time: Sequence[str]
    subject: str | None
    copies: bool
    weighted: bool
    worth: float
    wandering: Sequence[int]

    @property
    def linked(self) -> bool:
        """Whether rows depend on each other, as opposed to merely differing in weight."""
        return self.serial or self.subject is not None or self.copies
