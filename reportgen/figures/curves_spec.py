"""What a figure of curves shows. It is apart from its drawing, which imports matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reportgen.arrays import Floats, Ints
from reportgen.figures.specs import Label, Narrowable, Series


class Span(NamedTuple):
    """A shaded stretch of the horizontal axis."""

    low: float
    high: float
    color: str


@dataclass(frozen=True)
class Curves(Narrowable):
    """Lines over one axis. `lines` has shape (lines, points), and NaN breaks a line. `x` may be in any order.

    Attributes:
        members: Each line's place in `series`, by default one each. The series that have a name form the legend.
        ticks: Positions and texts, for an axis of dates or ordered names. Those that would collide are left out.
        descending: The axis runs from high to low.
        ribbon: A lower and an upper curve, with the area between them shaded.
        zero: The vertical axis includes 0, and has a line there.
        dots: Each point is marked, as suits a few.
    """

    module = "curves"
    x: Floats
    lines: Floats
    series: Sequence[Series]
    axis_names: tuple[str, str]
    members: Ints | None = None
    ticks: Sequence[tuple[float, str]] = ()
    descending: bool = False
    ribbon: tuple[Floats, Floats] | None = None
    spans: Sequence[Span] = ()
    labels: Sequence[Label] = ()
    zero: bool = False
    dots: bool = False
    height: float = 170
    legend_title: str = ""
