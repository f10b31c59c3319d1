"""Read the table at a path with the built-in readers."""

from collections.abc import Mapping
from pathlib import Path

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
    """The files that hold the table, which can be read a second time. A pipe has none."""
    if path.is_dir():
        from reportgen.reading import folders

        return [part.path for part in folders.list_folder(path).parts]
    return [path] if path.is_file() else []
