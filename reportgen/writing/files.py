"""Write files whole or not at all."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from reportgen.errors import ReportgenError


@contextmanager
def replacing(target: Path, inputs: Iterable[Path] = ()) -> Iterator[IO[bytes]]:
    """A file that takes the place of `target` only if the block ends well."""
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        if target.exists() and any(source.exists() and target.samefile(source) for source in inputs):
            raise ReportgenError(f"{target} is an input, and will not be overwritten. Choose another place with -o.")
        if target.exists() and not target.is_file():
            raise ReportgenError(f"Cannot write {target}: it is not a regular file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            yield file
        if target.exists():
            # A report that was made private stays private.
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise ReportgenError(f"Cannot write {target}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
