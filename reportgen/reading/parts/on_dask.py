"""Make one store of the parts that the workers have read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter
from typing import NamedTuple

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


# What a task that reads a part returns.
Contents = tuple[Outline, list[Chunk]]


def contents_of(summary: PartSummary | None, chunks: list[Chunk]) -> Contents:
    return Outline(summary, [len(chunk) for chunk in chunks], checksum(chunks)), chunks


@dataclass(frozen=True)
class ReadPart:
    """A part that a worker is reading."""

    contents: Future[Contents]
    outline: Future[Outline]

    @staticmethod
    def of(cluster: Cluster, contents: Future[Contents]) -> "ReadPart":
        return ReadPart(contents, cluster.submit(itemgetter(0), contents))


@dataclass(frozen=True)
class SizedPart:
    """With the lengths and the checksum that the part had when it was first read."""

    contents: Future[Contents]
    lengths: list[int]
    checksum: int


def held(cluster: Cluster, parts: Sequence[SizedPart], columns: int, renumber: bool) -> DaskStore:
    """With `renumber`, each part has counted its rows from 1, and they are to be counted through all parts."""
    limits.check_rows(sum(sum(part.lengths) for part in parts))
    stored, rows_before = [], 0
    for run in _runs([part for part in parts if part.lengths], rows_per_chunk(columns)):
        offsets = []
        for part in run:
            offsets.append(rows_before if renumber else 0)
            rows_before += sum(part.lengths)
        lengths = run[0].lengths if len(run) == 1 else [sum(sum(part.lengths) for part in run)]
        join = partial(_joined, offsets, [part.checksum for part in run])
        stored.append(HeldPart(cluster.submit(join, *(part.contents for part in run)), lengths))
    return DaskStore(cluster, stored)


def _runs(parts: Sequence[SizedPart], most_rows: int) -> list[list[SizedPart]]:
    """Neighbours that together fit in one chunk are joined, since every pass pays for each task."""
    runs: list[list[SizedPart]] = []
    room = 0
    for part in parts:
        if sum(part.lengths) > room:
            runs.append([])
            room = most_rows
        runs[-1].append(part)
        room -= sum(part.lengths)
    return runs


def _joined(offsets: Sequence[int], checksums: list[int], *parts: Contents) -> list[Chunk]:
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
