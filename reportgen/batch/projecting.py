"""Do the work of `reportgen project`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reportgen.analysis.placing import judged_rows, placement_of
from reportgen.analysis.projecting import read_new_rows
from reportgen.batch.fitted_table import refuse_fitted_table
from reportgen.errors import UsageError
from reportgen.host.plugins import Host
from reportgen.options import Options, last_part
from reportgen.reading.files import files_at
from reportgen.shell import readable
from reportgen.wording.words import plain_notes
from reportgen.writing.files import refuse_input, replacing
from reportgen.writing.ownership import require_ours, stamp
from reportgen.writing.scores import write_scores
from reportgen.writing.stored import read_earlier

_SCORES_FILE = Path("scores.csv")


@dataclass(frozen=True)
class Projected:
    """`withheld` says that a report names no row only because the saved result is anonymous."""

    file: Path
    rows: int
    flagged: int
    notes: Sequence[str]
    warnings: Sequence[str] = ()
    withheld: bool = False


def project_file(saved: Path, table: Path, output: Path | None, host: Host, given: Mapping[str, Any]) -> Projected:
    """`output` is a CSV file or a report. Without one, a name of our choosing is used."""
    inputs = [saved, table, *files_at(table), *(given[name] for name in ("metadata", "css") if name in given)]
    if given.get("anonymous") and (output or _SCORES_FILE).suffix.lower() == ".csv":
        raise UsageError(
            "--anonymous: a CSV file has each row's scores, which give its values back. "
            "Give -o an HTML, PDF or Word file for an anonymous report."
        )
    if output is None:
        output = _SCORES_FILE
        require_ours(output, inputs)
    earlier = read_earlier(saved)
    if output.suffix.lower() == ".csv":
        refuse_input(output, inputs)
        refuse_fitted_table(output, saved)
    rows = read_new_rows(earlier.projection, table, host, given)
    notes, suffix = plain_notes(rows.notes), output.suffix.lower()
    if suffix == ".csv":
        with replacing(output, inputs) as file:
            count, flagged = write_scores(judged_rows(earlier, rows), earlier.projection.columns, file)
        stamp(output)
        return Projected(output, count, flagged, notes)
    from reportgen.writing.placed import write_placement

    anonymous = given.get("anonymous", earlier.anonymous)
    placement = placement_of(earlier, rows, readable(last_part(table)), anonymous)
    with replacing(output, inputs) as file:
        warnings = write_placement(placement, Options(**given), suffix, file)
    withheld = anonymous and "anonymous" not in given
    return Projected(output, len(rows.table), placement.flagged, notes, warnings, withheld)
