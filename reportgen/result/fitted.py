"""The variables, and the tests made of the components."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any, Literal, NamedTuple

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.fit.impute import Imputer
from reportgen.pca.resampling.bootstrap import Resamples
from reportgen.pca.resampling.refitting import Agreement

# Beyond these, components get a line in the variance table but no verdict, or no description.
MOST_JUDGED = 20
MOST_DESCRIBED = 6

Form = Literal["number", "yes_no", "level"]
RefitKind = Literal["plain", "outliers", "unscaled", "standardised", "logs", "dropped", "mean_filled", "imputed"]


def component_name(index: int, rotated: bool = False) -> str:
    return f"{'RC' if rotated else 'PC'}{index + 1}"


class AnswerScale(NamedTuple):
    """The ends of the scale that most survey items share. `of_all` says that every variable has it."""

    low: float
    low_label: str
    high: float
    high_label: str
    of_all: bool


class Source(NamedTuple):
    """The column that a variable comes from, by `key` and as shown. Only a category's variable has a `level`."""

    key: str
    column: str
    form: Form
    level: str


@frozen
class Variables:
    """`keys` are the names that options and stored results use, and `names` those that are shown. A name that
    was abridged `stands_for` the whole one; for any other, that is empty.

    `mean` and `sd` are of the observed cells, in the table's own units. `total_variance` is of the variables after
    the steps and before scaling. `replaced_zeros` is the share of each one's cells that a step had to raise above 0.
    """

    keys: Sequence[str]
    names: Sequence[str]
    descriptions: Sequence[str]
    stands_for: Sequence[str]
    mean: Floats
    sd: Floats
    gaps: Ints
    replaced_zeros: Floats
    total_variance: float
    answer_scale: AnswerScale | None
    sources: Sequence[Source]


class Gaps(NamedTuple):
    """`rank` is the number of components with which they were imputed; with none, means fill them.

    `by_em` says that the covariances are EM's. Otherwise only the variances make up for what filled cells lack.
    """

    cells: int
    share: float
    rank: int
    by_em: bool


class Stability(NamedTuple):
    """`squares` sum the squared scores of each scored component, which under gaps fall short of its eigenvalue.
    `heaviest`, shape (components, a few rows), has the largest parts that single rows hold of those sums, descending.
    `held_by_flagged` is the part that all unusual rows hold.
    `held_rows` is how many rows the refits used. A very large rotation has no `resamples`. For any other, `stays` is
    the share of them in which each variable keeps its place."""

    resamples: Resamples | None
    stays: Floats | None
    squares: Floats
    heaviest: Floats
    held_by_flagged: Floats
    held_rows: int


@frozen
class Refit:
    """The fit with one choice changed. `count` is the rows or variables touched, and `shares` the new ones."""

    kind: RefitKind
    count: int
    agreement: Agreement
    shares: Floats


@frozen
class Origin:
    """How the fitted table was read. A result that was stored without it has these defaults.

    Attributes:
        sha256: Tells the fitted file from others.
        options: Those that were given for reading it, and for the roles that reading and reshaping heed.
        sheet_number: Its place among the visible sheets, if there are several.
        magnitudes: With a decimal comma, the power of ten that each measurement reaches.
        conventions: How texts became numbers, by the file's column, in their stored form.
        units: The unit that was written in the cells of each fitted column, such as kg, if there was one.
        joined: Whether metadata was joined to it.
        withheld: The options of which an anonymous result leaves some or all out.
    """

    sha256: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    sheet_number: int | None = None
    decimal_mark: str | None = None
    magnitudes: Sequence[int] = ()
    conventions: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    joined: bool = False
    withheld: Sequence[str] = ()


class Projection(NamedTuple):
    """New rows are read with `options`, go through `recipe`, which is in its stored form, and have their gaps filled.

    Their scores are then (values − center) / scale @ matrix, named by `columns`.
    """

    options: Mapping[str, Any]
    origin: Origin
    label: str | None
    recipe: Mapping[str, Any]
    imputer: Imputer
    center: Floats
    scale: Floats
    columns: Sequence[str]
    matrix: Floats
