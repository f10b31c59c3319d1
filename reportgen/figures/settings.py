"""Use matplotlib inside someone else's program, and leave that program's settings as they are."""

import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

# All threads share matplotlib's settings and its caches of fonts and layouts, so they take turns at drawing.
_turn = threading.RLock()


def import_matplotlib() -> None:
    """Import it even if MPLBACKEND names a backend that is not installed, as Jupyter's may not be. We use none."""
    with _turn:
        if "matplotlib" in sys.modules or not (backend := os.environ.pop("MPLBACKEND", None)):
            return
        try:
            import matplotlib
        finally:
            os.environ["MPLBACKEND"] = backend
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend


@contextmanager
def drawing_with(settings: Mapping[Any, Any]) -> Iterator[None]:
    """Within the block, `rcParams` are matplotlib's defaults with `settings` on top. Other threads see them too."""
    import matplotlib

    # `rc_context` would not put the backend back.
    defaults: dict[Any, Any] = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with _turn, matplotlib.rc_context({**defaults, **settings}):
        yield
