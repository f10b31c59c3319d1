"""The hooks. docs/plugins.md is their reference."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import pluggy

if TYPE_CHECKING:
    from reportgen.api import Analysis
    from reportgen.host.dataset import Dataset, Section, Transform
    from reportgen.host.kind import Kind

Hook = Literal[
    "reportgen_datasets",
    "reportgen_reader",
    "reportgen_sections",
    "reportgen_kinds",
    "reportgen_transforms",
    "reportgen_writer",
]
HOOKS: tuple[Hook, ...] = get_args(Hook)

hookspec = pluggy.HookspecMarker("reportgen")
hookimpl = pluggy.HookimplMarker("reportgen")
"""Marks a plugin's function as the implementation of a hook. It takes pluggy's options, such as `tryfirst=True`."""


@hookspec
def reportgen_datasets() -> Iterable[Dataset] | Dataset | None:
    """Offer datasets, which users can then build by name.

    Return a `Dataset`, several, or None. Load no data here: every command calls this hook, some more than once.
    """


@hookspec(firstresult=True)
def reportgen_reader(suffix: str) -> Callable[[Path], Any] | None:
    """Offer to read files that end in `suffix`, which is in lower case and has its dot.

    Return None, or a function that takes the path and returns or yields DataFrames. The first offer is taken.
    """


@hookspec
def reportgen_sections(analysis: Analysis) -> Iterable[Section] | Section | None:
    """Add to the report of `analysis`, unless that report is anonymous.

    Return a `Section`, several, or None. Figures that are made here take the report's style.
    """


@hookspec
def reportgen_kinds() -> Iterable[Kind] | Kind | None:
    """Offer kinds of data, which users can then ask for with `--kind`. They are tried before the bundled ones."""


@hookspec
def reportgen_transforms() -> Iterable[Transform] | Transform | None:
    """Offer transforms, which users and kinds can then ask for with `--transform`."""


@hookspec(firstresult=True)
def reportgen_writer(suffix: str) -> Callable[[Analysis, Path], object] | None:
    """Offer to write files that end in `suffix`, which is in lower case and has its dot.

    Return None, or a function that writes an analysis to the path that it is given. The first offer is taken.
    """
