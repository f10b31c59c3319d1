"""Read the table at a path with the built-in readers."""

from collections.abc import Mapping
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.reading.cells.cell_types import classify_cells, settled
from reportgen.reading.formats.choice import raw_table
from reportgen.table.convention import Convention
from reportgen.table.table import Table


def read_file(path: Path, options: Options, conventions: Mapping[str, Convention] | None = None) -> Table:
    """`path` is a file, a folder of parts, a pipe, or `-` for standard input.

    `conventions` are those of an earlier table, whose texts this one's are read like.
    """
    if path.is_dir():
        return settled(_read_folder(path, options), options, conventions)
    with raw_table(path, options) as raw:
        return classify_cells(raw, options, conventions)


def _read_folder(path: Path, options: Options) -> Table:
    from reportgen.reading.parts import folders, merging

    folder = folders.list_folder(path)
    if options.scheduler is None or len(folder.parts) == 1:
        return merging.read_here(folder, options)
    from reportgen.reading.parts.dask_folders import read_on_cluster
    from reportgen.table.dask.connection import Cluster

    return read_on_cluster(folder, options, Cluster.at(options.scheduler))


def files_at(path: Path) -> list[Path]:
    """The parts in a folder, or else the file itself. A folder that only a plugin can read has none."""
    if not path.is_dir():
        return [path]
    from reportgen.reading.parts import folders

    try:
        return [part.path for part in folders.list_folder(path).parts]
    except ReportgenError:
        return []
