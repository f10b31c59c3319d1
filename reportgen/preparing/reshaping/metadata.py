"""Join a second table that describes the rows."""

import operator
from dataclasses import replace

import numpy as np
import polars as pl

from reportgen.arrays import Ints
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.notes import Note, NoteKind
from reportgen.options import Options
from reportgen.preparing.dropping import ROWS_NAMED
from reportgen.preparing.labels import labels_of
from reportgen.reading.names import unique_names
from reportgen.roles.assigning import assign_roles, row_key
from reportgen.table.table import Chunk, Table


def join_metadata(table: Table, about: Table, options: Options) -> Table:
    """Add the columns of `about`. Its key is whichever column matches the most labels."""
    roles = assign_roles(table, Options(label=options.label))
    label = row_key(roles)
    if label is None:
        raise ReportgenError("--metadata is joined by label, but no column names the rows. Choose one with --label.")
    rows = about.take(np.arange(len(about)))
    uses_by_column = _uses(table, label, rows)
    key = int(uses_by_column.sum(axis=1).argmax())
    keys, uses = labels_of(rows, key), uses_by_column[key]
    if not uses.any():
        examples = labels_of(table.head, label).head(3).to_list()
        raise ReportgenError(
            f"--metadata: no column holds the rows' labels, such as {listed(examples)}. "
            "If the file describes the columns, add --transpose."
        )
    if keys.is_duplicated().any():
        raise ReportgenError(
            f"--metadata: {quoted(keys.filter(keys.is_duplicated())[0])} has more than one row. Keep one."
        )
    added = [column for column in range(len(about.names)) if column != key]
    slots = {column: len(table.names) + slot for slot, column in enumerate(added)}
    # An extra row of gaps serves the labels that have no match.
    numbers = np.vstack([rows.numbers[:, added], np.full(len(added), np.nan)])

    def widened(chunk: Chunk) -> Chunk:
        source = labels_of(chunk, label).replace_strict(keys, range(len(keys)), default=None, return_dtype=pl.Int64)
        texts = {slots[column]: cells.gather(source) for column, cells in rows.texts.items() if column != key}
        extra = numbers[source.fill_null(len(keys)).to_numpy()]
        return Chunk(np.concatenate([chunk.numbers.T, extra.T]).T, {**chunk.texts, **texts}, chunk.row_numbers)

    names, _, renamed = unique_names([*table.names, *(about.names[column] for column in added)])
    # Count the words among the joined rows, which may repeat or omit rows of the metadata.
    words = [int(uses @ rows.is_word(column)) if about.text_cells.words[column] else 0 for column in added]
    text_cells = replace(
        table.text_cells,
        words=np.concatenate([table.text_cells.words, np.array(words, np.int64)]),
        strays={
            **table.text_cells.strays,
            **{slots[column]: strays for column, strays in about.text_cells.strays.items() if column != key},
        },
    )
    matched = int(uses.sum())
    notes = [Note("joined", key=about.names[key], matched=matched, rows=len(table)), *renamed]
    unmatched: dict[NoteKind, tuple[int, list[str]]] = {
        "no_metadata": (len(table) - matched, _first_strangers(table, label, keys) if matched < len(table) else []),
        "spare_metadata": (int(np.sum(uses == 0)), keys.filter(uses == 0).to_list()),
    }
    for kind, (count, strangers) in unmatched.items():
        if count:
            # Identifiers that are set aside must not reach the report by this route.
            notes.append(Note(kind, count=count, labels=strangers if roles.of("label") else []))
    return replace(
        table.converted(widened, "Joining"),
        names=names,
        text_cells=text_cells,
        notes=[*table.notes, *notes],
        joined=frozenset(slots.values()),
    )


def _uses(table: Table, label: int, about: Chunk) -> Ints:
    """How many of the table's rows have each cell of `about` as their label. Its shape is (columns, rows)."""
    cells = pl.concat([labels_of(about, column) for column in range(about.numbers.shape[1])])
    distinct = cells.unique()

    def count(chunk: Chunk) -> pl.Series:
        labels, counts = labels_of(chunk, label).alias("label").value_counts()
        return distinct.replace_strict(labels, counts, default=0, return_dtype=pl.Int64)

    uses = table.reduce(count, operator.add, "Joining")
    return cells.replace_strict(distinct, uses, return_dtype=pl.Int64).to_numpy().reshape(-1, len(about))


def _first_strangers(table: Table, label: int, keys: pl.Series) -> list[str]:
    def strangers(chunk: Chunk) -> list[str]:
        labels = labels_of(chunk, label)
        return labels.filter(~labels.is_in(keys.implode())).head(ROWS_NAMED).to_list()

    return table.reduce(strangers, lambda first, second: (first + second)[:ROWS_NAMED], "Joining")
