"""What the picture of a questionnaire's scales shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reportgen.figures.specs import Narrowable


class ItemBar(NamedTuple):
    name: str
    loading: float
    faint: bool


class ItemPanel(NamedTuple):
    """`remark` stands beside the title, and `rest` below the bars."""

    title: str
    remark: str
    bars: Sequence[ItemBar]
    rest: str


@dataclass(frozen=True)
class ItemBars(Narrowable):
    module = "item_bars"
    panels: Sequence[ItemPanel]
