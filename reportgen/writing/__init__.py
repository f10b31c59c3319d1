"""One writer per suffix. Each is a module with `write(document, file)`, which returns its messages for the user."""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from reportgen.errors import UsageError


class Writer(NamedTuple):
    """The module is imported on first use, since some take longer to load than a report takes to build."""

    module: str
    has_figures: bool


WRITERS = {
    "html": Writer("html", has_figures=True),
    "pdf": Writer("pdf", has_figures=True),
    "docx": Writer("word", has_figures=True),
    "json": Writer("stored", has_figures=False),
    "xlsx": Writer("workbook", has_figures=False),
}


def writer_for(path: Path) -> ModuleType:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in WRITERS:
        raise UsageError(f"{path}: the suffix must be one of {', '.join('.' + each for each in WRITERS)}.")
    return import_module(f"reportgen.writing.{WRITERS[suffix].module}")
