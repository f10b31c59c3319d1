"""Have the workers read the parts in a folder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from reportgen.errors import ClusterError, ReportgenError
from reportgen.options import Options
from reportgen.progress import track
from reportgen.reading.parts.folders import Folder
from reportgen.reading.parts.merging import disagreement, first_schema, folder_table
from reportgen.reading.parts.on_dask import PartRead, RemotePart, dask_store
from reportgen.reading.parts.part import OtherColumnsError, Part
from reportgen.shell import readable
from reportgen.table.dask.connection import Cluster
from reportgen.table.table import Chunk, Table


def read_on_cluster(folder: Folder, options: Options, cluster: Cluster) -> Table:
    """This process opens only the top of the first part, for the names of the columns."""
    schema = first_schema(folder, options)
    # A worker has a working folder of its own.
    parts = [Part(replace(file, path=file.path.absolute()), schema, options) for file in folder.parts]
    try:
        remote = list(track(_read_all(cluster, parts), "Reading", len(parts)))
    except OtherColumnsError:
        raise disagreement(folder.parts, options) from None
    summaries = [part.outline.summary for part in remote if part.outline.summary]
    return folder_table(dask_store(cluster, remote, len(schema.columns), renumber=True), schema, summaries, folder)


def _read_all(cluster: Cluster, parts: Sequence[Part]) -> Iterator[RemotePart]:
    """As if one after another, where the first decimal mark that a part shows is assumed in all later ones.

    They are read at once without it, and the few for which that could matter are read again.
    """
    readings = [_start(cluster, part) for part in parts]
    mark = None
    for position in range(len(parts)):
        summary = readings[position].outline.summary
        yield readings[position]
        if mark is None and summary and (mark := summary.text_cells.decimal_mark):
            for later in range(position + 1, len(parts)):
                if not _shows(readings[later], mark):
                    readings[later] = _start(cluster, replace(parts[later], decimal_mark=mark))


def _shows(reading: RemotePart, mark: str) -> bool:
    try:
        summary = reading.outline.summary
    except ClusterError:
        raise
    except ReportgenError:
        return False
    return summary is None or summary.text_cells.decimal_mark == mark


def _start(cluster: Cluster, part: Part) -> RemotePart:
    return RemotePart(cluster, partial(_read, part, _size(part.file.path)))


def _read(part: Part, size: int | None) -> PartRead:
    """Runs on a worker. `size` is that of the file which the client sees."""
    if (own := _size(part.file.path)) != size:
        problem = "cannot see" if own is None else "sees a different file at"
        raise ClusterError(
            f"A worker {problem} {readable(str(part.file.path))}. The folder must have the same path and contents on "
            "every machine, as on a shared drive."
        )
    chunks: list[Chunk] = []
    return part.read(chunks.append), chunks


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except OSError:
        return None
