"""The `reportgen` command."""

import gc
import os
import signal
import sys

from reportgen.cli.commands import main
from reportgen.cli.starting import reuse_freed_memory
from reportgen.processes import STOP_SIGNALS, interrupt_once

__all__ = ["main", "run"]


def run() -> None:
    """Run as a process of its own, with settings that would be rude inside someone else's."""
    # OpenBLAS's idle threads otherwise spin, on the core that the reader and the figures need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # No window is wanted, and the backend that Jupyter passes on may not be installed here.
    os.environ["MPLBACKEND"] = "agg"
    # Nearly all objects made here live to the end, so frequent collections find nothing.
    gc.set_threshold(700_000, 50, 100)
    reuse_freed_memory()
    _set_signals()
    _set_streams()
    try:
        # On Windows, click would replace a pattern such as --column "q*" with the names of files.
        main(prog_name="reportgen", windows_expand_args=False)
    finally:
        # The collection at exit would walk every object of every library.
        gc.freeze()


def _set_signals() -> None:
    for number in STOP_SIGNALS:
        # Unwind as on Ctrl-C, so that no draft file is left. Under nohup, a hang-up stays ignored.
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, interrupt_once)
    if sys.platform != "win32":
        # A parent that ignores this signal passes that on, and we could then not wait for our workers.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)


def _set_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # This also takes the closed stream's number, which a report would otherwise get.
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115, PTH123
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
