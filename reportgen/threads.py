"""Work on two chunks or two halves of a stack at once. NumPy and Polars release the interpreter lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cached_property
from threading import RLock
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from reportgen.arrays import Floats

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Each thread holds a chunk, its copies and its summary, and a pass is soon bound by the speed of memory.
_THREADS = 2
# A thread takes as long to start as a smaller stack of matrices takes to decompose.
_WORTH_SPLITTING = 20_000


class _Cores:
    """Two threads that each set all cores to multiply matrices take longer than one would."""

    def __init__(self) -> None:
        self._lock, self._sharers, self._limit = RLock(), 0, ExitStack()

    @cached_property
    def _libraries(self) -> ThreadpoolController:
        return ThreadpoolController().select(user_api="blas")

    @contextmanager
    def shared(self) -> Iterator[None]:
        """The limit holds for the whole process, so the first block to begin sets it and the last to end lifts it."""
        with self._lock:
            if not self._sharers:
                threads = min((each["num_threads"] for each in self._libraries.info()), default=1)
                self._limit.enter_context(self._libraries.limit(limits=max(threads // _THREADS, 1)))
            self._sharers += 1
        try:
            yield
        finally:
            with self._lock:
                self._sharers -= 1
                if not self._sharers:
                    self._limit.close()


_cores = _Cores()


def in_turn(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`. Unlike an executor's, it runs only a little ahead, so that outcomes do not pile up."""
    with _cores.shared(), ThreadPoolExecutor(_THREADS) as pool:
        # NumPy keeps its error settings in the context.
        started = (pool.submit(copy_context().run, work, item) for item in items)
        for future in taken_ahead(started, _THREADS):
            yield future.result()


def in_halves(work: Callable[[Floats], Floats], stack: Floats) -> Floats:
    """The same as `work(stack)`, for work that treats each entry along the first axis by itself."""
    if stack.size < _WORTH_SPLITTING or len(stack) < _THREADS:
        return work(stack)
    first, second = np.array_split(stack, _THREADS)
    with beside(lambda: work(second)) as other:
        return np.concatenate([work(first), other.result()])


@contextmanager
def beside(work: Callable[[], Outcome]) -> Iterator[Future[Outcome]]:
    """Do the work on a second thread while the block runs. The block ends only when the work has."""
    with _cores.shared(), ThreadPoolExecutor(1) as pool:
        yield pool.submit(copy_context().run, work)


def taken_ahead(items: Iterable[Item], count: int) -> Iterator[Item]:
    """The same items, each handed on only once `count` more have been taken. Taking a future starts its work."""
    waiting: deque[Item] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()
