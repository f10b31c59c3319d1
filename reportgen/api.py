"""The Python interface. The command line goes through it too."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from reportgen import limits
from reportgen.analysis import frames
from reportgen.analysis.added import added_sections
from reportgen.analysis.assembling import result_of
from reportgen.analysis.components import name_warnings
from reportgen.analysis.diagnostics import Diagnostics
from reportgen.analysis.fitting.model import fit_model
from reportgen.analysis.loading import Loaded, load
from reportgen.arrays import Floats, Ints
from reportgen.doubts import Doubt
from reportgen.errors import ReportgenError, UsageError
from reportgen.host.blame import blamed
from reportgen.host.dataset import Dataset
from reportgen.host.kind import FullKind
from reportgen.host.plugins import DatasetEntry, Host
from reportgen.keywords import Keywords, PathLike
from reportgen.languages.language import ENGLISH, Language, language_named
from reportgen.later.comparing import comparison_of
from reportgen.later.new_row_checks import limits_for_new_rows
from reportgen.later.projecting import projection_of, read_new_rows
from reportgen.options import Options, checked
from reportgen.preparing.disclosure import blamed_for
from reportgen.processes import claim_polars
from reportgen.result.fitted import Projection
from reportgen.result.relabelling import relabelled
from reportgen.sections import check_section_names
from reportgen.sections.report import Report
from reportgen.wording.words import plain_notes
from reportgen.writing import FORMATS, Format, stored
from reportgen.writing.document import Document
from reportgen.writing.files import replacing
from reportgen.writing.ownership import sealed

if TYPE_CHECKING:
    import pandas as pd


def analyze(
    source: Any, /, *, plugins_dir: PathLike | Iterable[PathLike] = (), **options: Unpack[Keywords]
) -> Analysis:
    """Fit a principal component analysis.

    Args:
        source: A pandas, Polars or Dask DataFrame, a two-dimensional array, an iterable of DataFrames, the path of a
            data file, a folder of parts or a plugin's file, a `Dataset`, or a dataset's name.
        plugins_dir: Further folders of plugins.
        **options: Those of `reportgen build`, with underscores: `group="party", scale="none", center=False`.

    Raises:
        ReportgenError: If the table or an option cannot be used. Its message says why.
    """
    given, host = checked(options), _host(plugins_dir)
    if isinstance(source, (str, os.PathLike)):
        entries = host.resolve(source)
    else:
        entries = [DatasetEntry(source if isinstance(source, Dataset) else Dataset("", lambda: source))]
    if len(entries) > 1:
        names = ", ".join(entry.dataset.name for entry in entries)
        raise ReportgenError(
            f"{source} offers several datasets ({names}). Name one, as in {source}:{entries[0].dataset.name}."
        )
    _warn(map(str, host.problems.values()))
    analysis = Analysis(entries[0], host, given)
    _warn(analysis.warnings)
    return analysis


def _with_options_spelled_out(signature: inspect.Signature) -> inspect.Signature:
    *fixed, _ = signature.parameters.values()
    defaults = vars(Options())
    spelled = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=defaults[name]) for name in defaults]
    return signature.replace(parameters=[*fixed, *spelled])


# Editors complete from `Keywords`, but notebooks and help() from the signature.
vars(analyze)["__signature__"] = _with_options_spelled_out(inspect.signature(analyze))


def project(
    saved: PathLike, source: Any, /, *, plugins_dir: PathLike | Iterable[PathLike] = (), **options: Unpack[Keywords]
) -> pd.DataFrame:
    """Score the rows of a DataFrame or file on the components of a saved JSON result.

    `options` say how to read the new table, as for `reportgen project`. Returns rows by components.
    """
    return _project(stored.read_projection(Path(saved)), source, _host(plugins_dir), options)


class Analysis:
    """A fitted PCA, from `analyze()`. It can be pickled.

    Its tables have the columns PC1, PC2…: K of them if `components=K` was given, and otherwise all, or beyond 100
    variables the kept ones and at least ten. These attributes name the rows even with `anonymous`.

    Attributes:
        name: The dataset's name.
        rows: The number of rows fitted.
        variables: The names of the variables fitted.
        eigenvalues: Every component's variance, descending.
        standard_deviations: Their square roots.
        explained: Every component's share of `total_variance`, from 0 to 1.
        cumulative: The running total of those shares.
        total_variance: The sum of the variances of the variables, as scaled.
        recommended: How many components stand out from chance; may be 0.
        kept: How many the report keeps; may be 0.
        warnings: What could not be done as asked, though the result is the same.
    """

    def __init__(self, entry: DatasetEntry, host: Host, given: Mapping[str, Any]) -> None:
        self._host = host
        self._loaded = load(entry, host, given)
        check_section_names(
            self._loaded.options,
            (name for kind in host.kinds.values() if isinstance(kind, FullKind) for name in kind.sections),
        )
        compared = self._loaded.options.compare
        earlier = stored.read_earlier(compared) if compared else None
        with blamed_for(self._loaded.prepared.notes):
            self._model = replace(
                fit_model(self._loaded.prepared, self._loaded.options, self._loaded.recognition.kind), earlier=earlier
            )
        self._diagnostics = Diagnostics(self._model)
        fit = self._model.fit
        self.name: str = self._loaded.dataset.name
        self.rows: int = fit.moments.rows
        self.variables: list[str] = list(self._loaded.prepared.variables)
        self.eigenvalues: Floats = fit.eigenvalues.copy()
        self.standard_deviations: Floats = np.sqrt(self.eigenvalues)
        self.explained: Floats = fit.shares
        self.cumulative: Floats = np.cumsum(self.explained)
        self.total_variance: float = fit.total
        self.recommended: int = self._model.recommended
        self.kept: int = self._model.kept
        self.warnings: list[str] = [*self._loaded.warnings, *name_warnings(self._model)]

    @property
    def doubts(self) -> list[Doubt]:
        """The close calls: what each is `about`, its `columns`, the `option` for the other reading, if it `matters`."""
        return list(self.findings.result.doubts())

    @property
    def reconstruction_error(self) -> Floats:
        """Entry k − 1 is the share of the total variance that the first k components leave out."""
        return self.findings.spectrum.left_out.copy()

    @property
    def means(self) -> pd.Series[float]:
        """Each variable's mean, after transforms and imputation."""
        return self._by_variable(self._model.fit.moments.mean[:, None], ["mean"])["mean"]

    @property
    def weights(self) -> pd.DataFrame:
        """Variables by components: the unit eigenvectors."""
        return self._by_variable(self._model.axes.weights, self._model.columns)

    @property
    def correlations(self) -> pd.DataFrame:
        """Variables by components: each variable's correlation with the scores."""
        return self._by_variable(self._model.axes.correlations, self._model.columns)

    @property
    def contributions(self) -> pd.DataFrame:
        """Variables by components: each variable's part in a component. A column adds up to 1."""
        return self.weights**2

    @property
    def cos2(self) -> pd.DataFrame:
        """Variables by components: the share of a variable's variance that each component shows."""
        return self.correlations**2

    @property
    def covariance_matrix(self) -> pd.DataFrame:
        """Variables by variables, after transforms and before scaling. Each pair uses the rows that have both."""
        return self._by_variable(self._model.covariance(self._every_variable()), self.variables)

    @property
    def correlation_matrix(self) -> pd.DataFrame:
        """Variables by variables, after transforms. Each pair uses the rows that have both."""
        return self._by_variable(self._model.correlation(self._every_variable()), self.variables)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Rows by components. A column's variance is its eigenvalue, or 1 with `whiten`."""
        return self._rows.scores(self._model.scorer(len(self._model.columns)), self._model.columns)

    @property
    def row_contributions(self) -> pd.DataFrame:
        """Rows by components: each row's part in a component. A column adds up to 1."""
        squares = (self.scores**2).mul(self._rows.weights(), axis=0)
        return squares / squares.sum()

    @property
    def row_cos2(self) -> pd.DataFrame:
        """Rows by components: the share of a row's squared distance from the centre that each component shows."""
        columns = self._model.columns
        unwhitened = self._rows.scores(self._model.axes.weights[:, : len(columns)], columns)
        return (unwhitened**2).div(self._rows.squared_lengths(), axis=0)

    @property
    def rotated_correlations(self) -> pd.DataFrame | None:
        """Variables by rotated components RC1, RC2…: the structure matrix, or None without a rotation."""
        rotation = self._model.rotation
        return None if rotation is None else self._by_variable(rotation.structure, self._model.rotated_columns)

    @property
    def rotated_pattern(self) -> pd.DataFrame | None:
        """Likewise, but each loading holds the other components fixed. Under varimax the two are the same."""
        rotation = self._model.rotation
        return None if rotation is None else self._by_variable(rotation.pattern, self._model.rotated_columns)

    @property
    def rotated_scores(self) -> pd.DataFrame | None:
        """Rows by rotated components, each of variance 1, or None without a rotation."""
        scorer = self._model.rotated_scorer
        return None if scorer is None else self._rows.scores(scorer, self._model.rotated_columns)

    @property
    def ranking(self) -> pd.DataFrame | None:
        """Each row's index from 0 to 100, rank, fifth, and best and worst rank, or None without `rank=True`."""
        return self._rows.ranking(self._diagnostics.ranker.listing()) if self._model.options.rank else None

    @property
    def groups(self) -> pd.DataFrame:
        """Rows by categories: each row's level."""
        return self._rows.levels()

    @property
    def clusters(self) -> pd.Series[int] | None:
        """Each row's cluster, from 1, or None if there are none."""
        found = self._diagnostics.clusters
        return None if found is None else self._rows.clusters(found)

    @property
    def outliers(self) -> list[str]:
        """The labels of the rows that are flagged as unusual."""
        return self._diagnostics.scan.flagged_labels.to_list()

    @cached_property
    def findings(self) -> Report:
        """The value that templates know as `report`, for a report in English."""
        return self._report(self._loaded, ENGLISH)

    def _report(self, loaded: Loaded, language: Language) -> Report:
        model, host = self._model, self._host
        with blamed_for(self._loaded.prepared.notes):
            result = result_of(
                loaded,
                self._diagnostics,
                added=lambda: added_sections(host, self, model.kind.name),
                projection=lambda: projection_of(model, self._loaded.origin),
                new_row_limits=lambda: limits_for_new_rows(self._diagnostics),
                comparison=lambda names: comparison_of(model, model.earlier, names) if model.earlier else None,
            )
        return Report(relabelled(result, loaded.row_names), loaded.options.templates, language)

    def project(self, source: Any, /, **options: Unpack[Keywords]) -> pd.DataFrame:
        """Score new rows, matching columns by name and repeating all preparation. Returns rows by components."""
        return _project(projection_of(self._model, self._loaded.origin), source, self._host, options)

    def save(self, path: PathLike) -> Path:
        """Write the report or result in the format that the suffix names, and return the path."""
        known = set(self._host.problems)
        messages = self.write(Path(path))
        _warn([*messages, *(str(problem) for plugin, problem in self._host.problems.items() if plugin not in known)])
        return Path(path)

    def write(self, path: Path, inputs: Iterable[Path] = ()) -> list[str]:
        """As `save`, but returns its warnings, and also refuses to overwrite these other `inputs`."""
        claim_polars()
        if (writer := self._host.writer(path.suffix)) is None:
            raise UsageError(f"{path}: the suffix must be one of {', '.join(FORMATS)}, or one that a plugin writes.")
        inputs = [*self._loaded.inputs, *inputs]
        if isinstance(writer, Format):
            return writer(self, path, inputs)
        plugin = self._host.maker_of(writer)
        if self._model.options.anonymous:
            raise ReportgenError(f"--anonymous: {path.name} is written by the plugin {plugin}, which sees every row.")
        with replacing(path, inputs) as file, blamed(plugin):
            writer(self, Path(file.name))
        return []

    def to_html(self) -> str:
        """The report as one standalone page."""
        claim_polars()
        return sealed(self.document.html(paged=False))

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles and the notebook's apart.
        return (
            f'<iframe title="PCA report" sandbox="allow-scripts allow-downloads" srcdoc="{escape(self.to_html())}" '
            'style="width: 100%; height: 80vh; border: 0"></iframe>'
        )

    def __repr__(self) -> str:
        shape = f"{self.rows:,} rows, {len(self.variables):,} variables"
        return f"<Analysis of {self.name or 'a table'}: {shape}, {self.recommended} recommended>"

    def __getstate__(self) -> dict[str, Any]:
        # These two hold functions, and are made again when needed.
        return {name: value for name, value in vars(self).items() if name not in ("findings", "document")}

    @cached_property
    def document(self) -> Document:
        """The report as our writers take it. Like its attributes, it may change between releases."""
        language = language_named(self._loaded.options.language)
        report = (
            self.findings if language is ENGLISH else self._report(self._loaded.translated(language.code), language)
        )
        return Document(report, self._loaded.options.css, original=self.findings)

    @property
    def loaded(self) -> Loaded:
        """The table as it was read and prepared, for the local page. It may change between releases."""
        return self._loaded

    @property
    def outlier_positions(self) -> Ints:
        """Where the `outliers` stand among the fitted rows, since labels may repeat."""
        return self._diagnostics.scan.flagged.copy()

    @cached_property
    def _rows(self) -> frames.RowFrames:
        return frames.RowFrames(self._model)

    def _by_variable(self, matrix: Floats, columns: Sequence[str]) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(matrix[:, : len(columns)], self.variables, list(columns), copy=True)

    def _every_variable(self) -> Ints:
        limits.check_in_memory(len(self.variables) ** 2, "to give every pair of variables")
        return np.arange(len(self.variables))


def _host(plugins_dir: PathLike | Iterable[PathLike]) -> Host:
    return Host([plugins_dir] if isinstance(plugins_dir, (str, os.PathLike)) else plugins_dir)


def _project(projection: Projection, source: Any, host: Host, options: Mapping[str, Any]) -> pd.DataFrame:
    if options.get("anonymous"):
        raise UsageError("Scores cannot be anonymous: a row's scores give its values back. Leave that option out.")
    rows = read_new_rows(projection, source, host, checked(options))
    scores = frames.projected(list(rows.scores()), projection.columns)
    _warn(plain_notes(note for note in rows.notes if note.kind in ("sheet", "strays", "no_metadata")))
    return scores


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
