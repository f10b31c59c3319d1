"""Read the partitions of a Dask DataFrame where they are."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from dask.dataframe.dispatch import make_meta
from dask.delayed import delayed

from reportgen.errors import ReportgenError, listed
from reportgen.options import Options
from reportgen.progress import track
from reportgen.reading import frames
from reportgen.reading.cells.cell_types import CellClassifier
from reportgen.reading.parts.merging import merged_table
from reportgen.reading.parts.on_dask import RemotePart, dask_store
from reportgen.reading.parts.part import PartSummary, Schema
from reportgen.table.dask.connection import Cluster
from reportgen.table.table import Chunk, Store, Table


def unsettled_table(frame: Any, options: Options) -> Table:
    """On the cluster that the options name, or else Dask's current one. With neither, on this machine."""
    empty = frames.read(make_meta(frame), options)
    schema = Schema(empty.names, [], empty.hints)
    # Without divisions, an index may start afresh in each partition, and so cannot number the rows.
    by_index = frame.known_divisions and empty.row_numbers is not None
    read = partial(_read, schema, options, by_index)
    cluster = Cluster.at(options.scheduler) if options.scheduler else Cluster.current()
    if cluster is None:
        store, summaries = _read_here(frame, read, by_index)
        return merged_table(store, schema, summaries, renumber=not by_index)
    remote = [RemotePart(cluster, read, partition) for partition in cluster.partitions(frame)]
    summaries = [part.outline.summary for part in track(remote, "Reading", len(remote)) if part.outline.summary]
    stored = dask_store(cluster, remote, len(schema.names), renumber=not by_index)
    return merged_table(stored, schema, summaries, renumber=not by_index)


def _read_here(
    frame: Any, read: Callable[[Any], tuple[PartSummary, list[Chunk]]], by_index: bool
) -> tuple[Store, list[PartSummary]]:
    """In one computation, since the partitions may share work: after a shuffle, each needs the whole source."""
    store, summaries = Store(()), []
    progress = iter(track(range(frame.npartitions), "Reading", frame.npartitions))

    def keep(partition: Any, _earlier: None) -> None:
        next(progress)
        summary, chunks = read(partition)
        offset = 0 if by_index else store.starts[-1]
        for chunk in chunks:
            store.append(replace(chunk, row_numbers=chunk.row_numbers + offset))
        summaries.append(summary)

    last: Any = None
    for partition in frame.to_delayed():
        last = delayed(keep, pure=False)(partition, last)
    # Threads would load partitions faster than they are stored, and fill the memory.
    last.compute(scheduler="synchronous")
    next(progress, None)
    return store, summaries


def _read(schema: Schema, options: Options, by_index: bool, partition: Any) -> tuple[PartSummary, list[Chunk]]:
    raw = frames.read(partition, options, schema.hints)
    if list(raw.names) != list(schema.names):
        raise ReportgenError(
            f"A partition has the columns {listed(raw.names)}, but the DataFrame declares {listed(schema.names)}. "
            "Correct its meta."
        )
    classifier = CellClassifier(raw if by_index else replace(raw, row_numbers=None), options)
    chunks = list(filter(len, classifier.chunks()))
    return PartSummary(classifier.rows, classifier.text_cells(), classifier.notes()), chunks
