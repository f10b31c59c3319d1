"""Leave rows out, keeping a record of each."""

from collections.abc import Callable

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.preparing.labels import find_rows, labels_of
from reportgen.preparing.recipe import Recipe
from reportgen.preparing.totals.aggregates import aggregate_rows
from reportgen.preparing.totals.sums import total_rows
from reportgen.roles.decisions import DropReason, Roles
from reportgen.table.table import Chunk, Table

# A table of millions of rows may lose millions; the account then names the first of them.
ROWS_NAMED = 10_000
# Rows are fetched whole to be named, so a wide table names fewer, though never less than the least.
_CELLS_FETCHED = 10_000_000
_LEAST_ROWS_NAMED = 100

# A total needs three parts to be told from luck.
_LEAST_ROWS_FOR_TOTALS = 4
# A word such as "Total" stands in the first column, or in one of the first few that describe the rows.
_MOST_NAMING_COLUMNS = 4

# Rows were left unanalysed if at least this share lack a whole block of columns, which the other rows nearly fill.
_LEAST_SHARE_UNANALYSED = 0.2
_LEAST_BLOCK_FILLED = 0.7
# Rows that keep over a third of their measurements have enough from which to impute the rest.
_LEAST_BLOCK_RATIO = 2
# A block that fewer rows than this share have is an extra, where the other columns can be fitted without it.
_LEAST_SHARE_ANALYSED = 0.25
_LEAST_VARIABLES = 2


