"""The SHA-256 by which a report names its input."""

import hashlib
import zlib
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from threading import Event

from reportgen.table.table import Chunk, Table

_BLOCK_BYTES = 4 << 20


def hash_files(paths: Sequence[Path], scheduler: str | None = None, given_up: Event | None = None) -> str:
    """That of one file, or that of a list of the parts' own, which the workers of a cluster can find."""
    if len(paths) == 1:
        return _hash_file(paths[0], given_up)
    if scheduler is None:
        return _hash_lines(_hash_file(path, given_up) for path in paths)
    from reportgen.table.dask.connection import Cluster

    cluster = Cluster.at(scheduler)
    return _hash_lines(cluster.results(cluster.submit(partial(_hash_file, path.absolute())) for path in paths))


def hash_cells(table: Table) -> str:
    """A hash cannot be merged, so the cells are streamed into it. From a cluster, each chunk's own hash is."""
    digest = hashlib.sha256("\0".join(table.names).encode())
    for piece in chain.from_iterable(table.map(_as_digests if table.on_dask else _as_bytes, "Hashing")):
        digest.update(piece)
    return digest.hexdigest()


def checksum(chunks: Iterable[Chunk]) -> int:
    """Far quicker than a hash, and enough to notice that rows have changed by accident."""
    running = 0
    for chunk in chunks:
        for piece in (*_as_bytes(chunk), chunk.row_numbers.tobytes()):
            running = zlib.crc32(piece, running)
    return running


def _hash_file(path: Path, given_up: Event | None = None) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while not (given_up and given_up.is_set()) and (block := file.read(_BLOCK_BYTES)):
            digest.update(block)
    return digest.hexdigest()


def _hash_lines(lines: Iterable[str]) -> str:
    return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()


def _as_bytes(chunk: Chunk) -> list[bytes]:
    texts = [cells.fill_null("").str.join("\0").item().encode() for cells in chunk.texts.values()]
    return [chunk.numbers.tobytes(order="F"), *texts]


def _as_digests(chunk: Chunk) -> list[bytes]:
    return [hashlib.sha256(piece).digest() for piece in _as_bytes(chunk)]
