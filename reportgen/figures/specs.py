"""What each figure shows. Sizes are in points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints

FULL_WIDTH = 480
# Beyond this many points, a cloud is drawn as a density image.
MOST_DOTS = 5000
# Two figures taller than this do not fit on one page with their captions and any text.
_TALL = 270


@dataclass(frozen=True)
class Drawing:
    """`labelled` is how many of the `wanted` labels found room."""

    svg: str
    width: float
    height: float
    labelled: int = 0
    wanted: int = 0

    @property
    def tall(self) -> bool:
        return self.height > _TALL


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


@dataclass(frozen=True)
class Spec:
    module: ClassVar[str]


@dataclass(frozen=True)
class Map(Spec):
    """A score plot; with `arrows`, a biplot. `members` indexes `series`. `ends` go left, right, bottom, top."""

    module = "maps"
    points: Floats
    members: Ints
    series: Sequence[Series]
    axis_names: tuple[str, str]
    labels: Sequence[Label] = ()
    arrows: Sequence[Label] = ()
    ellipses: Sequence[tuple[int, Floats]] = ()
    ends: Sequence[str] = ("", "", "", "")
    width: float = FULL_WIDTH
    tallest: float = 280
    legend: bool = True
    strip: bool = False


@dataclass(frozen=True)
class Circle(Spec):
    """`arrows` are the fitted variables and `extras` the supplementary ones."""

    module = "circle"
    arrows: Sequence[Label]
    extras: Sequence[Label]
    axis_names: tuple[str, str]


@dataclass(frozen=True)
class Scree(Spec):
    """`axis_names` go across and up for the bars, and then for the running total."""

    module = "scree"
    shares: Floats
    limits: Floats
    kept: int
    target: float
    axis_names: Sequence[str]
    width: float = FULL_WIDTH
    cumulative: bool = True


@dataclass(frozen=True)
class Heat(Spec):
    module = "heat"
    names: Sequence[str]
    matrix: Floats


@dataclass(frozen=True)
class Distances(Spec):
    module = "distances"
    points: Floats
    flagged: np.ndarray
    limits: tuple[float | None, float | None]
    axis_names: tuple[str, str]
    labels: Sequence[Label]


@dataclass(frozen=True)
class Steps(Spec):
    """How PCA works, in three panels."""

    module = "steps"
    points: Floats
    r: float
    axis_names: tuple[str, str]
    titles: Sequence[str]
    arrow_names: Sequence[str]
