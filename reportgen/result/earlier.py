"""A stored result, as later tables are set against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.options import Scale
from reportgen.pca.new_rows import Gauge, gauge_of
from reportgen.pca.outliers import Limits
from reportgen.result.fitted import Projection


class OldMap(NamedTuple):
    """Some of the fitted rows. `scores` has shape (rows, leading components), and is whitened if the result is.

    `labels` is empty if the rows had none, or if the result is anonymous: its points are then no real rows.
    """

    scores: Floats
    labels: Sequence[str]


@dataclass(frozen=True)
class Earlier:
    """`weights` has shape (variables, stored components), and `score_means` one unwhitened entry for each of those.

    `variables` are the keys, and `shown_variables` their names in a report. `names` are those of the components.
    A result from before maps were stored has no `old_map` and no `limits`, and whether it was `weighted` is unknown.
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
    score_means: Floats
    scale: Scale
    center: bool
    whiten: bool
    weighted: bool | None
    projection: Projection
    limits: Limits | None
    old_map: OldMap | None

    @property
    def shares(self) -> Floats:
        return self.eigenvalues / self.total

    @property
    def means(self) -> Floats:
        """Of the variables, after the steps. Without centring, only the model for gaps has them."""
        return self.projection.center if self.center else self.projection.imputer.mean

    @cached_property
    def score_units(self) -> Floats:
        """What each stored component's unwhitened scores are divided by, to give those that the result shows."""
        roots = np.sqrt(self.eigenvalues[: self.weights.shape[1]])
        return roots if self.whiten else np.ones_like(roots)

    def gauge(self, components: int) -> Gauge:
        return gauge_of(self.weights[:, :components], self.eigenvalues, self.score_means[:components], self.rows)
