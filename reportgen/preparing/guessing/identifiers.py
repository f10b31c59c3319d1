"""Numbers that say which row it is."""

from collections.abc import Sequence

import numpy as np

from reportgen.preparing import vocabulary
from reportgen.preparing.decisions import Guess, LabelRank
from reportgen.preparing.guessing.dates import CALENDAR_YEARS
from reportgen.preparing.guessing.evidence import Column
from reportgen.preparing.guessing.private_numbers import is_harmless

# Rows from which a column is taken for a counter: if it is in order, if its name hints at it, and on no other ground.
_LEAST_ROWS_IN_ORDER = 8
_LEAST_ROWS_HINTED = 10
_LEAST_ROWS_UNHINTED = 20
# A counter that has lost rows still holds this share of its range, which sorted measurements do only with ties.
_LEAST_SHARE_OF_RANGE = 0.6
# Up to this many digits are as often padded to line up.
_MOST_DIGITS_ALIGNED = 3
# A padded code in a sorted list rises at this share of its steps; at the others a wider code begins anew.
_LEAST_SHARE_RISING = 0.9
# An unnamed identifier repeats rarely, has five digits or so, and dwarfs every other column.
_LEAST_SHARE_DISTINCT = 0.9
_LEAST_UNNAMED_IDENTIFIER = 10_000
_LEAST_SIZE_RATIO = 100
# Measurements tie half as often as they differ by 1, so this many neighbours and no tie is 1 chance in 20,000.
_LEAST_NEIGHBOURS = 20
# A score has at least this many values and stays below the top. Some of them tie, though not most.
_LEAST_SCORE_VALUES = 5
_TOP_SCORE = 1000
_LEAST_SHARE_DISTINCT_SCORES = 0.2
# Two columns may match a third's scale by luck less easily than one.
_LEAST_ON_SAME_SCALE = 2


def by_name(column: Column) -> Guess | None:
    name = column.name
    if name in vocabulary.CODE_OR_QUANTITY and _measures(column):
        return None
    coded = vocabulary.IDENTIFIER.search(name) or vocabulary.INDEX.search(name)
    serial = vocabulary.SERIAL.search(name)
    # R calls an unnamed index X, but so is many a measurement.
    r_index = vocabulary.R_INDEX.search(name) and column.position == 0 and len(column.table) >= _LEAST_ROWS_HINTED
    if column.counts_rows and (column.is_row_name or r_index or name in vocabulary.WRITTEN_INDEX):
        return Guess("aside", "counter")
    if column.counts_rows and (coded or serial):
        return Guess("aside", "counter", _rank(column, LabelRank.COUNTER))
    if vocabulary.RANK.search(name) and _is_place_in_list(column):
        return Guess("aside", "counter")
    if column.is_row_name and column.unique and (column.whole or column.rising):
        return Guess("aside", "identifier", _rank(column, LabelRank.ROW_NAME))
    tickets = name == "ticket" and column.table.text_cells.words[column.position]
    in_order = column.position == 0 or (column.rising and len(column.values) >= _LEAST_ROWS_HINTED)
    numbered = serial and column.whole and column.unique and in_order
    subject = vocabulary.SUBJECT.search(name) and column.is_laid_out
    run_together = vocabulary.RUN_TOGETHER_ID.search(name) and column.whole and column.unique and not _is_score(column)
    if (coded and column.whole) or name in ("id", "code") or tickets or numbered or subject or run_together:
        return Guess("aside", "identifier", _rank(column, LabelRank.NUMBER))
    if vocabulary.BOOKKEEPING.search(name):
        return Guess("aside", "bookkeeping")
    return None


def by_values(column: Column) -> Guess | None:
    """For a column of whole numbers."""
    if _is_padded_code(column):
        return Guess("aside", "code", _rank(column, LabelRank.NUMBER) if column.position == 0 else LabelRank.NONE)
    leads = column.position == 0 and column.count >= _LEAST_ROWS_UNHINTED
    if CALENDAR_YEARS[0] <= column.low <= CALENDAR_YEARS[1]:
        leads = False
    in_order = column.count >= _LEAST_ROWS_IN_ORDER and column.counts_rows and column.rising
    if (in_order or (column.counts_rows and column.count >= _LEAST_ROWS_UNHINTED)) and column.low in (0, 1):
        return Guess("aside", "counter")
    dense = column.count >= _LEAST_SHARE_OF_RANGE * (column.high - column.low + 1)
    if leads and (column.counts_rows or (dense and column.rising)):
        return Guess("aside", "counter", _rank(column, LabelRank.COUNTER))
    if _is_unnamed_identifier(column) or _was_issued(column):
        return Guess("aside", "identifier", _rank(column, LabelRank.NUMBER))
    return None


