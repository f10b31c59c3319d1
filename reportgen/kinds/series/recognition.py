"""Rows in time. Series that wander correlate by their trends alone, so their changes are analysed."""

from typing import Any

import numpy as np

from reportgen.host.kind import Evidence
from reportgen.options import Options
from reportgen.pca import shapes
from reportgen.pca.dependence import detection
from reportgen.preparing.examining import LEAST_VARIABLES, Examined
from reportgen.preparing.time import file_order
from reportgen.preparing.time.stationarity import Series
from reportgen.preparing.time.timeline import Timeline, find_timeline, require_timeline

# A shorter series shows neither its persistence nor a pattern in its changes.
_LEAST_PAIRS = 15
# Half of the series must resemble their previous values by this much, and by so many standard errors.
_SERIAL, _STANDARD_ERRORS = 0.3, 2.5
# With fewer rows to a subject, they are its visits and not a series.
_LEAST_PER_SUBJECT = 20


def recognise(plain: Examined, options: Options) -> Evidence | None:
    if len(plain.table) <= _LEAST_PAIRS or len(plain.measurements) < LEAST_VARIABLES:
        return None
    timeline = find_timeline(plain.table, plain.roles, options)
    if timeline is None or not (timeline.time or _in_order_of_time(plain)):
        return None
    series = _series(plain, timeline)
    pairs = len(series.now)
    if pairs < max(_LEAST_PAIRS, len(plain.table.head) * (1 - 1 / _LEAST_PER_SUBJECT) - 1):
        return None
    persistence = float(np.quantile(series.persistence, 0.5, method="higher"))
    if persistence < max(_SERIAL, _STANDARD_ERRORS / np.sqrt(pairs)):
        return None
    # Undated rows may be in some other order, and series that do not wander are analysed alike either way.
    if not timeline.time and not series.ways():
        return None
    facts = {"time": list(timeline.time), "subject": timeline.subject, "persistence": persistence}
    # In a panel, the differences between subjects may be just what is asked about.
    return Evidence(strong=bool(timeline.time) and timeline.subject is None, facts=facts)


def defaults(plain: Examined, options: Options) -> dict[str, Any]:
    if not len(plain.table):
        return {}
    timeline = require_timeline(plain.table, plain.roles, options)
    series = _series(plain, timeline)
    chosen: dict[str, Any] = {}
    if len(timeline.time) == 1 and timeline.subject is None and plain.label is None:
        chosen["label"] = timeline.time[0]
    if not (ways := series.ways()):
        return chosen
    clocks = [name for name, is_clock in zip(series.names, series.clockwork, strict=True) if is_clock]
    if clocks:
        chosen["exclude"] = clocks
    if options.log:
        return chosen | {"transform": "changes"}
    all_alike = len(ways) + len(clocks) == len(series.names) and len(set(ways.values())) == 1
    return chosen | {"transform": next(iter(ways.values())) if all_alike else "stationary"}


def _in_order_of_time(plain: Examined) -> bool:
    table = plain.table
    by_name = np.array(sorted(plain.roles.of("measurement"), key=lambda column: table.names[column].casefold()))
    values = table.head.numbers[:, by_name[shapes.evenly(len(by_name), detection.PROBED)]]
    return file_order.is_time(plain, table.head, values)


def _series(plain: Examined, timeline: Timeline) -> Series:
    values = plain.table.head.numbers[:, plain.roles.of("measurement")]
    return Series.of(plain.table, values, plain.measurements, timeline)
