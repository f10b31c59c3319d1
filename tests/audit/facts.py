"""What is true of the input table and the delivered scores."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from audit import inputs
from audit.page import Page, components_in


class Facts:
    """All tables have a row for each scored row. `own` has the variables in their own units and `values` as fitted.

    Both have gaps where the input has, and are None if the audit cannot repeat how the table was prepared.
    """

    def __init__(self, path, delivery):
        self.delivery, self.options = delivery, delivery.options
        self.page = Page(delivery.html, self.options.get("name"))
        self.labels = [str(each) for each in delivery.scores.index]
        self.scores = delivery.scores.reset_index(drop=True)
        self.groups = {name: pd.Categorical(levels) for name, levels in delivery.groups.items()}
        self.rotated = [name for name in self.scores if name.startswith("RC")]
        self.principal = [name for name in self.scores if name.startswith("PC")]
        self.kept = self.rotated or self.principal[: delivery.kept]
        # With --components, a finding may be of a later one, whose scores are not delivered.
        self.findings = [each for each in self.page.findings if set(components_in(each)) <= set(self.scores)]
        self.cells = self.own = self.values = None
        self.weights = np.ones(len(self.scores))
        self._read(inputs.oriented_cells(path, delivery))

    def _read(self, cells):
        of_counts = "variance-stabilising" in self.page.prose
        own = None if of_counts else inputs.own_values(cells, self.delivery.variables)
        dropping = own is not None and self.options.get("missing") == "drop"
        usable = (
            np.ones(len(cells), bool) if own is None else own.notna().sum(axis=1) >= (own.shape[1] if dropping else 1)
        )
        positions = inputs.positions_of(self.delivery.scores.index, cells, usable)
        if positions is None:
            self.weights = None if "weight" in self.options else self.weights
            return
        self.cells, self.row_numbers = cells.iloc[positions].reset_index(drop=True), positions + 1
        if "weight" in self.options:
            self.weights = inputs.numbers_of(self.cells[self.options["weight"]]).to_numpy()
        if own is None:
            return
        own = self._without_codes(own)
        own = own.fillna(0) if self.options.get("missing") == "zero" else own
        both = inputs.transformed(own, cells, self.page.text("data"), self.delivery, positions)
        own, values = (each.iloc[positions].reset_index(drop=True) for each in both)
        if self._give_the_scores(values):
            self.own, self.values = own, values

    def _without_codes(self, own):
        scale = re.search(r"off the answer scale of (\d+) to (\d+)", self.page.prose)
        return own.where((own >= int(scale[1])) & (own <= int(scale[2]))) if scale else own

    def _give_the_scores(self, values):
        """Whether the first scores of the complete rows are a linear function of these values."""
        complete = values.notna().all(axis=1)
        if complete.sum() <= values.shape[1] + 1:
            return bool(((values.mean() - self.delivery.means).abs() <= 0.5 * values.std()).all())
        first = self.scores.iloc[:, 0][complete].to_numpy()
        design = _with_constant(((values - values.mean()) / values.std()).fillna(0)[complete])
        return np.abs(design @ np.linalg.lstsq(design, first)[0] - first).max() < 1e-5 * first.std()

    @cached_property
    def has_gaps(self):
        return bool(re.search(r"missing cells? \(", self.page.text("data")))

    @cached_property
    def filled(self):
        """The values with the estimates that the scores imply, or None if too few components were delivered."""
        if self.values is None or not self.values.isna().any(axis=None):
            return self.values
        complete = self.values.notna().all(axis=1).to_numpy()
        design = _with_constant(self.scores[self.principal] / self.scores[self.principal].std())
        if len(self.principal) < self.values.shape[1] or np.linalg.matrix_rank(design[complete]) < design.shape[1]:
            return None
        implied = design @ np.linalg.lstsq(design[complete], self.values[complete])[0]
        return self.values.fillna(pd.DataFrame(implied, columns=self.values.columns))

    def variable(self, shown):
        """A fitted variable by the name that the page gives it, or None."""
        name = shown.replace(": ", "=", 1) if self.values is not None and shown not in self.values else shown
        return self.values[name] if self.values is not None and name in self.values else None

    def in_own_units(self, shown):
        found = self.variable(shown)
        return None if found is None else self.own[found.name]

    def column(self, name):
        return inputs.numbers_of(self.cells[name]) if self.cells is not None and name in self.cells else None

    def rows_called(self, shown):
        """The positions of the rows that this name may mean."""
        if found := [at for at, label in enumerate(self.labels) if shown in (label, f"Row {label}")]:
            return found
        if self.cells is not None and (found := self._rows_of_a_panel(shown)):
            return found
        numbered = re.fullmatch(r"(.*) \((\d+)\)", shown)
        if numbered and self.cells is not None:
            return list(np.flatnonzero(self.row_numbers == int(numbered[2])))
        if numbered:
            return self.rows_called(numbered[1])
        start = shown.removesuffix("…")
        return [at for at, label in enumerate(self.labels) if label.startswith(start) or shown.startswith(f"{label}, ")]

    def _rows_of_a_panel(self, shown):
        """As "Bermuda, 1999" or "firm 3, 1999": rows that have both the subject and the time among their cells."""
        subject, _, time = shown.rpartition(", ")
        if not subject:
            return []
        cells, times = self.cells.astype(str), [time]
        is_subject = np.any([(cells[name] == subject.removeprefix(f"{name} ")).to_numpy() for name in cells], axis=0)
        if not cells.isin(times).any(axis=None):
            times = time.split()
        is_then = np.all([(cells == each).any(axis=1).to_numpy() for each in times], axis=0)
        return list(np.flatnonzero(is_subject & is_then))

    def mean(self, values, rows=True):
        values = np.asarray(values, float)
        known = ~np.isnan(values) & np.asarray(rows)
        return np.average(values[known], weights=self.weights[known]) if known.any() else np.nan

    def correlation(self, one, other):
        """Of the observed pairs."""
        one, other = np.asarray(one, float), np.asarray(other, float)
        known = ~np.isnan(one + other)
        if known.sum() < 3 or not np.ptp(one[known]) or not np.ptp(other[known]):
            return np.nan
        shares = self.weights[known] / self.weights[known].sum()
        one, other = (each[known] - shares @ each[known] for each in (one, other))
        return shares @ (one * other) / np.sqrt((shares @ one**2) * (shares @ other**2))

    def loadings(self, component):
        """Each variable's correlations with a component and those rotated with it, and its pattern loadings."""
        among = self.rotated if component in self.rotated else [component]
        ties = np.array(
            [[self.correlation(self.values[name], self.scores[each]) for name in self.values] for each in among]
        )
        between = [[self.correlation(self.scores[one], self.scores[other]) for one in among] for other in among]
        both = np.nan_to_num(ties), np.linalg.solve(between, np.nan_to_num(ties))
        return [pd.DataFrame(each.T, self.values.columns, among) for each in both]

    def levels(self, category, component):
        """Each level's number of rows, weight and mean score, and the sum of squares of the rows that have a level."""
        known = self.groups[category].codes >= 0
        codes, weights = self.groups[category].codes[known], self.weights[known]
        scores = self.scores[component].to_numpy()[known]
        masses = np.bincount(codes, weights)
        levels = {"rows": np.bincount(codes), "mass": masses, "mean": np.bincount(codes, weights * scores) / masses}
        total = weights @ (scores - np.average(scores, weights=weights)) ** 2
        return pd.DataFrame(levels, self.groups[category].categories), total


def _with_constant(table):
    return np.column_stack([np.ones(len(table)), table])
