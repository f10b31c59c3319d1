"""The rows that are held in memory."""

from functools import cached_property

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.preparing.cautions import HEAVY_SKEW, skewness
from reportgen.preparing.prepare import Prepared
from reportgen.randomness import generator, sample_positions
from reportgen.table.table import Chunk, Table

# A sample has about this many cells, so that refitting it takes a moment. Its rows stay between these bounds: enough
# for steady components, and no more than could improve them.
_SAMPLE_CELLS = 2_000_000
_LEAST_SAMPLED, _MOST_SAMPLED = 2000, 20_000
# A handful of rows cannot show skew.
_LEAST_FOR_SKEW = 10
# Whole numbers with no wider a range than a seven-point scale are votes or ratings.
_SHORT_SCALE = 6


@frozen
class Sample:
    """Rows held in memory for resampling and refits: all of them, or a seeded sample. `values` has its gaps."""

    positions: Ints
    chunk: Chunk
    values: Floats
    weights: Floats | None

    @cached_property
    def mean_filled(self) -> Floats:
        gaps = np.isnan(self.values)
        if not gaps.any():
            return self.values
        return np.where(gaps, np.nansum(self.values, axis=0) / np.maximum((~gaps).sum(axis=0), 1), self.values)

    @cached_property
    def skew(self) -> Floats:
        return skewness(self.mean_filled) if len(self.values) >= _LEAST_FOR_SKEW else np.zeros(self.values.shape[1])


def draw_sample(prepared: Prepared, table: Table, seed: int) -> Sample:
    most = int(np.clip(_SAMPLE_CELLS // len(prepared.variables), _LEAST_SAMPLED, _MOST_SAMPLED))
    return sample_at(prepared, table, sample_positions(len(table), most, generator(seed, "sample")))


def sample_at(prepared: Prepared, table: Table, positions: Ints) -> Sample:
    chunk = table.take(positions)
    return Sample(positions, chunk, prepared.encode(chunk), prepared.weights(chunk))


def skewed_variables(prepared: Prepared, sample: Sample) -> tuple[Ints, Ints]:
    """The heavily skewed measurements, worst first, and those of them that a logarithm would help."""
    profile, columns, skew = prepared.table.profile, prepared.source_columns, sample.skew
    # Votes and ratings lean to one end of a short scale, which no transform would change.
    short_scale = (profile.whole & (profile.high - profile.low <= _SHORT_SCALE))[columns]
    skewed = np.flatnonzero((np.abs(skew) > HEAVY_SKEW) & (columns >= 0) & ~short_scale)
    skewed = skewed[np.argsort(-np.abs(skew[skewed]), kind="stable")]
    as_measured = np.array([prepared.variables[slot] not in prepared.recipe.rescaled for slot in skewed], bool)
    return skewed, skewed[(skew[skewed] > 0) & (profile.low[columns[skewed]] >= 0) & as_measured]
