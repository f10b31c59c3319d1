"""The account of the table: what each column and dropped row became, and what deserves caution."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.notes import Note


class Columns(NamedTuple):
    """The columns that have one role for one reason."""

    role: str
    reason: str
    names: Sequence[str]


class Account(NamedTuple):
    columns: Sequence[Columns]
    steps: Sequence[Note]
    dropped: Sequence[Note]
    cautions: Sequence[Note]

    def named(self, role: str, but: str = "") -> list[str]:
        """The columns with this role, short of those that hold neither a name nor a value, and of the reason `but`.

        The rarest reasons come first, so that a list cut short does not hide one identifier behind 500 constants.
        """
        kinds = [each for each in self.columns if each.role == role and each.reason not in ("blank", but)]
        return [name for each in sorted(kinds, key=lambda each: len(each.names)) for name in each.names]
