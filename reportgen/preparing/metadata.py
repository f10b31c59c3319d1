"""Join a second table that describes the rows."""

from dataclasses import replace

import numpy as np
import polars as pl

from reportgen.errors import ReportgenError, listed, quoted
from reportgen.notes import Note, NoteKind
from reportgen.options import Options
from reportgen.preparing.labels import labels_of
from reportgen.preparing.roles import assign_roles, row_key
from reportgen.reading.names import unique_names
from reportgen.reading.table import Chunk, Store, Table


def join_metadata(table: Table, about: Table, options: Options) -> Table:
    """Add the columns of `about`. Its key is whichever column matches the most labels."""
    roles = assign_roles(table, Options(label=options.label))
    label = row_key(roles)
    if label is None:
        raise ReportgenError("--metadata is joined by label, but no column names the rows. Choose one with --label.")
    rows = about.take(np.arange(len(about)))
    labels = pl.concat(table.map(lambda chunk: labels_of(chunk, label), "Joining"))
    key = max(range(len(about.names)), key=lambda column: labels.is_in(rows.text(column).implode()).sum())
    keys = labels_of(rows, key)
    matched = labels.is_in(keys.implode())
    if not matched.any():
        raise ReportgenError(
            f"--metadata: no column holds the rows' labels, such as {listed(labels.head(3).to_list())}. "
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
    uses = keys.replace_strict(*labels.alias("label").value_counts(), default=0, return_dtype=pl.Int64).to_numpy()
    is_word = [
        np.isnan(rows.numbers[:, column]) & (rows.text(column).fill_null("") != "").to_numpy() for column in added
    ]
    words = [
        int(uses @ flags) if about.text_cells.words[column] else 0 for column, flags in zip(added, is_word, strict=True)
    ]
    text_cells = replace(
        table.text_cells,
        words=np.concatenate([table.text_cells.words, np.array(words, np.int64)]),
        strays={
            **table.text_cells.strays,
            **{slots[column]: strays for column, strays in about.text_cells.strays.items() if column != key},
        },
    )
    notes = [Note("joined", key=about.names[key], matched=matched.sum(), rows=len(table)), *renamed]
    unmatched: dict[NoteKind, pl.Series] = {
        "no_metadata": labels.filter(~matched),
        "spare_metadata": keys.filter(uses == 0),
    }
    for kind, strangers in unmatched.items():
        if len(strangers):
            # Identifiers that are set aside must not reach the report by this route.
            notes.append(Note(kind, count=len(strangers), labels=strangers.to_list() if roles.of("label") else []))
    return replace(
        table,
        names=names,
        store=Store(table.map(widened, "Joining")),
        keep=None,
        text_cells=text_cells,
        notes=[*table.notes, *notes],
        joined=frozenset(slots.values()),
    )
