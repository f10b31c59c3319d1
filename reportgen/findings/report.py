"""Gather all findings into the one value that templates, figures and workbooks read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.model import component_name
from reportgen.analysis.study import MOST_DESCRIBED, Study
from reportgen.arrays import Floats
from reportgen.findings import groups as grouping
from reportgen.findings import variables as variable
from reportgen.findings.account import Account, account_of, value_cautions
from reportgen.findings.cloud import Cloud, Lesson, cloud_of, lesson_of
from reportgen.findings.naming import Names
from reportgen.findings.provenance import Provenance, provenance_of
from reportgen.findings.themes import Theme, themes_of
from reportgen.findings.unusual import Robustness, Unusual, robustness_of, unusual_of
from reportgen.findings.verdicts import Verdict, verdicts_of
from reportgen.pca.count import Count
from reportgen.pca.rules import Adequacy, Rules, adequacy, classroom_rules

_VARIANCE_ROWS = 10
_USUAL_TARGET = 0.9


@dataclass(frozen=True)
class Settings:
    """The options that shaped the result. `kept_by` is recommended, components or variance."""

    scale: str
    center: bool
    whiten: bool
    logged: Sequence[str]
    log_shifted: bool
    weight: str | None
    kept_by: str
    target: float
    rotate: str | None
    clusters: int | str | None
    anonymous: bool
    page_size: str


@dataclass(frozen=True)
class Gaps:
    cells: int
    share: float
    rank: int


@dataclass(frozen=True)
class Spectrum:
    """Every component's eigenvalue; the variance table shows the first `shown`."""

    eigenvalues: Floats
    shares: Floats
    cumulative: Floats
    total: float
    shown: int


@dataclass(frozen=True)
class Loadings:
    """Correlations and weights, shape (variables, components), of the variables that are summarised."""

    names: Sequence[str]
    components: Sequence[str]
    correlations: Floats
    weights: Floats


@dataclass(frozen=True)
class Rotated:
    names: Sequence[str]
    correlations: Floats
    shares: Floats


@dataclass(frozen=True)
class Sampling:
    """How many rows each approximate step used. `intervals` is False where ranges show stability only."""

    resamples: int
    resampled_rows: int
    refitted: bool
    intervals: bool
    held_rows: int


@dataclass(frozen=True)
class Report:
    title: str
    name: str
    introduction: str
    source: str
    row_noun: tuple[str, str]
    variable_noun: tuple[str, str]
    rows: int
    variables: int
    recommended: int
    masked: int
    kept: int
    settings: Settings
    account: Account
    gaps: Gaps | None
    answer_scale: variable.AnswerScale | None
    summaries: Sequence[variable.Variable]
    correlations: variable.Correlations
    spectrum: Spectrum
    count: Count
    rules: Rules
    adequacy: Adequacy | None
    verdicts: Sequence[Verdict]
    themes: Sequence[Theme]
    loadings: Loadings
    groups: Sequence[grouping.Group]
    supplementary: Sequence[grouping.Supplementary]
    clustering: grouping.Clustering | None
    rotated: Rotated | None
    unusual: Unusual
    robustness: Sequence[Robustness]
    cloud: Cloud
    lesson: Lesson
    sampling: Sampling | None
    provenance: Provenance


def report_of(study: Study) -> Report:
    model, dataset, options = study.model, study.loaded.dataset, study.model.options
    fit, names = model.fit, Names(study.loaded, study)
    groups, verdicts = grouping.groups_of(study, names), verdicts_of(study, names)
    correlations, clustering = variable.correlations_of(study, names), grouping.clustering_of(study, names)
    themes, target = themes_of(study, names, verdicts, groups), options.variance or _USUAL_TARGET
    summarised, gaps = variable.summarised(study), _gaps(study)
    described = max(min(model.kept, MOST_DESCRIBED), 1)
    shown = min(fit.rank, max(_VARIANCE_ROWS, min(model.kept + 1, 30)))
    return Report(
        title=options.title or dataset.title,
        name=dataset.name,
        # A plugin's introduction is free text, which may name rows.
        introduction="" if options.anonymous else dataset.introduction,
        source=dataset.source,
        row_noun=dataset.rows,
        variable_noun=dataset.variables,
        rows=fit.moments.rows,
        variables=len(fit.scale),
        recommended=model.recommended,
        masked=model.masked,
        kept=model.kept,
        settings=_settings(study, names, target),
        account=account_of(model.prepared, value_cautions(study.loaded, model.sample), options.anonymous),
        gaps=gaps,
        answer_scale=variable.answer_scale(study),
        summaries=variable.summarise(study, names, summarised),
        correlations=correlations,
        spectrum=Spectrum(fit.eigenvalues, fit.shares, np.minimum(np.cumsum(fit.shares), 1), fit.total, shown),
        count=model.count,
        rules=classroom_rules(fit.shares, len(fit.scale), target),
        adequacy=adequacy(model.structure),
        verdicts=verdicts,
        themes=themes,
        loadings=Loadings(
            [names.variable(index) for index in summarised],
            [component_name(index) for index in range(described)],
            model.axes.correlations[summarised, :described],
            model.axes.weights[summarised, :described],
        ),
        groups=groups,
        supplementary=grouping.supplementary_of(study, names),
        clustering=clustering,
        rotated=_rotated(study, names),
        unusual=unusual_of(study, names),
        robustness=robustness_of(study, verdicts),
        cloud=cloud_of(
            study, names, [*groups[: grouping.MOST_GROUPS], *([clustering.group] if clustering else [])], themes
        ),
        lesson=lesson_of(study, correlations.example),
        sampling=_sampling(study, gaps),
        provenance=provenance_of(study.loaded),
    )


def _gaps(study: Study) -> Gaps | None:
    model = study.model
    if model.observed is None or model.gap_filler is None:
        return None
    size = model.fit.moments.rows * len(model.observed.count)
    cells = size - int(model.observed.count.sum())
    return Gaps(cells, cells / size, len(model.gap_filler.shrinkage))


def _settings(study: Study, names: Names, target: float) -> Settings:
    options, prepared = study.model.options, study.model.prepared
    return Settings(
        scale=options.scale,
        center=options.center,
        whiten=options.whiten,
        logged=[names.column(name) for name in prepared.recipe.logs],
        log_shifted=any(prepared.recipe.logs.values()),
        weight=options.weight,
        kept_by="components" if options.components else "variance" if options.variance else "recommended",
        target=target,
        rotate=options.rotate,
        clusters=options.clusters,
        anonymous=options.anonymous,
        page_size=options.page_size,
    )


def _rotated(study: Study, names: Names) -> Rotated | None:
    rotation = study.model.rotation
    if rotation is None:
        return None
    correlations = rotation.correlations[:, : 2 * MOST_DESCRIBED]
    chosen = variable.strongest_in_turn(correlations, variable.MOST_SUMMARISED)
    sizes = np.abs(correlations[chosen])
    chosen = chosen[np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))]
    return Rotated(
        [names.variable(index) for index in chosen], correlations[chosen], rotation.variances / study.model.fit.total
    )


def _sampling(study: Study, gaps: Gaps | None) -> Sampling | None:
    if not study.judged:
        return None
    resamples, fit = study.resamples, study.model.fit
    intervals = resamples.refitted and fit.moments.rows >= 2 * len(fit.scale) and not (gaps and gaps.share > 0.03)
    return Sampling(
        len(resamples.shares), resamples.rows, resamples.refitted, intervals, len(study.model.sample.positions)
    )
