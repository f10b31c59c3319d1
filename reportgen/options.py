"""Every option, declared once. The command line, `analyze()`, plugins and the rerun command all read this."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from fnmatch import fnmatchcase
from functools import cached_property
from operator import index
from pathlib import Path
from typing import Any, Literal, get_args

from reportgen import shell
from reportgen.errors import UsageError, did_you_mean
from reportgen.languages import BUNDLED

Scale = Literal["standard", "none", "range", "pareto"]
Missing = Literal["impute", "drop", "zero"]
Rotate = Literal["none", "varimax", "promax", "oblimin"]
PageSize = Literal["A4", "Letter"]
Length = Literal["brief", "standard", "full"]
KeyedTexts = tuple[tuple[str, str], ...]

EVERY_COLUMN = "*"
# In an anonymous report, the averages of fewer rows than this would give them away.
LEAST_ANONYMOUS = 5
ROLES = ("label", "group", "column", "measurement", "exclude", "supplementary", "dummy", "weight")
# The lists to which a user adds. Any other option replaces the dataset's.
_ADDED_TO = (
    *("na_value", "keep_value", "missing_code", "exclude_row", "keep_row"),
    *("measurement", "exclude", "supplementary", "item", "reversed", "name", "note", "skip"),
)


@dataclass(frozen=True)
class Declaration:
    """`parse` checks one value and raises ValueError with what is allowed; `metavar` is empty for a switch."""

    purpose: str
    metavar: str
    help: str
    parse: Callable[[Any], Any]
    repeats: bool

    @property
    def takes_two(self) -> bool:
        return " " in self.metavar

    @property
    def names(self) -> Literal["columns", "nothing", "anything"]:
        """What of the table its value can name, which decides whether an anonymous report may repeat it."""
        if self.metavar.strip("[]") in ("COLUMN", "GLOB", "VARIABLE"):
            return "columns"
        # An author's own codes and scales tell of no row.
        if self.metavar in ("COLUMN CODE", "COLUMN SCALE"):
            return "nothing"
        # Text that the author wrote for the report is printed there anyway.
        if self.purpose == "Report" and "TEXT" in self.metavar:
            return "nothing"
        if self.metavar in ("", "N", "K", "MM", "SHARE", "CHAR", "FILE", "DIR", "CODEC", "SECTION"):
            return "nothing"
        is_a_choice = "|" in self.metavar or self.parse is _word
        return "nothing" if is_a_choice else "anything"


def _text(value: Any) -> str:
    return shell.readable(str(value))


def _word(value: Any) -> str:
    return _text(value).lower()


def _option(purpose: str, metavar: str, help: str, default: Any = None, parse: Callable[[Any], Any] = _text) -> Any:
    declaration = Declaration(purpose, metavar, help, parse, repeats=default == ())
    return field(default=default, metadata={"declaration": declaration})


def _switch(purpose: str, help: str, default: bool = False) -> Any:
    def parse(value: Any) -> bool:
        if value not in (True, False):
            raise ValueError("True or False")
        return bool(value)

    return _option(purpose, "", help, default, parse)


def _choice(purpose: str, choices: tuple[str, ...], help: str, default: str | tuple[()] | None = None) -> Any:
    def parse(value: Any) -> str:
        for choice in choices:
            if choice.lower() == str(value).lower():
                return choice
        raise ValueError("one of " + ", ".join(map(repr, choices)))

    return _option(purpose, "|".join(choices), help, default, parse)


def _whole(least: int) -> Callable[[Any], int]:
    def parse(value: Any) -> int:
        try:
            number = int(value) if isinstance(value, str) else index(value)
        except (TypeError, ValueError):
            number = least - 1
        if number < least:
            raise ValueError(f"a whole number from {least} up")
        return number

    return parse


def _share(value: Any) -> float:
    try:
        if 0 < float(value) <= 1:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise ValueError("a share above 0 and at most 1, such as 0.9")


def _clusters(value: Any) -> int | str:
    if value == "auto":
        return "auto"
    if not str(value).isdecimal() or not 2 <= int(value) <= 50:
        raise ValueError("'auto' or a whole number from 2 to 50")
    return int(value)


def _delimiter(value: Any) -> str:
    names = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
    character = names.get(value, str(value))
    if len(character.encode()) != 1 or character in '"\r\n':
        raise ValueError("one ASCII character, 'tab' or 'space'")
    return character


def _encoding(value: Any) -> str:
    try:
        "".encode(str(value))
    except LookupError:
        raise ValueError("the name of a text encoding, such as utf-8 or cp1250") from None
    return str(value)


def _address(value: Any) -> str:
    if not isinstance(value, str) or ":" not in value:
        raise ValueError("the address of a Dask scheduler, such as tcp://HOST:8786")
    return value


def _language(value: Any) -> str | Path:
    if str(value).lower() in BUNDLED:
        return str(value).lower()
    if not str(value).lower().endswith(".po"):
        raise ValueError(f"one of {', '.join(map(repr, BUNDLED))}, or a .po file")
    return Path(value)


def _pair(value: Any) -> tuple[str, str]:
    if isinstance(value, str) or not isinstance(value, Iterable) or len(pair := tuple(value)) != 2:
        raise ValueError("two column names")
    return str(pair[0]), str(pair[1])


def _keyed_text(value: Any) -> tuple[str, str]:
    try:
        key, text = _pair(value)
    except ValueError:
        raise ValueError("a name and a text") from None
    if not text.strip():
        raise ValueError("a name and a text that is not empty")
    return key, text.strip()


@dataclass(frozen=True)
class Options:
    sheet: str | None = _option("Reading", "NAME", "The sheet (name or number) or R object to read.")
    header_row: int | None = _option("Reading", "N", "The line that holds the column names.", parse=_whole(1))
    header: bool = _switch("Reading", "--no-header: there are no names; columns become V1, V2...", True)
    delimiter: str | None = _option("Reading", "CHAR", "What separates fields, or 'tab' or 'space'.", parse=_delimiter)
    decimal: str | None = _choice("Reading", (".", ","), "The decimal mark.")
    encoding: str | None = _option("Reading", "CODEC", "The text encoding, such as cp1250.", parse=_encoding)
    na_value: tuple[str, ...] = _option("Reading", "TEXT", "A text or number that marks a gap.", ())
    keep_value: tuple[str, ...] = _option("Reading", "NUMBER", "A value such as 999 that is real, and no gap.", ())

    where: KeyedTexts = _option(
        "Shape", "COLUMN VALUE", "Keep the rows with this value, or in a range such as 2010..2017.", (), _keyed_text
    )
    missing_code: KeyedTexts = _option(
        "Shape", "COLUMN CODE", "A value that marks a gap in this column alone.", (), _keyed_text
    )
    transpose: bool = _switch("Shape", "Swap rows and columns.")
    pivot: tuple[str, str] | None = _option("Shape", "NAMES VALUES", "Spread a long table out.", parse=_pair)
    metadata: Path | None = _option("Shape", "FILE", "A table about the rows, joined by label.", parse=Path)
    exclude_row: tuple[str, ...] = _option("Shape", "LABEL", "Leave this row out.", ())
    keep_row: tuple[str, ...] = _option("Shape", "LABEL", "Keep this row though it looks like a total.", ())

    codebook: Path | None = _option("Roles", "FILE", "A table of the columns' names, units and roles.", parse=Path)
    label: str | None = _option("Roles", "COLUMN", "The column that names the rows.")
    group: tuple[str, ...] = _option("Roles", "COLUMN", "A category that describes rows; the first colours them.", ())
    column: tuple[str, ...] = _option("Roles", "GLOB", "Fit these columns only.", ())
    measurement: tuple[str, ...] = _option("Roles", "GLOB", "Fit these columns too, whatever they look like.", ())
    exclude: tuple[str, ...] = _option("Roles", "GLOB", "Set these columns aside.", ())
    supplementary: tuple[str, ...] = _option("Roles", "GLOB", "Show these columns without fitting them.", ())
    dummy: tuple[str, ...] = _option("Roles", "GLOB", "Fit these categories as one 0/1 variable per level.", ())
    weight: str | None = _option("Roles", "COLUMN", "The column of row weights.")
    time: str | None = _option("Roles", "COLUMN", "The column that orders the rows in time [inferred].")
    subject: str | None = _option("Roles", "COLUMN", "The column that says whom repeated rows are of [inferred].")

    kind: str = _option(
        "Preparing", "KIND", "The kind of data: plain, or one from `reportgen list` [auto].", "auto", _word
    )
    transform: tuple[str, ...] = _option(
        "Preparing", "TRANSFORM", "One from `reportgen list`; several go in order.", (), _word
    )
    scale: Scale = _choice("Preparing", get_args(Scale), "How to scale variables [standard].", "standard")
    center: bool = _switch("Preparing", "--no-center: do not subtract the means.", True)
    log: tuple[str, ...] = _option("Preparing", "[GLOB]", "Take logarithms of these variables; alone, of all.", ())
    missing: Missing | None = _choice(
        "Preparing", get_args(Missing), "Estimate gaps, drop their rows, or read them as 0 [impute]."
    )

    item: KeyedTexts = _option("Analysis", "COLUMN SCALE", "Declare an item of a survey's scale.", (), _keyed_text)
    reversed: tuple[str, ...] = _option("Analysis", "COLUMN", "An item that counts against its scale.", ())
    components: int | None = _option("Analysis", "K", "Keep K components [as recommended].", parse=_whole(1))
    variance: float | None = _option("Analysis", "SHARE", "Keep enough components to reach this share.", parse=_share)
    whiten: bool = _switch("Analysis", "Give every component's scores a variance of 1.")
    rotate: Rotate | None = _choice("Analysis", get_args(Rotate), "Rotate the kept components [if that is clearer].")
    rank: bool = _switch("Analysis", "Rank the rows on the first component, as an index from 0 to 100.")
    clusters: int | str | None = _option("Analysis", "K|auto", "Sort the rows into clusters.", parse=_clusters)
    positive: tuple[str, ...] = _option("Analysis", "VARIABLE", "Turn its component so that this rises with it.", ())
    negative: tuple[str, ...] = _option("Analysis", "VARIABLE", "Turn its component so that this falls with it.", ())
    compare: Path | None = _option("Analysis", "FILE", "Say what has changed since this JSON result.", parse=Path)
    seed: int = _option("Analysis", "N", "The seed for everything random [0].", 0, _whole(0))
    scheduler: str | None = _option(
        "Analysis", "ADDRESS", "Read a folder's parts on this Dask cluster.", parse=_address
    )

    length: Length = _choice(
        "Report", get_args(Length), "One or two pages, about five, or every section [standard].", "standard"
    )
    language: str | Path = _option("Report", "|".join(BUNDLED), "Or a .po file of your own [en].", "en", _language)
    title: str | None = _option("Report", "TEXT", "The report's title.")
    author: str | None = _option("Report", "TEXT", "Who made the report.")
    name: KeyedTexts = _option("Report", "PC TEXT", "Call this component so, as in: --name PC1 Size", (), _keyed_text)
    note: KeyedTexts = _option("Report", "SECTION TEXT", "Open this section with your own words.", (), _keyed_text)
    skip: tuple[str, ...] = _option("Report", "SECTION", "Leave this section out.", ())
    highlight: tuple[str, ...] = _option("Report", "LABEL", "Mark this row in the plots.", ())
    templates: Path | None = _option("Report", "DIR", "Templates that override or extend ours.", parse=Path)
    css: Path | None = _option("Report", "FILE", "A style sheet to add.", parse=Path)
    page_size: PageSize = _choice("Report", get_args(PageSize), "The PDF's paper [A4].", "A4")
    figure_width: int = _option("Report", "MM", "The width of each file of -f figures [183].", 183, _whole(50))
    anonymous: bool = _switch("Report", "Leave out every row's label and own values.")

    def fits_by_name(self, name: str) -> bool:
        """Whether the column was named in full as one to fit, which no guess may overrule."""
        return name in self._named_to_fit

    @cached_property
    def _named_to_fit(self) -> frozenset[str]:
        return frozenset((*self.column, *self.measurement))

    @property
    def raw(self) -> bool:
        """Whether the numbers are fitted as they stand, neither centred nor scaled."""
        return not self.center and self.scale == "none"


DECLARED: dict[str, Declaration] = {option.name: option.metadata["declaration"] for option in fields(Options)}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, under their declared names and with validated values."""
    values: dict[str, Any] = {}
    for spelling, value in given.items():
        name = str(spelling).lstrip("-").replace("-", "_")
        if value is None:
            continue
        if name in ("no_center", "no_header"):
            name, value = name.removeprefix("no_"), not value
        if name not in DECLARED:
            raise UsageError(f"There is no option {spelling!r}. {did_you_mean(name, DECLARED)}")
        if name == "log" and isinstance(value, bool):
            value = [EVERY_COLUMN] if value else []
        declaration = DECLARED[name]
        try:
            if declaration.repeats:
                values[name] = tuple(map(declaration.parse, _each(value, declaration)))
            else:
                values[name] = declaration.parse(value)
        except (TypeError, ValueError) as allowed:
            raise UsageError(f"{flag(name)} must be {allowed}, not {value!r}.") from None
    for one, other in (("components", "variance"), ("header_row", "header")):
        if one in values and values.get(other, True) is not True:
            raise UsageError(f"Give either {flag(one)} or {as_words({other: values[other]})[0]}, not both.")
    return values


