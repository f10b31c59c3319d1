"""Leave rows out, keeping a record of each."""

from collections.abc import Callable

import numpy as np

from reportgen.arrays import Flags, Ints
from reportgen.errors import ReportgenError, quoted
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.preparing.decisions import DropReason, Roles
from reportgen.preparing.labels import find_rows, labels_of
from reportgen.preparing.totals import total_rows
from reportgen.reading.table import Chunk, Table

# A table of millions of rows may lose millions; the account then names the first of them.
ROWS_NAMED = 10_000


class Dropper:
    """Holds the table as it shrinks."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.notes: list[Note] = []
        self.non_records: set[int] = set()

    def non_data(self, roles: Roles, options: Options) -> None:
        """Rows that the user excludes, that sum up others, or that hold no measurement."""
        label, measurements = roles.one("label"), roles.of("measurement")
        if not measurements:
            return self._drop("excluded", find_rows(self.table, label, options.exclude_row, "exclude_row"), label)
        naming = sorted({0, *roles.of("label", "group")[:4]})
        totals, unproven = (
            total_rows(self.table, measurements, naming) if len(self.table) > 3 else ({}, np.empty(0, int))
        )
        kept = set(find_rows(self.table, label, options.keep_row, "keep_row").tolist())
        excluded = find_rows(self.table, label, options.exclude_row, "exclude_row")
        reasons = {row: kind for row, kind in totals.items() if row not in kept}
        for row in excluded.tolist():
            reasons[row] = "excluded"
        if suspects := sorted(set(unproven.tolist()) - kept - reasons.keys()):
            labels = labels_of(self.table.take(np.array(suspects)), label).to_list()
            self.notes.append(Note("unproven_total", count=len(labels), labels=labels))
        dropped = np.zeros(len(self.table), bool)
        for kind in dict.fromkeys(reasons.values()):
            rows = np.array(sorted(row for row in reasons if reasons[row] == kind))
            self._record(kind, rows, label)
            self.non_records.update(self.table.take(rows).row_numbers.tolist())
            dropped[rows] = True
        self.table = self.table.without(dropped)
        if not roles.of("dummy") and np.all(self.table.profile.count[measurements] < len(self.table)):
            self._drop_where(
                "no_measurement", lambda chunk: np.isnan(chunk.numbers[:, measurements]).all(axis=1), label
            )
        return None

    def weightless(self, column: int, label: int | None) -> None:
        profile, name = self.table.profile, quoted(self.table.names[column])
        if not profile.count[column] or profile.low[column] < 0:
            raise ReportgenError(f"--weight: {name} must hold numbers, none of them negative.")
        if profile.low[column] == 0 or profile.count[column] < len(self.table):
            self._drop_where("no_weight", lambda chunk: ~(chunk.numbers[:, column] > 0), label)

    def incomplete(self, encode: Callable[[Chunk], np.ndarray], label: int | None) -> None:
        self._drop_where("incomplete", lambda chunk: np.isnan(encode(chunk)).any(axis=1), label)

    def _drop_where(self, kind: DropReason, test: Callable[[Chunk], Flags | np.bool_], label: int | None) -> None:
        self._drop(kind, self.table.positions_where(test, "Checking rows"), label)

    def _drop(self, kind: DropReason, rows: Ints, label: int | None) -> None:
        if len(rows):
            self._record(kind, rows, label)
            dropped = np.zeros(len(self.table), bool)
            dropped[rows] = True
            self.table = self.table.without(dropped)

    def _record(self, kind: DropReason, rows: Ints, label: int | None) -> None:
        labels = self.table.take(rows[: min(ROWS_NAMED, max(100, 10**7 // len(self.table.names)))])
        self.notes.append(Note("dropped", reason=kind, count=len(rows), labels=labels_of(labels, label).to_list()))
