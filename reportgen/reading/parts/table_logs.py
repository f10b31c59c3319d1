"""Some systems keep replaced and uncommitted files beside the live ones, and only a log says which count."""

import json
from collections.abc import Sequence
from pathlib import Path

from reportgen.errors import ReportgenError, quoted
from reportgen.shell import readable

# Each lies at the top of its table.
_LOGS = {
    "_delta_log": "a Delta Lake",
    ".hoodie": "a Hudi",
    "metadata/*.metadata.json*": "an Iceberg",
    "_spark_metadata": "a Spark streaming",
}
_WAY_OUT = "Export the table as plain Parquet, to a new folder."


def refuse_logged_table(folder: Path) -> None:
    for pattern, system in _LOGS.items():
        if any(folder.glob(pattern)):
            raise ReportgenError(
                f"{readable(str(folder))} is {system} table, whose files may hold deleted or uncommitted rows. "
                + _WAY_OUT
            )


def refuse_uncommitted(folder: Path, names: Sequence[str], parts: Sequence[str]) -> None:
    """Spark on Databricks lists, in each folder, the files that every job added and removed."""
    if not any(name.startswith(("_started_", "_committed_")) for name in names):
        return
    added, removed = set(), set()
    for log in (folder / name for name in names if name.startswith("_committed_")):
        try:
            commit = json.loads(log.read_bytes())
            added.update(commit["added"])
            removed.update(commit["removed"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise ReportgenError(
                f"{readable(str(log))}, which says which of Spark's files count, cannot be read. {_WAY_OUT}"
            ) from error
    if dead := set(parts) - (added - removed):
        raise ReportgenError(
            f"By Spark's log in {readable(str(folder))}, {quoted(min(dead))} was replaced or never committed. "
            + _WAY_OUT
        )
