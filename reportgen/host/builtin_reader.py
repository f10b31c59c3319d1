"""The built-in readers, offered through the same hook as anyone's."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from reportgen.host.hookspecs import hookimpl


@dataclass(frozen=True)
class DataFile:
    """A file for the built-in readers, which need the reading options before they can open it."""

    path: Path


@hookimpl(trylast=True)
def reportgen_reader() -> Callable[[Path], DataFile]:
    """Accept any suffix: the content decides the format, so a misnamed file is still read."""
    return DataFile
