"""Make one store of the parts that the workers have read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from operator import itemgetter
from typing import Any, NamedTuple

from reportgen import limits
from reportgen.errors import ClusterError
from reportgen.reading.hashing import checksum
from reportgen.reading.parts.part import PartSummary
from reportgen.reading.raw import rows_per_chunk
from reportgen.table.dask.connection import Cluster, Future
from reportgen.table.dask.store import DaskStore, HeldPart
from reportgen.table.table import Chunk, stacked


class Outline(NamedTuple):
    """All that is ever fetched of a part. An empty file has no `summary`. `lengths` are those of its chunks."""

    summary: PartSummary | None
    lengths: list[int]
    checksum: int


PartRead = tuple[PartSummary | None, list[Chunk]]
_Contents = tuple[Outline, list[Chunk]]


class RemotePart:
    """A part that a worker starts to read at once, by calling `read` with the values of `inputs`."""

    def __init__(self, cluster: Cluster, read: Callable[..., PartRead], *inputs: Future[Any]) -> None:
        self._cluster = cluster
        self.contents = cluster.submit(partial(_outlined, read), *inputs)
        self._outline: Future[Outline] = cluster.submit(itemgetter(0), self.contents)

    @cached_property
    def outline(self) -> Outline:
        """Waits for the worker. It stays as it was first read, even if Dask reads the part again."""
        return self._cluster.result(self._outline)

    @property
    def rows(self) -> int:
        return sum(self.outline.lengths)


def _outlined(read: Callable[..., PartRead], *inputs: Any) -> _Contents:
    summary, chunks = read(*inputs)
    return Outline(summary, [len(chunk) for chunk in chunks], checksum(chunks)), chunks


def dask_store(cluster: Cluster, parts: Sequence[RemotePart], columns: int, renumber: bool) -> DaskStore:
    """With `renumber`, each part has counted its rows from 1, and they are to be counted through all parts."""
    limits.check_rows(sum(part.rows for part in parts))
    stored, rows_before = [], 0
    for run in _runs([part for part in parts if part.rows], rows_per_chunk(columns)):
        offsets = []
        for part in run:
            offsets.append(rows_before if renumber else 0)
            rows_before += part.rows
        lengths = run[0].outline.lengths if len(run) == 1 else [sum(part.rows for part in run)]
        join = partial(_joined, offsets, [part.outline.checksum for part in run])
        stored.append(HeldPart(cluster.submit(join, *(part.contents for part in run)), lengths))
    return DaskStore(cluster, stored)


def _runs(parts: Sequence[RemotePart], most_rows: int) -> list[list[RemotePart]]:
    """Neighbours that together fit in one chunk are joined, since every pass pays for each task."""
    runs: list[list[RemotePart]] = []
    room = 0
    for part in parts:
        if part.rows > room:
            runs.append([])
            room = most_rows
        runs[-1].append(part)
        room -= part.rows
    return runs


def _joined(offsets: Sequence[int], checksums: list[int], *parts: _Contents) -> list[Chunk]:
    """Dask runs this again after losing a worker, and does not promise the same rows, or the same order."""
    if [outline.checksum for outline, _ in parts] != checksums:
        raise ClusterError(
            "A part of the table was computed again, as after a lost worker, and came back with other rows or in "
            "another order. Write the table to Parquet files that stay unchanged, and analyse their folder."
        )
    chunks = [
        replace(chunk, row_numbers=chunk.row_numbers + offset)
        for offset, (_, own) in zip(offsets, parts, strict=True)
        for chunk in own
    ]
    return chunks if len(parts) == 1 else [stacked(chunks)]
