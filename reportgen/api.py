"""The Python interface. The command line goes through it too."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from html import escape
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from reportgen import limits
from reportgen.analysis.loading import load
from reportgen.analysis.model import fit_model
from reportgen.analysis.saved import Projector, projector_of
from reportgen.analysis.study import Study
from reportgen.arrays import Floats
from reportgen.errors import ReportgenError, UsageError
from reportgen.findings.report import Report, report_of
from reportgen.host.dataset import Dataset
from reportgen.host.plugins import DatasetEntry, Host
from reportgen.options import FORMATS, checked
from reportgen.preparing.labels import labels_of
from reportgen.writing import html, pdf, result, templating
from reportgen.writing.files import replacing

if TYPE_CHECKING:
    import pandas as pd

PathLike = str | os.PathLike[str]


def analyze(source: Any, /, *, plugins_dir: PathLike | Iterable[PathLike] = (), **options: Any) -> Analysis:
    """Fit a DataFrame, a data file, a plugin's file, a `Dataset` or a dataset's name.

    The options are those of `reportgen build`, with underscores: `group="party", scale="none", center=False`.
    """
    given, host = checked(options), _host(plugins_dir)
    if isinstance(source, (str, os.PathLike)):
        entries = host.resolve(source)
    else:
        entries = [DatasetEntry(source if isinstance(source, Dataset) else Dataset("", lambda: source))]
    if len(entries) > 1:
        names = ", ".join(entry.dataset.name for entry in entries)
        raise ReportgenError(
            f"{source} offers several datasets ({names}). Name one, and give its folder as plugins_dir."
        )
    _warn(map(str, host.problems.values()))
    return Analysis(entries[0], host, given)


def project(
    saved: PathLike, source: Any, /, *, plugins_dir: PathLike | Iterable[PathLike] = (), **options: Any
) -> pd.DataFrame:
    """Score the rows of a DataFrame or file on the components of a saved JSON result."""
    return _project(result.read_projector(Path(saved)), source, _host(plugins_dir), options)


class Analysis:
    """A fitted PCA, from `analyze()`. docs/python.md describes each attribute."""

    def __init__(self, entry: DatasetEntry, host: Host, given: Mapping[str, Any]) -> None:
        loaded = load(entry, host, given)
        self._host, self._model = host, fit_model(loaded.prepared, loaded.options)
        self._study = Study(loaded, self._model)
        self._fit = self._model.fit
        self._columns = self._model.columns
        self._page: html.Page | None = None
        self.name: str = loaded.dataset.name
        self.rows: int = self._fit.moments.rows
        self.variables: list[str] = list(loaded.prepared.variables)
        self.eigenvalues: Floats = self._fit.eigenvalues.copy()
        self.standard_deviations: Floats = np.sqrt(self.eigenvalues)
        self.explained: Floats = self._fit.shares
        self.cumulative: Floats = np.cumsum(self.explained)
        self.total_variance: float = self._fit.total
        self.recommended: int = self._model.recommended
        self.kept: int = self._model.kept

    @property
    def reconstruction_error(self) -> Floats:
        """Entry k − 1 is the share of the total variance that the first k components leave out."""
        return np.append(np.cumsum(self.explained[:0:-1])[::-1], 0.0)

    @property
    def means(self) -> pd.Series[float]:
        return self._by_variable(self._fit.moments.mean[:, None], ["mean"])["mean"]

    @property
    def weights(self) -> pd.DataFrame:
        return self._by_variable(self._model.axes.weights, self._columns)

    @property
    def correlations(self) -> pd.DataFrame:
        return self._by_variable(self._model.axes.correlations, self._columns)

    @property
    def contributions(self) -> pd.DataFrame:
        return self.weights**2

    @property
    def cos2(self) -> pd.DataFrame:
        return self.correlations**2

    @property
    def covariance_matrix(self) -> pd.DataFrame:
        return self._by_variable(self._fit.covariance(self._every_variable()), self.variables)

    @property
    def correlation_matrix(self) -> pd.DataFrame:
        return self._by_variable(self._fit.correlation(self._every_variable()), self.variables)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self._by_row(self._model.scorer(len(self._columns)), self._columns)

    @property
    def row_contributions(self) -> pd.DataFrame:
        squares = self.scores**2
        if self._model.prepared.weight is not None:
            prepared = self._model.prepared
            squares = squares.mul(
                np.concatenate(
                    [chunk.numbers[:, prepared.weight] for chunk in prepared.table.map(lambda chunk: chunk, "Weighing")]
                ),
                axis=0,
            )
        return squares / squares.sum()

    @property
    def row_cos2(self) -> pd.DataFrame:
        lengths = np.concatenate([np.einsum("ij,ij->i", scaled, scaled) for _, scaled in self._study.scaled_chunks()])
        return (self._by_row(self._model.axes.weights[:, : len(self._columns)], self._columns) ** 2).div(
            lengths, axis=0
        )

    @property
    def rotated_correlations(self) -> pd.DataFrame | None:
        rotation = self._model.rotation
        return None if rotation is None else self._by_variable(rotation.correlations, self._model.rotated_columns)

    @property
    def rotated_scores(self) -> pd.DataFrame | None:
        scorer = self._model.rotated_scorer
        return None if scorer is None else self._by_row(scorer, self._model.rotated_columns)

    @property
    def groups(self) -> pd.DataFrame:
        import pandas as pd

        prepared = self._model.prepared
        columns = {
            each.name: np.array([*each.levels, None], object)[
                np.concatenate([each.codes(chunk) for chunk in prepared.table.map(lambda chunk: chunk, "Grouping")])
            ]
            for each in prepared.groupings
        }
        return pd.DataFrame(columns, self._index)

    @property
    def clusters(self) -> pd.Series[int] | None:
        import pandas as pd

        if (found := self._study.clusters) is None:
            return None
        scores = self._by_row(self._model.axes.weights[:, : self.kept], self._columns[: self.kept])
        return pd.Series(found.assign(scores.to_numpy()) + 1, self._index, name="cluster")

    @property
    def outliers(self) -> list[str]:
        return self._study.scan.flagged_labels.to_list()

    @cached_property
    def findings(self) -> Report:
        """The value that templates know as `report`."""
        return report_of(self._study)

    def project(self, source: Any, /, **options: Any) -> pd.DataFrame:
        """Score new rows, matching columns by name and repeating all preparation."""
        return _project(projector_of(self._model), source, self._host, options)

    def save(self, path: PathLike) -> Path:
        """Write the report or result in the format that the suffix names."""
        known = set(self._host.problems)
        messages = self.write(Path(path))
        _warn([*messages, *(str(problem) for plugin, problem in self._host.problems.items() if plugin not in known)])
        return Path(path)

    def write(self, path: Path, inputs: Iterable[Path] = ()) -> list[str]:
        """As `save`, but returns its warnings, and also refuses to overwrite these other `inputs`."""
        kind = path.suffix.lower().removeprefix(".")
        if kind not in FORMATS:
            raise UsageError(f"{path}: the suffix must be one of {', '.join('.' + each for each in FORMATS)}.")
        with replacing(path, [*self._study.loaded.inputs, *inputs]) as file:
            return self._render(kind, file)

    def to_html(self) -> str:
        return self._composed().render(paged=False)

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles and the notebook's apart.
        return (
            f'<iframe title="PCA report" sandbox="allow-scripts allow-downloads" srcdoc="{escape(self.to_html())}" '
            'style="width: 100%; height: 80vh; border: 0"></iframe>'
        )

    def __repr__(self) -> str:
        shape = f"{self.rows:,} rows, {len(self.variables):,} variables"
        return f"<Analysis of {self.name or 'a table'}: {shape}, {self.recommended} recommended>"

    def _render(self, kind: str, file: IO[bytes]) -> list[str]:
        if kind == "pdf":
            content, messages = pdf.render_pdf(self._composed(for_pdf=True).render(paged=True))
            file.write(content)
            return messages
        if kind == "html":
            file.write(self.to_html().encode())
        elif kind == "json":
            result.write_result(self._study, file)
        else:
            from reportgen.writing.workbook import write_workbook

            write_workbook(self._study, self.findings, file)
        return []

    def _composed(self, for_pdf: bool = False) -> html.Page:
        def meanwhile() -> None:
            if for_pdf:
                with suppress(ReportgenError):
                    pdf.load_weasyprint()

        if self._page is None:
            options = self._model.options
            # What a plugin puts in its section cannot be vouched for.
            added = [] if options.anonymous else html.added_sections(self._host, self)
            self._page = html.compose(self.findings, options, added, meanwhile)
        return self._page

    @cached_property
    def _index(self) -> pd.Index[Any]:
        prepared = self._model.prepared
        chunks = prepared.table.map(lambda chunk: chunk, "Listing labels")
        if prepared.label is None:
            return _row_index(None, [chunk.row_numbers for chunk in chunks])
        return _row_index([labels_of(chunk, prepared.label) for chunk in chunks], [])

    def _by_row(self, scorer: Floats, columns: Sequence[str]) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(
            np.concatenate([scaled @ scorer for _, scaled in self._study.scaled_chunks()]),
            self._index,
            list(columns),
            copy=False,
        )

    def _by_variable(self, matrix: Floats, columns: Sequence[str]) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(matrix[:, : len(columns)], self.variables, list(columns), copy=True)

    def _every_variable(self) -> np.ndarray:
        limits.check_in_memory(len(self.variables) ** 2, "to give every pair of variables")
        return np.arange(len(self.variables))


def _host(plugins_dir: PathLike | Iterable[PathLike]) -> Host:
    return Host([plugins_dir] if isinstance(plugins_dir, (str, os.PathLike)) else plugins_dir)


def _project(projector: Projector, source: Any, host: Host, options: Mapping[str, Any]) -> pd.DataFrame:
    import pandas as pd

    chunks, notes = projector.project(source, host, checked(options))
    labels, row_numbers, scores = zip(*chunks, strict=True)
    _warn(templating.plain_notes([note for note in notes if note.kind == "strays"]))
    return pd.DataFrame(
        np.concatenate(scores), _row_index(None if labels[0] is None else labels, row_numbers), projector.columns
    )


def _row_index(labels: Sequence[Any] | None, row_numbers: Sequence[np.ndarray]) -> pd.Index[Any]:
    import pandas as pd

    names = np.concatenate(row_numbers) if labels is None else [name for cells in labels for name in cells.to_list()]
    index: pd.Index[Any] = pd.Index(names)
    return index


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
