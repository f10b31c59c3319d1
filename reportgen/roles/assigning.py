"""Settle each column's role: the options first, then what the file declares, then the guesses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import translate
from operator import or_

from reportgen.doubts import column_doubt
from reportgen.errors import ReportgenError, did_you_mean, quoted
from reportgen.options import Options, flag
from reportgen.roles.columns import holds_numbers
from reportgen.roles.copies import find_copies
from reportgen.roles.decisions import Guess, LabelRank, Reason, Role, Roles
from reportgen.roles.guessing import guess_columns
from reportgen.roles.levels import MOST_LEVELS, find_levels
from reportgen.roles.private_numbers import holds_plainly_private
from reportgen.table.table import Chunk, Table

# As many levels as have colours of their own. Whole numbers may well be codes, so they get the usual limit.
_MOST_FRACTIONAL_LEVELS = 12
_CODES = ("identifier", "code", "coded_categories", "design_code", "private")


def find_column(names: Sequence[str], name: str, option: str) -> int:
    if name not in names:
        raise ReportgenError(f"{flag(option)}: there is no column {quoted(name)}. {did_you_mean(name, names)}")
    return names.index(name)


def find_columns(names: Sequence[str], patterns: Sequence[str], option: str) -> list[int]:
    """A name that exists is never a glob, so `price [EUR]` needs no escaping."""
    positions = {name: position for position, name in enumerate(names)} if patterns else {}
    found: list[int] = []
    for pattern in patterns:
        if pattern in positions:
            found.append(positions[pattern])
        else:
            glob = re.compile(translate(pattern))
            found += [position for name, position in positions.items() if glob.match(name)] or [
                find_column(names, pattern, option)
            ]
    return list(dict.fromkeys(found))


def assign_roles(table: Table, options: Options) -> Roles:
    guessed = guess_columns(table, options.raw)
    guesses = guessed.decisions
    decisions = list(guesses)
    for column in table.joined:
        if guesses[column].role == "measurement":
            decisions[column] = Guess("supplementary", "metadata")
    if options.column:
        for column, guess in enumerate(guesses):
            if guess.role == "measurement" or guess.reason == "mixed":
                decisions[column] = Guess("aside", "not_chosen")
    for option, patterns in (("column", options.column), ("measurement", options.measurement)):
        for column in _columns_to_fit(table, option, patterns, options, guesses):
            decisions[column] = Guess("measurement", "told")
    declared = table.hints.weight
    if declared is not None and not options.weight and not options.fits_by_name(table.names[declared]):
        decisions[declared] = Guess("weight", "declared_weight")

    names, numeric = table.names, holds_numbers(table)
    for column in find_columns(names, options.supplementary, "supplementary"):
        decisions[column] = Guess("supplementary" if numeric[column] else "group", "told")
    for column in find_columns(names, options.exclude, "exclude"):
        # A column that holds too little is no time or subject either, and its reason says so to later stages.
        holds_too_little = guesses[column].reason in ("constant", "empty", "blank", "mostly_empty")
        decisions[column] = guesses[column] if holds_too_little else Guess("aside", "told")
    for column in _columns_to_code(names, options.dummy, decisions):
        decisions[column] = Guess("dummy", "told")
    named: dict[Role, Sequence[str | None]] = {
        "group": options.group,
        "dummy": [name for name in options.dummy if name in names],
        "weight": [options.weight],
        "label": [options.label],
    }
    for role, chosen in named.items():
        for name in filter(None, chosen):
            column = find_column(names, name, role)
            is_quantity = role == "group" and _is_gradient(table, column, guesses[column], options)
            decisions[column] = Guess("supplementary" if is_quantity else role, "told")
    _set_aside_layout(names, options, decisions)
    copies = find_copies(table, decisions)
    for column in copies:
        decisions[column] = Guess("aside", "copy")
    # Only a guess that still stands has a score and may be in doubt. --column answers for every column.
    standing = {column for column in {*guessed.scores, *guessed.close_calls} if decisions[column] == guesses[column]}
    scores = {column: score for column, score in guessed.scores.items() if column in standing}
    doubted = set() if options.column else standing - table.joined
    if not options.label:
        _choose_label(table, decisions)
    doubts = {column: each for column, each in guessed.close_calls.items() if column in doubted}
    # Only the author knows whether two columns are one quantity, or two that agree in these rows.
    for column, original in copies.items():
        # Naming the copy alone would only make it the one that stays.
        both = {"measurement": [names[original], names[column]]}
        doubts[column] = replace(column_doubt(names[column], "measurement", "copy"), answer=both)
    return Roles(decisions, scores, doubts)


def _is_gradient(table: Table, column: int, guess: Guess, options: Options) -> bool:
    """Whether a column that --group names is a quantity, which colours the rows from low to high."""
    if guess.reason in _CODES or table.hints.value_labels.get(column) or not holds_numbers(table)[column]:
        return False
    most = MOST_LEVELS if table.profile.whole[column] else _MOST_FRACTIONAL_LEVELS
    return find_levels(table, column, options.na_value, most) is None


def _columns_to_code(names: Sequence[str], patterns: Sequence[str], decisions: Sequence[Guess]) -> list[int]:
    """What the globs of --dummy choose: the categories that they match or, if there is none, the measurements."""
    chosen = []
    for pattern in (pattern for pattern in patterns if pattern not in names):
        free = [column for column in find_columns(names, [pattern], "dummy") if decisions[column].reason != "told"]
        categories = [column for column in free if decisions[column].role == "group"]
        found = categories or [column for column in free if decisions[column].role == "measurement"]
        if not found:
            raise ReportgenError(f"--dummy: {quoted(pattern)} matches no category. Give a column's full name.")
        chosen += found
    return chosen


def row_key(roles: Roles) -> int | None:
    """The column by which the user knows the rows: their label, or else names or numbers that are not shown."""
    keys = roles.of("label") + roles.because("personal_names", "identifier", "counter", "code", "private")
    return next(iter(keys), None)


def _columns_to_fit(
    table: Table, option: str, patterns: Sequence[str], options: Options, guesses: Sequence[Guess]
) -> Iterator[int]:
    """A glob passes over what cannot or must not be fitted; a name is obeyed or refused."""
    numeric = holds_numbers(table)
    for column in find_columns(table.names, patterns, option):
        name, reason = table.names[column], guesses[column].reason
        by_name = name in patterns
        if reason in ("constant", "empty", "blank") or (reason == "private" and not by_name):
            continue
        if numeric[column] or (by_name and table.profile.count[column]):
            yield column
        elif by_name and name not in options.dummy:
            raise ReportgenError(f"{flag(option)}: {quoted(name)} holds no numbers. To fit a category, use --dummy.")


def _set_aside_layout(names: Sequence[str], options: Options, decisions: list[Guess]) -> None:
    """The time and the subject are no measurements, unless --column names them. They may still label or group rows."""
    given: dict[Reason, str | None] = {"time": options.time, "subject": options.subject}
    for reason, name in given.items():
        if name is not None:
            guess = decisions[column := find_column(names, name, reason)]
            if guess.role in ("measurement", "aside") and not options.fits_by_name(name):
                decisions[column] = Guess("aside", reason, guess.label_rank)


def _choose_label(table: Table, decisions: list[Guess]) -> None:
    candidates = [
        column
        for column, guess in enumerate(decisions)
        if guess.label_rank != LabelRank.NONE and column not in table.joined
    ]
    for column in sorted(candidates, key=lambda column: -decisions[column].label_rank):
        unseen_words = len(table.head) < len(table) and table.text_cells.words[column]
        if unseen_words and _holds_private_text(table, column):
            decisions[column] = Guess("aside", "private")
        else:
            decisions[column] = Guess("label", "names")
            return


def _holds_private_text(table: Table, column: int) -> bool:
    def any_private(chunk: Chunk) -> bool:
        return holds_plainly_private(chunk.text(column))

    return bool(table.reduce(any_private, or_, "Checking labels"))
