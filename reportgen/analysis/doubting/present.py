"""The present reading of a table, as the checks for doubts see it."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from reportgen.analysis.doubting.sketch import Sketch
from reportgen.analysis.fitting.sampling import Sample
from reportgen.analysis.loading import Loaded
from reportgen.arrays import Ints
from reportgen.doubts import Doubt
from reportgen.frozen import frozen
from reportgen.host.kind import PLAIN
from reportgen.notes import Note
from reportgen.pca import shapes
from reportgen.pca.fit.decomposition import Scaling
from reportgen.preparing.prepare import Prepared
from reportgen.table.table import Chunk

# A sketch of this size takes milliseconds. The rows' bounds keep it steady, and its decomposition small.
_SKETCHED_CELLS = 150_000
_LEAST_SKETCHED_ROWS, _MOST_SKETCHED_ROWS = 1000, 5000


class Suspicion(NamedTuple):
    """`other` sketches the other reading. A doubt without it already knows whether it matters."""

    doubt: Doubt
    other: Callable[[], Sketch] | None = None


@frozen
class Reading:
    loaded: Loaded
    sample: Sample

    @property
    def prepared(self) -> Prepared:
        return self.loaded.prepared

    @cached_property
    def told(self) -> Mapping[str, Any]:
        """The options of the user and the dataset. Those of a kind are guesses, and answer nothing."""
        return {**self.loaded.dataset.defaults(), **self.loaded.given}

    @property
    def is_plain(self) -> bool:
        return self.loaded.recognition.kind == PLAIN and not self.loaded.options.transform

    def notes(self, kind: str) -> list[Note]:
        return [note for note in self.prepared.notes if note.kind == kind]

    @cached_property
    def _rows(self) -> Ints:
        rows, width = self.sample.values.shape
        most = int(np.clip(_SKETCHED_CELLS // width, _LEAST_SKETCHED_ROWS, _MOST_SKETCHED_ROWS))
        return shapes.evenly(rows, most)

    @cached_property
    def chunk(self) -> Chunk:
        """The sketched rows, with all their columns."""
        whole = self.sample.chunk
        return whole if len(self._rows) == len(whole) else whole.rows(self._rows)

    @cached_property
    def slots(self) -> Ints:
        """The sketched variables: of a wide table, some from all over it and those that are in doubt."""
        prepared, width = self.prepared, self.sample.values.shape[1]
        spread = shapes.evenly(width, _SKETCHED_CELLS // len(self._rows))
        return np.union1d(spread, np.flatnonzero(np.isin(prepared.source_columns, list(prepared.roles.close_calls))))

    @cached_property
    def sketch(self) -> Sketch:
        names = [self.prepared.variables[slot] for slot in self.slots]
        values = self.sample.values[np.ix_(self._rows, self.slots)]
        return Sketch(values, names, self.chunk.row_numbers, Scaling(self.loaded.options.scale))
