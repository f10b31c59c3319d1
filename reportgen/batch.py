"""Build several reports in one run, so that one failure stops none of the others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

from reportgen.api import Analysis
from reportgen.errors import NotDownloadedError, ReportgenError, UsageError, unforeseen
from reportgen.findings.account import Account
from reportgen.host.downloads import downloads
from reportgen.host.plugins import DatasetEntry, Host
from reportgen.writing.files import replacing
from reportgen.writing.templating import environment

INDEX = "index"


@dataclass(frozen=True)
class Summary:
    title: str
    rows: int
    variables: int
    recommended: int
    share: float
    account: Account
    gaps: int


@dataclass
class Outcome:
    """What became of one source."""

    name: str
    summary: Summary | None = None
    written: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    skipped: str = ""


@dataclass(frozen=True)
class Destination:
    """A folder and the formats to write in it, or one `file`."""

    folder: Path
    formats: Sequence[str]
    file: Path | None = None


class Batch:
    def __init__(self, host: Host, sources: Sequence[str], everything: bool, destination: Destination) -> None:
        self._host, self._destination = host, destination
        self._named: list[DatasetEntry | Outcome] = []
        self._others: list[DatasetEntry | Outcome] = []
        offered = dict.fromkeys(entry.dataset.name for entry in host.entries) if everything else {}
        for source in dict.fromkeys([*sources, *offered]):
            queue = self._named if source in sources else self._others
            try:
                queue += [entry for entry in host.resolve(source) if entry not in self._named]
            except ReportgenError as error:
                queue.append(Outcome(source, errors=[str(error)]))
        jobs = [*self._named, *self._others]
        self.several = len(jobs) > 1
        if self.several and destination.file:
            raise UsageError(f"-o names one file, but there are {len(jobs)} reports. Give a folder.")
        tables = [job.dataset.table for job in jobs if isinstance(job, DatasetEntry)]
        self._inputs = [*host.files, *(Path(table) for table in tables if isinstance(table, (str, PathLike)))]
        self._stems = {INDEX} if self.several else set()

    def run(self, given: Mapping[str, Any]) -> Iterator[Outcome]:
        for queue in (self._named, self._others):
            for job in queue:
                # Only a dataset that was asked for by name may be downloaded.
                with downloads(allowed=queue is self._named):
                    outcome = job if isinstance(job, Outcome) else self._build(job, given)
                yield outcome

    def write_index(self, outcomes: Sequence[Outcome]) -> Path:
        target = self._destination.folder / f"{INDEX}.html"
        page = environment().get_template("index.html.j2").render(outcomes=outcomes, link=lambda path: quote(path.name))
        with replacing(target, self._inputs) as file:
            file.write(page.encode())
        return target

    def _build(self, entry: DatasetEntry, given: Mapping[str, Any]) -> Outcome:
        dataset = entry.dataset
        outcome = Outcome(dataset.name if entry.plugin else str(dataset.table))
        try:
            analysis = Analysis(entry, self._host, given)
            for target in self._targets(dataset.name):
                try:
                    outcome.warnings += analysis.write(target, self._inputs)
                    outcome.written.append(target)
                except ReportgenError as error:
                    outcome.errors += [str(error)] * (str(error) not in outcome.errors)
            if outcome.written:
                outcome.summary = _summarise(analysis)
        except NotDownloadedError as error:
            outcome.skipped = str(error)
        except ReportgenError as error:
            outcome.errors.append(str(error))
        except Exception as error:
            outcome.errors.append(unforeseen(error))
        return outcome

    def _targets(self, name: str) -> list[Path]:
        if self._destination.file:
            return [self._destination.file]
        # Some file systems ignore case.
        candidates = (name if copy == 1 else f"{name}-{copy}" for copy in count(1))
        stem = next(stem for stem in candidates if stem.casefold() not in self._stems)
        self._stems.add(stem.casefold())
        return [self._destination.folder / f"{stem}.{kind}" for kind in self._destination.formats]


def _summarise(analysis: Analysis) -> Summary:
    report = analysis.findings
    share = float(analysis.explained[: analysis.recommended].sum())
    gaps = report.gaps.cells if report.gaps else 0
    return Summary(
        report.title or report.name, report.rows, report.variables, report.recommended, share, report.account, gaps
    )
