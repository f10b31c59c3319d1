"""A list that moves to a temporary file once it outgrows its share of memory."""

import pickle
import tempfile
import weakref
from typing import IO, Generic, TypeVar

from reportgen import limits
from reportgen.errors import ReportgenError

MEMORY_BYTES = 256 * limits.MB

Item = TypeVar("Item")


class Spool(Generic[Item]):
    def __init__(self) -> None:
        self._held: list[Item] = []
        self._bytes = 0
        self._offsets: list[int] = []
        self._file: IO[bytes] | None = None

    def append(self, item: Item, size: int) -> None:
        self._bytes += size
        if self._bytes <= MEMORY_BYTES or not self._held:
            self._held.append(item)
            return
        try:
            if self._file is None:
                # The file has no name, so it vanishes however the process ends.
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._offsets.append(self._file.seek(0, 2))
            pickle.dump(item, self._file, protocol=5)
        except OSError as error:
            raise ReportgenError(
                f"The table does not fit in the temporary folder ({error.strerror}). Set TMPDIR to one with more room."
            ) from error

    def __getitem__(self, position: int) -> Item:
        if position < len(self._held):
            return self._held[position]
        assert self._file
        self._file.seek(self._offsets[position - len(self._held)])
        item: Item = pickle.load(self._file)
        return item
