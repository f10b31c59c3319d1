"""Work on two chunks, or two halves of some resamples, at once. NumPy and Polars release the interpreter lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Each thread holds a chunk, its copies and its summary, and a pass is soon bound by the speed of memory.
_THREADS = 2


def in_turn(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`. Unlike an executor's, it runs only a little ahead, so that outcomes do not pile up."""
    with ThreadPoolExecutor(_THREADS) as pool:
        # NumPy keeps its error settings in the context.
        started = (pool.submit(copy_context().run, work, item) for item in items)
        for future in taken_ahead(started, _THREADS):
            yield future.result()


def taken_ahead(items: Iterable[Item], count: int) -> Iterator[Item]:
    """The same items, each handed on only once `count` more have been taken. Taking a future starts its work."""
    waiting: deque[Item] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()
