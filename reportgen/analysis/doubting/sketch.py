"""A quick PCA of rows in memory, with no tests or resampling: enough to tell whether two readings differ."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.fit.decomposition import Scaling
from reportgen.pca.shapes import standardised, standardising

# The first page tells of about so many components, each by about so many variables that correlate this much with it.
_MOST_TOLD, _MOST_LEADERS, _LEADS = 3, 3, 0.5
# Scores that correlate less than this order the rows in another way.
_SAME_DIRECTION = 0.95
# A share that moves by more than this is another figure to a reader.
_SAME_SHARE = 0.05
_LEAST_ROWS, _LEAST_VARIABLES = 3, 2


@frozen
class Outline:
    """What findings say of the leading components. `rows` and `leaders` hold row numbers and variables' names."""

    count: int
    shares: Floats
    scores: Floats
    rows: Ints
    leaders: frozenset[str]

    @staticmethod
    def of(count: int, shares: Floats, scores: Floats, rows: Ints, ties: Floats, names: list[str]) -> "Outline":
        """`ties` correlate the variables with the components."""
        told = min(max(count, 1), _MOST_TOLD)
        sizes = np.abs(ties[:, :told])
        leaders = {
            names[slot] for each in sizes.T for slot in np.argsort(-each)[:_MOST_LEADERS] if each[slot] >= _LEADS
        }
        return Outline(count, shares[:told], scores[:, :told], rows, frozenset(leaders))

    def differs(self, other: "Outline", moved: set[str]) -> bool:
        """`moved` are the variables that only one of the two has."""
        if min(self.count, _MOST_TOLD) != min(other.count, _MOST_TOLD):
            return True
        if not self.count:
            return False
        if moved & (self.leaders | other.leaders) or np.abs(self.shares - other.shares).max() > _SAME_SHARE:
            return True
        _, ours, theirs = np.intersect1d(self.rows, other.rows, return_indices=True)
        agreement = np.abs(standardised(self.scores[ours]).T @ standardised(other.scores[theirs])) / max(len(ours), 1)
        return bool(agreement.max(axis=1).min() < _SAME_DIRECTION)


@frozen
class Sketch:
    """One reading of a table. `values` keep their gaps, and `rows` are their row numbers."""

    values: Floats
    names: list[str]
    rows: Ints
    scaling: Scaling

    def without_variables(self, names: set[str]) -> "Sketch":
        kept = [slot for slot, name in enumerate(self.names) if name not in names]
        return replace(self, values=self.values[:, kept], names=[self.names[slot] for slot in kept])

    def with_variables(self, values: Floats, names: list[str]) -> "Sketch":
        return replace(self, values=np.column_stack([self.values, values]), names=[*self.names, *names])

    def without_rows(self, dropped: Flags) -> "Sketch":
        return replace(self, values=self.values[~dropped], rows=self.rows[~dropped])

    def with_rows(self, values: Floats, rows: Ints) -> "Sketch":
        return replace(self, values=np.vstack([self.values, values]), rows=np.append(self.rows, rows))

    def differs(self, other: "Sketch") -> bool:
        if not (self.can_be_fitted and other.can_be_fitted):
            return True
        return self.outline.differs(other.outline, set(self.names) ^ set(other.names))

    @property
    def can_be_fitted(self) -> bool:
        varying = int(np.count_nonzero(self.standard.any(axis=0)))
        return len(self.rows) >= _LEAST_ROWS and varying >= _LEAST_VARIABLES

    @cached_property
    def standard(self) -> Floats:
        return standardised(self.values)

    @cached_property
    def outline(self) -> Outline:
        rows, width = self.values.shape
        eigenvalues, scores = self._decomposed(self.standard)
        # About what the largest of the remaining eigenvalues reaches by chance (Marchenko and Pastur).
        by_chance = (1 + np.sqrt((width - 1 - np.arange(len(eigenvalues))) / rows)) ** 2
        count = int(np.argmin(np.append(eigenvalues > by_chance, False)))
        total = float(width)
        if self.scaling.kind != "standard":
            spread = np.nan_to_num(np.fmax.reduce(self.values) - np.fmin.reduce(self.values))
            sd = standardising(self.values)[2]
            sizes = sd / self.scaling.divisors(sd, spread)
            (eigenvalues, scores), total = self._decomposed(self.standard * sizes), float(sizes @ sizes)
        ties = self.standard.T @ standardised(scores) / rows
        return Outline.of(count, eigenvalues / total, scores, self.rows, ties, self.names)

    def _decomposed(self, scaled: Floats) -> tuple[Floats, Floats]:
        """All eigenvalues, and the scores on the leading components."""
        if scaled.shape[1] > len(scaled):
            eigenvalues, vectors = np.linalg.eigh(scaled @ scaled.T / len(scaled))
            return eigenvalues[::-1], vectors[:, ::-1][:, :_MOST_TOLD]
        known = (~np.isnan(self.values)).astype(float)
        together = len(scaled) if known.all() else np.maximum(known.T @ known, 1)
        eigenvalues, vectors = np.linalg.eigh(scaled.T @ scaled / together)
        return eigenvalues[::-1], scaled @ vectors[:, ::-1][:, :_MOST_TOLD]
