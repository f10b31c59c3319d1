"""Turn a command's sources into jobs, each with files of its own."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from reportgen.cli.batch.jobs import Job, Outcome
from reportgen.errors import ReportgenError, UsageError, did_you_mean
from reportgen.frozen import frozen
from reportgen.host.plugins import DatasetEntry, Host
from reportgen.writing import FORMATS, FolderFormat

INDEX = "index"
# After a dot, up to this many letters look like a file's suffix, and anything else like part of a folder's name.
_LONGEST_SUFFIX = 4


@frozen
class Plan:
    """A source that could not be found has its outcome already. `inputs` are never overwritten."""

    jobs: Sequence[Job | Outcome]
    inputs: Sequence[Path]
    folder: Path


def plan(
    host: Host,
    sources: Sequence[str],
    output: str,
    suffixes: Sequence[str],
    given: Mapping[str, Any],
    *,
    everything: bool,
) -> Plan:
    """With `everything`, all the plugins' datasets follow the `sources`."""
    seen: set[object] = set()
    named = _resolve(host, sources, seen)
    offered = [entry.dataset.name for entry in host.entries if everything and entry.dataset.name not in sources]
    found = named + _resolve(host, offered, seen)
    # Only now are the plugins among the sources loaded, whose formats may be wanted.
    folder, file = _destination(host, output, suffixes)
    if len(found) > 1 and file:
        raise UsageError(f"-o names one file, but there are {len(found)} reports. Give a folder.")
    tables = [entry.dataset.table for entry in found if isinstance(entry, DatasetEntry)]
    inputs = [*host.files, *(Path(table) for table in tables if isinstance(table, (str, PathLike)))]
    stems = {INDEX} if len(found) > 1 else set()
    jobs: list[Job | Outcome] = []
    for position, entry in enumerate(found):
        if isinstance(entry, Outcome):
            jobs.append(entry)
            continue
        stem = _claim_stem(entry.dataset.name, stems)
        in_folder = [folder / f"{stem}{suffix}" for suffix in suffixes or [".html"]]
        job = Job(
            name=entry.dataset.name,
            table=None if entry.plugin else Path(str(entry.dataset.table)),
            given=given,
            targets=[file] if file else in_folder,
            named_by_us=file is None,
            inputs=inputs,
            may_download=position < len(named),
        )
        jobs.append(job)
    return Plan(jobs, inputs, folder)


def _destination(host: Host, output: str, suffixes: Sequence[str]) -> tuple[Path, Path | None]:
    """The folder, and the one file if `output` names one."""
    ours = [suffix[1:] for suffix in FORMATS]
    if unknown := next((suffix[1:] for suffix in suffixes if not host.writer(suffix)), None):
        raise UsageError(f"There is no format {unknown!r}. {did_you_mean(unknown, ours)}")
    path = Path(output)
    name, writer = path.suffix.lower()[1:], host.writer(path.suffix) if path.suffix else None
    if (
        output.endswith(("/", "\\"))
        or (path.is_dir() and not isinstance(writer, FolderFormat))
        or not (writer or (name.isalpha() and len(name) <= _LONGEST_SUFFIX))
    ):
        return path, None
    if not writer:
        raise UsageError(f"-o: the suffix must be one of {', '.join(ours)}. For a folder, end the name with /.")
    if list(suffixes) not in ([], [f".{name}"]):
        asked = ", ".join(suffix[1:] for suffix in suffixes)
        raise UsageError(f"-o names one {name} file, but -f asks for {asked}. Give a folder.")
    return path.parent, path


def _resolve(host: Host, sources: Sequence[str], seen: set[object]) -> list[DatasetEntry | Outcome]:
    """Each dataset once, though several sources may stand for it. They are added to those `seen`."""
    found: list[DatasetEntry | Outcome] = []
    for source in dict.fromkeys(sources):
        try:
            entries = [entry for entry in host.resolve(source) if _identity(entry) not in seen]
        except ReportgenError as error:
            found.append(Outcome(source, errors=[str(error)]))
        else:
            seen.update(map(_identity, entries))
            found += entries
    return found


def _identity(entry: DatasetEntry) -> object:
    return entry.dataset.name if entry.plugin else entry.dataset.table


def _claim_stem(name: str, taken: set[str]) -> str:
    stem, copy = name, 1
    # Some file systems ignore case.
    while stem.casefold() in taken:
        copy += 1
        stem = f"{name}-{copy}"
    taken.add(stem.casefold())
    return stem
