"""Relate categories and supplementary variables to the components, a block of rows at a time."""

import numpy as np

from reportgen.arrays import Floats, Ints


class GroupSums:
    """Weighted sums of some columns for each level of a category. Code −1 is a gap."""

    def __init__(self, levels: int, columns: int) -> None:
        self.sizes = np.zeros(levels, np.int64)
        self.masses = np.zeros(levels)
        self._sums = np.zeros((levels, columns))
        self._squares = np.zeros(columns)

    def add(self, codes: Ints, values: Floats, weights: Floats | None) -> None:
        def by_level(amounts: Floats | None) -> np.ndarray:
            return np.bincount(shifted, amounts, len(self.sizes) + 1)[1:]

        shifted = codes.astype(np.intp) + 1
        weighted = values if weights is None else values * weights[:, None]
        self.sizes += by_level(None)
        self.masses += by_level(weights)
        self._sums += np.column_stack([by_level(column) for column in weighted.T])
        self._squares += (codes >= 0) @ (weighted * values)

    def merge(self, other: "GroupSums") -> "GroupSums":
        self.sizes += other.sizes
        self.masses += other.masses
        self._sums += other._sums
        self._squares += other._squares
        return self

    @property
    def means(self) -> Floats:
        return self._sums / np.maximum(self.masses, 1e-300)[:, None]

    @property
    def eta_squared(self) -> Floats:
        """The share of each column's variance that lies between the levels."""
        grand = self._sums.sum(axis=0) / self.masses.sum()
        total = self._squares - self.masses.sum() * grand**2
        return np.asarray(np.clip(self.masses @ (self.means - grand) ** 2 / np.maximum(total, 1e-300), 0, 1))


class CrossSums:
    """Correlations of columns that may have gaps with the scores, each over the rows where it is known."""

    def __init__(self, origin: Floats, components: int) -> None:
        self._origin = origin
        self._sums = np.zeros((6, len(origin), components))

    def add(self, columns: Floats, scores: Floats, weights: Floats | None) -> None:
        known = ~np.isnan(columns) * (1.0 if weights is None else weights[:, None])
        values = np.nan_to_num(columns - self._origin)
        ones = np.ones_like(scores)
        pairs = (
            (known, ones),
            (known * values, ones),
            (known * values**2, ones),
            (known, scores),
            (known, scores**2),
            (known * values, scores),
        )
        self._sums += [left.T @ right for left, right in pairs]

    def merge(self, other: "CrossSums") -> "CrossSums":
        self._sums += other._sums
        return self

    @property
    def correlations(self) -> Floats:
        mass, x, xx, y, yy, xy = self._sums
        spread = np.sqrt(np.maximum(mass * xx - x**2, 0) * np.maximum(mass * yy - y**2, 0))
        return np.asarray(np.clip((mass * xy - x * y) / np.where(spread > 0, spread, np.inf), -1, 1))
