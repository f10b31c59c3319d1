"""Tidy the names of columns and rows."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from reportgen.notes import Note
from reportgen.table.table import Table

# Terminal colour codes and invisible marks, then runs of white space and control characters.
_INVISIBLE = "\x1b\\[[0-9;]*m|[\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
_SPACING = "[\\s\x00-\x1f\x7f-\x9f]+"
# Tidying in full is slow, and a few columns are better each spared it if they can be.
_MOST_TIDIED_SINGLY = 100


def tidy(text: str) -> str:
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    text = text.encode(errors="replace").decode()
    return unicodedata.normalize("NFC", re.sub(_SPACING, " ", re.sub(_INVISIBLE, "", text)).strip())


def tidy_cells(cells: pl.Series) -> pl.Series:
    if not cells.str.contains("[^ -~]|  |^ | $").any():
        return cells
    return cells.str.replace_all(_INVISIBLE, "").str.replace_all(_SPACING, " ").str.strip_chars().str.normalize("NFC")


def tidy_columns(columns: Mapping[int, pl.Series]) -> dict[int, pl.Series]:
    """Columns of one length, tidied together, since a wide table has thousands."""
    if len(columns) <= _MOST_TIDIED_SINGLY:
        return {column: tidy_cells(cells) for column, cells in columns.items()}
    joined = tidy_cells(pl.concat(list(columns.values()), rechunk=True))
    rows = len(joined) // len(columns)
    return {column: joined.slice(slot * rows, rows) for slot, column in enumerate(columns)}


def to_width(cells: Sequence[str], width: int) -> list[str]:
    """The row with exactly `width` cells."""
    return [*cells[:width], *[""] * (width - len(cells))]


def with_unique_names(table: Table) -> Table:
    """For a new table, whose names are still as they were given. Each subheader gets a cell for every column."""
    names, unnamed, renamed = unique_names(table.names)
    hints = replace(table.hints, subheaders=[to_width(row, len(names)) for row in table.hints.subheaders])
    return replace(table, names=names, unnamed=unnamed, hints=hints, notes=[*table.notes, *renamed])


def unique_names(given: Sequence[str]) -> tuple[list[str], frozenset[int], list[Note]]:
    """Distinct names, the positions of columns that had none, and a note of those renamed."""
    names = [tidy(name) for name in given]
    unnamed = frozenset(position for position, name in enumerate(names) if not name or name.startswith("Unnamed: "))
    taken, seen, renamed = set(names), set(), []
    for position, name in enumerate(names):
        if not name or name in seen:
            stem, copy = name or f"Column {position + 1}", 1
            fresh = stem
            while fresh in taken:
                copy += 1
                fresh = f"{stem} ({copy})"
            names[position] = fresh
            taken.add(fresh)
            if name:
                renamed.append(fresh)
        seen.add(name)
    return names, unnamed, [Note("renamed", names=renamed)] if renamed else []