def _each(value: Any, declaration: Declaration) -> Iterable[Any]:
    """The values of an option that repeats, given as one, as a list or, if they are pairs, as a mapping."""
    if isinstance(value, Mapping):
        return [
            (key, each) for key, own in value.items() for each in (own if isinstance(own, (list, tuple)) else [own])
        ]
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [value]
    items = list(value)
    is_one_pair = declaration.takes_two and items and isinstance(items[0], str)
    return [items] if is_one_pair else items


def combined(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> Options:
    return Options(**overridden(defaults, given))


def overridden(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """A plugin's or a kind's `defaults`, overridden by what is `given`. Both must be `checked`."""
    merged = dict(defaults)
    claims = [pattern for role in ROLES for pattern in names_in(given.get(role)) if role != "dummy"]
    for role in set(ROLES) & merged.keys() - {"column"}:
        # A column to which the user gives a role loses the one that the plugin gave it.
        names = tuple(name for name in names_in(merged[role]) if not any(matches(name, claim) for claim in claims))
        merged[role] = names if DECLARED[role].repeats else next(iter(names), None)
    if "variance" in given:
        merged.pop("components", None)
    if "where" in given:
        # Values of one column are alternatives, so adding the user's to them would keep more rows, not others.
        kept = [pair for pair in merged.get("where", ()) if pair[0] not in dict(given["where"])]
        given = {**given, "where": (*kept, *given["where"])}
    added = {name: (*merged.get(name, ()), *given[name]) for name in _ADDED_TO if name in given}
    return {**merged, **given, **added}


def matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)


def command_line(source: Sequence[str], given: Mapping[str, Any]) -> str:
    """The command that builds `source` with these checked options."""
    return shell.command_line(["reportgen", "build", *source, *as_words(given)])


def as_words(given: Mapping[str, Any]) -> list[str]:
    """The command-line words for checked options. Paths are cut to their last part, since reports are shared."""
    words: list[str] = []
    for name, declaration in DECLARED.items():
        if name not in given:
            continue
        for value in given[name] if declaration.repeats else [given[name]]:
            if not declaration.metavar:
                words.append(flag(name if value else f"no_{name}"))
            elif declaration.takes_two:
                words += [flag(name), *value]
            else:
                text = last_part(value) if isinstance(value, Path) else str(value).replace("\t", "tab")
                words += [f"{flag(name)}={text}"] if text.startswith("-") else [flag(name), text]
    return words


def last_part(path: Path) -> str:
    """A file or folder without the folders above it, as a command would name it from beside it."""
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (resolving would give a link the name of its target)
    return "." if whole == Path.cwd() else whole.name


def names_in(value: str | Sequence[str] | None) -> Sequence[str]:
    """The columns that a role's option names, whether it takes one or several."""
    return [value] if isinstance(value, str) else value or []
