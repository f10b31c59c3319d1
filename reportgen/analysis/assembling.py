"""Fill a Result from a fitted model."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from reportgen.analysis.account import account_of, value_cautions
from reportgen.analysis.categories import categories_of, clustering_of, supplementary_of
from reportgen.analysis.components import components_of, rotated_of, spectrum_of
from reportgen.analysis.diagnostics import Diagnostics
from reportgen.analysis.doubting import doubts_of
from reportgen.analysis.fitting.model import Model
from reportgen.analysis.fitting.time_and_subject import wandering_variables
from reportgen.analysis.individuals import individuals_of
from reportgen.analysis.loading import Loaded
from reportgen.analysis.naming import Names
from reportgen.analysis.nouns import row_noun
from reportgen.analysis.provenance import provenance_of
from reportgen.arrays import Floats
from reportgen.host.dataset import Dataset
from reportgen.pca.count.classroom_rules import ADEQUACY_VARIABLES, Adequacy, adequacy
from reportgen.pca.fit.gaps import never_together
from reportgen.preparing.prepare import Prepared
from reportgen.result import Result
from reportgen.result.anonymity import anonymised
from reportgen.result.comparison import Comparison
from reportgen.result.context import About, AddedSection, Dependence, KeptBy, Settings, StepTaken
from reportgen.result.earlier import LaterLimits
from reportgen.result.fitted import AnswerScale, Gaps, Projection, Source, Variables
from reportgen.result.rows import Outliers, Points


def result_of(
    loaded: Loaded,
    diagnostics: Diagnostics,
    *,
    added: Callable[[], Sequence[AddedSection]],
    projection: Callable[[], Projection],
    new_row_limits: Callable[[], LaterLimits],
    comparison: Callable[[Names], Comparison | None],
) -> Result:
    """The functions give what plugins add, and what later tables need or have been found to show."""
    model, names = diagnostics.model, Names(loaded)
    kind, spectrum = model.kind, spectrum_of(model)
    result = Result(
        about=_about(loaded),
        settings=_settings(model, loaded, names),
        provenance=provenance_of(loaded),
        rows=model.fit.moments.rows,
        dependence=_dependence(model, names),
        spectrum=spectrum,
        components=components_of(model, spectrum.principal),
        rotated=rotated_of(model),
        ranking=cache(diagnostics.ranker.summary) if model.options.rank else None,
        gaps=_gaps(model),
        covariance=model.covariance,
        correlation=model.correlation,
        rows_together=model.rows_together,
        fitted_covariance=model.fitted_covariance,
        observed_ties=cache(lambda: model.observed_ties(diagnostics.sample_scores)) if model.observed else None,
        variables=cache(lambda: _variables(diagnostics, names)),
        account=cache(lambda: account_of(model.prepared, value_cautions(loaded, model.sample))),
        doubts=cache(lambda: doubts_of(loaded, diagnostics)),
        adequacy=cache(lambda: _adequacy(model)),
        stability=lambda: diagnostics.stability,
        refits=lambda: diagnostics.refits,
        categories=cache(lambda: categories_of(diagnostics, names, loaded.dataset.colors)),
        supplementary=cache(lambda: supplementary_of(diagnostics, names)),
        clustering=cache(lambda: clustering_of(diagnostics)),
        outliers=lambda: Outliers(
            len(diagnostics.scan.flagged), model.outlier_reference.limits, model.outlier_reference.adjustments
        ),
        points=cache(lambda: _points(diagnostics)),
        projection=cache(projection),
        new_row_limits=cache(new_row_limits),
        comparison=cache(lambda: comparison(names)),
        added=cache(added),
        kind=kind,
        of_kind=cache(lambda: kind.measure(diagnostics) if kind.measure else None),
        individuals=individuals_of(diagnostics, names),
    )
    return anonymised(result) if model.options.anonymous else result


def _about(loaded: Loaded) -> About:
    dataset = loaded.dataset
    kind, facts = loaded.recognition.kind, loaded.recognition.facts
    kinds_rows, kinds_variables = kind.nouns(facts, loaded.prepared) if kind.nouns else (kind.rows, kind.variables)
    return About(
        title=loaded.options.title or dataset.title,
        author=loaded.options.author or "",
        name=dataset.name,
        introduction=dataset.introduction,
        source=dataset.source,
        row_noun=(row_noun(loaded.prepared) or kinds_rows if dataset.rows == Dataset.rows else None) or dataset.rows,
        variable_noun=(kinds_variables if dataset.variables == Dataset.variables else None) or dataset.variables,
        verbs=dataset.verbs,
        columns=loaded.prepared.table.names,
    )


def _settings(model: Model, loaded: Loaded, names: Names) -> Settings:
    options, recipe, recognition = model.options, model.prepared.recipe, loaded.recognition
    kept_by: KeptBy = "recommended"
    if options.components:
        kept_by = "components"
    elif options.variance:
        kept_by = "variance"
    return Settings(
        kind=recognition.kind.name,
        kind_told=recognition.told,
        kind_facts=recognition.facts,
        perhaps=recognition.perhaps,
        scale=options.scale,
        center=options.center,
        whiten=options.whiten,
        steps=[StepTaken(step.name, step.describe(names.column), step.citations) for step in recipe.steps],
        rescaled=bool(recipe.rescaled),
        of_changes=recipe.rewrites,
        weight=options.weight,
        kept_by=kept_by,
        variance=options.variance,
        rotate=options.rotate,
        clusters=options.clusters,
        notes=loaded.options.note,
        skipped=options.skip,
        anonymous=options.anonymous,
        length=options.length,
        page_size=options.page_size,
        figure_width=options.figure_width,
    )


def _dependence(model: Model, names: Names) -> Dependence:
    design, found, columns = model.design, model.layout, model.prepared.table.names
    serial, repeated = design.layout.times is not None, design.layout.subjects is not None
    return Dependence(
        serial=serial,
        time=[names.column(columns[column]) for column in found.time if serial],
        subject=names.column(columns[found.subject]) if repeated and found.subject is not None else None,
        copies=len(design.rows) < len(design.values),
        weighted=design.weights is not None,
        worth=design.worth(model.fit),
        wandering=wandering_variables(model.prepared, found, design.layout, model.options),
    )


def _adequacy(model: Model) -> Adequacy | None:
    """Both tests need every correlation."""
    if model.observed and len(model.name_order) <= ADEQUACY_VARIABLES and never_together(model.sample.values).any():
        return None
    return adequacy(model.centred_fit, model.design.worth(model.fit))


def _gaps(model: Model) -> Gaps | None:
    if model.observed is None or model.gap_filler is None:
        return None
    size = model.fit.moments.rows * len(model.observed.count)
    cells = size - int(model.observed.count.sum())
    return Gaps(cells, cells / size, len(model.gap_filler.shrinkage), model.fit.completed == "covariances")


def _variables(diagnostics: Diagnostics, names: Names) -> Variables:
    model, observed = diagnostics.model, diagnostics.observed
    keys = model.prepared.variables
    shown = [names.column(key) for key in keys]
    return Variables(
        keys=keys,
        names=shown,
        descriptions=[names.description(key) for key in keys],
        stands_for=[names.stands_for(key) for key in keys],
        mean=observed.mean,
        sd=observed.sd,
        gaps=model.fit.moments.rows - observed.count,
        replaced_zeros=_replaced_zeros(model),
        total_variance=float(np.sum(model.fit.moments.sd**2)),
        answer_scale=_answer_scale(model.prepared),
        sources=_sources(model.prepared, names, shown),
    )


def _replaced_zeros(model: Model) -> Floats:
    columns = model.prepared.source_columns
    if not any(step.replaces_zeros for step in model.prepared.recipe.steps):
        return np.zeros(len(columns))
    return np.asarray(np.mean(model.sample.chunk.numbers[:, columns] == 0, axis=0) * (columns >= 0))


def _answer_scale(prepared: Prepared) -> AnswerScale | None:
    """The labelled scale of more than half of the measurements, cut to the part that was used."""
    table, measured = prepared.table, prepared.roles.of("measurement")
    labels = table.hints.value_labels
    scales = Counter(tuple(sorted(labels[column].items())) for column in measured if labels.get(column))
    if not scales or scales.most_common(1)[0][1] <= len(measured) / 2:
        return None
    scale = scales.most_common(1)[0][0]
    items = [column for column in measured if labels.get(column) == dict(scale)]
    used = [point for point in scale if table.profile.low[items].min() <= point[0] <= table.profile.high[items].max()]
    if len(used) < 2:
        return None
    # An item may differ only in its capitals, or in a code for "no answer".
    same_ends = [
        all(labels.get(column, {}).get(value, "").casefold() == text.casefold() for value, text in (used[0], used[-1]))
        for column in measured
    ]
    return AnswerScale(*used[0], *used[-1], of_all=sum(same_ends) == len(prepared.variables))


def _points(diagnostics: Diagnostics) -> Points:
    kept = diagnostics.scan.points
    return Points(kept.scores, kept.codes, kept.sampled)


def _sources(prepared: Prepared, names: Names, shown: Sequence[str]) -> list[Source]:
    answers = prepared.yes_no.tolist()
    levels = [
        Source(dummy.column, names.column(dummy.column), "level", names.level(level, dummy.column))
        for dummy in prepared.recipe.dummies
        for level in dummy.levels
    ]
    return [
        Source(key, shown[index], "yes_no" if answers[index] else "number", "")
        for index, key in enumerate(prepared.variables[: len(answers) - len(levels)])
    ] + levels
