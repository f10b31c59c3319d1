"""The rows: as a cloud that anyone may see, and as individuals."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.outliers.outlier_reference import Adjustment
from reportgen.pca.outliers.t2_and_q import Limits
from reportgen.result.ranking import Hinge, Period, RankedRows

NO_LEVEL = -1
# Given how much each variable adds to a row's distance, the stretches that add most: each one's name and peak.
Grouper = Callable[[Floats], Sequence[tuple[str, int]]]


class Points(NamedTuple):
    """The rows that may be drawn: all, or a sample (`sampled`) and the extreme, flagged and highlighted ones.

    `scores` has shape (points, components). `codes` has a column for each category's `slot`, with NO_LEVEL for a gap.
    `disguised` says that no point is a real row.
    """

    scores: Floats
    codes: Ints
    sampled: Flags
    disguised: bool = False


@frozen
class Outliers:
    """`adjustments` says how the fit or the limits differ from those for normal data."""

    count: int
    limits: Limits
    adjustments: frozenset[Adjustment]


class Extra(NamedTuple):
    """A supplementary column's value at each of the points. `asked` says that it is to colour them."""

    name: str
    values: Floats
    asked: bool


class Courses(NamedTuple):
    """In a panel: each point's subject, by name, and its place among the times, or NaN if it has none."""

    subjects: np.ndarray
    times: Floats


class PointDetails(NamedTuple):
    """One entry for each of the points. `excess` is how many times over its nearer limit a row is."""

    labels: Sequence[str]
    highlighted: Flags
    weights: Floats
    t2: Floats
    q: Floats
    excess: Floats
    extras: Sequence[Extra]


@frozen
class Cause:
    """A variable in which a row stands out, with the row's value and the average."""

    name: str
    value: float
    mean: float

    @property
    def scale(self) -> float:
        """What to round the mean by, so that it can be told from the value."""
        return min(abs(self.mean), 100 * abs(self.value - self.mean))


@frozen
class Outlier:
    """`far_out` is beyond the limit of T², and `off_plane` beyond that of Q."""

    label: str
    t2: float
    q: float
    far_out: bool
    off_plane: bool
    causes: Sequence[Cause]


class ListedRows(NamedTuple):
    """A chunk of all the rows. `scores` ends with the rotated ones, and `levels` has a list for each category."""

    labels: Sequence[str]
    scores: Floats
    levels: Sequence[Sequence[str]]
    clusters: Ints | None
    flagged: Flags


class Scored(NamedTuple):
    """A chunk of new rows. `labels` is None if no column names them."""

    labels: pl.Series | None
    row_numbers: Ints
    scores: Floats


class Individuals(NamedTuple):
    """Everything that names a row or gives one of its values.

    Attributes:
        label_column: The column that names the rows: empty if that has no name itself, None if rows go by number.
        details: Of the points.
        courses: Of the points, if the table is a panel. Its rows are then named as "Bermuda, 1999".
        values: The values of these points in the table's own units, shape (points, variables).
        transformed: Likewise, after the steps.
        departures: How far their scaled values lie from the average, with gaps filled.
        scorer: The matrix that turns scaled values into the scores on so many components.
        of_kind: What the table's kind has measured of the points.
        ranges: Each variable's lowest and highest value.
        standardised_sample: These variables as fitted, in standard units, for at most so many random rows.
        cause: The one value, if there is one, that puts this point far out on this component.
        worst: At most so many flagged rows, the most unusual first. A grouper names their causes.
        typical: For each cluster, the labels of the rows nearest to its centre.
        flagged_labels: Of all flagged rows, in order.
        labels: Of all rows, a chunk at a time.
        ranked_ends: At most so many rows from either end of the ranking, highest first.
        ranked_period: Likewise within the latest full period, if the table is a panel that has periods.
        rank_hinges: The rows whose rank one extreme value decides.
        ranked: All rows with their ranks, a chunk at a time.
        listing: All rows with their scores on so many components, a chunk at a time.
    """

    label_column: str | None
    details: Callable[[], PointDetails]
    courses: Callable[[], Courses] | None
    values: Callable[[Ints], Floats]
    transformed: Callable[[Ints], Floats]
    departures: Callable[[Ints], Floats]
    scorer: Callable[[int], Floats]
    of_kind: Callable[[], Any]
    ranges: Callable[[], tuple[Floats, Floats]]
    standardised_sample: Callable[[Sequence[int], int, np.random.Generator], Floats]
    cause: Callable[[int, int], Cause | None]
    worst: Callable[[int, Grouper | None], Sequence[Outlier]]
    typical: Callable[[], Sequence[Sequence[str]]]
    flagged_labels: Callable[[], list[str]]
    labels: Callable[[], Iterator[list[str]]]
    ranked_ends: Callable[[int], RankedRows]
    ranked_period: Callable[[int], Period | None]
    rank_hinges: Callable[[], Sequence[Hinge]]
    ranked: Callable[[], Iterator[RankedRows]]
    listing: Callable[[int], Iterator[ListedRows]]
