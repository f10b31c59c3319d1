"""What the components mean. A theme is one component, or a run of near-tied ones that only make sense together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.study import MOST_DESCRIBED, Study
from reportgen.arrays import Flags, Floats, Ints
from reportgen.findings.groups import Group, Separation, separation
from reportgen.findings.naming import Names
from reportgen.findings.verdicts import Verdict
from reportgen.pca.rotation import mostly_positive, varimax_matrix

_NAMEABLE = 0.4
_NAMED_PER_SIDE = 5
_NAMED_CHARACTERS = 130
_TABULATED = 10
_EXAMPLES = 3
_EXAMPLE_VARIABLES = 4


@dataclass(frozen=True)
class Side:
    """The stable variables named at one end, and how many `others` correlate as strongly as a named one must."""

    names: Sequence[str]
    others: int
    # The names were too long to list the usual number.
    cut: bool


@dataclass(frozen=True)
class Bundle:
    """Variables that rise together, and those that then fall."""

    high: Side
    low: Side


@dataclass(frozen=True)
class Link:
    """A variable's correlation and weight on each component of a theme.

    `interval` is the 95% range of its one correlation or, in a plane, of its multiple correlation `strength`.
    """

    name: str
    correlations: Floats
    weights: Floats
    strength: float
    interval: tuple[float, float]
    stable: bool


@dataclass(frozen=True)
class Example:
    label: str
    score: float
    values: Floats


@dataclass(frozen=True)
class Ends:
    """The rows at the two ends of a component, with their own values of the theme's `example_names`."""

    component: str
    high: Sequence[Example]
    low: Sequence[Example]


@dataclass(frozen=True)
class Theme:
    """`shape` is size, contrast, bundle, plane, average (the mean row of an uncentred fit) or unclear."""

    components: Sequence[Verdict]
    shape: str
    bundles: Sequence[Bundle]
    links: Sequence[Link]
    separates: Separation | None
    example_names: Sequence[str]
    example_means: Floats
    example_sd: Floats
    ends: Sequence[Ends]
    # The share of variables that correlate with it in its main direction.
    agreeing: float

    @property
    def share(self) -> float:
        return sum(component.share for component in self.components)


def themes_of(study: Study, names: Names, verdicts: Sequence[Verdict], groups: Sequence[Group]) -> list[Theme]:
    runs: list[list[Verdict]] = []
    for verdict in verdicts[:MOST_DESCRIBED]:
        if not verdict.beats_chance:
            break
        if runs and runs[-1][-1].name in verdict.tied_with:
            runs[-1].append(verdict)
        else:
            runs.append([verdict])
    return [_theme(study, names, run, groups) for run in runs]


def _theme(study: Study, names: Names, run: Sequence[Verdict], groups: Sequence[Group]) -> Theme:
    model, resamples = study.model, study.resamples
    columns, watched = [verdict.index for verdict in run], resamples.watched
    correlations = model.axes.correlations[:, columns]
    single = len(run) == 1
    strength = correlations[:, 0] if single else np.minimum(np.linalg.norm(correlations, axis=1), 1)
    drawn = resamples.correlations[:, :, columns]
    low, lean_low, lean_high, high = np.percentile(
        drawn[:, :, 0] if single else np.linalg.norm(drawn, axis=2), [2.5, 10, 90, 97.5], axis=0
    )
    stable = np.zeros(len(strength), bool)
    stable[watched] = np.where(strength[watched] > 0, lean_low > (0 if single else 0.3), lean_high < 0)
    unstable = np.isin(np.arange(len(strength)), watched) & ~stable
    # A small component has only weak correlations, and is described by the strongest of those.
    threshold = min(_NAMEABLE, 0.55 * float(np.abs(strength).max()))
    directions = correlations if single else correlations @ varimax_matrix(correlations[np.abs(strength) >= threshold])
    if not single:
        directions = mostly_positive(directions)
        directions *= np.abs(directions) == np.abs(directions).max(axis=1, keepdims=True)
    bundles = [
        Bundle(
            _side(names, direction, stable, unstable, threshold), _side(names, -direction, stable, unstable, threshold)
        )
        for direction in directions.T
    ]
    bundles = [bundle for bundle in bundles if bundle.high.names or bundle.low.names]

    shown = _shown(strength[watched], stable[watched], threshold)
    links = [
        Link(
            names.variable(index),
            correlations[index],
            model.axes.weights[index, columns],
            float(strength[index]),
            (float(low[slot]), min(float(high[slot]), 1)),
            bool(stable[index]),
        )
        for slot, index in zip(shown.tolist(), watched[shown].tolist(), strict=True)
    ]
    exemplified = _exemplified(strength, stable, threshold) if single else np.empty(0, int)
    agreeing = float(max(np.mean(strength >= 0.3), np.mean(strength <= -0.3)))
    return Theme(
        run,
        _shape(study, columns, bundles, strength, agreeing),
        bundles,
        links,
        separation(groups, columns[0]) if single else _plane_separation(study, groups, columns),
        [names.variable(index) for index in exemplified],
        study.margins.mean[exemplified],
        study.margins.sd[exemplified],
        [] if model.options.anonymous else [_ends(study, names, verdict, exemplified) for verdict in run],
        agreeing,
    )


