"""Guess what each column is, from its name and its values together. Each module here holds the rules for one kind."""

from collections import Counter

import numpy as np

from reportgen.preparing import vocabulary
from reportgen.preparing.decisions import NUMBERS, Guess, LabelRank, Reason
from reportgen.preparing.guessing import categories, companions, dates, identifiers, private_numbers
from reportgen.preparing.guessing.evidence import LEAST_FILLED, Column, Evidence
from reportgen.preparing.guessing.texts import guess_text
from reportgen.preparing.levels import MOST_LEVELS
from reportgen.reading.table import Table

__all__ = ["MOST_LEVELS", "NUMBERS", "guess_columns"]

# A few words among numbers are slips. Beyond this many, and this share of the numbers, they may mean something.
_MOST_SLIPS = 2
_MOST_WORDS_PER_NUMBER = 0.25
# Fractions are measurements, short of a name such as "timestamp", which a wider table need not be searched for.
_MOST_NAMES_SEARCHED = 1000
# A table wider than any questionnaire holds genes or channels, and describes its rows only at its ends.
_MOST_NAMES_OF_A_SURVEY = 5000
# A rule that goes by values alone must single a column out. If it fits more than this, they are measurements.
_MOST_ALIKE = 3
# An experiment has a code for each of its factors, blocks and replicates.
_MOST_DESIGN_CODES = 6

_BY_NAME = (private_numbers.by_name, identifiers.by_name, dates.by_name, categories.by_name)
_BY_VALUES = (dates.by_values, private_numbers.by_values, identifiers.by_values, categories.by_values)


def guess_columns(table: Table, constants_count: bool) -> list[Guess]:
    """`constants_count` in a fit that neither centres nor scales, where they are part of every row's length."""
    evidence = Evidence(table)
    count, words = table.profile.count, table.text_cells.words
    guesses = [NUMBERS] * len(table.names)
    for position in np.flatnonzero(~evidence.numeric).tolist():
        if words[position]:
            guesses[position] = guess_text(evidence.column(position))
        else:
            guesses[position] = Guess("aside", "blank" if position in table.unnamed else "empty")

    constant = table.profile.constant(constants_count)
    sparse = count + words < LEAST_FILLED * len(table)
    wordy = (words > _MOST_SLIPS) & (words > _MOST_WORDS_PER_NUMBER * count)
    long = table.profile.low >= private_numbers.LEAST_DIALLED
    by_values = _by_values(evidence)
    width = len(table.names)
    searched = (table.profile.whole & (width <= _MOST_NAMES_OF_A_SURVEY)) | (width <= _MOST_NAMES_SEARCHED)
    searched[[*evidence.outer_positions, *table.hints.categorical, *table.hints.value_labels]] = True
    for position in np.flatnonzero(evidence.numeric & constant).tolist():
        guesses[position] = Guess("aside", "constant")
    for position in np.flatnonzero(evidence.numeric & ~constant & (searched | sparse | wordy)).tolist():
        if position in table.reshaped:
            guess = private_numbers.by_name(evidence.column(position)) if long[position] else None
        else:
            guess = _by_name(evidence, position) or by_values.get(position)
        if guess:
            guesses[position] = guess
        elif wordy[position] and not sparse[position]:
            guesses[position] = _guess_mixed(evidence, evidence.column(position))
        elif count[position] < LEAST_FILLED * len(table):
            guesses[position] = Guess("aside", "mostly_empty")

    for position in identifiers.unassigned_reads(table.names):
        guesses[position] = Guess("aside", "unassigned")
    for position in table.hints.index:
        guesses[position] = identifiers.as_stored_index(evidence.column(position), guesses[position])
    for position, guess in companions.find(evidence, guesses).items():
        guesses[position] = guess
    return guesses


def _by_name(evidence: Evidence, position: int) -> Guess | None:
    """What the column's name, or what the file says of it, suggests and its values bear out."""
    table = evidence.table
    if table.names[position] in vocabulary.SURVEY_EXPORT and "ResponseId" in table.names:
        return Guess("aside", "bookkeeping")
    column = evidence.column(position)
    if position in table.hints.ordered and position in table.hints.value_labels:
        return Guess("measurement", "survey_item")
    declared = position in table.hints.value_labels or position in table.hints.categorical
    telling = vocabulary.TELLING_NAME.search(column.name) or private_numbers.POSSIBLE_NAME.search(column.words)
    if not (declared or telling or column.is_row_name):
        return None
    return next(filter(None, (rule(column) for rule in _BY_NAME)), None)


def _by_values(evidence: Evidence) -> dict[int, Guess]:
    found: dict[int, Guess] = {}
    for column in evidence.outer_columns:
        if column.position in evidence.table.reshaped:
            continue
        if column.whole:
            guess = next(filter(None, (rule(column) for rule in _BY_VALUES)), None)
        else:
            guess = identifiers.as_outline(column)
        if guess:
            found[column.position] = guess
    alike = Counter(guess.reason for guess in found.values())
    half = max(_MOST_ALIKE, len(evidence.outer_columns) // 2)
    most: dict[Reason, int] = {"code": half, "private": half, "design_code": _MOST_DESIGN_CODES}
    return {
        position: guess
        for position, guess in found.items()
        if alike[guess.reason] <= most.get(guess.reason, _MOST_ALIKE)
    }


def _guess_mixed(evidence: Evidence, column: Column) -> Guess:
    """Numbers and words in the first column may be names, such as 1, 2, 2b. Elsewhere the user must say."""
    as_text = guess_text(column)
    if as_text.reason == "private" or (column.position == 0 and as_text.label_rank != LabelRank.NONE):
        return as_text
    # A gene's place may be a chromosome X, or a list such as 1189;1227 with an entry for each exon.
    if vocabulary.EXTENT.search(column.words) and evidence.count_names(vocabulary.GENOMIC):
        return Guess("aside", "identifier")
    return Guess("aside", "mixed")
