"""What the picture of a questionnaire's scales shows."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.figures.specs import Narrowable
from reportgen.frozen import frozen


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


@frozen
class ItemBars(Narrowable):
    module = "item_bars"
    panels: Sequence[ItemPanel]
