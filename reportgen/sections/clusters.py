"""The clusters, if they were asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.figures.specs import Map
from reportgen.frozen import frozen
from reportgen.result import Result
from reportgen.sections.content import Content
from reportgen.sections.contents import on_first_page
from reportgen.sections.plots.score_map import score_map
from reportgen.sections.shared.groups import Group, group_of
from reportgen.sections.shared.leads import leads_of
from reportgen.wording.words import Words

if TYPE_CHECKING:
    from reportgen.sections.report import Report


def build(report: Report) -> Content | None:
    if not report.settings.clusters:
        return None
    if report.clustering is None:
        return Content()
    length, first = report.contents.length_of("clusters"), on_first_page(report, Map)
    is_drawn = first is not None and first.coloured_by == report.clustering.group.name
    if length == "brief" or (length == "standard" and is_drawn):
        return Content(report.clustering)
    figure = score_map(report, labels=20, ellipses=True, tallest=230, group=len(report.plotted.groups) - 1)
    return Content(report.clustering, {"clusters": figure})


_MOST_TRAITS = 3
# In standard deviations. A smaller departure from the average would not be noticed among the cluster's own rows.
_LEAST_DEPARTURE = 0.3


class Trait(NamedTuple):
    name: str
    mean: float
    overall: float
    is_share: bool

    @property
    def scale(self) -> float:
        """What to round both by, so that their difference keeps two digits."""
        return min(max(abs(self.mean), abs(self.overall)), 10 * abs(self.mean - self.overall))


class Cluster(NamedTuple):
    number: int
    size: int
    above: Sequence[Trait]
    below: Sequence[Trait]
    typical: Sequence[str]


@frozen
class Clusters:
    """`by_chance` is the silhouette width that slicing a single cloud would give. `chosen` says that we chose how many.

    `clusters` lacks those that an anonymous report withholds, but `count` does not.
    """

    clusters: Sequence[Cluster]
    count: int
    silhouette: float
    by_chance: float
    separate: bool
    chosen: bool
    group: Group


def clusters_of(result: Result, words: Words) -> Clusters | None:
    if (found := result.clustering()) is None:
        return None
    category = found.category
    typical = result.individuals.typical() if result.individuals else None
    clusters = [
        Cluster(
            number=level.code + 1,
            size=level.size,
            above=_traits(result, profile, 1, words),
            below=_traits(result, profile, -1, words),
            typical=typical[level.code] if typical else [],
        )
        for level, profile in zip(category.levels, found.profiles, strict=True)
    ]
    levels = [replace(level, name=words("cluster", level.name)) for level in category.levels]
    return Clusters(
        clusters=clusters,
        count=len(clusters) + category.withheld,
        silhouette=found.silhouette,
        by_chance=found.by_chance,
        separate=found.distinct,
        chosen=result.settings.clusters == "auto",
        group=group_of(replace(category, name=words["clusters"], levels=levels)),
    )


def _traits(result: Result, profile: Floats, sign: int, words: Words) -> list[Trait]:
    variables = result.variables()
    departure = sign * (profile - variables.mean) / np.where(variables.sd > 0, variables.sd, np.inf)
    names = {index: variables.names[index] for index in np.argsort(-departure)[:_MOST_TRAITS].tolist()}
    if result.kind.bands:
        bands = leads_of(result, sign * (profile - variables.mean), words).high
        names = {band.index: band.name for band in bands[:_MOST_TRAITS]}
    return [
        Trait(name, float(profile[index]), float(variables.mean[index]), variables.sources[index].form != "number")
        for index, name in names.items()
        if departure[index] >= _LEAST_DEPARTURE
    ]
