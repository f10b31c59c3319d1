"""Make one store of the parts that the workers have read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from reportgen import limits
from reportgen.reading.cluster.connection import Cluster, Future
from reportgen.reading.cluster.store import ClusterStore, HeldPart
from reportgen.reading.parts import PartSummary
from reportgen.reading.raw import rows_per_chunk
from reportgen.reading.table import Chunk, stacked

# What a task that reads a part returns. An empty file has no summary.
Contents = tuple[PartSummary | None, list[Chunk]]


@dataclass(frozen=True)
class ReadPart:
    """A part that a worker is reading. Only the `outline`, its summary and its chunks' lengths, is ever fetched."""

    contents: Future[Contents]
    outline: Future[tuple[PartSummary | None, list[int]]]

    @staticmethod
    def of(cluster: Cluster, contents: Future[Contents]) -> "ReadPart":
        return ReadPart(contents, cluster.submit(_outline, contents))


@dataclass(frozen=True)
class SizedPart:
    contents: Future[Contents]
    lengths: list[int]


def held(cluster: Cluster, parts: Sequence[SizedPart], columns: int, renumber: bool) -> ClusterStore:
    """With `renumber`, each part has counted its rows from 1, and they are to be counted through all parts."""
    limits.check_rows(sum(sum(part.lengths) for part in parts))
    stored, rows_before = [], 0
    for run in _runs([part for part in parts if part.lengths], rows_per_chunk(columns)):
        offsets = []
        for part in run:
            offsets.append(rows_before if renumber else 0)
            rows_before += sum(part.lengths)
        lengths = run[0].lengths if len(run) == 1 else [sum(sum(part.lengths) for part in run)]
        stored.append(HeldPart(cluster.submit(partial(_joined, offsets), *(part.contents for part in run)), lengths))
    return ClusterStore(cluster, stored)


def _outline(contents: Contents) -> tuple[PartSummary | None, list[int]]:
    summary, chunks = contents
    return summary, [len(chunk) for chunk in chunks]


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


def _joined(offsets: Sequence[int], *parts: Contents) -> list[Chunk]:
    chunks = [
        replace(chunk, row_numbers=chunk.row_numbers + offset)
        for offset, (_, own) in zip(offsets, parts, strict=True)
        for chunk in own
    ]
    return chunks if len(parts) == 1 else [stacked(chunks)]
