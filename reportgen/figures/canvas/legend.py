"""Lay out a legend in rows above a plot, after its title."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.figures.canvas.lettering import fitted, width_of
from reportgen.figures.specs import Series
from reportgen.figures.theme import TEXT_SIZE

LINE = 13
_LONGEST_ENTRY = 170
_MARKER_WIDTH, _GAP = 10, 11


class Entry(NamedTuple):
    """The title has no `look`."""

    text: str
    look: Series | None
    x: float
    row: int


def legend_entries(series: Sequence[Series], room: float, title: str = "") -> list[Entry]:
    if not series:
        return []
    entries, x, row = [], 0.0, 0
    if title:
        entries.append(Entry(fitted(title, TEXT_SIZE, room, strong=True), None, x, row))
        x = width_of(entries[0].text, TEXT_SIZE, strong=True) + _GAP
    for look in series:
        text = fitted(look.name, TEXT_SIZE, min(_LONGEST_ENTRY, room - _MARKER_WIDTH))
        width = _MARKER_WIDTH + width_of(text, TEXT_SIZE)
        if x and x + width > room:
            x, row = 0.0, row + 1
        entries.append(Entry(text, look, x, row))
        x += width + _GAP
    return entries


def legend_height(series: Sequence[Series], room: float, title: str = "") -> float:
    return (legend_entries(series, room, title)[-1].row + 1) * LINE + 3 if series else 0
