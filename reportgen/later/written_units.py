"""Stop new rows whose cells are written in another unit than the fitted ones."""

from collections.abc import Collection, Mapping

from reportgen.errors import ReportgenError, listed, quoted
from reportgen.table.table import Table

# Other spellings of one unit. A bare $ may be any dollar, but beside USD it hardly is.
_SAME_AS = {"lbs": "lb", "ml": "mL", "µl": "µL", "l": "L", "kr.": "kr"}
_SAME_AS |= {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JP¥": "JPY", "CN¥": "CNY"}
# These do not say which of several they are.
_MAY_BE = {"¥": {"JPY", "CNY"}, "°": {"°C", "°F"}}


def refuse_other_units(table: Table, fitted: Mapping[str, str], used: Collection[str]) -> None:
    """`fitted` gives the units by column, where the fitted cells had one. Bare numbers are taken to be in those."""
    for column, units in sorted(table.text_cells.units.items()):
        name = table.names[column]
        if name not in used or not units:
            continue
        expected = fitted.get(name, min(units))
        if others := sorted(unit for unit in units if not _are_same(unit, expected)):
            problem = f"was fitted in {quoted(expected)}" if name in fitted else f"has values in {quoted(expected)}"
            raise ReportgenError(
                f"Column {quoted(name)} {problem}, but new rows give it in {listed(others)}. "
                "Convert them to the unit that was fitted."
            )


def _are_same(first: str, second: str) -> bool:
    first, second = _SAME_AS.get(first, first), _SAME_AS.get(second, second)
    return first == second or first in _MAY_BE.get(second, ()) or second in _MAY_BE.get(first, ())
