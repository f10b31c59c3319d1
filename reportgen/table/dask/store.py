"""A table's chunks, held by workers. A pass sends its functions there, and gets back one summary for each part."""

from __future__ import annotations

import pickle
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import accumulate, chain
from typing import Any, NoReturn

import cloudpickle

from reportgen.errors import ClusterError
from reportgen.frozen import frozen
from reportgen.progress import track
from reportgen.table.dask.connection import Cluster, Future
from reportgen.table.table import Chunk, Merge, Selection, Summary, Visit

# What a worker makes of the outcomes for all the chunks of one part.
_Gather = Callable[[Iterator[Any]], Any]
# Each part that a pass visits, and its selections, whose indices count from the part's own first chunk.
_Visits = dict[int, list[Selection]]


@frozen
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

    def map(self, convert: Visit[Summary], visited: list[Selection], task: str) -> Iterator[Summary]:
        return chain.from_iterable(self._results(convert, list, visited, task))

    def reduce(self, summarise: Visit[Summary], merge: Merge[Summary], visited: list[Selection], task: str) -> Summary:
        summaries: Iterator[Summary] = self._results(summarise, partial(reduce, merge), visited, task)
        return reduce(merge, summaries)

    def converted(self, convert: Visit[Chunk], visited: list[Selection], task: str) -> DaskStore:
        """The work goes on behind the next pass, which also reports its failure."""
        visits = self._by_part(visited)
        lengths = [[self._length(part, each) for each in selections] for part, selections in visits.items()]
        futures = self._submitted(convert, list, visits)
        return DaskStore(self._cluster, [HeldPart(*each) for each in zip(futures, lengths, strict=True)])

    def __reduce__(self) -> NoReturn:
        raise ClusterError("A table that is on a cluster cannot be pickled. Save the result as JSON instead.")

    def _results(self, convert: Visit[Any], gather: _Gather, visited: list[Selection], task: str) -> Iterator[Any]:
        visits = self._by_part(visited)
        return track(self._cluster.results(self._submitted(convert, gather, visits)), task, len(visits))

    def _submitted(self, convert: Visit[Any], gather: _Gather, visits: _Visits) -> Iterator[Future[Any]]:
        if not visits:
            return
        # The functions travel once to each worker. Unlike scattered data, a task's result outlives a worker's death.
        functions = self._cluster.submit(partial(bytes, cloudpickle.dumps((convert, gather))))
        for part, selections in visits.items():
            yield self._cluster.submit(partial(_visit, selections), functions, self._parts[part].chunks)

    def _by_part(self, visited: list[Selection]) -> _Visits:
        visits: _Visits = defaultdict(list)
        for each in visited:
            part = bisect_right(self._first_chunks, each.index) - 1
            visits[part].append(replace(each, index=each.index - self._first_chunks[part]))
        return visits

    def _length(self, part: int, selection: Selection) -> int:
        return len(selection.positions(self._parts[part].lengths[selection.index]))


def _visit(selections: Sequence[Selection], functions: bytes, chunks: Sequence[Chunk]) -> Any:
    convert, gather = pickle.loads(functions)
    return gather(convert(each.of(chunks)) for each in selections)
