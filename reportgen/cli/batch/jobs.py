"""What is to be built, and what became of it. These values pass between processes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reportgen.writing import FORMATS


@dataclass(frozen=True, kw_only=True)
class Job:
    """One report. `table` is the user's own file, or None for a plugin's dataset, which is found by its `name`.

    `named_by_us` is false where the user gave the target's name with -o. `inputs` are those of the whole batch.
    """

    name: str
    table: Path | None
    given: Mapping[str, Any]
    targets: Sequence[Path]
    named_by_us: bool
    inputs: Sequence[Path]
    may_download: bool

    @property
    def source(self) -> str:
        return self.name if self.table is None else str(self.table)


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A report in a few plain sentences, for the terminal and the index.

    The index has the `title` and the `own_outline`, which are in the report's `language`, as its option gives it.
    """

    language: str | Path
    title: str
    own_outline: str
    outline: str
    notes: Sequence[str]
    doubts: Sequence[str]


@dataclass
class Outcome:
    """What became of one source."""

    name: str
    summary: Summary | None = None
    written: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    skipped: str = ""

    @property
    def report(self) -> Path:
        """The written file to show first."""
        return min(self.written, key=place_of_format)


def place_of_format(file: str | Path) -> int:
    """The handiest for a reader come first, and a plugin's last."""
    suffix = Path(file).suffix.lower()
    return list(FORMATS).index(suffix) if suffix in FORMATS else len(FORMATS)
