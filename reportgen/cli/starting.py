"""Spare a command the imports that it will not use."""

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

# SciPy's import fetches every attribute of NumPy, which would load these: a tenth of a small build's time.
_UNUSED_IN_NUMPY = ("f2py", "testing")


def defer_unused_imports() -> None:
    """They still load if anything uses them. This imports NumPy, so it must come after the helper's fork."""
    import numpy

    for name in _UNUSED_IN_NUMPY:
        if f"numpy.{name}" not in sys.modules and (spec := find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)
