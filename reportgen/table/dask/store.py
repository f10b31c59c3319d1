"""A table's chunks, held by workers. A pass sends its functions there, and gets back one summary for each part."""

from __future__ import annotations

import pickle
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import accumulate, chain, groupby
from typing import Any, NoReturn

import cloudpickle

from reportgen.errors import ClusterError
from reportgen.progress import track
from reportgen.table.dask.connection import Cluster, Future
from reportgen.table.table import Chunk, Selection, Summary


@dataclass(frozen=True)
class HeldPart:
    """The chunks of one part, or of several small ones, and the number of rows in each."""

    chunks: Future[list[Chunk]]
    lengths: Sequence[int]


class DaskStore:
    """Like `Store`, whose `starts` and indices run through the chunks of all parts."""

    def __init__(self, cluster: Cluster, parts: Sequence[HeldPart]) -> None:
        self._cluster, self._parts = cluster, parts
        self._first_chunks = [0, *accumulate(len(part.lengths) for part in parts)]
        self.starts = [0, *accumulate(length for part in parts for length in part.lengths)]

    def map(self, convert: Callable[[Chunk], Summary], visited: Sequence[Selection], task: str) -> Iterator[Summary]:
        return chain.from_iterable(self._results(convert, list, visited, task))

    def reduce(
        self,
        summarise: Callable[[Chunk], Summary],
        merge: Callable[[Summary, Summary], Summary],
        visited: Sequence[Selection],
        task: str,
    ) -> Summary:
        summaries: Iterator[Summary] = self._results(summarise, partial(reduce, merge), visited, task)
        return reduce(merge, summaries)

    def converted(self, convert: Callable[[Chunk], Chunk], visited: Sequence[Selection], task: str) -> DaskStore:
        """The work goes on behind the next pass, which also reports its failure."""
        visits = self._by_part(visited)
        lengths = [[self._length(part, each) for each in selections] for part, selections in visits]
        futures = self._submitted(convert, list, visits)
        return DaskStore(self._cluster, [HeldPart(*each) for each in zip(futures, lengths, strict=True)])

    def __reduce__(self) -> NoReturn:
        raise ClusterError("A table that is on a cluster cannot be pickled. Save the result as JSON instead.")

    def _results(
        self, convert: Callable[[Chunk], Any], gather: Callable[[Any], Any], visited: Sequence[Selection], task: str
    ) -> Iterator[Any]:
        visits = self._by_part(visited)
        return track(self._cluster.results(self._submitted(convert, gather, visits)), task, len(visits))

    def _submitted(
        self,
        convert: Callable[[Chunk], Any],
        gather: Callable[[Any], Any],
        visits: Sequence[tuple[int, list[Selection]]],
    ) -> Iterator[Future[Any]]:
        if not visits:
            return
        # The functions travel once to each worker. Unlike scattered data, a task's result outlives a worker's death.
        functions = self._cluster.submit(partial(bytes, cloudpickle.dumps((convert, gather))))
        for part, selections in visits:
            yield self._cluster.submit(partial(_visit, selections), functions, self._parts[part].chunks)

    def _by_part(self, visited: Sequence[Selection]) -> list[tuple[int, list[Selection]]]:
        """Each part that is visited, and its selections, whose indices then count from its own first chunk."""
        return [
            (part, [replace(each, index=each.index - self._first_chunks[part]) for each in selections])
            for part, selections in groupby(visited, lambda each: bisect_right(self._first_chunks, each.index) - 1)
        ]

    def _length(self, part: int, selection: Selection) -> int:
        return len(selection.positions(self._parts[part].lengths[selection.index]))


def _visit(selections: Sequence[Selection], functions: bytes, chunks: Sequence[Chunk]) -> Any:
    convert, gather = pickle.loads(functions)
    return gather(convert(each.of(chunks[each.index])) for each in selections)
