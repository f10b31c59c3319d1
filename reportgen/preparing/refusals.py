"""Stop at a table that could be read two ways, or that is no table of observations."""

import numpy as np

from reportgen.errors import AmbiguousError, listed, quoted
from reportgen.preparing.labels import labels_of
from reportgen.roles.decisions import Roles
from reportgen.table.table import Table

# Gaps are rarely this common, and across this many columns; and a rating scale, which has no 0, ends by 10.
_LEAST_SHARE_BLANK = 0.35
_LEAST_COUNT_COLUMNS, _MOST_COLUMNS_BLANK = 3, 2 / 3
_TOP_OF_A_SCALE = 10

# Two variables are symmetric too easily, and a matrix beyond the upper size is not searched.
_MATRIX_SIZES = (3, 5000)
# Below the correlations there may be rows for the mean, the standard deviation, the count and the like.
_MOST_EXTRA_ROWS = 6
# Published correlations have two decimals.
_ROUNDING = 0.011


def refuse_blank_zeros(table: Table, roles: Roles) -> None:
    """Stop at a table of counts that is largely empty and has no zero: its blanks probably are the zeros."""
    profile = table.profile
    columns = [column for column in roles.because("numbers", "mostly_empty") if profile.count[column]]
    if len(columns) < _LEAST_COUNT_COLUMNS:
        return
    blank = 1 - profile.count[columns].mean() / len(table)
    # A few columns that apply to few rows, beside full ones, are no such table.
    if np.mean(profile.count[columns] < len(table)) < _MOST_COLUMNS_BLANK:
        return
    counts = profile.whole[columns].all() and profile.high[columns].max() > _TOP_OF_A_SCALE
    if blank >= _LEAST_SHARE_BLANK and counts and profile.low[columns].min() > 0:
        raise AmbiguousError(
            f"{blank:.0%} of the counts are empty and none is 0, so an empty cell may mean either.",
            "Say which with --missing zero or --missing impute.",
            [{"missing": "zero"}, {"missing": "impute"}],
        )


def refuse_doubtful(table: Table, roles: Roles) -> None:
    """Stop where a column could be read two ways."""
    for column in roles.because("mixed"):
        strays = list(dict.fromkeys(stray.text for stray in table.text_cells.strays[column]))
        name = table.names[column]
        raise AmbiguousError(
            f"Column {quoted(name)} has {table.profile.count[column]:,} numbers and "
            f"{table.text_cells.words[column]:,} texts, such as {listed(strays, 3)}.",
            f"If the texts are gaps, use --na-value {quoted(strays[0])}; "
            "otherwise give the column to --group or --exclude.",
            [{"na_value": strays}, {"group": [name]}, {"exclude": [name]}],
        )
    for column, units in table.text_cells.units.items():
        if len(units) > 1 and roles.decisions[column].role in ("measurement", "supplementary", "weight"):
            raise AmbiguousError(
                f"Column {quoted(table.names[column])} mixes the units {listed(sorted(units))}.",
                "Convert it to one unit, or leave it out with --exclude.",
                [{"exclude": [table.names[column]]}],
            )


def refuse_correlations(table: Table, roles: Roles) -> None:
    """Stop at a matrix of correlations, covariances or distances, whole or as one triangle."""
    columns = roles.because("numbers", "mostly_empty", "constant", "empty")
    size = len(columns)
    if not _MATRIX_SIZES[0] <= size <= _MATRIX_SIZES[1] or not size - _MOST_EXTRA_ROWS <= len(table) <= 2 * size:
        return
    rows = table.take(np.arange(len(table)))
    labels = labels_of(rows, roles.one("label")).to_list()
    row_of = {label: row for row, label in enumerate(labels)}
    twins = [column for column in columns if table.names[column] in row_of]
    if len(twins) >= max(_MATRIX_SIZES[0], size - _MOST_EXTRA_ROWS):
        square = rows.numbers[np.ix_([row_of[table.names[column]] for column in twins], twins)]
    elif len(table) <= size:
        # Columns of means and standard deviations come first, and the correlations last.
        square = rows.numbers[:, columns[-len(table) :]]
    else:
        square = rows.numbers[:size, columns]
    if _are_distances(square):
        raise AmbiguousError(
            "This is a matrix of distances, which calls for multidimensional scaling: a PCA of it would mislead. "
            "Give the table from which it was computed.",
            "To fit it as it stands, add --column '*'.",
            [{"column": ["*"]}],
        )
    if what := _kind_of_matrix(square):
        raise AmbiguousError(
            f"This is a {what} matrix: its rows are variables, not observations, so a PCA of it would mislead. "
            "Give the table from which it was computed.",
            "To fit it as it stands, add --column '*'.",
            [{"column": ["*"]}],
        )


def _are_distances(square: np.ndarray) -> bool:
    """Nothing is any distance from itself, and two things are as far apart either way."""
    if square.shape[0] != square.shape[1] or len(square) < _MATRIX_SIZES[0] or np.nan_to_num(np.diag(square)).any():
        return False
    mirrored = np.where(np.isnan(square), square.T, square)[~np.eye(len(square), dtype=bool)]
    return bool(np.all(mirrored > 0) and np.all((square == square.T) | np.isnan(square + square.T)))


def _kind_of_matrix(square: np.ndarray) -> str | None:
    mirrored = np.where(np.isnan(square), square.T, square)
    diagonal = np.diag(mirrored)
    off_diagonal = mirrored[~np.eye(len(square), dtype=bool)]
    if len(square) < _MATRIX_SIZES[0] or np.isnan(off_diagonal).any() or np.all(off_diagonal == np.rint(off_diagonal)):
        return None
    # A triangle may be filled up with zeros.
    one_sided = not np.triu(mirrored, 1).any() or not np.tril(mirrored, -1).any()
    if not (one_sided or np.allclose(mirrored, mirrored.T, rtol=0, atol=_ROUNDING, equal_nan=True)):
        return None
    if np.all(np.isnan(diagonal) | (diagonal == 1) | np.isclose(diagonal, 1)) and np.abs(off_diagonal).max() <= 1:
        return "correlation"
    bounded = np.all(diagonal > 0) and np.all(mirrored**2 <= np.outer(diagonal, diagonal) * (1 + _ROUNDING))
    return "covariance" if bounded and np.allclose(mirrored, mirrored.T, atol=0) else None
