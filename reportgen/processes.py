"""Second processes, which run functions for the command line, and the check for a fork that Polars cannot survive."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.errors import ReportgenError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# The signals that ask a command to stop. Windows has no SIGHUP.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]

_process_with_polars: int | None = None


class WorkerError(Exception):
    """A worker died, or its function raised. The message says which."""


def claim_polars() -> None:
    """Call before using Polars, which would wait for ever in a forked child for threads that were not copied."""
    global _process_with_polars
    if _process_with_polars not in (None, os.getpid()):
        raise ReportgenError(
            "This process was forked from one that had already read a table, and Polars would hang in it. Use threads, "
            'or start the workers afresh: multiprocessing.get_context("spawn").Pool(), or '
            'ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")).'
        )
    _process_with_polars = os.getpid()


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def use_one_thread() -> None:
    """Have the linear algebra libraries start no threads. This must come before NumPy is imported."""
    os.environ.update(dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"))


def can_fork() -> bool:
    """Forking is safe only on Linux, and only before we or a numerical library have started a thread."""
    return sys.platform == "linux" and threading.active_count() == 1 and not {"numpy", "polars"} & sys.modules.keys()


def is_threadless() -> bool:
    """Whether this process could fork, whatever it has imported. Only Linux shows the threads that libraries start."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").iterdir())) == 1


class Worker:
    """A process that calls `prepare` at once, and then one function at a time.

    ProcessPoolExecutor would start threads in this process, could not be stopped in mid-task, and fails every
    waiting task when one worker dies.
    """

    def __init__(self, prepare: Callable[[], object], threadless: bool = False) -> None:
        """`threadless` vouches that this process has started no thread, whatever it has imported."""
        import multiprocessing

        context: Any = multiprocessing.get_context("fork" if threadless or can_fork() else "spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, self._connection, prepare))
        with _stop_signals_held():
            self._process.start()
        theirs.close()

    def submit(self, function: Callable[..., object], *arguments: object) -> None:
        # If the worker has gone, `result` says why.
        with suppress(OSError):
            self._connection.send((function, arguments))

    def has_answer(self, seconds: float) -> bool:
        """Wait for so long at most until `result` would not block."""
        return bool(self._connection.poll(seconds))

    def result(self) -> Any:
        """Wait for what the submitted function returns."""
        try:
            answer = self._connection.recv()
        except (OSError, EOFError):
            self._process.join()
            raise WorkerError(_ending(self._process.exitcode)) from None
        if isinstance(answer, WorkerError):
            raise answer
        return answer

    @staticmethod
    def finished(workers: Iterable[Worker]) -> list[Worker]:
        """Wait until `result` would not block for at least one of the workers, and return those."""
        from multiprocessing.connection import wait

        by_connection = {worker._connection: worker for worker in workers}
        return [by_connection[connection] for connection in wait(list(by_connection))]

    def stop(self) -> None:
        self._connection.close()
        self._process.terminate()
        self._process.join()


@contextmanager
def unwinding_when_stopped() -> Iterator[None]:
    """In a worker: let `Worker.stop` raise KeyboardInterrupt within the block, so that its drafts are removed."""
    usual = signal.signal(signal.SIGTERM, interrupt_once)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def interrupt_once(number: int, frame: object) -> None:
    """A handler for a signal that may come twice, where the second would cut the cleaning up short."""
    signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _serve(connection: Connection, parents_end: Connection, prepare: Callable[[], object]) -> None:
    # With this copy closed, the pipe ends when the parent does.
    parents_end.close()
    # A terminal signals the whole group. The parent answers for it, by stopping its workers.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    try:
        prepare()
        while True:
            function, arguments = connection.recv()
            # A fresh context, so that a fork does not use its parent's workers.
            connection.send(Context().run(function, *arguments))
    except BaseException as error:
        # If the parent has closed its end, it wants no more answers.
        with suppress(OSError):
            connection.send(WorkerError(f"{type(error).__name__}: {error}"))


@contextmanager
def _stop_signals_held() -> Iterator[None]:
    """A new process must not act on a signal while it still has its parent's handlers."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _ending(exit_code: int | None) -> str:
    if exit_code is not None and exit_code < 0:
        return f"it was ended by {signal.Signals(-exit_code).name}"
    return f"it ended with status {exit_code}"