def _side(names: Names, direction: Floats, stable: Flags, unstable: Flags, threshold: float) -> Side:
    strong = (direction >= threshold) & ~unstable
    candidates = np.flatnonzero(strong & stable)
    chosen: list[str] = []
    for index in candidates[np.argsort(-direction[candidates], kind="stable")][:_NAMED_PER_SIDE].tolist():
        if chosen and sum(map(len, [*chosen, names.variable(index)])) > _NAMED_CHARACTERS:
            break
        chosen.append(names.variable(index))
    return Side(
        chosen, int(strong.sum()) - len(chosen) if chosen else 0, len(chosen) < min(len(candidates), _NAMED_PER_SIDE)
    )


def _shape(study: Study, columns: Sequence[int], bundles: Sequence[Bundle], strength: Floats, agreeing: float) -> str:
    if len(columns) > 1:
        return "plane"
    model = study.model
    if not model.options.center:
        mean = model.fit.moments.mean / model.fit.scale
        if abs(mean @ model.axes.weights[:, columns[0]]) > 0.95 * np.linalg.norm(mean):
            return "average"
    if not bundles:
        return "unclear"
    if bundles[0].high.names and bundles[0].low.names:
        return "contrast"
    opposed = min(np.mean(strength >= 0.2), np.mean(strength <= -0.2))
    return "size" if agreeing >= 0.75 and opposed <= 0.05 else "bundle"


def _plane_separation(study: Study, groups: Sequence[Group], columns: list[int]) -> Separation | None:
    """A category's share of the variance of the whole plane. It has no high or low end there."""
    eigenvalues = study.model.fit.eigenvalues[columns]
    found = [
        Separation(group.name, float(np.average(group.eta_squared[columns], weights=eigenvalues)), "", "")
        for group in groups
        if group.beats_chance[columns].any() and not group.fitted
    ]
    return max((each for each in found if each.eta_squared >= 0.25), key=lambda each: each.eta_squared, default=None)


def _shown(strength: Floats, stable: Flags, threshold: float) -> Ints:
    """The strongest variables, with room kept for the weaker side, from most positive to most negative."""
    order = np.argsort(-strength, kind="stable")
    nameable = stable & (np.abs(strength) >= threshold)
    first = [
        *order[(nameable & (strength > 0))[order]][:_NAMED_PER_SIDE],
        *order[(nameable & (strength < 0))[order]][::-1][:_NAMED_PER_SIDE],
    ]
    chosen = list(dict.fromkeys([*first, *np.argsort(-np.abs(strength), kind="stable")]))[:_TABULATED]
    return order[np.isin(order, chosen)]


def _exemplified(strength: Floats, stable: Flags, threshold: float) -> Ints:
    candidates = np.flatnonzero(stable & (np.abs(strength) >= threshold))
    order = candidates[np.argsort(-np.abs(strength[candidates]), kind="stable")]
    ends = [*order[strength[order] > 0][:1], *order[strength[order] < 0][:1]]
    chosen = np.array(list(dict.fromkeys([*ends, *order]))[:_EXAMPLE_VARIABLES], int)
    return chosen[np.argsort(-strength[chosen], kind="stable")]


def _ends(study: Study, names: Names, verdict: Verdict, variables: Ints) -> Ends:
    model, points = study.model, study.scan.points
    scores = points.scores[:, verdict.index]
    count = min(_EXAMPLES, len(scores) // 2)
    order = np.argsort(-scores, kind="stable")
    rows = np.sort([*order[:count], *order[-count:]])
    values = model.prepared.unlogged(model.prepared.table.take(points.positions[rows]))[:, variables]
    unit = np.sqrt(model.fit.eigenvalues[verdict.index]) if model.options.whiten else 1
    examples = {
        row: Example(names.points[row], float(scores[row] / unit), own)
        for row, own in zip(rows.tolist(), values, strict=True)
    }
    return Ends(verdict.name, [examples[row] for row in order[:count]], [examples[row] for row in order[::-1][:count]])
