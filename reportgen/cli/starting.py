"""Spare a command the imports and the calls to the kernel that it does not need."""

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

# SciPy's import fetches every attribute of NumPy, which would load these: a tenth of a small build's time.
_UNUSED_IN_NUMPY = ("f2py", "testing")
# Parameters of glibc's mallopt: how much freed memory is kept, the size from which a block is mapped by itself, and
# the number of pools for threads.
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8
_KEPT_BYTES, _LARGEST_REUSED = 128 << 20, 32 << 20


def reuse_freed_memory() -> None:
    """Linux otherwise takes back each large array, and has to clear its pages again for the next."""
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_TRIM_THRESHOLD, _KEPT_BYTES)
            mallopt(_MMAP_THRESHOLD, _LARGEST_REUSED)
            mallopt(_ARENA_MAX, 1)


def defer_unused_imports() -> None:
    """They still load if anything uses them. This imports NumPy, so it must come after the helper's fork."""
    import numpy

    for name in _UNUSED_IN_NUMPY:
        if f"numpy.{name}" not in sys.modules and (spec := find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)
