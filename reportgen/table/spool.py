"""A list that moves to a temporary file once it outgrows its share of memory."""

import mmap
import pickle
import tempfile
import weakref
from itertools import accumulate
from typing import IO, Generic, TypeVar

from reportgen import limits
from reportgen.errors import ReportgenError

# Most tables fit, and a small laptop is left room for the fit itself.
MEMORY_BYTES = 256 * limits.MB

Item = TypeVar("Item")


class Spool(Generic[Item]):
    def __init__(self, expected: int | None = None, share: float = 1) -> None:
        """If the `expected` number of items would not fit, none but the first is held: the file is as quick."""
        self._expected, self._room = expected or 1, share * MEMORY_BYTES
        self._held: list[Item] = []
        self._bytes = 0
        # For each item in the file: where it starts, and the size of each of its parts.
        self._extents: list[tuple[int, list[int]]] = []
        self._file: IO[bytes] | None = None

    def append(self, item: Item, size: int) -> None:
        self._bytes += size
        fits = not self._extents and max(self._bytes, size * self._expected) <= self._room
        if fits or not self._held:
            self._held.append(item)
            return
        try:
            if self._file is None:
                # The file has no name, so it vanishes however the process ends.
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            arrays: list[pickle.PickleBuffer] = []
            pickled = pickle.dumps(item, protocol=5, buffer_callback=arrays.append)
            start = self._file.seek(0, 2)
            start = self._file.seek(start + -start % mmap.ALLOCATIONGRANULARITY)
            sizes = [self._file.write(array.raw()) for array in arrays] + [self._file.write(pickled)]
            self._extents.append((start, sizes))
            self._file.flush()
        except OSError as error:
            raise ReportgenError(
                f"The table does not fit in the temporary folder ({error.strerror}). Set TMPDIR to one with more room."
            ) from error

    def __len__(self) -> int:
        return len(self._held) + len(self._extents)

    def __getstate__(self) -> dict[str, object]:
        """A temporary file cannot be pickled, so a copy holds every item in memory."""
        held = [self[position] for position in range(len(self))]
        return vars(self) | {"_expected": 1, "_held": held, "_extents": [], "_file": None}

    def __getitem__(self, position: int) -> Item:
        if position < len(self._held):
            return self._held[position]
        assert self._file
        start, sizes = self._extents[position - len(self._held)]
        # Mapping the arrays costs nothing for the columns that a pass does not touch.
        view = memoryview(mmap.mmap(self._file.fileno(), sum(sizes), offset=start, access=mmap.ACCESS_READ))
        *arrays, pickled = (view[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True))
        item: Item = pickle.loads(pickled, buffers=arrays)
        return item
