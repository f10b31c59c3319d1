"""The three hooks. docs/plugins.md is their reference."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from reportgen.api import Analysis
    from reportgen.host.dataset import Dataset, Section

hookspec = pluggy.HookspecMarker("reportgen")
hookimpl = pluggy.HookimplMarker("reportgen")


@hookspec
def reportgen_datasets() -> Iterable[Dataset] | Dataset | None:
    """DatasetEntry datasets. Load no data here: `reportgen list` calls this hook."""


@hookspec
def reportgen_reader(suffix: str) -> Callable[[Path], Any] | None:
    """DatasetEntry a function that reads files ending in `suffix` (lower case, with its dot) into a DataFrame."""


@hookspec
def reportgen_sections(analysis: Analysis) -> Iterable[Section] | Section | None:
    """Add sections to the report of `analysis`."""
