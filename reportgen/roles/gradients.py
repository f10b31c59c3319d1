"""Tell whether a column that --group names is a quantity, which colours the rows from low to high."""

from reportgen.options import Options
from reportgen.roles.columns import holds_numbers
from reportgen.roles.decisions import Guess
from reportgen.roles.levels import MOST_LEVELS, find_levels
from reportgen.table.table import Table

# As many levels as have colours of their own. Whole numbers may well be codes, so they get the usual limit.
_MOST_FRACTIONAL_LEVELS = 12
_CODES = ("identifier", "code", "coded_categories", "design_code", "private")


def is_gradient(table: Table, column: int, guess: Guess, options: Options) -> bool:
    if guess.reason in _CODES or table.hints.value_labels.get(column) or not holds_numbers(table)[column]:
        return False
    most = MOST_LEVELS if table.profile.whole[column] else _MOST_FRACTIONAL_LEVELS
    return find_levels(table, column, options.na_value, most) is None
