"""A stored result, as later tables are set against it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.frozen import frozen
from reportgen.options import Scale
from reportgen.pca.outliers.new_rows import FittedSpread, spread_of
from reportgen.pca.outliers.t2_and_q import Limits
from reportgen.pca.outliers.value_bounds import Bounds
from reportgen.pca.resampling.difference_tests import Noise
from reportgen.pca.rotation.rotating import Method
from reportgen.result.fitted import Projection


@frozen
class LaterLimits(Limits):
    """All that the fitted rows show of what chance can do to a later table.

    `bounds` are on the variables as scaled. `noise` is by the component's key, such as PC1 or RC1.
    """

    bounds: Bounds
    noise: Mapping[str, Noise]


class OldRotation(NamedTuple):
    """`turn` takes the leading principal scores, at variance 1, to the rotated ones."""

    method: Method
    names: Sequence[str]
    shares: Floats
    turn: Floats
    pattern: Floats


class OldComponents(NamedTuple):
    """The earlier components as a report shows them. The first `kept` are those to speak of.

    `scorer` takes scaled rows to their scores, which had these `means` and `covariance`. `loadings` are the pattern of
    rotated components, and the weights of others. `points` are the scores of the old map, as far as it has them.
    """

    names: Sequence[str]
    shares: Floats
    kept: int
    scorer: Floats
    loadings: Floats
    means: Floats
    covariance: Floats
    points: Floats | None

    @property
    def sd(self) -> Floats:
        return np.asarray(np.sqrt(np.diag(self.covariance)))

    def standardised(self, scores: Floats) -> Floats:
        """Leading scores, in standard deviations from the earlier average."""
        return np.asarray((scores - self.means[: scores.shape[-1]]) / self.sd[: scores.shape[-1]])

    def standard_scores(self, scaled: Floats) -> Floats:
        return self.standardised(scaled @ self.scorer[:, : self.kept])


class OldMap(NamedTuple):
    """Some of the fitted rows. `scores` has shape (rows, principal components), and is whitened if the result is.

    `labels` is empty if the rows had none, or if the result is anonymous: its points are then no real rows.
    """

    scores: Floats
    labels: Sequence[str]


@frozen
class Earlier:
    """`weights` and `correlations` have shape (variables, stored principal components), and `score_means` one
    unwhitened entry for each of those.

    `variables` are the keys, and `shown_variables` their names in a report. `names` are of the principal components.
    A result from before maps were stored has no `old_map` and no `limits`, and whether it was `weighted` is unknown.
    Older results also lack `noise`.
    """

    file: str
    title: str
    row_noun: tuple[str, str]
    variable_noun: tuple[str, str]
    anonymous: bool
    rows: int
    variables: Sequence[str]
    shown_variables: Sequence[str]
    names: Sequence[str]
    eigenvalues: Floats
    total: float
    kept: int
    weights: Floats
    correlations: Floats
    rotation: OldRotation | None
    score_means: Floats
    scale: Scale
    center: bool
    whiten: bool
    weighted: bool | None
    projection: Projection
    limits: Limits | None
    old_map: OldMap | None
    bounds: Bounds
    noise: Mapping[str, Noise]

    @property
    def shares(self) -> Floats:
        return self.eigenvalues / self.total

    @property
    def means(self) -> Floats:
        """Of the variables, after the steps. Without centring, only the model for gaps has them."""
        return self.projection.center if self.center else self.projection.imputer.mean

    @cached_property
    def spread(self) -> FittedSpread:
        """A rotation changes neither T² nor Q, so they are of the kept principal components."""
        return spread_of(self.weights[:, : self.kept], self.eigenvalues, self.score_means[: self.kept], self.rows)

    @cached_property
    def components(self) -> OldComponents:
        """Those of the earlier report."""
        return self.turned(self.rotation)

    def turned(self, rotation: OldRotation | None) -> OldComponents:
        count = len(rotation.turn) if rotation else self.weights.shape[1]
        weights, means, roots = self.weights[:, :count], self.score_means[:count], np.sqrt(self.eigenvalues[:count])
        units = roots if self.whiten else np.ones(count)
        turn = rotation.turn / roots[:, None] if rotation else np.diag(1 / units)
        # Only scores that were not centred have means, and those make them correlate.
        covariance = -np.outer(means, means) * self.rows / (self.rows - 1)
        np.fill_diagonal(covariance, spread_of(weights, self.eigenvalues, means, self.rows).sd ** 2)
        points = None
        if self.old_map and not rotation:
            points = self.old_map.scores
        elif self.old_map and self.old_map.scores.shape[1] >= count:
            points = self.old_map.scores[:, :count] * units @ turn
        return OldComponents(
            names=rotation.names if rotation else self.names,
            shares=rotation.shares if rotation else self.shares,
            kept=count if rotation else self.kept,
            scorer=weights @ turn,
            loadings=rotation.pattern if rotation else weights,
            means=means @ turn,
            covariance=turn.T @ covariance @ turn,
            points=points,
        )
