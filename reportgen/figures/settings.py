"""Use matplotlib inside someone else's program, and leave that program's settings as they are."""

import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

# matplotlib's caches of fonts and layouts are not safe across threads, so threads take turns at drawing.
_turn = threading.RLock()
_private: ContextVar[dict[str, Any] | None] = ContextVar("matplotlib_settings", default=None)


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
def private_settings(settings: Mapping[str, Any]) -> Iterator[None]:
    """Within the block, this thread's `rcParams` are matplotlib's defaults with `settings` on top.

    `rc_context` would restyle the figures of every other thread too, and undo their changes when it ends.
    """
    import matplotlib

    with _turn:
        usual = type(matplotlib.rcParams)
        token = _private.set(_defaults() | dict(matplotlib.RcParams(settings)))
        matplotlib.rcParams.__class__ = _per_thread_class()
        try:
            yield
        finally:
            matplotlib.rcParams.__class__ = usual
            _private.reset(token)


@cache
def _defaults() -> dict[str, Any]:
    import matplotlib

    return {key: value for key, value in dict.items(matplotlib.rcParamsDefault) if key != "backend"}


@cache
def _per_thread_class() -> Any:
    """Every read and write of a setting passes through these three methods of RcParams."""
    import matplotlib

    def store(params: Any, key: str) -> Any:
        private = _private.get()
        # Copies of rcParams have this class too, and keep their own values.
        if private is not None and params is matplotlib.rcParams and key in private:
            return private
        return params

    class PerThread(matplotlib.RcParams):
        def _get(self, key: str) -> Any:
            return dict.__getitem__(store(self, key), key)

        def _set(self, key: str, value: Any) -> None:
            dict.__setitem__(store(self, key), key, value)

        def _update_raw(self, other_params: Any) -> None:
            for key, value in dict.items(other_params):
                self._set(key, value)

    return PerThread
