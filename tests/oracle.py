"""What a report should say, worked out with scikit-learn and pandas alone."""

from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from pages import Page
from sklearn.decomposition import PCA
from tables import ROOT, STATES, factors, labelled, noise, shops

import reportgen


class Truth:
    """The PCA of a table of numbers. Signs are arbitrary, so they follow the weights in `like`, if it is given."""

    def __init__(self, values, scale="standard", whiten=False, like=None):
        self.values = values
        self.spread = values.std() if scale == "standard" else 1
        self.scaled = (values - values.mean()) / self.spread
        fit = PCA(min(len(values) - 1, values.shape[1]), svd_solver="full").fit(self.scaled)
        names = [f"PC{number + 1}" for number in range(fit.n_components_)]
        self.eigenvalues = pd.Series(fit.explained_variance_, names)
        self.shares = pd.Series(fit.explained_variance_ratio_, names)
        self.weights = pd.DataFrame(fit.components_.T, values.columns, names)
        if like is not None:
            self.weights *= np.where((self.weights * like).sum()[names] < 0, -1, 1)
        self.plain_scores = self.scaled @ self.weights
        self.scores = self.plain_scores / self.plain_scores.std() if whiten else self.plain_scores
        self.correlations = self.correlations_of(values)

    def correlations_of(self, columns):
        return correlations_between(columns, self.scores)

    def eta_squared(self, levels):
        return self.scores.groupby(levels).transform("mean").var() / self.scores.var()

    def distances(self, kept):
        """Hotelling's T² along the kept components, and the squared distance Q from them."""
        squares = self.plain_scores**2
        along = (squares / self.eigenvalues).iloc[:, :kept].sum(axis=1)
        return pd.DataFrame({"T²": along, "Q": squares.iloc[:, kept:].sum(axis=1)})

    def resampled(self, kept, draws=400):
        """For each bootstrap draw, its best match to each kept component: congruence, share and correlations."""
        rng, weights = np.random.default_rng(1), self.weights.to_numpy()[:, :kept]
        for rows in rng.integers(len(self.values), size=(draws, len(self.values))):
            eigenvalues, vectors = np.linalg.eigh(np.corrcoef(self.values.to_numpy()[rows].T))
            cosines = vectors.T @ weights
            match = np.abs(cosines).argmax(axis=0)
            congruence = cosines[match, range(kept)]
            correlations = vectors[:, match] * np.sqrt(eigenvalues[match]) * np.sign(congruence)
            yield np.abs(congruence), eigenvalues[match] / eigenvalues.sum(), correlations

    @property
    def kmo(self):
        plain = self.values.corr().to_numpy()
        inverse = np.linalg.inv(plain)
        partial = inverse / np.sqrt(np.outer(inverse.diagonal(), inverse.diagonal()))
        shared, own = (np.sum(np.tril(matrix, -1) ** 2) for matrix in (plain, partial))
        return shared / (shared + own)

    @property
    def bartlett(self):
        rows, width = self.values.shape
        return -(rows - 1 - (2 * width + 5) / 6) * np.log(np.linalg.det(self.values.corr()))


def correlations_between(left, right):
    width = left.shape[1]
    return pd.DataFrame(np.corrcoef(left.T, right.T)[:width, width:], left.columns, right.columns)


def counts_by_rule(truth):
    """The classroom rules, as docs/methods.md defines them."""
    shares = truth.shares.to_numpy()
    count = len(shares)
    pieces = [sum(1 / piece for piece in range(rank, count + 1)) / count for rank in range(1, count + 1)]
    chord = np.interp(range(count), [0, count - 1], shares[[0, -1]])
    return {
        "cumulative": np.sum(shares.cumsum() < 0.9) + 1,
        "above average": np.sum(truth.eigenvalues > truth.scaled.var().mean()),
        "broken stick": list(shares > pieces).index(False),
        "flat tail": next(kept for kept in range(count) if np.all(-np.diff(shares[kept:]) <= shares[0] / 10)),
        "elbow": np.argmax(chord - shares),
    }


class Case:
    """A table indexed by its labels, what reportgen makes of it, and the truth to hold that against."""

    def __init__(self, table, **options):
        self.table, self.options = table, options
        # Under a heading such as "shop", every sentence would speak of shops and not of rows.
        self.analysis = reportgen.analyze(table.rename_axis("name"), **options)
        values = table.select_dtypes("number").drop(columns=options.get("supplementary", []))
        scale, whiten = options.get("scale", "standard"), options.get("whiten", False)
        self.truth = Truth(values, scale, whiten, like=self.analysis.weights)
        self.kept = list(self.truth.shares.index[: self.analysis.kept])
        self.levels = table[options["group"]] if "group" in options else None

    @cached_property
    def page(self):
        return Page(self.analysis.to_html())

    @cached_property
    def sheets(self):
        """Each sheet of the workbook, indexed by its first column."""
        with TemporaryDirectory() as folder:
            book = self.analysis.save(Path(folder) / "result.xlsx")
            return pd.read_excel(book, sheet_name=None, index_col=0, engine="openpyxl")


class Cases:
    """Between them, these reports hold every kind of sentence, figure and table."""

    @cached_property
    def shops(self):
        return Case(shops(), group="district", supplementary=["complaints"], clusters=3, rotate="none")

    @cached_property
    def rotated(self):
        return Case(shops(), group="district", supplementary=["complaints"], clusters=3, rotate="varimax")

    @cached_property
    def whitened(self):
        return Case(shops(), group="district", supplementary=["complaints"], clusters=3, whiten=True, rotate="none")

    @cached_property
    def unscaled(self):
        return Case(labelled(factors(90, (5, 3, 2), seed=5) * [5, -6, 5, 7, -6, 6, 5, -7, 5, 6]), scale="none")

    @cached_property
    def states(self):
        return Case(pd.read_csv(STATES, index_col=0), group="region")

    @cached_property
    def food(self):
        """More variables than rows."""
        return Case(pd.read_csv(ROOT / "data" / "food-consumption.csv", index_col=0))

    @cached_property
    def wide(self):
        """An overall level and a plane, in too many variables for a table of correlations."""
        blocks = factors(80, (14, 9, 5), seed=1) * np.where(np.arange(28) % 3, 1, -1)
        return Case(labelled(blocks.add(1.1 * np.random.default_rng(2).normal(size=80), axis=0)))

    @cached_property
    def many(self):
        """More components than the first page has room for."""
        return Case(labelled(factors(150, (12, 8, 5, 3, 2), strength=0.9, seed=3)))

    @cached_property
    def parties(self):
        """A single component, which is little else than the difference between two groups."""
        party = np.repeat(["Ayes", "Noes"], [25, 35])
        stances = np.outer(np.where(party == "Ayes", 1, -1), np.resize([1.0, -1.2, 0.8], 45))
        return Case(labelled((noise(60, 45) + stances).assign(party=party)), group="party")

    @cached_property
    def faint(self):
        """A real component to which no variable is tied closely."""
        return Case(labelled(factors(800, (60,), strength=0.17) * np.resize([1, -1], 60)))

    def __iter__(self):
        names = [name for name, member in vars(Cases).items() if isinstance(member, cached_property)]
        # `Truth` knows no rotation.
        return (getattr(self, name) for name in names if name != "rotated")

    def saying(self, pattern):
        """Each time that a report says this. A sentence that none of them has would be checked nowhere."""
        found = [(case, claim) for case in self for claim in case.page.says(pattern)]
        assert found, f"no report says {pattern!r}; see tests/wording.py"
        return found
