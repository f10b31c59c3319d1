"""What each figure shows. Sizes are in points."""

import math
import re
from collections.abc import Sequence
from dataclasses import field, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen

FULL_WIDTH = 480
# Across a phone, the smallest letters of a figure this wide are ten pixels high.
PHONE_WIDTH = 240
# Beyond this many points, a cloud is drawn as a density image.
MOST_DOTS = 5000
# With its title and caption, a figure taller than this takes over a third of a page.
_TALL = 210
_LEGIBLE_PIXELS, _PHONE_PIXELS = 10, 346
# Smaller letters than these would blow a figure up to many screens.
_SMALL_PRINT = 5


@frozen
class Drawing:
    """`labelled` is how many of the `wanted` labels found room. `phone` is the same figure for a narrow screen."""

    svg: str
    width: float
    height: float
    labelled: int = 0
    wanted: int = 0
    coloured_by: str = ""
    phone: "Drawing | None" = None

    @property
    def tall(self) -> bool:
        return self.height > _TALL

    @property
    def legible_width(self) -> int:
        """The width in pixels at which its smallest letters can be read."""
        sizes = [float(size) for size in re.findall(r'<text[^>]* font-size="([\d.]+)', self.svg)]
        return math.ceil(self.width * _LEGIBLE_PIXELS / max(min(sizes, default=_LEGIBLE_PIXELS), _SMALL_PRINT))

    @property
    def fits_a_phone(self) -> bool:
        return self.legible_width <= _PHONE_PIXELS


class Series(NamedTuple):
    name: str
    color: str
    marker: str


class Label(NamedTuple):
    """A `needed` label is placed however far from its point that has to be."""

    text: str
    at: Floats
    needed: bool = False
    strong: bool = False
    color: str = ""


@frozen
class Spec:
    module: ClassVar[str]

    @property
    def coloured_by(self) -> str:
        """What the colours of its points stand for, if a caption has to say."""
        return ""

    def for_phone(self) -> Self | None:
        """The same at PHONE_WIDTH. A figure that has no such form scrolls sideways on a phone."""
        return None


@frozen
class Narrowable(Spec):
    """A figure that can be drawn at any width."""

    width: float = field(default=FULL_WIDTH, kw_only=True)

    @property
    def narrow(self) -> bool:
        return self.width <= PHONE_WIDTH

    def for_phone(self) -> Self | None:
        return None if self.narrow else replace(self, width=PHONE_WIDTH)


@frozen
class Map(Narrowable):
    """A score plot; with `arrows`, a biplot, in which they start at `hub`.

    `members` indexes `series`. `ends` go left, right, bottom, top. Each of the `paths` has a colour and its
    points in order of time.
    """

    module = "maps"
    points: Floats
    members: Ints
    series: Sequence[Series]
    axis_names: tuple[str, str]
    labels: Sequence[Label] = ()
    arrows: Sequence[Label] = ()
    ellipses: Sequence[tuple[int, Floats]] = ()
    ends: Sequence[str] = ("", "", "", "")
    tallest: float = 235
    legend: bool = True
    strip: bool = False
    legend_title: str = ""
    hub: tuple[float, float] = (0, 0)
    paths: Sequence[tuple[str, Floats]] = ()

    @property
    def coloured_by(self) -> str:
        return self.legend_title


@frozen
class Circle(Narrowable):
    """`arrows` are the fitted variables and `extras` the supplementary ones."""

    module = "circle"
    arrows: Sequence[Label]
    extras: Sequence[Label]
    axis_names: tuple[str, str]


@frozen
class Scree(Narrowable):
    """`axis_names` go across and up for the bars, and then for the running total."""

    module = "scree"
    shares: Floats
    limits: Floats
    kept: int
    target: float
    axis_names: Sequence[str]
    cumulative: bool = True


@frozen
class Heat(Spec):
    module = "heat"
    names: Sequence[str]
    matrix: Floats


@frozen
class Distances(Narrowable):
    module = "distances"
    points: Floats
    flagged: np.ndarray
    limits: tuple[float | None, float | None]
    axis_names: tuple[str, str]
    labels: Sequence[Label]


@frozen
class Steps(Narrowable):
    """How PCA works, in three panels."""

    module = "steps"
    points: Floats
    r: float
    axis_names: tuple[str, str]
    titles: Sequence[str]
    arrow_names: Sequence[str]


class Span(NamedTuple):
    """A shaded stretch of the horizontal axis."""

    low: float
    high: float
    color: str


@frozen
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
