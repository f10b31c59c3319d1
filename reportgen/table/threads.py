"""Work on two chunks at once. NumPy and Polars release the interpreter lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Each thread holds a chunk, its copies and its summary, and a pass is soon bound by the speed of memory.
_THREADS = 2


def in_turn(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`. Unlike an executor's, it runs only a little ahead, so that outcomes do not pile up."""
    with ThreadPoolExecutor(_THREADS) as pool:
        coming: deque[Future[Outcome]] = deque()
        for item in items:
            # NumPy keeps its error settings in the context.
            coming.append(pool.submit(copy_context().run, work, item))
            if len(coming) > _THREADS:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
