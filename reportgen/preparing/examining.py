"""The first half of preparing: the table's shape, its rows of data and its roles. A kind is recognised from this."""

import re
from collections.abc import Sequence
from functools import cached_property

from reportgen import limits
from reportgen.doubts import column_doubt
from reportgen.errors import ReportgenError, quoted
from reportgen.frozen import frozen
from reportgen.notes import Note
from reportgen.options import Options
from reportgen.preparing.dropping import Dropper
from reportgen.preparing.labels import labels_of
from reportgen.preparing.refusals import refuse_blank_zeros, refuse_correlations, refuse_doubtful
from reportgen.preparing.reshaping.keys import looks_long
from reportgen.preparing.reshaping.metadata import join_metadata
from reportgen.preparing.reshaping.narrowing import narrowed, refuse_unused
from reportgen.preparing.reshaping.reshape import reshape
from reportgen.preparing.totals.sums import total_columns
from reportgen.roles import lexicon
from reportgen.roles.assigning import assign_roles
from reportgen.roles.decisions import NUMBERS, Roles
from reportgen.roles.levels import MOST_LEVELS, Grouping, find_levels
from reportgen.table.table import Table

LEAST_ROWS = 3
LEAST_VARIABLES = 2


@frozen
class Described:
    """A table whose columns have their roles."""

    table: Table
    roles: Roles
    groupings: Sequence[Grouping]

    @cached_property
    def label(self) -> int | None:
        return self.roles.one("label")

    @cached_property
    def measurements(self) -> list[str]:
        return [self.table.names[column] for column in self.roles.of("measurement")]

    @cached_property
    def has_named_rows(self) -> bool:
        """Whether the labels are names, such as those of products, and not numbers or codes."""
        if self.label is None:
            return False
        return 2 * int(labels_of(self.table.head, self.label).str.contains(r"\d").sum()) < len(self.table.head)

    @cached_property
    def turned_by(self) -> str:
        """The heading of the column whose cells name the variables, if the table was transposed."""
        return next((note.facts["heading"] for note in self.table.notes if note.kind == "transposed"), "")

    @cached_property
    def long_format(self) -> Note | None:
        return looks_long(self.table, self.roles) if len(self.table) else None


@frozen
class Examined(Described):
    """`options` are those that still apply once it is reshaped, and `dropper` knows the rows that it has lost."""

    options: Options
    dropper: Dropper


def examine(table: Table, options: Options, metadata: Table | None = None) -> Examined:
    table, options = reshape(table, options)
    if metadata:
        table, options = narrowed(join_metadata(table, metadata, options), options)
    refuse_unused(table, options, "where", "missing_code", "item")
    roles = assign_roles(table, options)
    refuse_correlations(table, roles)
    if options.missing is None:
        refuse_blank_zeros(table, roles)
    dropper = Dropper(table)
    dropper.non_data(roles, options)
    if dropper.table is not table and len(dropper.table):
        # A totals row can hide a constant or a row counter, though a counter that has lost rows is still one.
        counters = [column for column, decision in enumerate(roles.decisions) if decision.reason == "counter"]
        roles = assign_roles(dropper.table, options).setting_aside(counters, "counter")
    refuse_doubtful(dropper.table, roles)
    roles, groupings = find_groupings(dropper.table, _without_totals(dropper.table, roles, options), options)
    return Examined(dropper.table, roles, groupings, options, dropper)


def _without_totals(table: Table, roles: Roles, options: Options) -> Roles:
    measurements = roles.of("measurement")
    if len(measurements) < 3 or len(table) < LEAST_ROWS:
        return roles
    chosen = {column for column in measurements if options.fits_by_name(table.names[column])}
    found = total_columns(table, measurements, chosen)
    left_out = [column for column in roles.because("told", "mostly_empty", "constant") if table.profile.count[column]]
    if parts := sorted(set(left_out) - set(measurements)):
        # A total is one still if some of its parts were left out. If all were, it alone stands for them.
        for column, kind in total_columns(table, sorted(measurements + parts), chosen | set(parts)).items():
            if column not in found and column not in total_columns(table, sorted([column, *parts]), set(parts)):
                found[column] = kind
    for column, kind in found.items():
        # A sum that is not called one, such as a national product, may be a measurement in its own right.
        name = table.names[column]
        is_unnamed = column in measurements and kind == "total" and not re.search(lexicon.TOTAL, name)
        if is_unnamed and _needs_a_balance(table, measurements, column):
            continue
        roles = roles.setting_aside([column], kind)
        if is_unnamed:
            roles = roles.doubting({column: column_doubt(name, "measurement", "unnamed_total")})
    return roles


def _needs_a_balance(table: Table, measurements: list[int], total: int) -> bool:
    """An amount that adds up only with a signed column, as a price does with its change, is no whole of parts."""
    amounts = [column for column in measurements if table.profile.low[column] >= 0]
    return total in amounts and amounts != measurements and total not in total_columns(table, amounts, set())


def find_groupings(
    table: Table, roles: Roles, options: Options, known: Sequence[Grouping] = ()
) -> tuple[Roles, list[Grouping]]:
    """The levels of each category, unless they are `known`. A column with too many or too few gets another role."""
    groupings, by_column = [], {each.column: each for each in known}
    for column in roles.of("group", "dummy"):
        name, told = table.names[column], roles.decisions[column].reason == "told"
        grouping = by_column.get(column) or find_levels(
            table, column, options.na_value, limits.GROUP_LEVELS if told else MOST_LEVELS
        )
        if grouping is None and told:
            raise ReportgenError(
                f"{quoted(name)} has over {limits.GROUP_LEVELS:,} different values: too many for a category."
            )
        if grouping is None and not table.text_cells.words[column]:
            # Its first rows had few values, but it is a measurement after all.
            roles = roles.changing({column: NUMBERS})
        elif grouping is None or len(grouping.levels) < 2:
            roles = roles.setting_aside([column], "constant" if grouping else "many_categories")
        else:
            groupings.append(grouping)
    order = {name: position for position, name in enumerate(options.group)}
    return roles, sorted(groupings, key=lambda grouping: order.get(grouping.name, len(order)))
