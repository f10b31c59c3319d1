"""Record how the fitted table was read, so that new rows can be read alike."""

import numpy as np

from reportgen.options import Options
from reportgen.preparing.prepare import Prepared
from reportgen.reading.table import Table
from reportgen.result.fitted import Origin

# How a file is spelled. These are repeated for the fitted file itself, and found afresh for any other.
SPELLING = ("header_row", "delimiter", "decimal", "encoding")
# These decide which cells keep their spelling, and which columns may stop the reading.
_WHILE_READING = ("sheet", *SPELLING, "group", "dummy", "column")
# These also decide how a table is turned, which a kind may ask for.
_WHILE_RESHAPING = ("label", "exclude")


def origin_of(table: Table, sha256: str, read_with: Options, prepared: Prepared, prepared_with: Options) -> Origin:
    """`table` is as it was read, before any reshaping."""
    options = {name: getattr(read_with, name) for name in _WHILE_READING}
    options |= {name: getattr(prepared_with, name) for name in _WHILE_RESHAPING}
    sheet = next((note.facts for note in table.notes if note.kind == "sheet"), {})
    mark = table.text_cells.decimal_mark
    return Origin(
        sha256=sha256,
        options={name: value for name, value in options.items() if value},
        sheet_number=sheet.get("number"),
        decimal_mark=mark,
        magnitudes=_magnitudes(prepared) if mark == "," else [],
        conventions={name: convention.as_json() for name, convention in table.conventions.items()},
        units=_units(table, {*prepared.recipe.measurements, *(prepared_with.pivot or ())}),
        joined=prepared_with.metadata is not None,
    )


def _magnitudes(prepared: Prepared) -> list[int]:
    profile, columns = prepared.table.profile, prepared.roles.of("measurement")
    sizes = np.fmax(np.abs(profile.low[columns]), np.abs(profile.high[columns]))
    return [round(np.log10(size)) if size > 0 else 0 for size in sizes]


def _units(table: Table, fitted: set[str]) -> dict[str, str]:
    found = sorted(table.text_cells.units.items())
    return {
        table.names[column]: min(units) for column, units in found if len(units) == 1 and table.names[column] in fitted
    }
