"""Fill a Result from a fitted model."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from reportgen.analysis.account import account_of, value_cautions
from reportgen.analysis.categories import categories_of, clustering_of, supplementary_of
from reportgen.analysis.components import components_of, rotated_of, spectrum_of
from reportgen.analysis.diagnostics import Diagnostics
from reportgen.analysis.fitting.model import Model
from reportgen.analysis.history import wandering_variables
from reportgen.analysis.individuals import individuals_of
from reportgen.analysis.laboratory import axis_of, depth_links_of
from reportgen.analysis.loading import Loaded
from reportgen.analysis.mixed_data import sources_of
from reportgen.analysis.naming import Names
from reportgen.analysis.nouns import nouns_of_kind, row_noun
from reportgen.analysis.provenance import provenance_of
from reportgen.arrays import Floats
from reportgen.host.dataset import Dataset
from reportgen.kinds import Recognition
from reportgen.later.comparing import comparison_of
from reportgen.later.new_row_checks import limits_for_new_rows
from reportgen.later.projecting import projection_of
from reportgen.pca.count.classroom_rules import ADEQUACY_VARIABLES, Adequacy, adequacy
from reportgen.pca.fit.gaps import never_together
from reportgen.pca.group_sums import CrossSums
from reportgen.preparing.prepare import Prepared
from reportgen.preparing.steps.log_ratios import LogRatios
from reportgen.result import Result
from reportgen.result.anonymity import anonymised
from reportgen.result.context import About, AddedSection, Dependence, KeptBy, Settings, StepTaken
from reportgen.result.fitted import AnswerScale, Gaps, Variables
from reportgen.result.rows import Outliers, Points


def result_of(loaded: Loaded, diagnostics: Diagnostics, added: Callable[[], Sequence[AddedSection]]) -> Result:
    """`added` gives the plugins' sections."""
    model, names = diagnostics.model, Names(loaded)
    kind, spectrum = loaded.recognition.kind, spectrum_of(model)
    axis = cache(lambda: axis_of(model.prepared) if kind == "spectra" else None)
    result = Result(
        about=_about(loaded),
        settings=_settings(model, loaded.recognition, names),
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
        observed_ties=cache(lambda: _observed_ties(diagnostics)) if model.observed else None,
        variables=cache(lambda: _variables(diagnostics, names)),
        account=cache(lambda: account_of(model.prepared, value_cautions(loaded, model.sample))),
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
        projection=cache(lambda: projection_of(model, loaded.origin)),
        new_row_limits=cache(lambda: limits_for_new_rows(diagnostics)),
        comparison=cache(lambda: comparison_of(model, model.earlier, names) if model.earlier else None),
        added=cache(added),
        axis=axis,
        depth_links=cache(lambda: depth_links_of(diagnostics) if kind == "counts" else None),
        individuals=individuals_of(diagnostics, names, axis),
    )
    return anonymised(result) if model.options.anonymous else result


def _about(loaded: Loaded) -> About:
    dataset = loaded.dataset
    kinds_rows, kinds_variables = nouns_of_kind(loaded.recognition, loaded.prepared)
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


def _settings(model: Model, recognition: Recognition, names: Names) -> Settings:
    options, recipe = model.options, model.prepared.recipe
    kept_by: KeptBy = "recommended"
    if options.components:
        kept_by = "components"
    elif options.variance:
        kept_by = "variance"
    return Settings(
        kind=recognition.kind,
        kind_told=recognition.told,
        kind_facts=recognition.facts,
        perhaps=recognition.perhaps,
        scale=options.scale,
        center=options.center,
        whiten=options.whiten,
        steps=[StepTaken(step.name, step.describe(names.column)) for step in recipe.steps],
        rescaled=bool(recipe.rescaled),
        of_changes=recipe.rewrites,
        weight=options.weight,
        kept_by=kept_by,
        variance=options.variance,
        rotate=options.rotate,
        clusters=options.clusters,
        notes=options.note,
        skipped=options.skip,
        anonymous=options.anonymous,
        page_size=options.page_size,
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
        wandering=wandering_variables(model),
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
    return Variables(
        keys=keys,
        names=[names.column(key) for key in keys],
        descriptions=[names.description(key) for key in keys],
        stands_for=[names.stands_for(key) for key in keys],
        mean=observed.mean,
        sd=observed.sd,
        gaps=model.fit.moments.rows - observed.count,
        replaced_zeros=_replaced_zeros(model),
        total_variance=float(np.sum(model.fit.moments.sd**2)),
        answer_scale=_answer_scale(model.prepared),
        sources=sources_of(model.prepared, names),
    )


def _observed_ties(diagnostics: Diagnostics) -> Floats:
    model = diagnostics.model
    sums = CrossSums(model.fit.moments.mean, diagnostics.depth)
    sums.add(model.sample.values, diagnostics.sample_scores, model.sample.weights)
    return sums.correlations


def _replaced_zeros(model: Model) -> Floats:
    columns = model.prepared.source_columns
    if not any(isinstance(step, LogRatios) for step in model.prepared.recipe.steps):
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
