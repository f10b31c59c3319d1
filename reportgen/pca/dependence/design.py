"""One description of a table, which every test of chance goes by.

It says how the rows depend on each other (copies, subjects, time, weights) and how the cells are distributed (shapes,
a constant sum, rows that lie apart, gaps).
"""

from collections.abc import Sequence
from dataclasses import field
from functools import cached_property

import numpy as np

from reportgen.arrays import Flags, Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca import shapes
from reportgen.pca.count import row_constraints
from reportgen.pca.dependence import copies, row_correlations
from reportgen.pca.dependence.row_correlations import Layout
from reportgen.pca.fit.decomposition import Fit
from reportgen.pca.outliers import far_rows

# What holds for a table as a whole is judged from so many of its variables.
_PROBED = 120
# In a wide table some variables look odd by chance, and fewer than this share of them change nothing.
_FEW = 0.05
# Dependent rows look skewed more easily by chance. But a strong skew misleads the tests even if chance made it.
_MOST_EFFECT_ON_SHAPE = 2.5
# Three rows are the fewest that can be tested at all.
LEAST_WORTH = 3


@frozen
class Design:
    """`values` are the rows that are held in memory, with their gaps, out of `table_rows` in all.

    `order` arranges the variables in a way that does not depend on the table, so that neither do the random draws.
    It ends with the 0/1 variables of any categories, `category_sizes` at a time. `given` is what the table's columns
    say of subjects and times, whether or not the values bear it out. `groups` has each row's level in each category.
    """

    values: Floats
    order: Ints
    table_rows: int
    weights: Floats | None = None
    given: Layout = field(default_factory=Layout)
    category_sizes: Sequence[int] = ()
    groups: Sequence[Ints] = ()

    @cached_property
    def originals(self) -> Ints:
        """For each row, the one that it copies, or else itself."""
        found = copies.originals(self.values if len(self.order) <= _PROBED else self._probe)
        # The probed variables may agree by chance where the others do not.
        suspects = np.flatnonzero(found != np.arange(len(found)))
        ours, theirs = self.values[suspects], self.values[found[suspects]]
        differing = suspects[((ours != theirs) & ~(np.isnan(ours) & np.isnan(theirs))).any(axis=1)]
        found[differing] = differing
        return found if len(np.unique(found)) >= LEAST_WORTH else np.arange(len(found))

    @cached_property
    def rows(self) -> Ints:
        """The distinct rows, by subject and time, and otherwise in an order that depends on their values alone."""
        distinct = np.unique(self.originals)
        return np.asarray(distinct[self.given.of(distinct).sorting(self.scrambling[distinct])])

    @cached_property
    def scrambling(self) -> Floats:
        """A key for each of `values` that sorts them as if at random."""
        return copies.scrambling(self._probe)

    @cached_property
    def scrambled(self) -> Ints:
        """Positions in `rows`, in an order from which the first few are a fair sample."""
        return np.argsort(self.scrambling[self.rows], kind="stable")

    @cached_property
    def layout(self) -> Layout:
        """The subjects of `rows` if any repeats, and their times if those matter."""
        layout = self.given.of(self.rows)
        if layout.subjects is not None and not 0 < layout.subjects.max() < len(self.rows) - 1:
            layout = Layout(None, layout.times)
        return layout if layout.times is None else row_correlations.without_needless_time(self.even_probe, layout)

    @property
    def dependent(self) -> bool:
        return not self.layout.empty

    @cached_property
    def effect(self) -> float:
        """How many of `rows` are worth one independent row."""
        return row_correlations.design_effect(self.even_probe, self.layout) if self.dependent else 1.0

    @cached_property
    def row_weights(self) -> Floats | None:
        """Of `rows`. Copies that differ in weight get their average."""
        if self.weights is None:
            return None
        return np.asarray(np.bincount(self.originals, self.weights)[self.rows] / np.bincount(self.originals)[self.rows])

    @cached_property
    def redundancy(self) -> float:
        """How many of the whole table's rows say as much as one that depends on no other, weights apart."""
        weights = np.ones(len(self.values)) if self.weights is None else self.weights
        by_original = np.bincount(self.originals, weights)
        # Kish's (1965) effective number counts a copied row as one row of greater weight.
        copied = float(by_original @ by_original) / float(weights @ weights)
        # A sample holds only a part of each row's partners.
        return 1 + max(copied * self.effect - 1, 0) * self.table_rows / len(self.values)

    def worth(self, fit: Fit) -> float:
        """How many independent rows of equal weight the whole table is worth."""
        return max(fit.moments.effective_rows / self.redundancy, 1.0)

    @property
    def sampled(self) -> bool:
        return len(self.values) < self.table_rows

    @cached_property
    def fair(self) -> Ints:
        """The distinct rows, in an order from which the first few are a fair sample."""
        return np.asarray(self.rows[self.scrambled])

    @cached_property
    def closure(self) -> row_constraints.Closure:
        return "open" if self.category_sizes else row_constraints.closure_of(self.values)

    @cached_property
    def discrete(self) -> Flags:
        """Which variables take few values."""
        rows = self.fair[: shapes.ENOUGH_ROWS]
        if len(self.order) > _PROBED and shapes.discrete(self._probe[rows]).mean() < _FEW:
            return np.zeros(len(self.order), bool)
        return shapes.discrete(self.values[rows]) | self._levels

    @property
    def mostly_discrete(self) -> bool:
        return bool(self.discrete.mean() > 0.5)

    @cached_property
    def holed(self) -> bool:
        return bool(np.isnan(self.values).any())

    @cached_property
    def apart(self) -> Flags:
        """Which of `rows` lie far from all the rest, once skew is allowed for, and are no known group."""
        if self.mostly_discrete:
            return np.zeros(len(self.rows), bool)
        values = self._probe[self.fair]
        if self.closure == "parts":
            values = row_constraints.log_ratios(values)
        values = values[:, ~shapes.discrete(values)] if self.discrete.any() else values
        worth = len(values) / self.effect
        found = far_rows.rows_apart(values, worth)
        # Scores by rank would close the gap to a large block, which no skew makes.
        if found.mean() <= far_rows.MOST_STRAYS and (leaning := shapes.skewed(values[~found])).any():
            found = far_rows.rows_apart(shapes.bell_shaped(values, leaning), worth)
        return far_rows.outside_groups(found[np.argsort(self.scrambled)], [codes[self.rows] for codes in self.groups])

    @cached_property
    def apart_with_copies(self) -> Flags:
        """The same for each of `values`."""
        return np.isin(self.originals, self.rows[self.apart])

    def misshapen(self, values: Floats) -> Flags:
        """Which variables of these rows, or of a transform of them, are skewed or have heavy tails."""
        effect = min(self.effect, _MOST_EFFECT_ON_SHAPE)
        if len(self.order) > _PROBED and shapes.not_bell_shaped(values[:, self.probed], effect=effect).mean() < _FEW:
            return np.zeros(len(self.order), bool)
        return shapes.not_bell_shaped(values, effect=effect) & ~self._levels

    @cached_property
    def _levels(self) -> Flags:
        """Which variables stand for the levels of categories. Estimates in their gaps give them no shape to mend."""
        return np.asarray(np.argsort(self.order) >= len(self.order) - sum(self.category_sizes))

    @cached_property
    def probed(self) -> Ints:
        """The variables from which the table as a whole is judged."""
        return self.order[shapes.evenly(len(self.order), _PROBED)]

    @cached_property
    def _probe(self) -> Floats:
        return self.values[:, self.probed]

    @cached_property
    def even_probe(self) -> Floats:
        """Those variables of `rows`, as scores by rank."""
        return shapes.normal_scores(self._probe[self.rows])
