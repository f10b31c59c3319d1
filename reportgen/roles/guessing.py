"""Guess what each column is. Privacy has a veto, then comes what the file declares, and the score decides the rest."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Flags
from reportgen.doubts import Doubt, column_doubt
from reportgen.name_words import words_of
from reportgen.roles import companions, lexicon, private_numbers
from reportgen.roles.columns import LEAST_FILLED, Column, TableFacts
from reportgen.roles.decisions import NUMBERS, Guess, LabelRank, Roles
from reportgen.roles.levels import MOST_LEVELS
from reportgen.roles.private_numbers import POSSIBLE_NAME
from reportgen.roles.score import Score, fitted_weights, gather, score_of
from reportgen.roles.texts import guess_text
from reportgen.table.table import Table

# A few words among numbers are slips. Beyond this many, and this share of the numbers, they may mean something.
_MOST_SLIPS = 2
_MOST_WORDS_PER_NUMBER = 0.25
# Fractions are measurements, short of a name such as "timestamp", which a wider table need not be searched for.
_MOST_NAMES_SEARCHED = 1000
# In a wider table, words that are run together are sought only at its ends.
_MOST_NAMES_READ = 200
# A table wider than any questionnaire holds genes or channels, and describes its rows only at its ends.
_MOST_NAMES_OF_A_SURVEY = 5000
# Long numbers that are more than half of a table's columns, and more than this many, are amounts.
_MOST_PRIVATE = 3


def guess_columns(table: Table, constants_count: bool) -> Roles:
    """`constants_count` in a fit that neither centres nor scales, where they are part of every row's length."""
    # A table of counts is asked about before it is joined, when its kind is sought, and as it is turned.
    if (key := ("guesses", constants_count)) not in table.remembered:
        table.remembered[key] = _guess_columns(table, constants_count)
    guessed: Roles = table.remembered[key]
    return guessed


def _guess_columns(table: Table, constants_count: bool) -> Roles:
    facts = TableFacts(table)
    count, words, constant = table.profile.count, table.text_cells.words, table.profile.constant(constants_count)
    sparse = count + words < LEAST_FILLED * len(table)
    wordy = (words > _MOST_SLIPS) & (words > _MOST_WORDS_PER_NUMBER * count)
    guesses = [NUMBERS] * len(table.names)
    for position in np.flatnonzero(~facts.numeric | constant | wordy | (count < LEAST_FILLED * len(table))).tolist():
        if not facts.numeric[position] and words[position]:
            guesses[position] = guess_text(facts.column(position))
        elif not facts.numeric[position]:
            guesses[position] = Guess("aside", "blank" if position in table.unnamed else "empty")
        elif constant[position]:
            guesses[position] = Guess("aside", "constant")
        elif wordy[position] and not sparse[position]:
            guesses[position] = _guess_mixed(facts.column(position))
        else:
            guesses[position] = Guess("aside", "mostly_empty")
    searched = np.flatnonzero(facts.numeric & ~constant & _worth_a_look(facts)).tolist()
    found, scores = _guess_numbers(facts, [facts.column(position) for position in searched])
    roles = Roles(guesses).changing(found | _unassigned_reads(table.names))
    roles = roles.changing({at: _as_stored_index(facts.column(at), roles.decisions[at]) for at in table.hints.index})
    roles = companions.with_outsiders(facts, roles.changing(companions.find(facts, roles)))
    standing = {at: score for at, score in scores.items() if roles.decisions[at] == found.get(at, NUMBERS)}
    scores = {position: score for position, score in standing.items() if position not in table.hints.index}
    doubts = {position: doubt for position, score in scores.items() if (doubt := _doubt(facts.column(position), score))}
    return Roles(roles.decisions, scores, {**roles.close_calls, **doubts})


def _worth_a_look(facts: TableFacts) -> Flags:
    """Every column, or in a wide table those at its ends and those of which the name or the file says something."""
    table, width = facts.table, len(facts.table.names)
    searched = (table.profile.whole & (width <= _MOST_NAMES_OF_A_SURVEY)) | (width <= _MOST_NAMES_SEARCHED)
    for position in np.flatnonzero(searched).tolist() if width > _MOST_NAMES_READ else ():
        name = table.names[position]
        searched[position] = lexicon.has_telling_word(name) or bool(POSSIBLE_NAME.search(words_of(name)))
    searched[[*facts.outer_positions, *table.hints.categorical, *table.hints.value_labels]] = True
    # A column that was made from a row is a measurement whatever its name, unless it could be dialled.
    searched[list(table.reshaped)] &= table.profile.low[list(table.reshaped)] >= private_numbers.LEAST_DIALLED
    return searched


