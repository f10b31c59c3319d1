"""Columns that repeat another one: exactly, in another unit, standardised or reversed."""

from collections.abc import Sequence

import numpy as np

from reportgen.pca.shapes import standardised
from reportgen.roles.decisions import Guess
from reportgen.table.table import Table

# In standard deviations: what saving a copy to six digits or so may change.
_ROUNDING = 1e-4
# Rare species or events coincide by luck, so this many rows must be off a column's middle value.
_LEAST_TELLING_ROWS = 8
# Among many votes or markers, and in any table of genes or channels, columns that agree are a finding.
_MOST_YES_NO, _MOST_COLUMNS = 10, 300
_LEAST_LEFT = 2
_MARKS = 4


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
    # In standard units a copy is its original or the negative of that, so any weighted mean of it has the same size.
    weights = np.random.default_rng(0).random((_MARKS, len(table.head)))
    marks = np.abs(weights / weights.sum(axis=1, keepdims=True) @ standardised(table.head.numbers[:, order]))
    found: dict[int, int] = {}
    for slot, column in enumerate(order):
        alike = np.flatnonzero((np.abs(marks[:, :slot] - marks[:, [slot]]) <= _ROUNDING).all(axis=0))
        original = next((order[each] for each in alike if _repeats(table, column, order[each])), None)
        if original is not None and decisions[column].reason != "told":
            found[column] = original
    return found if len(columns) - len(found) >= _LEAST_LEFT else {}


def _repeats(table: Table, column: int, original: int) -> bool:
    pair = table.head.numbers[:, [column, original]]
    pair = pair[~np.isnan(pair).all(axis=1)]
    if np.isnan(pair).any() or len(pair) < _LEAST_TELLING_ROWS:
        return False
    if np.count_nonzero(pair != np.quantile(pair, 0.5, axis=0, method="lower"), axis=0).min() < _LEAST_TELLING_ROWS:
        return False
    own, other = ((pair - pair.mean(axis=0)) / pair.std(axis=0)).T
    return bool(np.abs(own - np.sign(own @ other) * other).max() <= _ROUNDING)
