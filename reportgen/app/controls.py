"""The control for each declared option, so that a new option needs no work here."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from reportgen.app.refusals import refusal
from reportgen.options import DECLARED, Declaration

# A folder holds templates, which are code, and an address reaches another machine.
OFFERED = {name: each for name, each in DECLARED.items() if each.metavar not in ("DIR", "ADDRESS")}
FILE_OPTIONS = [name for name, each in OFFERED.items() if each.parse is Path]

_SWITCH = {"yes": True, "no": False}


class Control(NamedTuple):
    """`entries` has the texts of its fields: a list for each value, and a blank one if another can be added.

    `slots` say what each field of an entry holds, such as COLUMN.
    """

    name: str
    declaration: Declaration
    form: Literal["switch", "menu", "file", "fields"]
    choices: Sequence[str]
    slots: Sequence[str]
    entries: Sequence[Sequence[str]]
    is_set: bool


def controls_for(options: Mapping[str, Any]) -> dict[str, Control]:
    return {name: _control(name, declaration, options.get(name)) for name, declaration in OFFERED.items()}


def slots_of(name: str) -> list[str]:
    return DECLARED[name].metavar.strip("[]").split() or [""]


def value_from(name: str, texts: Sequence[str]) -> Any:
    """What a control's fields say, ready to be checked. None if they are blank."""
    if name not in OFFERED or (name in FILE_OPTIONS and any(texts)):
        raise refusal("not_offered", name)
    declaration = OFFERED[name]
    values: list[Any] = [text for text in texts if text]
    if not declaration.metavar:
        values = [_SWITCH.get(text, text) for text in values]
    elif declaration.takes_two:
        values = [list(pair) for pair in zip(texts[::2], texts[1::2], strict=False) if any(pair)]
    if not values:
        return None
    return values if declaration.repeats else values[0]


def _control(name: str, declaration: Declaration, value: Any) -> Control:
    slots = slots_of(name)
    values = [] if value is None else value if declaration.repeats else [value]
    entries = [list(map(_as_text, each if declaration.takes_two else [each])) for each in values]
    if declaration.repeats or not entries:
        entries.append([""] * len(slots))
    choices = _choices(declaration)
    form: Literal["switch", "menu", "file", "fields"] = "menu" if choices else "fields"
    if not declaration.metavar:
        form, choices = "switch", list(_SWITCH)
    elif name in FILE_OPTIONS:
        form = "file"
    return Control(name, declaration, form, choices, slots, entries, value is not None)


def _choices(declaration: Declaration) -> list[str]:
    """In `K|auto`, K stands for any number, so that is no menu."""
    if "|" not in declaration.metavar:
        return []
    try:
        return [declaration.parse(choice) for choice in declaration.metavar.split("|")]
    except ValueError:
        return []


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "tab" if value == "\t" else str(value)
