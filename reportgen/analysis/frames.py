"""Tables with a line for every row, for the Python interface. pandas is slow to import, so that waits until needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.analysis.fitting.model import Model
from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.clusters import Clusters
from reportgen.result.ranking import RankedRows
from reportgen.result.rows import Scored
from reportgen.table.table import Chunk

if TYPE_CHECKING:
    import pandas as pd


@frozen
class RowFrames:
    model: Model

    @cached_property
    def index(self) -> pd.Index[Any]:
        prepared = self.model.prepared
        if prepared.label is None:
            return _index(self._per_row(lambda chunk: chunk.row_numbers))
        return _index([label for labels in prepared.labels() for label in labels])

    def scores(self, scorer: Floats, columns: Sequence[str]) -> pd.DataFrame:
        import pandas as pd

        scale = self.model.scaled
        return pd.DataFrame(self._per_row(lambda chunk: scale(chunk) @ scorer), self.index, list(columns), copy=False)

    def weights(self) -> Floats | float:
        weigh = self.model.prepared.weights
        return 1.0 if weigh.column is None else self._per_row(weigh)

    def squared_lengths(self) -> Floats:
        scale = self.model.scaled
        return self._per_row(lambda chunk: np.sum(scale(chunk) ** 2, axis=1))

    def levels(self) -> pd.DataFrame:
        import pandas as pd

        groupings = self.model.prepared.groupings
        columns = {each.name: np.array([*each.levels, None], object)[self._per_row(each.codes)] for each in groupings}
        return pd.DataFrame(columns, self.index)

    def clusters(self, found: Clusters) -> pd.Series[int]:
        import pandas as pd

        scale, scorer = self.model.scaled, self.model.reported_scorer(self.model.kept)
        members = self._per_row(lambda chunk: found.assign(scale(chunk) @ scorer))
        return pd.Series(members + 1, self.index, name="cluster")

    def ranking(self, chunks: Iterable[RankedRows]) -> pd.DataFrame:
        import pandas as pd

        parts = [(each.index, each.ranks, each.fifths, each.best, each.worst, each.in_period) for each in chunks]
        columns = zip(("index", "rank", "fifth", "best", "worst", "in_period"), zip(*parts, strict=True), strict=True)
        return pd.DataFrame({name: np.concatenate(own) for name, own in columns if own[0] is not None}, self.index)

    def _per_row(self, of_chunk: Callable[[Chunk], Any]) -> np.ndarray:
        return np.concatenate(list(self.model.prepared.table.map(of_chunk, "Scoring")))


def projected(chunks: Sequence[Scored], columns: Sequence[str]) -> pd.DataFrame:
    import pandas as pd

    names = [name for chunk in chunks for name in (chunk.row_numbers if chunk.labels is None else chunk.labels)]
    return pd.DataFrame(np.concatenate([chunk.scores for chunk in chunks]), _index(names), list(columns))


def _index(names: list[Any] | Ints) -> pd.Index[Any]:
    import pandas as pd

    index: pd.Index[Any] = pd.Index(names)
    return index
