"""Build one report of a batch."""

from pathlib import Path

from reportgen.analysis.loading import can_be_reread
from reportgen.api import Analysis
from reportgen.cli.batch.jobs import Job, Outcome
from reportgen.cli.batch.summary import summarise
from reportgen.errors import NotDownloadedError, ReportgenError, message_of
from reportgen.host.dataset import Dataset
from reportgen.host.downloads import downloads
from reportgen.host.plugins import DatasetEntry, Host
from reportgen.writing import Format
from reportgen.writing.ownership import is_stamped, require_ours, require_same_table, stamp


def build(job: Job, host: Host) -> Outcome:
    """Write the job's files. Every failure but an interruption ends up in the outcome."""
    outcome = Outcome(job.source)
    try:
        with downloads(allowed=job.may_download):
            analysis = Analysis(_entry(job, host), host, job.given)
            outcome.warnings += analysis.warnings
            for target in job.targets:
                # Before any is written, so that a result and its reports stay those of one table.
                if job.named_by_us and target.suffix == ".json":
                    require_same_table(target, _place(job, analysis), analysis.findings.result.provenance.sha256)
            for target in job.targets:
                _write(analysis, target, job, host, outcome)
        if outcome.written:
            outcome.summary = summarise(analysis)
    except NotDownloadedError as error:
        outcome.skipped = str(error)
    except KeyboardInterrupt:
        raise
    # A panic in Polars is no Exception.
    except BaseException as error:
        outcome.errors.append(message_of(error))
    return outcome


def _entry(job: Job, host: Host) -> DatasetEntry:
    if job.table is not None:
        return DatasetEntry(Dataset(job.name, job.table))
    if (entry := host.named(job.name)) is None:
        raise ReportgenError(f"No plugin offers {job.name!r} any more.")
    return entry


def _place(job: Job, analysis: Analysis) -> str:
    """What stays the same when a table is edited. A pipe may bring any table, so only its contents can tell."""
    if job.table is None:
        return job.name
    return str(job.table.resolve()) if can_be_reread(job.table) else analysis.findings.result.provenance.sha256


def _write(analysis: Analysis, target: Path, job: Job, host: Host, outcome: Outcome) -> None:
    """One format's failure, such as a PDF without Pango, leaves the others."""
    writer = host.writer(target.suffix)
    is_ours = writer.is_ours if isinstance(writer, Format) else is_stamped
    try:
        if job.named_by_us:
            require_ours(target, job.inputs, is_ours)
        outcome.warnings += analysis.write(target, job.inputs)
        if is_ours is is_stamped:
            stamp(target)
        elif target.suffix.lower() == ".json":
            stamp(target, _place(job, analysis))
        outcome.written.append(target)
    except ReportgenError as error:
        if str(error) not in outcome.errors:
            outcome.errors.append(str(error))
