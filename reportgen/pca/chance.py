"""The eigenvalues that chance alone would give."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats

# The 95th and 99th percentiles of the Tracy-Widom law of the largest eigenvalue, and its mean and deviation.
_TRACY_WIDOM = {0.95: 0.9793, 0.99: 2.0234}
_TW_MEAN, _TW_SD = -1.2065, 1.2680
_BATCH_CELLS = 1_000_000


@dataclass(frozen=True)
class Null:
    """The mean and standard deviation of each eigenvalue under a null model."""

    mean: Floats
    sd: Floats
    draws: int | None = None

    def limit(self, level: float) -> Floats:
        """Taking a percentile from two moments is far steadier than counting a few dozen draws."""
        deviations = (_TRACY_WIDOM[level] - _TW_MEAN) / _TW_SD
        if self.draws:
            # Student's correction, to first order, for having estimated the two moments.
            deviations *= np.sqrt(1 + 1 / self.draws) * (1 + (deviations**2 + 1) / (4 * self.draws))
        return self.mean + deviations * self.sd


def shuffled(scaled: Floats, draws: int, rng: np.random.Generator) -> Null:
    """Shuffle each column of a centred table on its own, which keeps its values and breaks its links."""
    columns = np.ascontiguousarray(scaled.T)
    tables = (rng.permuted(np.tile(columns, (count, 1, 1)), axis=2) for count in _batches(draws, scaled.size))
    return _summarise([np.linalg.eigvalsh(_smaller_gram(table)) / (len(scaled) - 1) for table in tables])


def simulated(root: Floats | None, variances: Floats, rows: int, draws: int, rng: np.random.Generator) -> Null:
    """Normal tables with correlation matrix `root @ root.T` (None: independent), rescaled to these variances.

    Bartlett's decomposition draws the cross-products directly, so the cost does not grow with the rows.
    """
    width, freedom = len(variances), rows - 1
    depth = min(width, freedom)
    spectra = []
    for count in _batches(draws, width * depth):
        factor = np.tril(rng.standard_normal((count, width, depth)), -1)
        factor[:, range(depth), range(depth)] = np.sqrt(rng.chisquare(freedom - np.arange(depth), (count, depth)))
        if root is not None:
            factor = root @ factor
        factor *= np.sqrt(variances / np.einsum("dij,dij->di", factor, factor))[:, :, None]
        spectra.append(np.linalg.eigvalsh(_smaller_gram(factor)))
    return _summarise(spectra)


def edge(variances: Floats, rows: int) -> tuple[Null, bool]:
    """The largest eigenvalue of independent variables with these variances, for a large table (El Karoui 2007).

    Also says whether the formula holds: it overstates the eigenvalue when a few variances dwarf the rest.
    """
    freedom, largest = rows - 1, variances.max()
    relative = variances / largest
    low, high = 0.0, 1.0
    for _ in range(30):
        middle = (low + high) / 2
        odds = relative * middle / (1 - relative * middle)
        low, high = (middle, high) if odds @ odds < freedom else (low, middle)
    centre = largest / middle * (1 + odds.sum() / freedom)
    width = largest / middle * np.cbrt(1 + (odds**3).sum() / freedom) / freedom ** (2 / 3)
    holds = odds.max() ** 2 < freedom / 20
    return Null(np.array([centre + _TW_MEAN * width]), np.array([_TW_SD * width])), bool(holds)


def _batches(draws: int, cells: int) -> Iterator[int]:
    size = max(1, _BATCH_CELLS // cells)
    return (min(size, draws - done) for done in range(0, draws, size))


def _smaller_gram(tables: Floats) -> Floats:
    turned = tables.swapaxes(1, 2)
    return tables @ turned if tables.shape[1] <= tables.shape[2] else turned @ tables


def _summarise(spectra: list[Floats]) -> Null:
    stacked = np.concatenate(spectra)[:, ::-1]
    return Null(stacked.mean(axis=0), stacked.std(axis=0, ddof=1), len(stacked))