class Dropper:
    """Holds the table as it shrinks."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._whole = table
        self._summaries: list[int] = []
        self.notes: list[Note] = []
        self.non_records: set[int] = set()

    def non_data(self, roles: Roles, options: Options) -> None:
        """Rows that the user excludes, that sum up others, or that hold no measurement."""
        label, measurements = roles.one("label"), roles.of("measurement")
        kept = find_rows(self.table, roles, options.keep_row, "keep_row")
        kept_numbers = self.table.take(kept).row_numbers
        reasons, unproven = _summary_rows(self.table, roles)
        for row in kept.tolist():
            reasons.pop(row, None)
        for row in find_rows(self.table, roles, options.exclude_row, "exclude_row").tolist():
            reasons[row] = "excluded"
        if suspects := sorted(set(unproven.tolist()) - set(kept.tolist()) - reasons.keys()):
            labels = labels_of(self.table.take(np.array(suspects)), label).to_list()
            self.notes.append(Note("unproven_total", count=len(labels), labels=labels))
        for reason in dict.fromkeys(reasons.values()):
            rows = np.array(sorted(row for row in reasons if reasons[row] == reason))
            self._record(reason, rows, label)
            self.non_records.update(self.table.take(rows).row_numbers.tolist())
        self._summaries = [row for row, reason in reasons.items() if reason != "excluded"]
        self._remove(np.array(list(reasons), np.int64))

        if roles.of("dummy"):
            return
        if block := _block_that_rows_lack(self.table, roles):
            only_block = not set(measurements) - set(block)
            self._drop_where(
                "no_measurement" if only_block else "unanalysed",
                lambda chunk: _all_empty(chunk, block) & ~np.isin(chunk.row_numbers, kept_numbers),
                label,
            )
        elif measurements and np.all(self.table.profile.count[measurements] < len(self.table)):
            self._drop_where("no_measurement", lambda chunk: _all_empty(chunk, measurements), label)

    def weightless(self, column: int, label: int | None) -> None:
        profile, name = self.table.profile, quoted(self.table.names[column])
        if not profile.count[column] or profile.low[column] < 0:
            raise ReportgenError(f"--weight: {name} must hold numbers, none of them negative.")
        if profile.low[column] == 0 or profile.count[column] < len(self.table):
            self._drop_where("no_weight", lambda chunk: ~(chunk.numbers[:, column] > 0), label)

    def without_signal(self, measurements: list[int], divisors: set[str | None], label: int | None) -> None:
        """Rows that the transforms could not divide by their own total, or by their own spread."""
        by_total, by_spread = "total" in divisors, "spread" in divisors

        def has_none(chunk: Chunk) -> Flags:
            values = chunk.numbers[:, measurements]
            highest = np.fmax.reduce(values, axis=1)
            return np.asarray((highest == np.fmin.reduce(values, axis=1)) & (by_spread | (highest == 0)))

        if len(measurements) > 1 and (by_total or by_spread):
            self._drop_where("no_signal", has_none, label)

    def incomplete(self, encode: Callable[[Chunk], Floats], label: int | None) -> None:
        self._drop_where("incomplete", lambda chunk: np.isnan(encode(chunk)).any(axis=1), label)

    def rewrite(self, recipe: Recipe, label: int | None, complete_only: bool) -> None:
        """Take changes. A row that was left out still precedes the next one, as it will for `project`."""
        kept = self.table.reduce(lambda chunk: chunk.row_numbers, np.append, "Checking rows")
        self.table = self._whole
        self._remove(np.array(self._summaries, np.int64))
        self.table = recipe.rewritten(self.table)
        self._remove(self.table.positions_where(lambda chunk: ~np.isin(chunk.row_numbers, kept), "Checking rows"))
        encode = recipe.encoder(self.table.names)
        measured = encode.measured.tolist()
        self._drop_where("no_previous", lambda chunk: _all_empty(chunk, measured), label)
        if complete_only:
            self.incomplete(encode, label)
        profile = self.table.profile
        if len(self.table) > 1 and (unusable := [each for each in measured if profile.constant()[each]]):
            raise ReportgenError(
                f"The changes of {listed([self.table.names[each] for each in unusable])} do not vary, or no two "
                "of its values follow each other. Set it aside with --exclude."
            )

    def _drop_where(self, reason: DropReason, test: Callable[[Chunk], Flags | np.bool_], label: int | None) -> None:
        rows = self.table.positions_where(test, "Checking rows")
        if len(rows):
            self._record(reason, rows, label)
            self._remove(rows)

    def _remove(self, rows: Ints) -> None:
        dropped = np.zeros(len(self.table), bool)
        dropped[rows] = True
        self.table = self.table.without(dropped)

    def _record(self, reason: DropReason, rows: Ints, label: int | None) -> None:
        most = min(ROWS_NAMED, max(_LEAST_ROWS_NAMED, _CELLS_FETCHED // len(self.table.names)))
        labels = labels_of(self.table.take(rows[:most]), label).to_list()
        self.notes.append(Note("dropped", reason=reason, count=len(rows), labels=labels))


def _summary_rows(table: Table, roles: Roles) -> tuple[dict[int, DropReason], Ints]:
    """The rows that stand for others, and those that only are named as if they did."""
    measurements = roles.of("measurement")
    if not measurements or len(table) < _LEAST_ROWS_FOR_TOTALS:
        return {}, np.empty(0, np.int64)
    naming = sorted({0, *sorted(roles.of("label", "group") + roles.because("personal_names"))[:_MOST_NAMING_COLUMNS]})
    totals, unproven = total_rows(table, measurements, naming)
    return aggregate_rows(table, roles) | totals, unproven


def _all_empty(chunk: Chunk, columns: list[int]) -> Flags:
    return np.asarray(np.isnan(chunk.numbers[:, columns]).all(axis=1))


def _block_that_rows_lack(table: Table, roles: Roles) -> list[int]:
    """Most of the columns of numbers, if they are filled together in some rows and all empty in the others."""
    count = table.profile.count
    sparse = [column for column in roles.because("mostly_empty") if count[column] > table.text_cells.words[column]]
    candidates = np.array(sorted(roles.of("measurement") + sparse), int)
    block: list[int] = candidates[count[candidates] <= (1 - _LEAST_SHARE_UNANALYSED) * len(table)].tolist()
    others = len(candidates) - len(block)
    if len(block) < _LEAST_VARIABLES or len(block) < _LEAST_BLOCK_RATIO * others:
        return []
    lacking = len(table.positions_where(lambda chunk: _all_empty(chunk, block), "Checking rows"))
    analysed = len(table) - lacking
    if lacking < _LEAST_SHARE_UNANALYSED * len(table):
        return []
    if others >= _LEAST_VARIABLES and analysed < _LEAST_SHARE_ANALYSED * len(table):
        return []
    filled = np.count_nonzero(count[block] >= _LEAST_BLOCK_FILLED * analysed)
    return block if filled >= _LEAST_VARIABLES and filled > others else []
