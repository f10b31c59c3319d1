"""The eigenvalues that chance alone would give."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats

# Percentiles of the Tracy-Widom law of the largest eigenvalue, and its mean and deviation.
_TRACY_WIDOM = {0.95: 0.9793, 0.98: 1.5978, 0.99: 2.0234}
_TW_MEAN, _TW_SD = -1.2065, 1.2680
_BATCH_CELLS = 1_000_000


@dataclass(frozen=True)
class Null:
    """The mean and standard deviation of each eigenvalue under a null model, and the `draws` behind them, if any."""

    mean: Floats
    sd: Floats
    draws: Floats | None = None

    def limit(self, level: float) -> Floats:
        """With few draws, a percentile taken from two moments is far steadier than a counted one."""
        deviations = (_TRACY_WIDOM[level] - _TW_MEAN) / _TW_SD
        if self.draws is not None:
            if (count := len(self.draws)) >= 1000:
                return np.asarray(np.sort(self.draws, axis=0)[int(level * count)])
            # Student's correction, to first order, for having estimated the two moments.
            deviations *= np.sqrt(1 + 1 / count) * (1 + (deviations**2 + 1) / (4 * count))
        return self.mean + deviations * self.sd


def shuffled(values: Floats, variances: Floats, draws: int, rng: np.random.Generator) -> Null:
    """Shuffle each column on its own, which keeps its values and breaks its links. Gaps stay where they are.

    Columns are sorted first, so that the order of the rows changes no draw.
    """
    known = ~np.isnan(values.T)
    columns = np.sort(values.T, axis=1)
    if holed := not known.all():
        known = known[:, np.lexsort(np.packbits(known, axis=0))]
        spaced = (np.arange(len(values)) + 0.5) * known.mean(axis=1, keepdims=True)
        columns = np.take_along_axis(columns, spaced.astype(int), axis=1)
    columns = _rescaled(columns - columns.mean(axis=1, keepdims=True), variances)
    spectra = []
    for count in _batches(draws, values.size):
        tables = rng.permuted(np.tile(columns, (count, 1, 1)), axis=2)
        if holed:
            means = tables.mean(axis=2, keepdims=True, where=known)
            tables = _rescaled((tables - means) * known, variances)
        spectra.append(np.linalg.eigvalsh(_smaller_gram(tables)))
    return _summarise(spectra)


def simulated(root: Floats, variances: Floats, rows: int, draws: int, rng: np.random.Generator) -> Null:
    """Normal tables with these variances. The last `len(root)` variables have the correlations `root @ root.T`.

    Bartlett's decomposition draws the cross-products directly, so the cost does not grow with the rows.
    """
    width, freedom = len(variances), rows - 1
    depth = min(width, freedom)
    spectra = []
    for count in _batches(draws, width * depth):
        factor = np.tril(rng.standard_normal((count, width, depth)), -1)
        factor[:, range(depth), range(depth)] = np.sqrt(rng.chisquare(freedom - np.arange(depth), (count, depth)))
        factor[:, width - len(root) :] = root @ factor[:, width - len(root) :]
        spectra.append(np.linalg.eigvalsh(_smaller_gram(_rescaled(factor, variances))))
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


def _rescaled(rows: Floats, squares: Floats) -> Floats:
    """Give each row, in place, this sum of squares."""
    rows *= np.sqrt(squares / np.maximum(np.einsum("...j,...j->...", rows, rows), 1e-200))[..., None]
    return rows


def _smaller_gram(tables: Floats) -> Floats:
    turned = tables.swapaxes(1, 2)
    return tables @ turned if tables.shape[1] <= tables.shape[2] else turned @ tables


def _summarise(spectra: list[Floats]) -> Null:
    stacked = np.concatenate(spectra)[:, ::-1]
    return Null(stacked.mean(axis=0), stacked.std(axis=0, ddof=1), stacked)
