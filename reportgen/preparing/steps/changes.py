"""Each row's change since the one before it in time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from reportgen.arrays import Floats
from reportgen.errors import ReportgenError, quoted
from reportgen.frozen import frozen
from reportgen.preparing.steps.step import Batch, Step, Training
from reportgen.preparing.time.stationarity import Series, Way
from reportgen.preparing.time.timeline import Pairs, Timeline, require_timeline
from reportgen.table.table import Chunk, Store, Table, stacked

_NO_ROW = -1


@frozen
class Changes(Step):
    """`ways` gives each variable that is changed: to its differences, or to the logarithms of its ratios.

    A step in time beyond `longest_step` is a hole, across which no change is taken. The fitted rows had `holes`.
    """

    name = "changes"
    rewrites = True
    timeline: Timeline
    ways: Mapping[str, Way]
    longest_step: float | None = None
    holes: int = 0

    @classmethod
    def learn(cls, training: Training) -> Self:
        timeline = require_timeline(training.table, training.roles, training.options)
        pairs = _pairs(training.table, training.encode, timeline, None)
        return cls(timeline, cls._ways(training, timeline), pairs.longest_step, pairs.holes)

    @classmethod
    def _ways(cls, training: Training, timeline: Timeline) -> dict[str, Way]:
        return dict.fromkeys(training.variables, "changes")

    def rewrite(self, table: Table, encode: Callable[[Chunk], Floats], variables: Sequence[str]) -> Table:
        """A row without a previous one is left empty. An empty row, as of a holiday, is passed over."""
        pairs = _pairs(table, encode, self.timeline, self.longest_step)
        previous = np.full(len(table), _NO_ROW)
        previous[pairs.now] = pairs.before
        columns = [table.names.index(name) for name in variables]

        def changed(chunk: Chunk) -> Chunk:
            own = previous[chunk.start : chunk.start + len(chunk)]
            positions, slots = np.unique(np.maximum(own, 0), return_inverse=True)
            values = self._changes(encode(chunk), encode(table.take(positions))[slots], variables)
            values[own == _NO_ROW] = np.nan
            numbers = chunk.numbers.copy(order="K")
            numbers[:, columns] = values
            texts = {column: cells for column, cells in chunk.texts.items() if column not in columns}
            return replace(chunk, numbers=numbers, texts=texts)

        # Unlike the function of a pass, `changed` looks up other rows, so the chunks are brought to it.
        return replace(table, store=Store(map(changed, table.map(lambda chunk: chunk, "Taking changes"))), keep=None)

    def _changes(self, now: Floats, before: Floats, variables: Sequence[str]) -> Floats:
        by_amount = np.array([self.ways.get(name) == "changes" for name in variables])
        by_ratio = np.array([self.ways.get(name) == "returns" for name in variables])
        if (too_low := by_ratio & (np.fmin(now, before) <= 0).any(axis=0)).any():
            raise ReportgenError(
                f"Column {quoted(variables[too_low.argmax()])} has a value of 0 or less, which gives no log return. "
                "If it marks a gap, name it with --na-value; otherwise fit differences, with --transform changes."
            )
        now[:, by_amount] -= before[:, by_amount]
        now[:, by_ratio] = np.log(now[:, by_ratio] / before[:, by_ratio])
        return now

    def apply(self, batch: Batch) -> Floats:
        return batch.values

    def to_json(self) -> dict[str, Any]:
        return {
            "time": list(self.timeline.time),
            "subject": self.timeline.subject,
            "ways": dict(self.ways),
            "longest_step": self.longest_step,
            "holes": self.holes,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        timeline = Timeline(stored["time"], stored["subject"])
        return cls(timeline, stored["ways"], stored.get("longest_step"), stored.get("holes", 0))

    def describe(self, shown_name: Callable[[str], str]) -> dict[str, Any]:
        return {
            "changes": [shown_name(name) for name, way in self.ways.items() if way == "changes"],
            "returns": [shown_name(name) for name, way in self.ways.items() if way == "returns"],
            "time": list(self.timeline.time),
            "subject": self.timeline.subject,
            "holes": self.holes,
        }

    @property
    def other_columns(self) -> Sequence[str]:
        return self.timeline.columns


@frozen
class Returns(Changes):
    name = "returns"

    @classmethod
    def _ways(cls, training: Training, timeline: Timeline) -> dict[str, Way]:
        return dict.fromkeys(training.variables, "returns")


@frozen
class Stationary(Changes):
    """Changes or returns of those series that wander. The others keep their levels."""

    name = "stationary"

    @classmethod
    def _ways(cls, training: Training, timeline: Timeline) -> dict[str, Way]:
        table = training.table
        return Series.of(table, training.encode(table.head), training.variables, timeline).ways()


def _pairs(table: Table, encode: Callable[[Chunk], Floats], timeline: Timeline, longest_step: float | None) -> Pairs:
    table.require_here("Taking the changes of a series", "To fit the values as they stand, give --kind plain.")
    usable = np.zeros(len(table), bool)
    usable[table.positions_where(lambda chunk: ~np.isnan(encode(chunk)).all(axis=1), "Checking rows")] = True
    columns = [table.names.index(name) for name in timeline.columns]
    rows = stacked(list(table.map(lambda chunk: chunk.only(columns), "Ordering")))
    return timeline.pairs(rows, timeline.columns, usable, longest_step)
