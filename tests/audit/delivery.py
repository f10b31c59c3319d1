"""What a user gets from one analysis, as plain values."""

import shlex
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import reportgen

# The matrices of wider tables would take most of the audit's time.
_MOST_PAIRED = 150


@dataclass(frozen=True)
class Delivery:
    """`scores` has the columns PC1, PC2… and then any RC1, RC2…."""

    options: dict
    html: str
    kept: int
    eigenvalues: np.ndarray
    scores: pd.DataFrame
    means: pd.Series
    deviations: pd.Series | None
    correlation_matrix: pd.DataFrame | None
    groups: pd.DataFrame
    clusters: pd.Series | None
    ranking: pd.DataFrame | None
    outliers: list

    @property
    def variables(self):
        return list(self.means.index)


def deliver(path, options):
    """None if the product refuses the table or the options with a message of its own."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        try:
            analysis = reportgen.analyze(path, **{"length": "full"} | options)
            html = analysis.to_html()
        except reportgen.ReportgenError:
            return None
    scores, rotated = analysis.scores, analysis.rotated_scores
    if rotated is not None:
        scores = scores.assign(**{name: rotated[name].to_numpy() for name in rotated})
    narrow = len(analysis.variables) <= _MOST_PAIRED
    return Delivery(
        options=options,
        html=html,
        kept=analysis.kept,
        eigenvalues=analysis.eigenvalues,
        scores=scores,
        means=analysis.means,
        deviations=pd.Series(np.diag(analysis.covariance_matrix) ** 0.5, analysis.variables) if narrow else None,
        correlation_matrix=analysis.correlation_matrix if narrow else None,
        groups=analysis.groups,
        clusters=analysis.clusters,
        ranking=analysis.ranking,
        outliers=analysis.outliers,
    )


def command(path, options):
    words = ["reportgen", "build", str(path), "--length", "full"]
    for name, value in options.items():
        if isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no-{name}")
        else:
            words += [f"--{name}", *map(str, value if isinstance(value, tuple) else [value])]
    return shlex.join(words)


def cells_of(path):
    """The texts of a comma-separated file, under its own headings."""
    cells = pd.read_csv(Path(path), header=None, dtype=str, keep_default_na=False)
    return cells.iloc[1:].set_axis(list(cells.iloc[0]), axis=1).reset_index(drop=True)
