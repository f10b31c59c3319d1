"""Settle each column's role: the options first, then the guesses."""

import re
from collections.abc import Sequence
from fnmatch import translate
from operator import or_

from reportgen.errors import ReportgenError, did_you_mean, listed, quoted
from reportgen.options import Options, flag
from reportgen.preparing import vocabulary
from reportgen.preparing.decisions import Guess, Role, Roles
from reportgen.preparing.guessing import guess_columns
from reportgen.reading.table import Chunk, Table

__all__ = ["Roles", "assign_roles", "find_column", "find_columns", "refuse_blank_zeros", "refuse_doubtful"]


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
    names = table.names
    guesses = guess_columns(table, options.raw)
    decisions = list(guesses)
    numeric = (table.profile.count > 0) & (table.profile.count >= table.text_cells.words)
    for column in table.joined:
        if guesses[column].role == "measurement":
            decisions[column] = Guess("supplementary", "metadata")
    if options.column:
        for column, guess in enumerate(guesses):
            if guess.role == "measurement" or guess.reason == "mixed":
                decisions[column] = Guess("aside", "not_chosen")
        for column in find_columns(names, options.column, "column"):
            if guesses[column].reason in ("constant", "empty", "blank"):
                continue
            if numeric[column] or (table.profile.count[column] and names[column] in options.column):
                decisions[column] = Guess("measurement", "told")
            elif names[column] in options.column and names[column] not in options.dummy:
                raise ReportgenError(
                    f"--column: {quoted(names[column])} holds no numbers. To fit a category, use --dummy."
                )
    for column in find_columns(names, options.supplementary, "supplementary"):
        decisions[column] = Guess("supplementary" if numeric[column] else "group", "told")
    for column in find_columns(names, options.exclude, "exclude"):
        decisions[column] = Guess("aside", "told")
    singles: dict[Role, Sequence[str | None]] = {
        "group": options.group,
        "dummy": options.dummy,
        "weight": [options.weight],
        "label": [options.label],
    }
    for role, chosen in singles.items():
        for name in filter(None, chosen):
            decisions[find_column(names, name, role)] = Guess(role, "told")
    if not options.label:
        _choose_label(table, decisions)
    return Roles(decisions)


def _choose_label(table: Table, decisions: list[Guess]) -> None:
    candidates = [column for column, guess in enumerate(decisions) if guess.label_rank and column not in table.joined]
    for column in sorted(candidates, key=lambda column: -decisions[column].label_rank):
        if len(table.head) < len(table) and _holds_private_text(table, column):
            decisions[column] = Guess("aside", "private")
        else:
            decisions[column] = Guess("label", "names")
            return


def _holds_private_text(table: Table, column: int) -> bool:
    def any_private(chunk: Chunk) -> bool:
        return bool(chunk.text(column).str.contains(vocabulary.PRIVATE_TEXT).any())

    return bool(table.reduce(any_private, or_, "Checking labels"))


def refuse_blank_zeros(table: Table, roles: Roles) -> None:
    """Stop at a table of counts that is largely empty and has no zero: its blanks probably are the zeros."""
    profile = table.profile
    columns = [column for column, each in enumerate(roles.decisions) if each.reason in ("numbers", "mostly_empty")]
    columns = [column for column in columns if profile.count[column]]
    if len(columns) < 3 or (empty := 1 - profile.count[columns].mean() / len(table)) < 0.35:
        return
    if profile.whole[columns].all() and profile.low[columns].min() > 0 and profile.high[columns].max() > 10:
        raise ReportgenError(
            f"{empty:.0%} of the counts are empty and none is 0, so an empty cell may mean either. "
            "Say which with --missing zero or --missing impute."
        )


def refuse_doubtful(table: Table, roles: Roles) -> None:
    """Stop where a column could be read two ways."""
    for column, decision in enumerate(roles.decisions):
        if decision.reason == "mixed":
            name = table.names[column]
            strays = list(dict.fromkeys(stray.text for stray in table.text_cells.strays[column]))
            raise ReportgenError(
                f"Column {quoted(name)} has {table.profile.count[column]:,} numbers and "
                f"{table.text_cells.words[column]:,} texts, such as {listed(strays, 3)}. If the texts are gaps, use "
                f"--na-value {quoted(strays[0])}; otherwise give the column to --group or --exclude."
            )
    for column, units in table.text_cells.units.items():
        if len(units) > 1 and roles.decisions[column].role in ("measurement", "supplementary", "weight"):
            raise ReportgenError(
                f"Column {quoted(table.names[column])} mixes the units {listed(sorted(units))}. "
                "Convert it to one unit, or leave it out with --exclude."
            )
