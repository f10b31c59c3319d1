"""The two sides of a comparison: each table's components, rotated alike, on the variables that both have."""

import numpy as np

from reportgen.analysis.fitting.model import Model
from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca.matching import partners, unit_columns
from reportgen.pca.rotation.rotating import SALIENT, turn_of
from reportgen.result.earlier import Earlier, OldRotation
from reportgen.result.fitted import MOST_DESCRIBED, MOST_JUDGED, component_name


@frozen
class Side:
    """The covariances are `factor` times its transpose. The first `tested` components are those to test.

    A component's scores lie along its unit direction. Its `loadings` are its pattern if it is rotated, and else that
    direction. `left_out` is the share that the fit leaves over, and `homes` has each variable's scale, or −1.
    """

    tested: int
    directions: Floats
    loadings: Floats
    shares: Floats
    left_out: Floats
    homes: Ints
    factor: Floats
    total: float

    def product(self, direction: Floats) -> Floats:
        """With the covariances, as shares of the total variance."""
        return np.asarray(self.factor @ (direction @ self.factor) / self.total)

    def along(self, direction: Floats) -> float:
        return float(self.product(direction) @ direction)


def old_side(earlier: Earlier, rotation: OldRotation | None, shared: Ints) -> Side:
    factor = earlier.weights * np.sqrt(earlier.eigenvalues[: earlier.weights.shape[1]])
    # A wide result stores only its leading components. What the others hold is shared out evenly.
    unstored = (earlier.total - np.sum(factor**2)) * len(shared) / len(factor)
    part = _SharedPart(earlier.weights[shared], earlier.eigenvalues, earlier.shares, factor[shared], float(unstored))
    if rotation:
        return part.rotated(rotation.turn, rotation.pattern[shared])
    return part.unrotated(earlier.kept, earlier.correlations[shared])


def new_side(model: Model, shared: Ints) -> Side:
    fit = model.fit
    factor = fit.vectors[:, : fit.rank] * np.sqrt(fit.eigenvalues) if fit.wide_table is None else fit.wide_table.T
    part = _SharedPart(model.axes.weights[shared], fit.eigenvalues, fit.shares, factor[shared], 0)
    if model.rotation:
        return part.rotated(model.rotation.turn, model.rotation.pattern[shared])
    return part.unrotated(model.kept, model.axes.correlations[shared])


def rotation_like(model: Model, earlier: Earlier, theirs: Ints, ours: Ints) -> OldRotation | None:
    """The earlier components, rotated as the model's are. Otherwise a rotation would pass for a change."""
    if model.rotation is None:
        return None
    if earlier.rotation and earlier.rotation.method == model.rotation.method:
        return earlier.rotation
    weights = earlier.weights[:, : max(earlier.kept, 2)]
    count = weights.shape[1]
    loadings = weights * np.sqrt(earlier.eigenvalues[:count])
    turn = turn_of(loadings, model.rotation.method) if count > 1 else np.ones((1, 1))
    shares = _variances(loadings, turn) / earlier.total
    order = np.argsort(-shares, kind="stable")
    turn = turn[:, order]
    pattern = earlier.correlations[:, :count] @ np.linalg.inv(turn).T
    signs, cosines = np.ones(count), unit_columns(pattern[theirs]).T @ unit_columns(model.rotation.pattern[ours])
    for pair in partners(cosines):
        signs[pair[0]] = np.sign(cosines[pair])
    names = [component_name(index, rotated=True) for index in range(count)]
    return OldRotation(model.rotation.method, names, shares[order], turn * signs, pattern * signs)


@frozen
class _SharedPart:
    """One fit on the shared variables. `unstored` is the variance that `factor` lacks."""

    weights: Floats
    eigenvalues: Floats
    shares: Floats
    factor: Floats
    unstored: float

    @property
    def _total(self) -> float:
        return float(np.sum(self.factor**2) + self.unstored)

    def unrotated(self, kept: int, correlations: Floats) -> Side:
        directions = unit_columns(self.weights)
        return Side(
            tested=tested_count(kept, rotated=False),
            directions=directions,
            loadings=directions,
            shares=np.sum((directions.T @ self.factor) ** 2, axis=1) / self._total,
            left_out=1 - np.cumsum(self.shares),
            # Unrotated, only the first component can be read as a scale.
            homes=_homes(correlations[:, :1]),
            factor=self.factor,
            total=self._total,
        )

    def rotated(self, turn: Floats, pattern: Floats) -> Side:
        count = len(turn)
        weights, roots = self.weights[:, :count], np.sqrt(self.eigenvalues[:count])
        return Side(
            tested=tested_count(count, rotated=True),
            directions=unit_columns(weights / roots @ turn),
            loadings=pattern,
            shares=_variances(weights * roots, turn) / self._total,
            left_out=np.full(count, 1 - self.shares[:count].sum()),
            homes=_homes(pattern),
            factor=self.factor,
            total=self._total,
        )


def tested_count(kept: int, rotated: bool) -> int:
    """A late rotated component matters as much as the first."""
    return min(max(kept, 1), MOST_JUDGED if rotated else MOST_DESCRIBED)


def _variances(loadings: Floats, turn: Floats) -> Floats:
    """Each rotated component's pattern times its structure, summed over the variables."""
    return np.asarray(np.sum((loadings @ np.linalg.inv(turn).T) * (loadings @ turn), axis=0))


def _homes(loadings: Floats) -> Ints:
    sizes = np.abs(loadings)
    return np.where(np.round(sizes.max(axis=1), 2) >= SALIENT, sizes.argmax(axis=1), -1)
