"""The scores in order of time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.arrays import Ints
from reportgen.preparing.labels import without_midnight
from reportgen.preparing.time.timeline import find_timeline


class History(NamedTuple):
    """The points in time. `times` are the different ones, in order, and `slots` gives each point's place among them."""

    times: Sequence[str]
    slots: Ints


def history_of(diagnostics: Diagnostics) -> History | None:
    model, points = diagnostics.model, diagnostics.scan.points
    table = model.prepared.table
    timeline = find_timeline(table, model.prepared.roles, model.options)
    if timeline is None:
        return None
    rows = table.take(points.positions, [table.names.index(name) for name in timeline.time])
    _, firsts, slots = np.unique(timeline.times(rows, timeline.time), return_index=True, return_inverse=True)
    parts = [
        without_midnight(rows.text(slot).gather(firsts)).fill_null("").to_list() for slot in range(len(timeline.time))
    ]
    texts = [" ".join(each) for each in zip(*parts, strict=True)] or list(map(str, rows.row_numbers[firsts]))
    return History(texts, slots)
