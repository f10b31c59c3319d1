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

    from reportgen.arrays import Floats
    from reportgen.preparing.steps.step import Step

Texts = Mapping[str, str] | Callable[[], Mapping[str, str]]


@dataclass(frozen=True)
class Dataset:
    """A table, and what a report should know about it. Return it from `reportgen_datasets()`, or `analyze()` it.

    Attributes:
        name: Names the dataset on the command line, and its output files.
        table: A data file's path, or a function that returns a path or a pandas or Polars DataFrame, or yields
            DataFrames with the same columns. The function is called only when the dataset is built.
        title: The report's title.
        introduction: What the table is about, as plain text. A blank line starts a paragraph.
        source: Who collected the data.
        label: The column that names the rows.
        group: One or more columns of categories that describe the rows. The first colours the plots.
        highlight: The labels of rows to ring and name in the plots.
        options: Defaults for any option of `analyze()`, such as `{"scale": "none"}`. The user's own options win.
        descriptions: Column name to its meaning and unit; a mapping, or a function that returns one.
        display_names: Column name to the name that the report shows; a mapping, or a function that returns one.
        level_names: A group's value to the name that the report shows, such as `{"D": "Democrats"}`.
        colors: A group's value to a CSS colour name or `#rrggbb`.
        rows: What the prose calls one row and several, such as `("town", "towns")`.
        variables: What the prose calls one variable and several.
        verbs: What rows with a high value do, and rows with a low one, such as `("eat more", "eat less")`.
        columns: Column name to the keys that it has in a settings file, such as `{"q7": {"scale": "Anxiety"}}`.
        translations: A language's code to its own texts, names, nouns and verbs, under the names above, `row_names`
            and `notes`. A noun has its gender: `{"fr": {"title": "Nos villes", "rows": ("ville", "villes", "f")}}`.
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
    verbs: tuple[str, str] | None = None
    columns: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    translations: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def defaults(self) -> dict[str, Any]:
        """The options that this dataset sets, validated and under their declared names."""
        return checked({"label": self.label, "group": self.group, "highlight": self.highlight, **self.options})


@dataclass(frozen=True)
class Section:
    """A plugin's addition to a report. Return it from `reportgen_sections()`. Its text is never read as markup.

    Attributes:
        title: The section's heading.
        text: Its prose. A blank line starts a paragraph.
        figure: A matplotlib figure, shown below the text.
        caption: How to read the figure. It is also the figure's text alternative.
        table: A pandas DataFrame, of which the first 200 rows and 10 columns are shown.
    """

    title: str
    text: str = ""
    _: KW_ONLY
    figure: Figure | None = None
    caption: str = ""
    table: DataFrame | None = None


@dataclass(frozen=True)
class Transform:
    """A change to the values before they are centred and scaled. Return it from `reportgen_transforms()`.

    Attributes:
        name: What `--transform` and stored results call it.
        apply: Takes an array of rows by variables, with NaN at the gaps, and returns one of the same shape. It gets
            any batch of rows, fitted or new, so it must treat each row by itself.
        description: A sentence for the report that says what was done.
        learn: Takes the fitted rows likewise, and returns a mapping of numbers and arrays. That is stored in the JSON
            result, and `apply` gets it as keywords.
        citation: A reference for the report's methods.
    """

    name: str
    apply: Callable[..., Floats]
    description: str
    _: KW_ONLY
    learn: Callable[[Floats], Mapping[str, Any]] | None = None
    citation: str = ""


@dataclass(frozen=True)
class BundledTransform:
    name: str
    step: type[Step]
