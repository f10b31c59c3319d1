"""The result's categories, clusters and supplementary variables."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from reportgen.analysis.diagnostics import Diagnostics
from reportgen.analysis.naming import Names
from reportgen.arrays import Ints
from reportgen.options import LEAST_ANONYMOUS
from reportgen.pca.association import category_p_values, real, variable_p_values
from reportgen.preparing.labels import without_midnight
from reportgen.result.categories import Category, Clustering, Level, Supplementary


def categories_of(diagnostics: Diagnostics, names: Names, colors: Mapping[str, str]) -> list[Category]:
    model, categories = diagnostics.model, []
    fitted = {dummy.column for dummy in model.prepared.recipe.dummies}
    for slot, grouping in enumerate(model.prepared.groupings):
        codes = grouping.codes(model.sample.chunk)
        p_values = category_p_values(model.design, diagnostics.sample_scores, codes)
        sums = diagnostics.scan.groups[slot]
        shown = pl.Series([names.level(level, grouping.name) for level in grouping.levels], dtype=pl.String)
        looks = list(zip(without_midnight(shown), map(colors.get, grouping.levels), strict=True))
        category = Category(
            name=names.column(grouping.name),
            key=grouping.name,
            slot=slot,
            levels=_levels(diagnostics, slot, looks, codes),
            eta_squared=sums.eta_squared,
            p_values=p_values,
            real=real(p_values, len(model.prepared.groupings)),
            asked=grouping.name in model.options.group,
            fitted=grouping.name in fitted,
        )
        categories.append(category)
    return categories


def clustering_of(diagnostics: Diagnostics) -> Clustering | None:
    model, found = diagnostics.model, diagnostics.clusters
    if found is None:
        return None
    slot, count = len(model.prepared.groupings), len(found.centres)
    sums, members = diagnostics.scan.groups[slot], found.assign(diagnostics.sample_scores)
    category = Category(
        name="",
        key="",
        slot=slot,
        levels=_levels(diagnostics, slot, [(str(code + 1), None) for code in range(count)], members),
        eta_squared=sums.eta_squared,
        # Clusters are made from the scores, so their differences are no finding.
        p_values=np.ones(diagnostics.depth),
        real=np.zeros(diagnostics.depth, bool),
        asked=False,
        fitted=False,
    )
    values = model.prepared.in_own_units(model.sample.chunk)
    weights = np.ones(len(values)) if model.sample.weights is None else model.sample.weights
    belongs = (members == np.array([level.code for level in category.levels])[:, None]) * weights
    masses = belongs @ ~np.isnan(values)
    means = belongs @ np.nan_to_num(values) / np.maximum(masses, 1e-300)
    # With gaps or a sample, even a large cluster's average may be of one value. The overall mean makes no trait.
    counts = (belongs > 0).astype(float) @ ~np.isnan(values)
    profiles = np.where(counts >= (LEAST_ANONYMOUS if model.options.anonymous else 1), means, diagnostics.observed.mean)
    return Clustering(category, profiles, found.silhouette, found.by_chance, found.distinct)


def supplementary_of(diagnostics: Diagnostics, names: Names) -> list[Supplementary]:
    model, extras = diagnostics.model, []
    columns = model.prepared.roles.of("supplementary")
    for column, correlations in zip(columns, diagnostics.scan.supplementary, strict=True):
        p_values = variable_p_values(model.design, diagnostics.sample_scores, model.sample.chunk.numbers[:, column])
        name = names.column(model.prepared.table.names[column])
        extras.append(Supplementary(name, correlations, p_values, real(p_values, len(columns))))
    return extras


def _levels(diagnostics: Diagnostics, slot: int, looks: Sequence[tuple[str, str | None]], codes: Ints) -> list[Level]:
    """The levels that have rows. `looks` gives the name and the colour of each code, and `codes` are the sample's."""
    sums = diagnostics.scan.groups[slot]
    means, missing = sums.means, diagnostics.sample_gaps

    def level(code: int, name: str, color: str | None) -> Level:
        own = missing[codes == code]
        gaps = own.sum(axis=0, dtype=np.int32) / max(len(own), 1)
        return Level(name, code, int(sums.sizes[code]), float(sums.masses[code]), means[code], color, gaps)

    return [level(code, *look) for code, look in enumerate(looks) if sums.sizes[code]]
