"""Columns that repeat another one: exactly, in another unit, standardised or reversed."""

import operator
from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Flags, Floats
from reportgen.pca.shapes import standardised
from reportgen.roles.decisions import Guess
from reportgen.table.table import Chunk, Table

# In standard deviations: what saving a copy to six digits or so may change.
_ROUNDING = 1e-4
# Rare species or events coincide by luck, so this many rows must be off a column's middle value.
_LEAST_TELLING_ROWS = 8
# Among many votes or markers, and in any table of genes or channels, columns that agree are a finding.
_MOST_YES_NO, _MOST_COLUMNS = 10, 300
_LEAST_LEFT = 2


def find_copies(table: Table, decisions: Sequence[Guess]) -> dict[int, int]:
    """Each copy's original. Measurements that an option chose stay, then uncentred ones, then short names."""
    columns = [column for column, guess in enumerate(decisions) if guess.role == "measurement"]
    if not _LEAST_LEFT < len(columns) <= _MOST_COLUMNS:
        return {}
    profile, names = table.profile, table.names
    is_yes_no = profile.whole & (profile.high - profile.low == 1)
    skipped = profile.constant() | (is_yes_no & (is_yes_no[columns].sum() > _MOST_YES_NO))

    def precedence(column: int) -> tuple[bool, bool, int, str]:
        is_centred = abs(profile.total[column]) < _ROUNDING * profile.count[column] * profile.high[column]
        return decisions[column].reason != "told", bool(is_centred), len(names[column]), names[column].casefold()

    order = sorted((column for column in columns if not skipped[column]), key=precedence)
    if len(order) > 1 and len(table.head) < len(table):
        # The first rows only clear columns of suspicion: in a sorted table, different ones can begin alike.
        order = [order[slot] for slot in np.flatnonzero(_suspects(table.head.numbers[:, order]))]
    if len(order) < 2:
        return {}
    repeats = _repeats(table, order)
    found = {
        column: order[repeats[slot].argmax()]
        for slot, column in enumerate(order)
        if repeats[slot, :slot].any() and decisions[column].reason != "told"
    }
    return found if len(columns) - len(found) >= _LEAST_LEFT else {}


def _suspects(numbers: Floats) -> Flags:
    """The columns that do not vary in these rows, or follow another exactly."""
    standard = standardised(numbers)
    products = standard.T @ standard
    return np.asarray((np.diag(products) == 0) | (_in_step(products).sum(axis=0) > 1))


def _repeats(table: Table, columns: list[int]) -> Flags:
    """Which pairs of the columns have the same gaps, and the same standard values but for their sign, in all rows."""
    profile = table.profile
    counts, spans = profile.count[columns], (profile.high - profile.low)[columns]
    means = profile.total[columns] / counts
    # Gaps are sorted last.
    ordered = np.sort(table.head.numbers[:, columns], axis=0)
    middles = ordered[np.sum(~np.isnan(ordered), axis=0) // 2, np.arange(len(columns))]

    def summarise(chunk: Chunk) -> Floats:
        numbers = chunk.numbers[:, columns]
        centred, present = np.nan_to_num((numbers - means) / spans), 1.0 - np.isnan(numbers)
        return np.vstack([centred.T @ centred, present.T @ present, np.sum(present * (numbers != middles), axis=0)])

    sums = table.reduce(summarise, operator.add, "Looking for copies")
    products, shared, telling = sums[: len(columns)], sums[len(columns) : -1], sums[-1] >= _LEAST_TELLING_ROWS
    same_gaps = (shared == counts) & (shared == counts[:, None])
    return np.asarray(_in_step(products) & same_gaps & telling & telling[:, None])


def _in_step(products: Floats) -> Flags:
    """Standard columns that lie a distance d apart, as a root mean square, have a correlation of 1 − d²/2."""
    lengths = np.sqrt(np.diag(products))
    return np.asarray(np.abs(products) > (1 - _ROUNDING**2 / 2) * np.outer(lengths, lengths))
