"""Write files whole or not at all."""

import os
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from reportgen.errors import ReportgenError
from reportgen.shell import STANDARD_INPUT

_STANDARD_INPUT_NUMBER = 0
_OWNER_ONLY = 0o600
# The umask narrows this, as for any new file.
_USUAL_MODE = 0o666


@contextmanager
def replacing(target: Path, inputs: Iterable[Path] = ()) -> Iterator[IO[bytes]]:
    """A file that takes the place of `target` only if the block ends well, and never that of one of the `inputs`."""
    # A plugin's library may go by the suffix.
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp{target.suffix}")
    try:
        earlier = target.stat() if target.exists() else None
        refuse_input(target, inputs)
        if earlier and not stat.S_ISREG(earlier.st_mode):
            raise ReportgenError(f"Cannot write {target}: it is not a regular file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        # A report that was made private stays private, also while it is being written.
        mode = _OWNER_ONLY if earlier else _USUAL_MODE
        with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
            yield file
        if earlier:
            _copy_access(earlier, draft)
        draft.replace(target)
    except OSError as error:
        raise ReportgenError(f"Cannot write {target}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def refuse_input(target: Path, inputs: Iterable[Path]) -> None:
    for source in inputs:
        # Every CSV file in a folder that was read is one of its parts.
        if target.suffix.lower() == ".csv" and source.is_dir() and source.resolve() in target.resolve().parents:
            raise ReportgenError(
                f"{target} would be a part of the folder {source}, which is an input. Choose another place with -o."
            )
        # One that cannot be found is not the target.
        with suppress(OSError):
            status = os.fstat(_STANDARD_INPUT_NUMBER) if str(source) == STANDARD_INPUT else source.stat()
            if os.path.samestat(status, target.stat()):
                raise ReportgenError(
                    f"{target} is an input, and will not be overwritten. Choose another place with -o."
                )


def _copy_access(earlier: os.stat_result, draft: Path) -> None:
    mode = stat.S_IMODE(earlier.st_mode)
    if sys.platform != "win32" and draft.stat().st_gid != earlier.st_gid:
        try:
            os.chown(draft, -1, earlier.st_gid)
        except OSError:
            # The same rights would go to another group.
            mode &= ~stat.S_IRWXG
    draft.chmod(mode)
