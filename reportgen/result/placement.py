"""New rows on the map of an earlier result."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reportgen.arrays import Flags, Floats
from reportgen.notes import Note
from reportgen.pca.outliers.t2_and_q import Limits
from reportgen.result.earlier import Earlier
from reportgen.result.rows import Scored


class Judged(NamedTuple):
    """A chunk of new rows. A distance is NaN if it has no limit, or if the row has no scores.

    A row is `off_pattern` by its Q, or if only a value beyond its bounds flags it.
    """

    scored: Scored
    t2: Floats
    q: Floats
    far_out: Flags
    off_pattern: Flags


class OddValue(NamedTuple):
    """`value` is in the table's own units. `expected` is too, and is None for a variable that was transformed.

    `way` says if they are changes over time, or the logarithms of ratios.
    """

    name: str
    value: float
    expected: float | None
    high: bool
    way: Literal["changes", "returns"] | None


class Extreme(NamedTuple):
    """A row lies `deviations` out on this `component`. The `values` that put it there are set against the averages."""

    component: int
    deviations: float
    values: Sequence[OddValue]


class Misfit(NamedTuple):
    """`surprises` are the values that the row's other values do not lead one to expect, and `more` says that they
    are not all. `extreme` is set if the row would lie too far out even without them. If neither applies,
    `strays` are the values that lie far outside their variables' ranges."""

    label: str
    t2: float
    q: float
    surprises: Sequence[OddValue]
    more: bool
    extreme: Extreme | None
    strays: Sequence[OddValue]


class Drawn(NamedTuple):
    """The rows that the figures show. `scores` are on two components. Without `labels`, none is a real row."""

    scores: Floats
    t2: Floats
    q: Floats
    excess: Floats
    labels: Sequence[str] | None


class Placement(NamedTuple):
    """Of the `rows` that have scores, `flagged` pass a limit. `worst` explains the first few, and `unscored_labels`
    names the first few of the other rows, unless it is anonymous.

    `averages` are the rows' mean scores on the kept components, in the earlier standard deviations, and `spreads`
    their own standard deviations in those units.
    """

    earlier: Earlier
    file: str
    rows: int
    unscored: int
    unscored_labels: Sequence[str]
    flagged: int
    limits: Limits
    averages: Floats
    spreads: Floats
    drawn: Drawn
    worst: Sequence[Misfit]
    notes: Sequence[Note]
    anonymous: bool