def _guess_numbers(facts: TableFacts, columns: Sequence[Column]) -> tuple[dict[int, Guess], dict[int, Score]]:
    """The guesses for those of the `columns` that are not plain numbers, and the scores behind them."""
    table = facts.table
    own = [column for column in facts.outer_columns if column.whole and column.position not in table.reshaped]
    found = {column.position: guess for column in own if (guess := private_numbers.by_values(column))}
    if len(found) > max(_MOST_PRIVATE, len(facts.outer_columns) // 2):
        found = {}
    for column in columns:
        if guess := private_numbers.by_name(column) or found.get(column.position) or _declared(column):
            found[column.position] = guess
    undecided = [column for column in columns if column.position not in found and column.position not in table.reshaped]
    scores = {position: score_of(pieces, fitted_weights()) for position, pieces in gather(facts, undecided).items()}
    for position, score in scores.items():
        if score.sets_aside:
            found[position] = _as_code(facts.column(position), score)
        elif "labelled" in score.pieces:
            found[position] = Guess("measurement", "survey_item")
    return found, scores


def _declared(column: Column) -> Guess | None:
    """What the file, or the tool that wrote it, says."""
    table, hints = column.table, column.table.hints
    exported = table.names[column.position] in lexicon.SURVEY_EXPORT and "ResponseId" in table.names
    if exported or lexicon.BOOKKEEPING.search(column.words):
        return Guess("aside", "bookkeeping")
    # CDISC's tables of clinical trials name each day of the study so.
    if table.names[column.position].upper().endswith("DY") and "USUBJID" in map(str.upper, table.names):
        return Guess("aside", "date")
    if column.position in hints.ordered and column.position in hints.value_labels:
        return Guess("measurement", "survey_item")
    if column.position in hints.categorical:
        return Guess("group", "coded_categories") if len(column.levels) <= MOST_LEVELS else Guess("aside", "identifier")
    return None


def _as_code(column: Column, score: Score) -> Guess:
    """The role of numbers that are no measurements, and how well they would name the rows."""
    pieces = score.pieces
    could_be_years = "recent_years" in pieces or ("years" in pieces and column.counts_rows)
    if score.meaning == "time" or could_be_years:
        is_year = bool(pieces.keys() & {"years", "year_fractions"}) or column.meaning.sense == "year"
        is_known = (
            "issued" in pieces
            or column.counts_rows
            or (column.meaning.senses & lexicon.OF_TIME and (column.whole or is_year))
        )
        names_rows = is_known and column.unique and not lexicon.BIRTH.search(column.words)
        rank = LabelRank.YEAR if is_year else LabelRank.DATE
        return Guess("aside", "year" if is_year else "date", rank if names_rows else LabelRank.NONE)
    if (score.meaning == "class" or column.span == 2) and (_can_group(column) or column.labels):
        is_named = pieces.keys() & {"named_class", "named_trait", "labelled", "ends_unnamed"}
        return Guess("group", "design_code" if "planned" in pieces and not is_named else "coded_categories")
    shown = column.cells.n_unique() == len(column.table.head) and private_numbers.is_harmless(column)
    if column.counts_rows or "places" in pieces:
        # A counter from 1 that nobody named says no more than the row's own number.
        is_called = column.meaning.sense not in (None, "rank") and column.words not in lexicon.WRITTEN_INDEX
        tells = is_called or (column.low > 1 and "unnamed_first" not in pieces)
        return Guess("aside", "counter", LabelRank.COUNTER if shown and tells else LabelRank.NONE)
    rank = LabelRank.ROW_NAME if "unnamed_first" in pieces else LabelRank.NUMBER
    return Guess("aside", "code" if "padded" in pieces else "identifier", rank if shown else LabelRank.NONE)


def _can_group(column: Column) -> bool:
    return len(column.levels) <= min(MOST_LEVELS, len(column.values) / 2)


def _doubt(column: Column, score: Score) -> Doubt | None:
    # Two classes are rightly read either way: fitted as a yes or no, or shown as groups.
    if not score.is_close or (column.whole and column.span == 2):
        return None
    name, facts = column.table.names[column.position], {"meaning": score.meaning, "probability": score.probability}
    if score.sets_aside:
        return column_doubt(name, "measurement", "not_fitted", **facts)
    option = "group" if score.meaning == "class" and _can_group(column) else "exclude"
    return column_doubt(name, option, "fitted", **facts)


def _guess_mixed(column: Column) -> Guess:
    """Numbers and words in the first column may be names, such as 1, 2, 2b. Elsewhere the user must say."""
    as_text = guess_text(column)
    if as_text.reason == "private" or (column.position == 0 and as_text.label_rank != LabelRank.NONE):
        return as_text
    # A gene's place may be a chromosome X, or a list such as 1189;1227 with an entry for each exon.
    is_place = lexicon.EXTENT.search(column.words) and column.facts.count_names(lexicon.GENOMIC)
    return Guess("aside", "identifier" if is_place or column.words == "ticket" else "mixed")


def _as_stored_index(column: Column, guess: Guess) -> Guess:
    """A level of a stored index is never fitted, and one that is unique names the rows."""
    if guess.reason in ("private", "personal_names", "counter") or guess.role == "group":
        return guess
    rank = guess.label_rank
    if column.cells.n_unique() == len(column.table.head) and rank != LabelRank.LONG_CODE:
        rank = LabelRank.ROW_NAME
    if guess.role == "measurement":
        return Guess("aside", "stored_index", rank)
    return guess._replace(label_rank=rank)


def _unassigned_reads(names: Sequence[str]) -> dict[int, Guess]:
    """Where a read counter lists, among the genes, the reads that went to none."""
    found = [position for position, name in enumerate(names) if name in lexicon.UNASSIGNED_READS]
    # One such word alone, such as "ambiguous", could be a measurement.
    return dict.fromkeys(found, Guess("aside", "unassigned")) if len(found) > 1 else {}
