"""Make gaps of the codes that the author declares, and keep the rows that --where asks for.

A column may be the file's own, or come of reshaping or of metadata. So each function uses the options whose columns
the table has by now, and returns the others.
"""

import operator
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from reportgen.arrays import Ints
from reportgen.errors import ReportgenError, did_you_mean, listed, quoted
from reportgen.notes import Note
from reportgen.options import KeyedTexts, Options
from reportgen.preparing.reshaping.conditions import Condition, condition
from reportgen.reading.cells.numbers import GAP_MARKS
from reportgen.roles.assigning import find_column
from reportgen.table.table import Chunk, Table


def narrowed(table: Table, options: Options) -> tuple[Table, Options]:
    return with_rows_kept(*with_declared_gaps(table, options))


def refuse_unused(table: Table, options: Options, *names: str) -> None:
    """Call once the table has all its columns."""
    for option in names:
        for column, _ in getattr(options, option):
            find_column(table.names, column, option)


def with_declared_gaps(table: Table, options: Options) -> tuple[Table, Options]:
    codes, others = _by_column(table, options.missing_code)
    if not codes:
        return table, options
    conditions = [condition(table, column, values) for column, values in codes.items()]
    counts = _counts(table, conditions, "Reading codes")
    if used := [each for each, cells in zip(conditions, counts, strict=True) if cells]:
        columns = [each.column for each in used]
        note = Note("declared_gaps", count=int(counts.sum()), names=[table.names[column] for column in columns])
        table = _recounted(table.converted(lambda chunk: _with_gaps(chunk, used), "Reading codes"), columns, options)
        table = replace(table, notes=[*table.notes, note])
    return table, replace(options, missing_code=others)


def with_rows_kept(table: Table, options: Options) -> tuple[Table, Options]:
    wanted, others = _by_column(table, options.where)
    for column, values in wanted.items():
        # Each value must be found, since a slip among several would silently lose its rows.
        for value in values:
            if not _counts(table, [condition(table, column, [value])], "Choosing rows").any():
                raise _no_match(table, column, value)
    for column, values in wanted.items():
        dropped = np.ones(len(table), bool)
        dropped[table.positions_where(condition(table, column, values), "Choosing rows")] = False
        if dropped.all():
            names = listed([table.names[each] for each in wanted])
            raise ReportgenError(f"--where: no row meets the conditions on {names} together.")
        # An anonymous report empties the facts called `labels`.
        kept = Note("kept_rows", column=table.names[column], labels=values, count=int(np.sum(~dropped)), of=len(table))
        table = replace(table.without(dropped), notes=[*table.notes, kept])
    if wanted:
        table = _recounted(table, np.flatnonzero(table.text_cells.words).tolist(), options)
    return table, replace(options, where=others)


def _by_column(table: Table, pairs: KeyedTexts) -> tuple[dict[int, list[str]], KeyedTexts]:
    positions = {name: column for column, name in enumerate(table.names)} if pairs else {}
    values: dict[int, list[str]] = {}
    for name, value in dict.fromkeys(pairs):
        if name in positions:
            values.setdefault(positions[name], []).append(value)
    return values, tuple(pair for pair in pairs if pair[0] not in positions)


def _counts(table: Table, conditions: Sequence[Condition], task: str) -> Ints:
    """How many rows meet each."""

    def count(chunk: Chunk) -> Ints:
        return np.array([np.count_nonzero(is_met(chunk)) for is_met in conditions])

    return table.reduce(count, operator.add, task)


def _no_match(table: Table, column: int, value: str) -> ReportgenError:
    profile, labels = table.profile, table.hints.value_labels.get(column, {})
    if profile.count[column] > table.text_cells.words[column] and not labels:
        hint = f"Its numbers lie in {profile.low[column]:.12g}..{profile.high[column]:.12g}."
    else:
        hint = did_you_mean(value, labels.values() or table.head.text(column).drop_nulls().unique(maintain_order=True))
    if ".." in value:
        hint += " A range goes from low to high, as in 2010..2017 or 2020-03-01..2020-06-30."
    return ReportgenError(f"--where: no row has {quoted(value)} in {quoted(table.names[column])}. {hint}".strip())


def _with_gaps(chunk: Chunk, codes: Sequence[Condition]) -> Chunk:
    numbers, texts = chunk.numbers.copy(order="F"), dict(chunk.texts)
    for is_code in codes:
        coded = is_code(chunk)
        numbers[coded, is_code.column] = np.nan
        if is_code.column in texts:
            texts[is_code.column] = texts[is_code.column].set(pl.Series(coded), None)
    return Chunk(numbers, texts, chunk.row_numbers)


def _recounted(table: Table, columns: Sequence[int], options: Options) -> Table:
    """Words that have gone must no longer decide what a column is, nor be warned of."""
    cells, gaps = table.text_cells, ["", *GAP_MARKS, *(mark.lower() for mark in options.na_value)]
    if not (columns := [column for column in columns if cells.words[column]]):
        return table
    listed_rows = [[stray.row for stray in cells.strays.get(column, ())] for column in columns]

    def survey(chunk: Chunk) -> list[tuple[int, set[int]]]:
        found = []
        for column, rows in zip(columns, listed_rows, strict=True):
            is_text = ~chunk.text(column).fill_null("").str.to_lowercase().is_in(gaps).to_numpy()
            worded = chunk.row_numbers[is_text & np.isnan(chunk.numbers[:, column])]
            found.append((len(worded), set(np.intersect1d(worded, rows).tolist())))
        return found

    def merge(first: list[tuple[int, set[int]]], second: list[tuple[int, set[int]]]) -> list[tuple[int, set[int]]]:
        return [(one[0] + other[0], one[1] | other[1]) for one, other in zip(first, second, strict=True)]

    words, strays = cells.words.copy(), dict(cells.strays)
    for column, (count, rows) in zip(columns, table.reduce(survey, merge, "Counting words"), strict=True):
        words[column] = min(count, words[column])
        strays[column] = [stray for stray in strays.get(column, ()) if stray.row in rows]
    strays = {column: each for column, each in strays.items() if words[column]}
    return replace(table, text_cells=replace(cells, words=words, strays=strays))
