"""Read the table at a path with the built-in readers."""

from collections.abc import Mapping
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.reading.cell_types import classify_cells, settled
from reportgen.reading.convention import Convention
from reportgen.reading.formats import raw_table
from reportgen.reading.table import Table


def read_file(path: Path, options: Options, conventions: Mapping[str, Convention] | None = None) -> Table:
    """`path` is a file, a folder of parts, a pipe, or `-` for standard input.

    `conventions` are those of an earlier table, whose texts this one's are read like.
    """
    if path.is_dir():
        from reportgen.reading import folders, merging

        return settled(merging.unsettled_table(folders.list_folder(path), options), options, conventions)
    with raw_table(path, options) as raw:
        return classify_cells(raw, options, conventions)


def files_at(path: Path) -> list[Path]:
    """The parts in a folder, or else the file itself. A folder that only a plugin can read has none."""
    if not path.is_dir():
        return [path]
    from reportgen.reading import folders

    try:
        return [part.path for part in folders.list_folder(path).parts]
    except ReportgenError:
        return []
