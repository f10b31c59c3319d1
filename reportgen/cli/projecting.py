"""Do the work of `reportgen project`."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from reportgen.errors import ReportgenError, UsageError
from reportgen.frozen import frozen
from reportgen.host.plugins import Host
from reportgen.later.new_row_checks import judged_rows, placement_of
from reportgen.later.projecting import read_new_rows
from reportgen.options import Options, last_part
from reportgen.reading.files import files_at
from reportgen.reading.hashing import hash_files
from reportgen.shell import readable
from reportgen.wording.words import plain_notes
from reportgen.writing import FORMATS
from reportgen.writing.files import refuse_input, replacing
from reportgen.writing.ownership import is_stamped, require_ours, stamp
from reportgen.writing.scores import write_scores
from reportgen.writing.stored import opened, read_earlier

_SCORES_FILE = Path("scores.csv")


@frozen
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
    suffix = (output or _SCORES_FILE).suffix.lower()
    if given.get("anonymous") and suffix == ".csv":
        raise UsageError(
            "--anonymous: a CSV file has each row's scores, which give its values back. "
            "Give -o an HTML, PDF or Word file for an anonymous report."
        )
    if output is None:
        output = _SCORES_FILE
        require_ours(output, inputs, is_stamped)
    earlier = read_earlier(saved)
    if suffix == ".csv":
        refuse_input(output, inputs)
        refuse_fitted_table(output, saved)
    rows = read_new_rows(earlier.projection, table, host, given)
    notes = plain_notes(rows.notes)
    if suffix == ".csv":
        with replacing(output, inputs) as file:
            count, flagged = write_scores(judged_rows(earlier, rows), earlier.projection.columns, file)
        stamp(output)
        return Projected(output, count, flagged, notes)
    from reportgen.writing.placed import PlacedPage

    anonymous = given.get("anonymous", earlier.anonymous)
    placement = placement_of(earlier, rows, readable(last_part(table)), anonymous)
    with replacing(output, inputs) as file:
        warnings = FORMATS[suffix].write(PlacedPage(placement, Options(**given)), file)
    withheld = anonymous and "anonymous" not in given
    return Projected(output, len(rows.table), placement.flagged, notes, warnings, withheld)


# Room for title rows and a wide heading.
_HEAD_BYTES = 1 << 20
_SCORES_HEADING = re.compile(rb"(?:label|row),.*,T2,Q,")


def refuse_fitted_table(target: Path, saved: Path) -> None:
    """Raise if `target` is the table from which `saved` was built, lies in its folder, or has its columns."""
    with opened(saved) as result:
        name, sha256 = result["provenance"]["file"], result["provenance"]["sha256"]
        measurements = result["projection"]["recipe"]["measurements"]
    # What cannot be read here fails, or not, when it is written.
    with suppress(OSError):
        for folder in target.resolve().parents:
            if name and folder.name == name and hash_files(files_at(folder)) == sha256:
                raise ReportgenError(
                    f"{target} would become a part of the table that was fitted. Choose another place with -o."
                )
        if target.is_file() and _holds_data(target, name, sha256, measurements):
            raise ReportgenError(
                f"{target} holds the table that was fitted, or one like it, and will not be overwritten. "
                "Choose another place with -o."
            )


def _holds_data(path: Path, fitted_name: str, sha256: str, measurements: Sequence[str]) -> bool:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not _SCORES_HEADING.match(head):
        cells = {cell.strip('"\ufeff ') for cell in re.split(r"[,;|\t\r\n]", head.decode(errors="replace"))}
        if path.name == fitted_name or (measurements and cells.issuperset(measurements)):
            return True
    return hash_files([path]) == sha256
