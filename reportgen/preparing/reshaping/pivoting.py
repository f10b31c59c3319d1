"""Spread a long table out, into one row for each combination of its keys."""

from dataclasses import replace

import numpy as np
import polars as pl

from reportgen import limits
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError, quoted
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.preparing.cautions import stray_notes
from reportgen.preparing.refusals import refuse_doubtful
from reportgen.preparing.reshaping.keys import codes_of, combined, first_repeat, key_codes, row_keys
from reportgen.preparing.reshaping.rebuilding import rebuilt
from reportgen.roles.assigning import assign_roles, find_column
from reportgen.roles.decisions import Roles
from reportgen.table.table import Chunk, Hints, Table

# A small file must not ask for gigabytes: past this many cells, at least one in so many must come from the file.
_MOST_CELLS_UNCHECKED = 20_000_000
_MOST_CELLS_PER_LINE = 50


def pivot(table: Table, options: Options, names_from: str, values_from: str) -> tuple[Table, Options]:
    """The wide table, and the options that still apply to it."""
    names_column, values_column = (find_column(table.names, name, "pivot") for name in (names_from, values_from))
    table.require_here("Pivoting")
    limits.check_in_memory(len(table) * len(table.names), "to be pivoted")
    roles = assign_roles(table, Options())
    refuse_doubtful(table, roles.setting_aside(set(range(len(table.names))) - {values_column}, "told"))
    rows = table.take(np.arange(len(table)))
    others = [column for column in range(len(table.names)) if column not in (names_column, values_column)]
    column_codes, new_names = codes_of(rows.text(names_column).fill_null(""))
    given = [find_column(table.names, options.label, "label")] if options.label else []
    keys = _keys(table, rows, others, given, column_codes)
    if not keys:
        raise _no_keys(rows, given, names_from, column_codes, new_names)
    row_codes = combined(key_codes(rows, column) for column in keys)
    _check_size(int(row_codes.max()) + 1, len(new_names), len(table))

    constant = [column for column in others if column not in keys and _is_constant_per(rows, column, row_codes)]
    carried = [*keys, *constant]
    firsts = np.unique(row_codes, return_index=True)[1]
    carried_numbers, texts = _carry(rows, carried, row_codes, firsts)
    names = [table.names[column] for column in carried]
    withheld = set(roles.because("private", "personal_names")) - set(given)
    label = None if withheld & set(keys) else ", ".join(names[: len(keys)])
    if label and len(keys) > 1:
        first_lines = rows.rows(firsts)
        cells = pl.DataFrame({str(column): first_lines.text(column) for column in keys})
        texts[len(names)] = cells.select(pl.concat_str(pl.all(), separator=", ", ignore_nulls=True)).to_series()
        names.append(label)
    numbers = np.full((len(carried_numbers), len(names) + len(new_names)), np.nan, order="F")
    numbers[:, : len(carried)] = carried_numbers
    numbers[row_codes, len(names) + column_codes] = rows.numbers[:, values_column]

    left_out = [table.names[column] for column in others if column not in carried]
    notes = [
        *stray_notes(table, [values_column]),
        Note("pivoted", names=names_from, values=values_from, left_out=left_out),
    ]
    wide = rebuilt(table, [*names, *new_names], numbers, texts=texts, first_new=len(names), notes=notes)
    wide = replace(wide, hints=_hints(roles, keys, carried, withheld))
    excludes = tuple(glob for glob in options.exclude if glob not in left_out)
    return wide, replace(options, label=label, exclude=excludes)


def _keys(table: Table, rows: Chunk, others: list[int], given: list[int], column_codes: Ints) -> list[int] | None:
    # Words make better labels than numbers, and the first of equals is taken.
    ordered = sorted({*others, *given}, key=lambda column: (not table.text_cells.words[column], column))
    codes = {column: key_codes(rows, column) for column in ordered}
    if given and first_repeat(codes[given[0]], column_codes) is None:
        return given
    # A second column of fractions, such as the value's error, tells lines apart only by luck.
    for column in ordered:
        fractions = not table.text_cells.words[column] and not table.profile.whole[column]
        if fractions and column not in given and 2 * (codes[column].max() + 1) > len(rows):
            del codes[column]
    return row_keys(codes, column_codes, given)


def _no_keys(rows: Chunk, given: list[int], names_from: str, column_codes: Ints, names: pl.Series) -> ReportgenError:
    if given and (twice := first_repeat(key_codes(rows, given[0]), column_codes)) is not None:
        label, name = rows.text(given[0]).fill_null("")[twice], names[int(column_codes[twice])]
        return ReportgenError(
            f"--pivot: {quoted(label)} has more than one {quoted(name)}, and no other column tells them apart. "
            "Keep one value for each pair."
        )
    return ReportgenError(
        f"--pivot: no columns say which row each {quoted(names_from)} belongs to, with one value for each. "
        "Name the rows with --label, and keep one value for each pair."
    )


def _check_size(rows: int, columns: int, lines: int) -> None:
    cells = rows * columns
    if cells > max(_MOST_CELLS_UNCHECKED, _MOST_CELLS_PER_LINE * lines):
        raise ReportgenError(
            f"Too large: --pivot would spread {lines:,} values over {rows:,} rows and {columns:,} columns, nearly all "
            f"empty. Beyond {_MOST_CELLS_UNCHECKED:,} cells, the limit is {_MOST_CELLS_PER_LINE} to a value. "
            "Check the two columns given to --pivot, or leave out the rarest names."
        )
    limits.check_in_memory(cells, "to be pivoted")
    limits.check(min(rows, columns), limits.SMALLER_SIDE, "rows and as many columns or more", "Keep fewer of either.")


def _carry(rows: Chunk, columns: list[int], row_codes: Ints, firsts: Ints) -> tuple[Floats, dict[int, pl.Series]]:
    """The numbers and texts of these columns, for each new row from a line that has them, or else its first."""
    numbers = np.empty((len(firsts), len(columns)))
    texts = {}
    for slot, column in enumerate(columns):
        known = np.flatnonzero(rows.is_filled(column))
        source = firsts.copy()
        source[row_codes[known]] = known
        numbers[:, slot] = rows.numbers[source, column]
        if column in rows.texts:
            texts[slot] = rows.texts[column].gather(source)
    return numbers, texts


def _hints(roles: Roles, keys: list[int], carried: list[int], withheld: set[int]) -> Hints:
    """Keys say which row it is, so those that are numbers must not be fitted."""
    numbered = [key for key in keys if roles.decisions[key].reason in ("numbers", "design_code", "coded_categories")]
    return Hints(
        categorical=frozenset(carried.index(key) for key in numbered),
        index=frozenset(carried.index(key) for key in keys if key not in withheld),
    )


def _is_constant_per(rows: Chunk, column: int, codes: Ints) -> bool:
    cells = rows.texts[column] if column in rows.texts else rows.numbers[:, column]
    pairs = pl.DataFrame({"row": codes, "cell": cells}).filter(rows.is_filled(column))
    return pairs.n_unique() == pairs["row"].n_unique()
