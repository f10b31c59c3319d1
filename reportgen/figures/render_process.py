"""A second process for one command, which draws its figures and lays out its PDF.

Importing matplotlib and WeasyPrint takes as long as analysing a small table. The command line therefore starts the
helper first of all, and it imports them meanwhile. It ends with the command.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from reportgen.processes import Worker, WorkerError, can_fork, usable_cores, use_one_thread

_helper: ContextVar[Worker | None] = ContextVar("helper", default=None)


@contextmanager
def started(warm_ups: Sequence[Callable[[], object]]) -> Iterator[None]:
    """Within the block, `run` uses a helper, if there is work and a core for it and it can start at once."""
    if not warm_ups or usable_cores() == 1 or not can_fork():
        yield
        return

    def prepare() -> None:
        # The main process has the other core, and without threads the helper can fork in its turn.
        use_one_thread()
        for warm_up in warm_ups:
            warm_up()

    helper = Worker(prepare)
    token = _helper.set(helper)
    try:
        yield
    finally:
        _helper.reset(token)
        helper.stop()


def run(function: Callable[..., object], *arguments: object, meanwhile: Callable[[], object] = lambda: None) -> Any:
    """What the function returns in the helper, or None if the caller must do the work. Either way, call `meanwhile`."""
    helper = _helper.get()
    if helper is None:
        meanwhile()
        return None
    helper.submit(function, *arguments)
    try:
        meanwhile()
    except Exception:
        # An answer left in the pipe would be taken for that of the next call.
        _answer_of(helper)
        raise
    return _answer_of(helper)


def _answer_of(helper: Worker) -> Any:
    try:
        return helper.result()
    except WorkerError as error:
        _helper.set(None)
        logging.getLogger("reportgen").warning("Warning: The helper process failed (%s). Going on without it.", error)
        return None
