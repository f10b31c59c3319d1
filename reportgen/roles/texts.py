"""Columns of text: categories, names, dates and prose."""

import polars as pl

from reportgen.roles import lexicon
from reportgen.roles.columns import LEAST_FILLED, Column, share_matching
from reportgen.roles.decisions import Guess, LabelRank
from reportgen.roles.levels import LEVELS_LIKE_GAPS, MOST_LEVELS, NO_LEVELS
from reportgen.roles.people import names_private_people
from reportgen.roles.private_numbers import is_private_text

# Shares of the cells that differ. Above the first, the texts are about single rows; above the second they are too many
# for a category, which has a row and a half to a level; above the third they name the rows under any heading.
_MOSTLY_DISTINCT = 0.5
_TOO_DISTINCT_TO_GROUP = 0.67
_NEARLY_UNIQUE = 0.9
# A few cells of a column of dates may say "unknown".
_LEAST_SHARE_OF_DATES = 0.8
# With more spaces to a cell than this it is prose, though a first column may hold long titles.
_MOST_SPACES = 5
_MOST_SPACES_IN_TITLES = 12
# UUIDs, hashes and other keys that nobody can read out.
_LONG_CODE = r"^\{?[0-9a-fA-F-]{24,}\}?$|^[A-Za-z_-]*(?:\d+[A-Za-z_-]+){4,}[\w-]{8,}$"


def guess_text(column: Column) -> Guess:
    table = column.table
    cells = _answers(column)
    levels = cells.n_unique()
    distinct = levels / max(len(cells), 1)
    if is_private_text(column, distinct > _MOSTLY_DISTINCT):
        return Guess("aside", "private")
    if _filled(column, cells) < LEAST_FILLED:
        return Guess("aside", "mostly_empty")
    if levels <= 1 and len(table.head) == len(table):
        return Guess("aside", "constant")
    if share_matching(cells, lexicon.DATE_TEXT) > _LEAST_SHARE_OF_DATES:
        labels = distinct == 1 and not lexicon.BIRTH.search(column.words)
        return Guess("aside", "date", LabelRank.DATE if labels else LabelRank.NONE)
    if names_private_people(column, cells.unique(), labels_rows=distinct > _TOO_DISTINCT_TO_GROUP):
        return Guess("aside", "personal_names")
    leads = column.position == 0
    if distinct > _MOSTLY_DISTINCT and _is_prose(column, cells):
        return Guess("aside", "free_text", LabelRank.REPEATED_TEXT if leads else LabelRank.NONE)
    named = bool(lexicon.LABEL.search(column.words))
    if distinct >= _NEARLY_UNIQUE or (distinct > _TOO_DISTINCT_TO_GROUP and (named or leads)):
        return _as_label(column, cells, named)
    if levels <= MOST_LEVELS and distinct <= _TOO_DISTINCT_TO_GROUP:
        return Guess("group", "categories")
    return Guess("aside", "many_categories", LabelRank.REPEATED_TEXT if named else LabelRank.NONE)


def _answers(column: Column) -> pl.Series:
    """The cells that say something. "None" does beside "Medium" and "High", but not beside names or dates."""
    # "NA" may be Namibia or North America.
    cells = _without(column.cells, NO_LEVELS - {"na"})
    return cells if cells.n_unique() <= MOST_LEVELS else _without(cells, LEVELS_LIKE_GAPS)


def _without(cells: pl.Series, marks: frozenset[str]) -> pl.Series:
    found = [text for text in cells.unique().to_list() if text.lower() in marks]
    return cells.filter(~cells.is_in(found)) if found else cells


def _filled(column: Column, answers: pl.Series) -> float:
    """Reading counts "None" as a gap, so where it is an answer, its share of the first rows is added."""
    table = column.table
    counted = (column.count + table.text_cells.words[column.position]) / len(table)
    return float(counted + (len(answers) - len(_without(answers, LEVELS_LIKE_GAPS))) / len(table.head))


def _is_prose(column: Column, cells: pl.Series) -> bool:
    spaces = float(cells.str.count_matches(" ", literal=True).sum()) / len(cells)
    most = _MOST_SPACES_IN_TITLES if column.position == 0 else _MOST_SPACES
    return spaces > most or bool(lexicon.FREE_TEXT.search(column.words))


def _as_label(column: Column, cells: pl.Series, named: bool) -> Guess:
    if share_matching(cells, _LONG_CODE) > _MOSTLY_DISTINCT:
        return Guess("aside", "identifier", LabelRank.LONG_CODE)
    is_code = column.meaning.words == ["code"] or column.meaning.sense == "identifier"
    prominent = column.position == 0 or "name" in column.words
    if column.position in column.table.unnamed:
        return Guess("aside", "identifier" if is_code else "names", LabelRank.ROW_NAME)
    if is_code:
        return Guess("aside", "identifier", LabelRank.CODE)
    if named and prominent:
        return Guess("aside", "names", LabelRank.NAME)
    return Guess("aside", "names", LabelRank.LIKELY_NAME if named or prominent else LabelRank.TEXT)
