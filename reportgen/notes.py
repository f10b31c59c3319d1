"""Entries in the account of what was done to a table."""

from typing import Any


class Note:
    """A decision or a caution, as facts. `templates/account.j2` words each `kind`."""

    __slots__ = ("facts", "kind")

    def __init__(self, kind: str, **facts: Any) -> None:
        self.kind = kind
        self.facts = facts

    def __repr__(self) -> str:
        return f"Note({self.kind!r}, **{self.facts!r})"
