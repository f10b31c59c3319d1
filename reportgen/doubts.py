"""A close call, and the option that gives the other reading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from reportgen.shell import command_line


@dataclass(frozen=True)
class Doubt:
    """`reason` picks the sentence that tells of it, from its `facts`.

    `option` is the other reading as words for a shell, and `answer` the same as options for Python.
    `matters` says that the other reading would change the findings.
    """

    about: Literal["column", "rows", "layout", "kind"]
    columns: tuple[str, ...]
    option: str
    reason: str
    facts: Mapping[str, Any]
    matters: bool = False
    answer: Mapping[str, Any] = field(default_factory=dict)


def column_doubt(name: str, role: str, reason: str, **facts: Any) -> Doubt:
    """A doubt that is answered by giving the column to `role`, an option that repeats."""
    return Doubt("column", (name,), command_line([f"--{role}", name]), reason, facts, answer={role: [name]})
