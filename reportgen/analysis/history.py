"""The scores in order of time."""

import numpy as np

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.preparing.timeline import find_timeline
from reportgen.result.rows import History


def history_of(diagnostics: Diagnostics) -> History | None:
    model, points = diagnostics.model, diagnostics.scan.points
    table = model.prepared.table
    timeline = find_timeline(table, model.prepared.roles, model.options)
    if timeline is None:
        return None
    rows = table.take(points.positions)
    _, firsts, slots = np.unique(timeline.times(rows, table.names), return_index=True, return_inverse=True)
    parts = [rows.text(table.names.index(name)).gather(firsts).fill_null("").to_list() for name in timeline.time]
    texts = [" ".join(each) for each in zip(*parts, strict=True)] or list(map(str, rows.row_numbers[firsts]))
    return History(texts, slots)
