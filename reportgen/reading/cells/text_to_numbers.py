"""Turn the texts that stand for numbers into numbers, once the whole table has been seen.

No decision rests on one chunk. Each is kept in `Table.conventions`, by which a later file can be read the same way.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from reportgen.options import Options
from reportgen.reading.cells.answers import score_answers
from reportgen.reading.cells.column_texts import ColumnTexts, cells_of, column_texts
from reportgen.reading.cells.dashes import dash_notes, zero_columns
from reportgen.reading.cells.notation_evidence import find_notations
from reportgen.reading.cells.numbers import DASHES, NumberReader
from reportgen.reading.cells.text_values import Scored, score, scoring_notes, shared_labels
from reportgen.reading.raw import columns_kept_as_text
from reportgen.table.convention import Convention
from reportgen.table.table import STRAYS_LISTED, Chunk, Stray, Table, TextCells


def read_texts(table: Table, candidates: Sequence[int], options: Options, known: Mapping[str, Convention]) -> Table:
    """Read the dashes, and the texts in the `candidates` columns.

    `known` has the conventions of an earlier file by column name. They win over what this one suggests.
    """
    as_text = columns_kept_as_text(table.names, options)
    mark = table.text_cells.decimal_mark
    candidates = [column for column in candidates if column not in as_text]
    columns = column_texts(table, candidates, NumberReader(mark, options.na_value)) if candidates else []
    scored = _score_columns(columns, known, mark)
    conventions = {each.column.name: each.convention for each in scored}

    taken = {*as_text, *(each.column.position for each in scored), *table.hints.index}
    dashes = {
        column: count
        for column, count in table.text_cells.dashes.items()
        if column not in taken and table.text_cells.words[column] <= table.profile.count[column]
    }
    if not scored and not dashes:
        return table
    zero = zero_columns(table, dashes, options, known)
    for column in dashes:
        conventions[table.names[column]] = Convention(dash="zero" if column in zero else "gap")

    values = [(each.column.position, text, value) for each in scored for text, value in each.values.items()]
    values += [(column, dash, 0.0) for column in zero for dash in DASHES if dash not in options.na_value]
    lookup = pl.DataFrame(values, {"column": pl.Int64, "text": pl.String, "value": pl.Float64}, orient="row")
    text_cells = _remaining_texts(table, scored)
    # The spelling of a number matters only in a label, a code or beside a word.
    plain = {column for column in dashes if column and column not in text_cells.padded}
    plain.update(each.column.position for each in scored)
    plain.difference_update(np.flatnonzero(text_cells.words).tolist())
    labels = shared_labels(scored)
    return replace(
        table.converted(partial(_with_values, lookup, plain), "Scoring"),
        text_cells=text_cells,
        hints=replace(
            table.hints,
            value_labels={**table.hints.value_labels, **labels},
            ordered=table.hints.ordered.union(labels),
            categorical=table.hints.categorical.difference(labels),
        ),
        notes=[*table.notes, *scoring_notes(scored, labels), *dash_notes(table, dashes, zero)],
        conventions=conventions,
    )


def _score_columns(columns: Sequence[ColumnTexts], known: Mapping[str, Convention], mark: str | None) -> list[Scored]:
    answers = score_answers(columns)
    scored = []
    for column in columns:
        convention = known.get(column.name)
        if convention is None or convention.dash:
            convention = find_notations(column)
        if convention is None and column.position in answers:
            scale, scores = answers[column.position]
            convention = Convention(scale=scale, scores=scores)
        if convention:
            scored.append(score(column, convention, mark))
    return scored


def _with_values(lookup: pl.DataFrame, plain: Collection[int], chunk: Chunk) -> Chunk:
    found = cells_of(chunk, lookup["column"].unique().to_list()).join(lookup, on=["column", "text"])
    numbers = chunk.numbers.copy(order="F")
    numbers[found["row"].to_numpy(), found["column"].to_numpy()] = found["value"].to_numpy()
    texts = {column: cells for column, cells in chunk.texts.items() if column not in plain}
    return Chunk(numbers, texts, chunk.row_numbers)


def _remaining_texts(table: Table, scored: Sequence[Scored]) -> TextCells:
    words, strays, units = table.text_cells.words.copy(), dict(table.text_cells.strays), dict(table.text_cells.units)
    for each in scored:
        column = each.column.position
        unread = [row for row in each.column.rows if row["is_word"] and row["text"] not in each.values]
        words[column] = sum(row["count"] for row in unread)
        listed = [stray for stray in strays.pop(column, ()) if stray.text not in each.values]
        if words[column]:
            strays[column] = listed or _first_strays(table, column, [row["text"] for row in unread])
        units[column] = set() if "duration" in each.convention.notations else units.get(column, set()) | each.units
    return replace(table.text_cells, words=words, strays=strays, units=units)


def _first_strays(table: Table, column: int, texts: Sequence[str]) -> list[Stray]:
    """For a column whose listed strays have all been read. Lines are no longer known, so these go by row."""
    positions = table.positions_where(
        lambda chunk: chunk.text(column).is_in(texts).fill_null(False).to_numpy(), "Listing"
    )
    rows = table.take(positions[:STRAYS_LISTED])
    return [Stray(text, None, int(row)) for text, row in zip(rows.text(column), rows.row_numbers, strict=True)]
