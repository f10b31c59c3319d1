"""Transpose and pivot tables."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np
import polars as pl

from reportgen import limits
from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError, quoted
from reportgen.notes import Note
from reportgen.options import Options, matches
from reportgen.preparing.cautions import stray_notes
from reportgen.preparing.labels import labels_of
from reportgen.preparing.roles import Roles, assign_roles, find_column, refuse_doubtful
from reportgen.preparing.vocabulary import GENE_ANNOTATION, words_of
from reportgen.reading.names import tidy, tidy_cells, unique_names
from reportgen.reading.raw import Hints, rows_per_chunk
from reportgen.reading.table import Chunk, Store, Table, TextCells

# Why a column of numbers would be set aside, though as a row it must stay.
_STILL_A_ROW = ("constant", "mostly_empty")


def reshape(table: Table, options: Options) -> tuple[Table, Options]:
    """The table in the shape asked for, and the options that still apply to it."""
    if options.pivot:
        table, options = _pivot(table, options, *options.pivot)
    if options.transpose:
        table, options = _transpose(table, options)
    return (_with_zeros(table) if options.missing == "zero" else table), options


def _with_zeros(table: Table) -> Table:
    numeric = table.profile.count > table.text_cells.words
    filled = table.map(
        lambda chunk: replace(chunk, numbers=np.where(np.isnan(chunk.numbers) & numeric, 0, chunk.numbers)), "Filling"
    )
    return replace(table, store=Store(filled), keep=None, notes=[*table.notes, Note("zero_filled")])


def _transpose(table: Table, options: Options) -> tuple[Table, Options]:
    limits.check_in_memory(len(table) * len(table.names), "to be transposed")
    own_label = options.label if options.label in table.names else None
    own_excludes = tuple(glob for glob in options.exclude if any(matches(name, glob) for name in table.names))
    roles = assign_roles(table, Options(label=own_label, exclude=own_excludes))
    refuse_doubtful(table, roles)
    label = roles.one("label")
    if label is None and roles.decisions[0].reason in ("identifier", "counter", "code"):
        label = 0
    turned = [
        column
        for column, decision in enumerate(roles.decisions)
        if decision.role == "measurement" or (decision.reason in _STILL_A_ROW and not table.text_cells.words[column])
    ]
    annotation = [column for column in turned[:6] if GENE_ANNOTATION.match(words_of(table.names[column]))]
    turned = [column for column in turned if column not in annotation]
    texts = [pl.Series([table.names[column] for column in turned], dtype=pl.String)]
    names = [""]
    for row in table.hints.subheaders:
        names.append(tidy(row[label or 0]))
        texts.append(tidy_cells(pl.Series([row[column] for column in turned], dtype=pl.String)))
    numbers = np.full((len(texts) + len(table), len(turned)), np.nan)
    for labels, values in table.map(lambda chunk: (labels_of(chunk, label), chunk.numbers[:, turned]), "Transposing"):
        numbers[len(names) : len(names) + len(labels)] = values
        names += labels.to_list()
    left = sorted(set(range(len(table.names))) - {*turned, label})
    notes = [*stray_notes(table, turned), Note("transposed", left_out=[table.names[column] for column in left])]
    remaining = replace(
        options,
        label=None if own_label else options.label,
        exclude=tuple(glob for glob in options.exclude if glob not in own_excludes),
    )
    return _rebuilt(table, names, numbers.T, dict(enumerate(texts)), len(texts), notes), remaining


def _pivot(table: Table, options: Options, names_from: str, values_from: str) -> tuple[Table, Options]:
    names_column, values_column = (find_column(table.names, name, "pivot") for name in (names_from, values_from))
    limits.check_in_memory(len(table) * len(table.names), "to be pivoted")
    refuse_doubtful(table, _only(assign_roles(table, Options()), values_column))
    rows = table.take(np.arange(len(table)))
    others = [column for column in range(len(table.names)) if column not in (names_column, values_column)]
    column_codes, new_names = _codes(rows.text(names_column).fill_null(""))
    if options.label:
        label = find_column(table.names, options.label, "label")
    else:
        keys = [column for column in others if column in rows.texts or table.profile.whole[column]]
        keys = [column for column in keys if _repeat(_codes(labels_of(rows, column))[0], column_codes) is None]
        if not keys:
            raise ReportgenError(
                f"--pivot: no one column says which row each {quoted(names_from)} belongs to. Add --label."
            )
        label = min(keys, key=lambda column: (rows.text(column).n_unique(), not table.text_cells.words[column]))
    row_codes, labels = _codes(labels_of(rows, label))
    if (twice := _repeat(row_codes, column_codes)) is not None:
        pair = labels[int(row_codes[twice])], new_names[int(column_codes[twice])]
        raise ReportgenError(
            f"--pivot: {quoted(pair[0])} has more than one {quoted(pair[1])}. "
            "Keep one value for each pair, or choose a --label that tells them apart."
        )
    limits.check_in_memory(len(labels) * len(new_names), "to be pivoted")
    firsts = np.unique(row_codes, return_index=True)[1]
    carried = [label, *(column for column in others if column != label and _is_constant_per(rows, column, row_codes))]
    numbers = np.full((len(labels), len(carried) + len(new_names)), np.nan, order="F")
    numbers[row_codes, len(carried) + column_codes] = rows.numbers[:, values_column]
    texts = {}
    for slot, column in enumerate(carried):
        known = np.flatnonzero(_is_known(rows, column))
        source = firsts.copy()
        source[row_codes[known]] = known
        numbers[:, slot] = rows.numbers[source, column]
        if column in rows.texts:
            texts[slot] = rows.texts[column].gather(source)
    left_out = [table.names[column] for column in others if column not in carried]
    notes = [
        *stray_notes(table, [values_column]),
        Note("pivoted", names=names_from, values=values_from, left_out=left_out),
    ]
    names = [*(table.names[column] for column in carried), *new_names]
    excludes = tuple(glob for glob in options.exclude if glob not in left_out)
    remaining = replace(options, label=table.names[label], exclude=excludes)
    return _rebuilt(table, names, numbers, texts, len(carried), notes), remaining


def looks_long(table: Table, roles: Roles) -> Note | None:
    """A caution if two categories cross to identify each row, as the keys of a long table do."""
    measurements = roles.of("measurement")
    reasons = ("categories", "many_categories", "year", "date", "identifier", "names")
    keys = [column for column, decision in enumerate(roles.decisions) if decision.reason in reasons]
    if not 1 <= len(measurements) <= 3 or len(keys) > 8:
        return None
    codes = {column: _codes(labels_of(table.head, column))[0] for column in keys}
    for label, names in permutations(keys, 2):
        row_count, name_count = codes[label].max() + 1, codes[names].max() + 1
        crossed = row_count >= name_count >= 2 and len(table.head) >= 0.6 * row_count * name_count
        if crossed and len(table.head) > row_count and _repeat(codes[label], codes[names]) is None:
            return Note(
                "long_format", label=table.names[label], names=table.names[names], values=table.names[measurements[0]]
            )
    return None


def _only(roles: Roles, column: int) -> Roles:
    return roles.setting_aside(set(range(len(roles.decisions))) - {column}, "told")


def _codes(cells: pl.Series) -> tuple[Ints, pl.Series]:
    levels = cells.unique(maintain_order=True)
    return cells.cast(pl.Enum(levels)).to_physical().to_numpy().astype(np.int64), levels


def _repeat(rows: Ints, columns: Ints) -> int | None:
    repeated = pl.Series(rows * (columns.max() + 1) + columns).is_duplicated()
    return repeated.arg_max() if repeated.any() else None


def _is_known(rows: Chunk, column: int) -> np.ndarray:
    if column in rows.texts:
        return (rows.texts[column].fill_null("") != "").to_numpy()
    return ~np.isnan(rows.numbers[:, column])


def _is_constant_per(rows: Chunk, column: int, codes: Ints) -> bool:
    cells = rows.texts[column] if column in rows.texts else rows.numbers[:, column]
    pairs = pl.DataFrame({"row": codes, "cell": cells}).filter(_is_known(rows, column))
    return pairs.n_unique() == pairs["row"].n_unique()


def _rebuilt(
    table: Table, names: Sequence[str], numbers: Floats, texts: dict[int, pl.Series], first_new: int, notes: list[Note]
) -> Table:
    distinct, unnamed, renamed = unique_names(names)
    words = np.zeros(len(names), np.int64)
    for column, cells in texts.items():
        words[column] = np.count_nonzero((cells.fill_null("") != "").to_numpy() & np.isnan(numbers[:, column]))
    whole = Chunk(numbers, texts, np.arange(1, len(numbers) + 1))
    step = len(whole) if len(names) > len(whole) else rows_per_chunk(len(names))
    parts = [np.arange(start, min(start + step, len(whole))) for start in range(0, len(whole), max(step, 1))]
    if not parts:
        raise ReportgenError("The table has no column of numbers to reshape.")
    store = Store([whole] if len(parts) == 1 else map(whole.rows, parts))
    reshaped = frozenset(range(first_new, len(names)))
    return Table(
        distinct, store, TextCells(words), unnamed, Hints(), [*table.notes, *notes, *renamed], reshaped=reshaped
    )
