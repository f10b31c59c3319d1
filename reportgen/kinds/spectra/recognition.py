"""A smooth curve over wavelengths, or the like, for each sample; either way round."""

from functools import cached_property
from typing import Any

import numpy as np

from reportgen.arrays import Floats
from reportgen.axis_names import find_axis, unit_in
from reportgen.frozen import frozen
from reportgen.host.kind import Evidence
from reportgen.kinds.curves import CURVES_READ, likeness, smoothness
from reportgen.options import Options
from reportgen.preparing.examining import LEAST_ROWS, Examined

# Fewer points are bands or time points, whose own names say more than a curve. Without a unit, it takes more.
_LEAST_POINTS, _LEAST_WITHOUT_UNIT, _LEAST_COUNTED = 20, 50, 100
# The correlation of each point with the next, in the typical row. Noise has none, and narrow peaks a half.
_SMOOTH, _SMOOTH_WITH_UNIT = 0.8, 0.4
# Samples of one study share most of their shape, as a table's columns over time or distance seldom do.
_ALIKE = 0.8
# Numbers that could be years, and the least that could be dates.
_YEARS = (1700, 2101)
_LEAST_DATE = 30_000
_BLANK_HEADINGS = ("", "x", "v")


@frozen
class _Layout:
    """`curves` has samples in rows. `affixes` is the text that goes with the `positions`."""

    in_columns: bool
    positions: Floats
    affixes: str
    curves: Floats
    others: list[str]

    @cached_property
    def smoothness(self) -> float:
        return smoothness(self.curves)


def recognise(plain: Examined, options: Options) -> Evidence | None:
    layout = _layout(plain, options)
    if layout is None or len(layout.curves) < LEAST_ROWS or len(layout.others) > len(layout.positions):
        return None
    has_unit = unit_in(layout.affixes) is not None
    if layout.smoothness < (_SMOOTH_WITH_UNIT if has_unit else _SMOOTH):
        return None
    facts = {"in_columns": layout.in_columns}
    if has_unit:
        return Evidence(True, facts)
    if len(layout.positions) < _LEAST_WITHOUT_UNIT or _could_be_time(layout.positions):
        return None
    bare = layout.affixes.lower().strip(" ._") in _BLANK_HEADINGS
    alike = likeness(layout.curves) >= _ALIKE
    if layout.in_columns and not (bare and alike):
        return None
    # What starts at 0 or 1 may count anything, such as days or pixels, so the curves must speak for themselves.
    counts = layout.positions.min() in (0, 1)
    return Evidence(bare and (not counts or (alike and len(layout.positions) >= _LEAST_COUNTED)), facts)


def defaults(plain: Examined, options: Options) -> dict[str, Any]:
    layout = _layout(plain, options)
    if layout and layout.in_columns:
        return {"scale": "none", "transpose": True}
    return {"scale": "none", "supplementary": layout.others if layout and not options.column else []}


def _layout(plain: Examined, options: Options) -> _Layout | None:
    in_rows = _in_rows(plain)
    if options.transpose or plain.table.joined:
        return in_rows
    # Samples may be numbered too, and then only the values tell which way the curves run.
    return max(filter(None, [in_rows, _in_columns(plain)]), key=lambda each: each.smoothness, default=None)


def _in_rows(plain: Examined) -> _Layout | None:
    columns, names = np.array(plain.roles.of("measurement")), plain.measurements
    axis = find_axis(names) if len(names) >= _LEAST_POINTS else None
    if axis is None or len(axis.slots) < _LEAST_POINTS:
        return None
    curves = plain.table.head.numbers[:CURVES_READ, columns[axis.slots[np.argsort(axis.positions)]]]
    others = [names[slot] for slot in np.delete(np.arange(len(names)), axis.slots).tolist()]
    return _Layout(False, axis.positions, f"{plain.turned_by} {axis.affixes}".strip(), curves, others)


def _in_columns(plain: Examined) -> _Layout | None:
    table = plain.table
    for column in range(min(len(table.names), 2)):
        heading = "" if column in table.unnamed else table.names[column]
        positions = table.head.numbers[:, column]
        steps = np.diff(positions)
        counts_rows = bool(np.all(steps == 1)) and positions[0] <= 1 and not unit_in(heading)
        if len(positions) >= _LEAST_POINTS and (np.all(steps > 0) or np.all(steps < 0)) and not counts_rows:
            samples = [each for each in plain.roles.of("measurement") if each > column][:CURVES_READ]
            return _Layout(True, positions, heading, table.head.numbers[:, samples].T, [])
    return None


def _could_be_time(positions: Floats) -> bool:
    low, high = positions.min(), positions.max()
    return bool(_YEARS[0] <= low < high <= _YEARS[1] or high >= _LEAST_DATE)
