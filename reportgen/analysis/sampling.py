"""Seeded randomness, and the rows that are held in memory."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.preparing.cautions import HEAVY_SKEW, skewness
from reportgen.preparing.prepare import Prepared
from reportgen.reading.table import Chunk, Table

_PURPOSES = ("sample", "count", "bootstrap", "points", "clusters", "figures")


def generator(seed: int, purpose: str) -> np.random.Generator:
    """Each use of randomness has its own stream, so that none depends on whether another ran."""
    return np.random.default_rng([seed, _PURPOSES.index(purpose)])


def sample_positions(rows: int, most: int, rng: np.random.Generator) -> Ints:
    return np.arange(rows) if rows <= most else np.sort(rng.choice(rows, most, replace=False))


@dataclass(frozen=True)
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
        """A handful of rows cannot show it."""
        return skewness(self.mean_filled) if len(self.values) >= 10 else np.zeros(self.values.shape[1])


def draw_sample(prepared: Prepared, table: Table, seed: int) -> Sample:
    most = int(np.clip(2_000_000 // len(prepared.variables), 2000, 20_000))
    positions = sample_positions(len(table), most, generator(seed, "sample"))
    chunk = table.take(positions)
    return Sample(positions, chunk, prepared.encode(chunk), prepared.weights(chunk))


def skewed_variables(prepared: Prepared, sample: Sample) -> tuple[Ints, Ints]:
    """The heavily skewed measurements, worst first, and those of them that a logarithm would help."""
    profile, measured = prepared.table.profile, prepared.roles.of("measurement")
    skew = sample.skew[: len(measured)]
    # Votes and ratings lean to one end of a short scale, which no transform would change.
    short_scale = (profile.whole & (profile.high - profile.low <= 6))[measured]
    skewed = np.flatnonzero((np.abs(skew) > HEAVY_SKEW) & ~short_scale)
    skewed = skewed[np.argsort(-np.abs(skew[skewed]), kind="stable")]
    unlogged = np.array([prepared.variables[slot] not in prepared.recipe.logs for slot in skewed], bool)
    return skewed, skewed[(skew[skewed] > 0) & (profile.low[measured][skewed] >= 0) & unlogged]
