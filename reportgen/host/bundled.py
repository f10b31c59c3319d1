"""Our readers, transforms and writers, offered through the same hooks as anyone's. Each loads when it is asked for."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from reportgen.frozen import frozen
from reportgen.host.dataset import BundledTransform
from reportgen.host.hookspecs import hookimpl


@frozen
class DataFile:
    """A file for the built-in readers, which need the reading options before they can open it."""

    path: Path


@hookimpl(trylast=True)
def reportgen_reader() -> Callable[[Path], DataFile]:
    """Accept any suffix: the content decides the format, so a misnamed file is still read."""
    return DataFile


@hookimpl(trylast=True)
def reportgen_kinds() -> Any:
    return [import_module(f"reportgen.kinds.{name}").KIND for name in import_module("reportgen.kinds").TRIED]


@hookimpl(trylast=True)
def reportgen_transforms() -> list[BundledTransform]:
    return [BundledTransform(step.name, step) for step in import_module("reportgen.preparing.steps").TRANSFORMS]


@hookimpl(trylast=True)
def reportgen_writer(suffix: str) -> Any:
    return import_module("reportgen.writing").FORMATS.get(suffix)
