"""Read the table at a path with the built-in readers."""

from collections.abc import Mapping
from pathlib import Path

from reportgen.options import Options
from reportgen.reading.cell_types import classify_cells
from reportgen.reading.convention import Convention
from reportgen.reading.formats import raw_table
from reportgen.reading.table import Table


def read_file(path: Path, options: Options, conventions: Mapping[str, Convention] | None = None) -> Table:
    """`path` is a file or a pipe. `conventions` are those of an earlier table, whose texts this one's are read like."""
    with raw_table(path, options) as raw:
        return classify_cells(raw, options, conventions)
