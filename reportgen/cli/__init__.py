"""The `reportgen` command."""

import gc
import os
import signal
import sys

from reportgen.cli.commands import main

__all__ = ["main", "run"]


def run() -> None:
    """Run as a process of its own, with settings that would be rude inside someone else's."""
    # OpenBLAS's idle threads otherwise spin, on the core that the reader and the figures need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Nearly all objects made here live to the end, so frequent collections find nothing.
    gc.set_threshold(200_000, 50, 100)
    # Unwind on termination as on Ctrl-C, so that no draft file is left.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        main(prog_name="reportgen")
    finally:
        # The collection at exit would walk every object of every library.
        gc.freeze()
