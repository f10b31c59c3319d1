"""Find the columns that together say which row of a long table it is."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np
import polars as pl

from reportgen.arrays import Ints
from reportgen.errors import AmbiguousError, listed, quoted
from reportgen.name_words import words_of
from reportgen.notes import Note
from reportgen.preparing.labels import labels_of
from reportgen.roles import lexicon
from reportgen.roles.decisions import Reason, Roles
from reportgen.table.table import Chunk, Table

# Site, plot, date and replicate are about as many keys as a table has. Each further candidate doubles the search.
_MOST_KEYS = 4
_MOST_CANDIDATES = 8
# A long table has a value, and perhaps its error and a count. With more, it is a wide table of repeated measures.
_MOST_VALUE_COLUMNS = 3
# Keys cross: at least this share of their combinations occurs.
_LEAST_SHARE_CROSSED = 0.6
# Each value of a key such as a dose or an hour is used at least this often.
_LEAST_USES = 4

_KEY_REASONS: tuple[Reason, ...] = (
    "categories",
    "coded_categories",
    "design_code",
    "many_categories",
    "year",
    "date",
    "identifier",
    "code",
    "names",
    "personal_names",
)


def codes_of(cells: pl.Series) -> tuple[Ints, pl.Series]:
    """Each cell as a number from 0, and the texts that the numbers stand for, in order of appearance."""
    levels = cells.unique(maintain_order=True)
    return cells.cast(pl.Enum(levels)).to_physical().to_numpy().astype(np.int64), levels


def key_codes(rows: Chunk, column: int) -> Ints:
    return codes_of(labels_of(rows, column))[0]


def combined(keys: Iterable[Ints]) -> Ints:
    """One code for each combination that occurs, in order of appearance."""
    codes, *others = keys
    for other in others:
        _, firsts, inverse = np.unique(codes * (other.max() + 1) + other, return_index=True, return_inverse=True)
        codes = firsts.argsort().argsort()[inverse]
    return codes


def first_repeat(rows: Ints, columns: Ints) -> int | None:
    repeated = pl.Series(rows * (columns.max() + 1) + columns).is_duplicated()
    return repeated.arg_max() if repeated.any() else None


def row_keys(codes: Mapping[int, Ints], names: Ints, given: Sequence[int] = ()) -> list[int] | None:
    """The fewest columns of `codes` that, with the `given` ones, leave one line for each row and name."""
    candidates = [column for column in codes if column not in given and 0 < codes[column].max() < len(names) - 1]
    for extra in range(0 if given else 1, _MOST_KEYS - len(given) + 1):
        pool = candidates if extra == 1 else candidates[:_MOST_CANDIDATES]
        heights = {}
        for more in combinations(pool, extra):
            rows = combined(codes[column] for column in (*given, *more))
            # Keys that make a row of every line have spread nothing out.
            if rows.max() + 1 < len(names) and first_repeat(rows, names) is None:
                heights[more] = int(rows.max()) + 1
        if heights:
            return [*given, *min(heights, key=heights.__getitem__)]
    return None


def looks_long(table: Table, roles: Roles) -> Note | None:
    """A caution if keys cross to identify each row. Stops if all that would be fitted is one value and its keys."""
    head, measurements = table.head, roles.of("measurement")
    keys = roles.because(*_KEY_REASONS)
    if not 1 <= len(measurements) <= _MOST_VALUE_COLUMNS + _MOST_KEYS or len(keys) > _MOST_CANDIDATES:
        return None
    codes = {column: key_codes(head, column) for column in keys}
    if len(measurements) <= _MOST_VALUE_COLUMNS and (pair := _crossed_pair(table, codes)):
        label, names = (table.names[column] for column in pair)
        return Note("long_format", label=label, names=names, values=table.names[measurements[0]])

    guessed = [column for column in measurements if roles.decisions[column].reason == "numbers"]
    numbered = {column: key_codes(head, column) for column in guessed}
    numbered = {column: each for column, each in numbered.items() if len(head) >= _LEAST_USES * (each.max() + 1)}
    values = [column for column in measurements if column not in numbered]
    texts = [column for column in keys if table.text_cells.words[column] and codes[column].max()]
    if len(values) != 1 or not texts:
        return None
    names_column = max(texts, key=lambda column: _fitness_as_names(table, column, codes[column], values[0]))
    names_codes = codes.pop(names_column)
    codes |= numbered
    found = row_keys(codes, names_codes)
    if not found or not _cross(combined(codes[column] for column in found), names_codes):
        return None
    if set(measurements) - set(found) != set(values):
        return None
    raise AmbiguousError(
        f"The table looks long-format, with one {quoted(table.names[values[0]])} for each combination of "
        f"{listed([table.names[column] for column in [names_column, *found]])}.",
        f"To spread it out, give --pivot {quoted(table.names[names_column])} {quoted(table.names[values[0]])}; "
        "to fit it as it stands, name its measurements with --column.",
        [{"pivot": (table.names[names_column], table.names[values[0]])}],
    )


def _cross(rows: Ints, names: Ints) -> bool:
    return bool(len(rows) >= _LEAST_SHARE_CROSSED * (rows.max() + 1) * (names.max() + 1))


def _crossed_pair(table: Table, codes: Mapping[int, Ints]) -> tuple[int, int] | None:
    """Two keys that identify each row: first the one with more values, which would name the rows."""
    for pair in combinations(codes, 2):
        label, names = sorted(pair, key=lambda column: -codes[column].max())
        spreads = codes[names].max() > 0 and codes[label].max() + 1 < len(table.head)
        if spreads and _cross(codes[label], codes[names]) and first_repeat(codes[label], codes[names]) is None:
            return label, names
    return None


def _fitness_as_names(table: Table, column: int, codes: Ints, values: int) -> tuple[bool, float]:
    """The key that names the variables is called so, or else is the one on which the values depend most."""
    ranks = np.argsort(np.argsort(table.head.numbers[:, values]))
    between = np.sum(np.bincount(codes, ranks - ranks.mean()) ** 2 / np.bincount(codes))
    return bool(lexicon.VARIABLE.search(words_of(table.names[column]))), float(between)
