"""The scores in order of time, and the variables that wander in it."""

import numpy as np

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.analysis.fitting.model import Model
from reportgen.preparing.time.stationarity import Series
from reportgen.preparing.time.timeline import Timeline, find_timeline
from reportgen.result.rows import History


def history_of(diagnostics: Diagnostics) -> History | None:
    model, points = diagnostics.model, diagnostics.scan.points
    table = model.prepared.table
    timeline = find_timeline(table, model.prepared.roles, model.options)
    if timeline is None:
        return None
    rows = table.take(points.positions, [table.names.index(name) for name in timeline.time])
    _, firsts, slots = np.unique(timeline.times(rows, timeline.time), return_index=True, return_inverse=True)
    parts = [rows.text(slot).gather(firsts).fill_null("").to_list() for slot in range(len(timeline.time))]
    texts = [" ".join(each) for each in zip(*parts, strict=True)] or list(map(str, rows.row_numbers[firsts]))
    return History(texts, slots)


def wandering_variables(model: Model) -> list[int]:
    """Those that were fitted as levels although they wander. Among several subjects, levels also tell those apart."""
    prepared, layout = model.prepared, model.design.layout
    if layout.times is None or layout.subjects is not None or prepared.recipe.rewrites:
        return []
    table = prepared.table
    timeline = find_timeline(table, prepared.roles, model.options) if model.layout.time else Timeline(())
    if timeline is None or timeline.subject:
        return []
    ways = Series.of(table, prepared.encode(table.head), prepared.variables, timeline).ways()
    return [slot for slot, name in enumerate(prepared.variables) if name in ways]
