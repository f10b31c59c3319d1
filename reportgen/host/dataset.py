"""What plugins hand to the host."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any

from reportgen.options import checked

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Texts = Mapping[str, str] | Callable[[], Mapping[str, str]]


@dataclass(frozen=True)
class Dataset:
    """A table and what a report should know about it. docs/plugins.md describes each field.

    `table` is a data file's path, or a function that returns a path or a DataFrame, or yields DataFrames.
    """

    name: str
    table: str | PathLike[str] | Callable[[], Any]
    _: KW_ONLY
    title: str = ""
    introduction: str = ""
    source: str = ""
    label: str | None = None
    group: str | Sequence[str] | None = None
    highlight: Sequence[str] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    descriptions: Texts = field(default_factory=dict)
    display_names: Texts = field(default_factory=dict)
    level_names: Mapping[str, str] = field(default_factory=dict)
    colors: Mapping[str, str] = field(default_factory=dict)
    rows: tuple[str, str] = ("row", "rows")
    variables: tuple[str, str] = ("variable", "variables")

    def defaults(self) -> dict[str, Any]:
        return checked({"label": self.label, "group": self.group, "highlight": self.highlight, **self.options})


@dataclass(frozen=True)
class Section:
    """A plugin's addition to a report. All of its text is shown as text; a blank line starts a paragraph."""

    title: str
    text: str = ""
    _: KW_ONLY
    figure: Figure | None = None
    caption: str = ""
    table: DataFrame | None = None
