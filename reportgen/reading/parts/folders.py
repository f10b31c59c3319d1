"""Find the files in a folder that are the parts of one table, and the keys that their folders' names give."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from reportgen import limits
from reportgen.errors import ReportgenError, listed
from reportgen.frozen import frozen
from reportgen.reading.parts.table_logs import refuse_logged_table, refuse_uncommitted
from reportgen.shell import readable

_PACKED = r"(?:\.(?:gz|gzip|bz2|xz|zip|zst|zstd|snappy))?$"
_TABLE_SUFFIX = re.compile(rf"(?i)\.(?:parquet|parq|pq|csv|tsv){_PACKED}")
# How Hive, Hadoop, Spark and Dask name their parts when they give them no such suffix.
_PART_NAME = re.compile(rf"(?:\d{{6}}_\d+(?:_copy_\d+)?|part-(?:[mr]-)?\d+[^.]*(?:\.c\d+)?|\d+\.part){_PACKED}")
# `split` names its parts anyhow. Such files count only if they are Parquet, or where no other is a table.
_POSSIBLE_PART = re.compile(rf"(?i)(?!readme|licen[cs]e)[^.]+(?:\.(?:txt|tab|dat))?{_PACKED}")
_HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"


@frozen
class PartFile:
    """`name` is the path within the folder. A folder such as `year=2024` gives one of the `keys`; None is a gap."""

    path: Path
    name: str
    keys: Mapping[str, str | None]


@frozen
class Folder:
    """`other_files` counts those that are neither parts nor markers."""

    parts: Sequence[PartFile]
    other_files: int


def list_folder(folder: Path) -> Folder:
    """The parts come in the order of their names, with 9 before 10."""
    files = sorted(_files_in(folder), key=_natural_order)
    tables = [path for path in files if _is_named_as_part(path.name) or _is_bare_parquet(path)]
    tables = tables or [path for path in files if _POSSIBLE_PART.match(path.name)]
    if not tables:
        raise ReportgenError("The folder holds no Parquet or CSV file. Name the file that has the table.")
    parts = [_part_file(path, path.relative_to(folder)) for path in tables]
    _refuse_copies(parts)
    return Folder(parts, len(files) - len(parts))


def _files_in(folder: Path) -> Iterator[Path]:
    """A part that cannot be seen would be rows lost without a word, so that stops the search."""

    def refuse(error: OSError) -> None:
        raise ReportgenError(f"{readable(str(error.filename))} cannot be read: {error.strerror}.") from error

    seen, visited = 0, set()
    without_log: set[Path] = set()
    for root, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        # A link may lead back to a folder that has been listed.
        if (location := Path(root).resolve()) in visited:
            folders.clear()
            continue
        visited.add(location)
        for above in sorted({location, *location.parents} - without_log):
            refuse_logged_table(above)
            without_log.add(above)
        folders[:] = sorted(name for name in folders if "=" in name or not _is_marker(name))
        seen += len(names)
        limits.check(seen, limits.PARTS, "files or more in the folder", "Name the folder that holds the table alone.")
        files = [name for name in names if not _is_marker(name)]
        refuse_uncommitted(Path(root), names, [name for name in files if _is_named_as_part(name)])
        yield from (Path(root, name) for name in files)


def _is_named_as_part(name: str) -> bool:
    return bool(_TABLE_SUFFIX.search(name) or _PART_NAME.match(name))


def _is_bare_parquet(path: Path) -> bool:
    if path.suffix or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _is_marker(name: str) -> bool:
    """Such as _SUCCESS, _temporary, a checksum, or the lock file of an open spreadsheet."""
    return name.startswith(("_", ".", "~$")) or name.endswith("$folder$")


def _natural_order(path: Path) -> list[list[str | int]]:
    return [[int(run) if run.isdecimal() else run for run in re.split(r"(\d+)", step)] for step in path.parts]


def _part_file(path: Path, within: Path) -> PartFile:
    pairs = (readable(step).split("=", 1) for step in within.parent.parts if "=" in step[1:])
    keys = {unquote(key): None if value in ("", _HIVE_NULL) else unquote(value) for key, value in pairs}
    return PartFile(path, readable(within.as_posix()), keys)


def _refuse_copies(parts: Sequence[PartFile]) -> None:
    first_of: dict[str, str] = {}
    for part in parts:
        if (first := first_of.setdefault(_TABLE_SUFFIX.sub("", part.name), part.name)) != part.name:
            raise ReportgenError(
                f"{listed([first, part.name])} look like the same rows in two formats, which would count twice. "
                "Move one of them out of the folder."
            )
