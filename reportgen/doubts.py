"""A close call, and the option that gives the other reading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from reportgen.shell import command_line


@dataclass(frozen=True)
class Doubt:
    """`reason` picks the words that tell of it, from its `facts`.

    `option` is the other reading as words for a shell, and `answer` the same as options for Python. `confirm` has the
    options that keep the present reading. `matters` says that the other reading would change the findings.

    A yes to the `question` means the other reading. `line` adds the option to it, and `sentence` is for a reader.
    """

    about: Literal["column", "rows", "layout", "kind"]
    columns: tuple[str, ...]
    option: str
    reason: str
    facts: Mapping[str, Any]
    matters: bool = False
    answer: Mapping[str, Any] = field(default_factory=dict)
    confirm: Mapping[str, Any] = field(default_factory=dict)
    question: str = ""
    line: str = ""
    sentence: str = ""


def column_doubt(name: str, role: str, reason: str, **facts: Any) -> Doubt:
    """A doubt that is answered by giving the column to `role`, an option that repeats."""
    return Doubt("column", (name,), command_line([f"--{role}", name]), reason, facts, answer={role: [name]})


def answered(options: Mapping[str, Any], reply: Mapping[str, Any]) -> dict[str, Any]:
    """The `options` with a doubt's `answer` or `confirm` added. Those that repeat keep their earlier values."""
    merged = dict(options)
    for name, value in reply.items():
        if isinstance(value, list):
            earlier = merged.get(name) or []
            value = list(dict.fromkeys([*([earlier] if isinstance(earlier, str) else earlier), *value]))
        merged[name] = value
    return merged
