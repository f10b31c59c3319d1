"""Keep projected scores from taking the place of the data, which a result knows only by name, hash and columns."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.reading.files import files_at
from reportgen.reading.hashing import hash_files
from reportgen.writing.stored import opened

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
