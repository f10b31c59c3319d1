"""Categories, clusters and supplementary variables against the components."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.study import MOST_DESCRIBED, Study
from reportgen.arrays import Floats, Ints
from reportgen.findings.naming import Names
from reportgen.preparing.prepare import LEAST_ANONYMOUS

MOST_GROUPS = 8
_PROFILED = 3


@dataclass(frozen=True)
class Level:
    """`means` are average scores, one per judged component. `code` is the level's value in the points' codes."""

    name: str
    key: str
    code: int
    size: int
    means: Floats


@dataclass(frozen=True)
class Group:
    """`beats_chance` is by analysis of variance, at 1% shared among the categories. `slot` is its column of codes."""

    name: str
    slot: int
    levels: Sequence[Level]
    eta_squared: Floats
    beats_chance: np.ndarray
    fitted: bool


@dataclass(frozen=True)
class Separation:
    group: str
    eta_squared: float
    high: str
    low: str


@dataclass(frozen=True)
class Trait:
    name: str
    mean: float
    overall: float


@dataclass(frozen=True)
class Cluster:
    number: int
    size: int
    above: Sequence[Trait]
    below: Sequence[Trait]
    typical: Sequence[str]


@dataclass(frozen=True)
class Clustering:
    clusters: Sequence[Cluster]
    silhouette: float
    # The width that slicing a single normal cloud would give.
    by_chance: float
    chosen: bool
    group: Group


@dataclass(frozen=True)
class Supplementary:
    name: str
    correlations: Floats


def groups_of(study: Study, names: Names) -> list[Group]:
    """The categories: those that were asked for first, then by how much of the first two components they explain."""
    model = study.model
    groups = [
        _group(
            study,
            slot,
            names.column(grouping.name),
            [(names.level(level), level) for level in grouping.levels],
            grouping.name in model.options.dummy,
        )
        for slot, grouping in enumerate(model.prepared.groupings)
    ]
    asked = {slot for slot, grouping in enumerate(model.prepared.groupings) if grouping.name in model.options.group}
    shares = model.fit.shares[: min(max(model.kept, 1), 2)]

    def priority(group: Group) -> tuple[int, float]:
        if group.slot in asked:
            return 0, group.slot
        return 1, -float((group.eta_squared * group.beats_chance)[: len(shares)] @ shares) / (
            1 + (len(group.levels) > 8)
        )

    return sorted((group for group in groups if len(group.levels) > 1), key=priority)


def _group(study: Study, slot: int, name: str, levels: Sequence[tuple[str, str]], fitted: bool) -> Group:
    model, sums = study.model, study.scan.groups[slot]
    means = sums.means / np.sqrt(model.fit.eigenvalues[: sums.means.shape[1]]) if model.options.whiten else sums.means
    least = LEAST_ANONYMOUS if model.options.anonymous else 1
    shown = [
        Level(*level, code, int(sums.sizes[code]), means[code])
        for code, level in enumerate(levels)
        if sums.sizes[code] >= least
    ]
    return Group(name, slot, shown, sums.eta_squared, sums.p_values < 0.01 / len(study.scan.groups), fitted)


def separation(groups: Sequence[Group], component: int) -> Separation | None:
    """The category that accounts for most of a component, if that is a quarter or more."""
    candidates = [
        group
        for group in groups
        if group.beats_chance[component] and group.eta_squared[component] >= 0.25 and not group.fitted
    ]
    if not candidates:
        return None
    group = max(candidates, key=lambda group: group.eta_squared[component])
    # A level of one or two rows is not what a component separates.
    solid = [level for level in group.levels if level.size >= 3]
    levels = sorted(solid if len(solid) > 1 else group.levels, key=lambda level: level.means[component])
    # A bare code such as 3 would read as a quantity.
    high, low = (
        f"{group.name} = {level.name}" if level.name.isdecimal() else level.name for level in (levels[-1], levels[0])
    )
    return Separation(group.name, float(group.eta_squared[component]), high, low)


def clustering_of(study: Study, names: Names) -> Clustering | None:
    model, found = study.model, study.clusters
    if found is None:
        return None
    slot = len(model.prepared.groupings)
    group = _group(study, slot, "Cluster", [(f"Cluster {code + 1}", "") for code in range(len(found.centres))], False)
    members = found.assign(model.scaled_sample @ model.axes.weights[:, : model.kept])
    values, margins, points = model.prepared.unlogged(model.sample.chunk), study.margins, study.scan.points
    weights = np.ones(len(values)) if model.sample.weights is None else model.sample.weights
    belongs = (members == np.arange(len(found.centres))[:, None]) * weights
    masses = belongs @ ~np.isnan(values)
    means = np.where(masses > 0, belongs @ np.nan_to_num(values) / np.maximum(masses, 1e-300), margins.mean)

    def cluster(level: Level) -> Cluster:
        departure = (means[level.code] - margins.mean) / np.where(margins.sd > 0, margins.sd, np.inf)

        def traits(order: Ints, sign: int) -> list[Trait]:
            return [
                Trait(names.variable(index), float(means[level.code, index]), float(margins.mean[index]))
                for index in order[:_PROFILED].tolist()
                if sign * departure[index] >= 0.3
            ]

        inside = np.flatnonzero(points.codes[:, slot] == level.code)
        distances = np.linalg.norm(points.scores[inside, : model.kept] - found.centres[level.code], axis=1)
        typical = [names.points[row] for row in inside[np.argsort(distances)[:3]] if names.points[row]]
        order = np.argsort(departure)
        return Cluster(level.code + 1, level.size, traits(order[::-1], 1), traits(order, -1), typical)

    return Clustering(
        [cluster(level) for level in group.levels],
        found.silhouette,
        found.by_chance,
        model.options.clusters == "auto",
        group,
    )


def supplementary_of(study: Study, names: Names) -> list[Supplementary]:
    """Strongest first."""
    prepared, correlations = study.model.prepared, study.scan.supplementary
    columns = prepared.roles.of("supplementary")
    order = np.argsort(-np.abs(correlations[:, : max(min(study.judged, MOST_DESCRIBED), 1)]).max(axis=1), kind="stable")
    return [Supplementary(names.column(prepared.table.names[columns[slot]]), correlations[slot]) for slot in order]