def as_outline(column: Column) -> Guess | None:
    """1, 2, 3, 3.1, 3.2, 4: each step goes to the next part of a number, or to the start of the next number."""
    if column.position != 0 or len(column.values) < _LEAST_ROWS_IN_ORDER or not column.rising:
        return None
    tenths = np.round(column.values * 10, 6)
    number, part = tenths // 10, tenths % 10
    next_part = (np.diff(number) == 0) & (np.diff(part) == 1)
    next_number = (np.diff(number) == 1) & np.isin(part[1:], (0, 1))
    if number[0] == 1 and np.all(next_part | next_number):
        return Guess("aside", "identifier", LabelRank.NUMBER)
    return None


def as_stored_index(column: Column, guess: Guess) -> Guess:
    """A level of a stored index is never fitted, and one that is unique names the rows."""
    if guess.reason in ("private", "personal_names", "counter") or guess.role == "group":
        return guess
    rank = guess.label_rank
    if column.cells.n_unique() == len(column.table.head) and rank != LabelRank.LONG_CODE:
        rank = LabelRank.ROW_NAME
    if guess.role == "measurement":
        return Guess("aside", "stored_index", rank)
    return guess._replace(label_rank=rank)


def _rank(column: Column, rank: LabelRank) -> LabelRank:
    """`rank` if the numbers tell every row apart and are harmless to show."""
    head = column.table.head
    if column.cells.n_unique() < len(head) or not is_harmless(column):
        return LabelRank.NONE
    return rank


def _measures(column: Column) -> bool:
    """Whether a column called "Code" or "Index" behaves like a quantity."""
    if column.counts_rows or column.never_falls or column.position in column.table.text_cells.padded:
        return False
    if not column.whole or column.is_related:
        return True
    if len(column.levels) < _LEAST_SCORE_VALUES or column.high >= _TOP_SCORE:
        return False
    uses = np.unique(column.values, return_counts=True)[1]
    # A code that repeats does so equally often, once for each visit or sample.
    if uses.min() > 1 and uses.min() == uses.max():
        return False
    some_tie = _LEAST_SHARE_DISTINCT_SCORES * len(column.values) <= len(column.levels) < len(column.values)
    return some_tie or column.on_same_scale >= _LEAST_ON_SAME_SCALE


def _is_place_in_list(column: Column) -> bool:
    """1, 2, 2, 4: it counts the rows but for ties."""
    if not column.whole or column.low != 1 or not column.never_falls or column.count < _LEAST_ROWS_IN_ORDER:
        return False
    return len(column.levels) >= _LEAST_SHARE_OF_RANGE * max(len(column.values), column.values[-1])


def _is_score(column: Column) -> bool:
    return not column.rising and (column.count < _LEAST_ROWS_HINTED or column.is_related)


def _was_issued(column: Column) -> bool:
    """Whether many values have a neighbour one higher, yet none has a twin. A ranking follows other columns."""
    if not column.unique or CALENDAR_YEARS[0] <= column.low <= column.high <= CALENDAR_YEARS[1]:
        return False
    neighbours = np.count_nonzero(np.diff(np.sort(column.values)) == 1)
    return bool(neighbours >= _LEAST_NEIGHBOURS and (column.rising or not column.is_related))


def _is_padded_code(column: Column) -> bool:
    if column.position not in column.table.text_cells.padded:
        return False
    if column.position == 0 or column.cells.str.len_bytes().gt(_MOST_DIGITS_ALIGNED).any():
        return True
    return len(column.steps) >= _LEAST_ROWS_UNHINTED and bool(np.mean(column.steps >= 0) >= _LEAST_SHARE_RISING)


def _is_unnamed_identifier(column: Column) -> bool:
    if not column.table.hints.headerless or column.position != 0 or column.count < _LEAST_ROWS_HINTED:
        return False
    size = np.median(column.values)
    if size < _LEAST_UNNAMED_IDENTIFIER or len(column.levels) < _LEAST_SHARE_DISTINCT * len(column.values):
        return False
    dwarfs = all(size > _LEAST_SIZE_RATIO * np.median(np.abs(other.values)) for other in column.others)
    # Identifiers are given out in order, and so may follow whatever else changed with time.
    return dwarfs and (column.never_falls or not column.is_related)


def unassigned_reads(names: Sequence[str]) -> list[int]:
    """Where a read counter lists, among the genes, the reads that went to none."""
    found = [position for position, name in enumerate(names) if name in vocabulary.UNASSIGNED_READS]
    # One such word alone, such as "ambiguous", could be a measurement.
    return found if len(found) > 1 else []
