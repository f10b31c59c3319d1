"""What an author says of single columns, in a settings file, a codebook or a `Dataset`, and the options that follow."""

from collections.abc import Callable, Mapping
from typing import Any, TypedDict, cast

from reportgen.errors import ReportgenError, did_you_mean, quoted
from reportgen.options import DECLARED, matches, names_in

# Each role, and the option that gives it.
ROLES = {
    "measurement": "measurement",
    "label": "label",
    "group": "group",
    "supplementary": "supplementary",
    "weight": "weight",
    "time": "time",
    "subject": "subject",
    "aside": "exclude",
    "dummy": "dummy",
}
# The time or the subject may also name or group the rows.
_LAYOUT = ("time", "subject")


class Column(TypedDict, total=False):
    role: str
    name: str
    description: str
    unit: str
    missing: list[str]
    scale: str
    reversed: bool
    levels: dict[str, str]


Columns = Mapping[str, Column]


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("must be a text in quotes.")
    return value


def texts_by_key(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping) or not all(isinstance(each, str) for each in value.values()):
        raise ValueError('must give a text for each key, as in { 1 = "Own", "2.5" = "Shared" }.')
    return {str(key): each for key, each in value.items()}


def _role(value: Any) -> str:
    if (role := text(value).lower()) not in ROLES:
        spelled_as_option = next((each for each, option in ROLES.items() if option == role), role)
        raise ValueError(f"cannot be {quoted(value)}. {did_you_mean(spelled_as_option, ROLES)}")
    return role


def _codes(value: Any) -> list[str]:
    codes = value if isinstance(value, (list, tuple)) else [value]
    if not all(isinstance(code, (str, int, float)) and not isinstance(code, bool) for code in codes):
        raise ValueError('must list numbers or texts, as in [999, "refused"].')
    return [str(code) for code in codes if str(code).strip()]


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false, without quotes.")
    return value


_KEYS: dict[str, Callable[[Any], Any]] = {
    "role": _role,
    "name": text,
    "description": text,
    "unit": text,
    "missing": _codes,
    "scale": text,
    "reversed": _switch,
    "levels": texts_by_key,
}


def parsed(given: Any, parsers: Mapping[str, Callable[[Any], Any]], prefix: str = "") -> dict[str, Any]:
    """Each value through the parser of its key. A mistake is named by its key, after `prefix`."""
    values = {}
    for key, value in given.items():
        if key not in parsers:
            raise ReportgenError(f"there is no key {prefix}{key}. {did_you_mean(key, parsers)}")
        try:
            values[key] = parsers[key](value)
        except ValueError as fault:
            raise ReportgenError(f"{prefix}{key} {fault}") from None
    return values


def checked_columns(given: Mapping[str, Any]) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for name, keys in given.items():
        if not isinstance(keys, Mapping):
            raise ReportgenError(f'columns.{name} must hold keys, as in {{ role = "group" }}.')
        columns[name] = cast(Column, parsed(keys, _KEYS, f"columns.{name}."))
    holders: dict[tuple[str, str], str] = {}
    for name, column in columns.items():
        role = column.get("role", "aside")
        for key, value in (("name", column.get("name")), ("role", "" if DECLARED[ROLES[role]].repeats else role)):
            if value and (other := holders.setdefault((key, value), name)) != name:
                raise ReportgenError(f"columns.{name}.{key}: only one can be {quoted(value)}, and {quoted(other)} is.")
    return columns


def layered(upper: Columns, lower: Columns) -> dict[str, Column]:
    """What `upper` says of a column wins, key by key. Its columns come first, and so keep a role that only one has."""
    return {name: {**lower.get(name, {}), **upper.get(name, {})} for name in {**upper, **lower}}


def with_columns(options: Mapping[str, Any], columns: Columns) -> dict[str, Any]:
    """The checked `options`, and what the columns add to them. Where the two differ, the options win."""
    added: dict[str, list[Any]] = {name: [] for name in (*ROLES.values(), "missing_code", "item", "reversed")}
    merged = dict(options)
    for name, column in columns.items():
        added["missing_code"] += [(name, code) for code in column.get("missing", ())]
        added["item"] += [(name, column["scale"])] if column.get("scale") else []
        added["reversed"] += [name] if column.get("reversed") else []
    # An item of a scale is fitted, unless it has another role.
    items = dict.fromkeys((name for name, _ in (*added["item"], *options.get("item", ()))), "measurement")
    for name, role in (items | {name: each["role"] for name, each in columns.items() if "role" in each}).items():
        if rival_option(options, name, role) or (role in ("measurement", "dummy") and options.get("column")):
            continue
        option = ROLES[role]
        if DECLARED[option].repeats:
            added[option] += [] if name in options.get(option, ()) else [name]
        elif not merged.get(option):
            merged[option] = name
        elif merged[option] != name:
            # It has lost its place to another column, and is still no measurement.
            added["exclude"].append(name)
    for option, values in added.items():
        if values:
            # Of two scales for an item the later counts, and of two groups the earlier colours the plots.
            own = options.get(option, ())
            merged[option] = (*values, *own) if option == "item" else (*own, *values)
    return {**merged, "kind": "survey"} if items and merged.get("kind", "auto") == "auto" else merged


def rival_option(options: Mapping[str, Any], name: str, role: str) -> str | None:
    """The option, if there is one, that gives this column another role."""
    for option in (*ROLES.values(), "column"):
        # A category that is fitted may colour the plots too.
        if option == ROLES[role] or (option, role) == ("dummy", "group") or not (value := options.get(option)):
            continue
        if {option, role} & set(_LAYOUT) and {option, role} & {"label", "group", "aside"}:
            continue
        patterns = names_in(value)
        # A pattern chooses among the columns that could be fitted, and brings back none.
        by_pattern = option != "column" and (option not in ("measurement", "dummy") or role not in ("aside", "label"))
        if name in patterns or (by_pattern and any(matches(name, pattern) for pattern in patterns)):
            return option
    return None
