"""Draw figures, on the second core where that is safe.

Importing matplotlib takes as long as analysing a small table. The command line therefore forks a helper at its
start, which imports it meanwhile, and draws while the templates compile. The helper ends with the command.
"""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from reportgen.figures.specs import Drawing, Spec

_helper: ContextVar[Connection | None] = ContextVar("figure_helper", default=None)


def draw_all(specs: Mapping[str, Spec]) -> dict[str, Drawing]:
    from reportgen.figures.specs import Drawing
    from reportgen.figures.theme import export, themed

    drawings = {}
    for name, spec in specs.items():
        with themed(name):
            sheet, placed = import_module(f"reportgen.figures.{spec.module}").draw(spec)
            drawings[name] = Drawing(
                export(sheet.figure, name, sheet.dpi), sheet.width, sheet.height, sum(placed), len(placed)
            )
    return drawings


def draw_figures(specs: Mapping[str, Spec], meanwhile: Callable[[], object]) -> dict[str, Drawing]:
    """Draw the figures and call `meanwhile`, at the same time if there is a helper."""
    drawings: dict[str, Drawing] | None = None
    if helper := _helper.get():
        with suppress(OSError):
            helper.send(specs)
    try:
        meanwhile()
    finally:
        if helper:
            with suppress(OSError, EOFError):
                drawings = helper.recv()
    # If the helper failed, drawing here either works or raises where the error can be seen.
    return draw_all(specs) if drawings is None else drawings


@contextmanager
def helper_process(wanted: bool) -> Iterator[None]:
    """Forking is safe only on Linux, and only before any library has started threads."""
    if not wanted or sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2 or "numpy" in sys.modules:
        yield
        return
    from multiprocessing.connection import Pipe

    ours, theirs = Pipe()
    if not (child := os.fork()):
        ours.close()
        _serve(theirs)
    theirs.close()
    token = _helper.set(ours)
    try:
        yield
    finally:
        _helper.reset(token)
        ours.close()
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _serve(connection: Connection) -> None:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        import_module("reportgen.figures.panel").warm_up()
        while True:
            connection.send(draw_all(connection.recv()))
    finally:
        os._exit(0)
