"""The rows ranked on the first component."""

from collections.abc import Sequence

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen


@frozen
class Ranking:
    """What holds for the ranking as a whole. Fifths run from the lowest to the highest.

    Attributes:
        correlations: Of each variable with the index. Under gaps, of its observed cells.
        sizes: The rows in each fifth.
        profiles: Each fifth's averages in the table's own units, shape (fifths, variables); NaN for an empty one.
            None in an anonymous result whose fifths are too small.
        profiled_rows: How many rows those averages are of.
        least_profiled: The fewest values that any of them is of.
        keeping_their_fifth: The share of the rows that a resample leaves in their fifth.
        typical_range: How many places the median row's 95% range spans.
    """

    correlations: Floats
    sizes: Ints
    profiles: Floats | None
    profiled_rows: int
    least_profiled: int
    keeping_their_fifth: float
    typical_range: float
    resamples: int


@frozen
class RankedRows:
    """Rank 1 has the highest `index` and is in fifth 5. `best` and `worst` bound each rank in 95% of the resamples.

    `estimated` is the share of the index's squared weights that falls on a row's gaps. A listing of all rows of a
    panel has `in_period`, each one's rank among the rows of its own period.
    """

    labels: Sequence[str]
    ranks: Ints
    index: Floats
    fifths: Ints
    best: Ints
    worst: Ints
    estimated: Floats
    in_period: Ints | None = None


@frozen
class Period:
    """The `ends` of one period of a panel, ranked among its own `rows`. Index and fifths are those of the whole table.

    They are named by their `subject` column alone.
    """

    name: str
    subject: str
    rows: int
    is_last: bool
    ends: RankedRows


@frozen
class Hinge:
    """A row whose `rank` would be `otherwise` if its `value` of one variable were that variable's median."""

    label: str
    rank: int
    variable: int
    value: float
    otherwise: int
