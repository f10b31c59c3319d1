"""Decide which figures a report has, and what each shows."""

from collections.abc import Sequence

import numpy as np

from reportgen.analysis.model import component_name
from reportgen.arrays import Floats, Ints
from reportgen.figures import palette, specs
from reportgen.figures.specs import Label, Series
from reportgen.findings.groups import Level
from reportgen.findings.report import Report

_ALL_LABELLED = 25
# Among more rows than this, only a few extremes are worth naming.
_MOST_NAMED = 300
_SCREE_BARS = 20
_MOST_PLOTTED = 100
_LEAST_FOR_ELLIPSE = 5


def plan_figures(report: Report) -> dict[str, specs.Spec]:
    scree = _scree(report)
    plan: dict[str, specs.Spec] = {"scree": scree}
    if not report.correlations.tabulated:
        plan["heat"] = specs.Heat(report.correlations.names, report.correlations.matrix)
    pair = report.lesson.pair
    plan["steps"] = specs.Steps(report.lesson.points, pair.r, (pair.first, pair.second))
    if report.unusual.count and not report.settings.anonymous:
        plan["distances"] = _distances(report)
    if not report.kept:
        plan["main"] = specs.Scree(scree.shares, scree.limits, 0, scree.target, width=380, cumulative=False)
        return plan
    plan["main"] = _map(report, (0, 1), labels=14, width=400, tallest=262, ends=_ends(report))
    if report.groups or (report.cloud.own_labels and _ALL_LABELLED < report.rows <= _MOST_NAMED):
        plan["scores"] = _map(report, (0, 1), labels=60, ellipses=True)
    if len(report.cloud.sd) > 1:
        # Uncentred scores are correlated with each other, so the circle's geometry would not hold.
        if report.settings.center:
            plan["circle"] = _circle(report)
        plan["biplot"] = _map(report, (0, 1), labels=8, arrows=_biplot_arrows(report), tallest=240)
    further = range(2, min(report.kept, _MOST_PLOTTED), 2)
    for first in further:
        axes = (first, first + 1) if first + 1 < report.kept else (0, first)
        small = len(further) > 1
        plan[f"further-{axes[0] + 1}-{axes[1] + 1}"] = _map(
            report,
            axes,
            labels=6 if small else 25,
            width=236 if small else specs.FULL_WIDTH,
            tallest=170 if small else 210,
            thin=len(further),
        )
    if report.clustering:
        plan["clusters"] = _map(
            report, (0, 1), labels=20, ellipses=True, tallest=230, group=len(report.cloud.groups) - 1
        )
    return plan


def series_of(report: Report, group: int) -> tuple[list[Series], Ints]:
    """The colours and markers of a category, and each drawn row's place among them.

    A level's look follows from its place in the category, so it is the same in every figure.
    """
    cloud = report.cloud
    if group >= len(cloud.groups):
        return [Series("", palette.POSITIVE, "o")], np.zeros(len(cloud.scores), int)
    levels: Sequence[Level] = cloud.groups[group].levels
    shown = sorted(sorted(levels, key=lambda level: -level.size)[: len(palette.GROUPS)], key=lambda level: level.code)
    series = [
        Series(level.name, cloud.colors.get(level.key, color), marker)
        for level, color, marker in zip(shown, palette.GROUPS, palette.MARKERS, strict=False)
    ]
    members = np.full(len(cloud.scores), len(shown))
    for place, level in enumerate(shown):
        members[cloud.codes[:, group] == level.code] = place
    if np.any(members == len(shown)):
        series.append(
            Series("Other" if len(shown) < len(levels) or report.settings.anonymous else "Not given", palette.GREY, ".")
        )
    return series, members


def axis_name(report: Report, index: int) -> str:
    shares = report.spectrum.shares
    return f"{component_name(index)} ({shares[index]:.1%})" if index < len(shares) else ""


def _map(
    report: Report,
    axes: tuple[int, int],
    labels: int,
    width: float = specs.FULL_WIDTH,
    tallest: float = 280,
    ends: Sequence[str] = ("", "", "", ""),
    ellipses: bool = False,
    arrows: Sequence[Label] = (),
    group: int = 0,
    thin: int = 1,
) -> specs.Map:
    cloud = report.cloud
    strip = axes[1] >= len(cloud.sd)
    points = np.column_stack(
        [cloud.scores[:, axes[0]], np.zeros(len(cloud.scores)) if strip else cloud.scores[:, axes[1]]]
    )
    series, members = series_of(report, group)
    outlines = [
        (member, _ellipse(points[inside]))
        for member in range(len(series) if ellipses and len(series) > 1 and not strip else 0)
        if np.count_nonzero(inside := (members == member) & cloud.sampled) >= _LEAST_FOR_ELLIPSE
        and series[member].color != palette.GREY
    ]
    chosen = _row_labels(report, points, labels, palette.MUTED if arrows else "", bool(arrows) or thin > 1)
    # Dozens of small plots must not outgrow the report's size limit.
    step = 1 if thin <= 6 else len(points) * thin // 12_000 + 1
    names = axis_name(report, axes[0]), axis_name(report, axes[1])
    return specs.Map(
        points[::step],
        members[::step],
        series,
        names,
        chosen,
        arrows,
        outlines,
        ends,
        width,
        tallest,
        width > 300,
        strip,
    )


def _row_labels(report: Report, points: Floats, most: int, color: str, optional: bool) -> list[Label]:
    """Highlighted rows, then the ends of both axes, then the outlying and the isolated."""
    cloud = report.cloud
    if report.settings.anonymous:
        return []
    everyone = len(points) <= _ALL_LABELLED and cloud.own_labels
    if everyone:
        most = len(points)
    elif not cloud.own_labels:
        most = min(most, 4)
    elif len(points) > _MOST_NAMED:
        most = min(most, 10)
    centred = points - points.mean(axis=0)
    outside_in = np.argsort(-np.sum((centred / np.maximum(centred.std(axis=0), 1e-300)) ** 2, axis=1), kind="stable")
    if len(points) <= 1000:
        # A point that stands alone tells as much as an extreme one.
        gaps = np.partition(np.linalg.norm(points[:, None] - points, axis=2), 1, axis=1)[:, 1]
        outside_in = np.column_stack([outside_in, np.argsort(-gaps, kind="stable")]).ravel()
    highlighted = np.flatnonzero(cloud.highlighted)[:40].tolist()
    tips = [*points.argmax(axis=0).tolist(), *points.argmin(axis=0).tolist()]
    rows = list(dict.fromkeys([*highlighted, *tips, *outside_in[: 2 * most].tolist()]))[: most + len(highlighted)]
    return [
        Label(
            cloud.labels[row],
            points[row],
            row in highlighted or (not optional and (everyone or row in tips)),
            row in highlighted,
            color,
        )
        for row in rows
    ]


def _ellipse(points: Floats) -> Floats:
    """The outline that holds 80% of a normal cloud with these rows' mean and covariance."""
    variances, directions = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, 61)
    radii = np.sqrt(-2 * np.log(0.2) * np.maximum(variances, 0))
    return np.asarray(points.mean(axis=0) + np.column_stack([np.cos(angles), np.sin(angles)]) * radii @ directions.T)


def _ends(report: Report) -> list[str]:
    """What lies left, right, down and up: the first variables named for that end, or the level found there."""
    ends = ["", "", "", ""]
    for theme in report.themes:
        axis = theme.components[0].index
        if axis > 1 or theme.shape in ("plane", "unclear", "average"):
            continue
        high, low = theme.bundles[0].high.names, theme.bundles[0].low.names
        if theme.separates and theme.separates.eta_squared >= 0.7 and report.variables > 40:
            ends[2 * axis : 2 * axis + 2] = theme.separates.low, theme.separates.high
        elif theme.shape == "size":
            ends[2 * axis : 2 * axis + 2] = (
                ("Lower overall", "Higher overall") if high else ("Higher overall", "Lower overall")
            )
        else:
            ends[2 * axis : 2 * axis + 2] = _higher(low, high), _higher(high, low)
    return ends


def _higher(names: Sequence[str], opposite: Sequence[str]) -> str:
    word, names = ("High", names) if names else ("Low", opposite)
    shown = ", ".join(names[:2]) if len("".join(names[:2])) < 30 else names[0]
    return f"{word} in {shown}" if len(shown) <= 36 else ""


def _variable_labels(report: Report, tips: Floats, most: int) -> list[Label]:
    """The longest arrows, shared among the four directions, with the variables that the text names first."""
    arrows = report.cloud.arrows
    in_turn = np.argsort(-np.column_stack([tips, -tips]), axis=0).ravel().tolist()
    chosen = sorted(
        list(dict.fromkeys(in_turn))[:most], key=lambda index: (not arrows.named[index], -np.linalg.norm(tips[index]))
    )
    return [
        Label(arrows.names[index], tips[index], needed=len(chosen) <= 20 or bool(arrows.named[index]))
        for index in chosen
    ]


def _circle(report: Report) -> specs.Circle:
    most = 30 if report.variables <= 30 else 16
    extras = [Label(extra.name, extra.correlations[:2], needed=True) for extra in report.supplementary[:8]]
    arrows = _variable_labels(report, report.cloud.arrows.correlations[:, :2], most)
    return specs.Circle(arrows, extras, (axis_name(report, 0), axis_name(report, 1)))


def _biplot_arrows(report: Report) -> list[Label]:
    """Arrows of weights, all stretched alike to the scale of the cloud."""
    scores, tips = report.cloud.scores[:, :2], report.cloud.arrows.tips[:, :2]
    reach = 0.9 * np.percentile(np.linalg.norm(scores, axis=1), 98)
    stretch = reach / max(np.linalg.norm(tips, axis=1).max(), 1e-12)
    labels = _variable_labels(report, tips * stretch, 12 if report.variables <= 30 else 8)
    return [label._replace(strong=True) for label in labels]


def _scree(report: Report) -> specs.Scree:
    bars = max(_SCREE_BARS, min(report.kept + 5, 60))
    # With gaps, chance may be judged on a differently filled table; the marks keep that ratio to each bar.
    count, shares = report.count, report.spectrum.shares[:bars]
    depth = min(len(count.tested), count.recommended + 1, len(shares)) if report.settings.center else 0
    return specs.Scree(
        shares, shares[:depth] * count.limits[:depth] / count.tested[:depth], report.kept, report.settings.target
    )


def _distances(report: Report) -> specs.Distances:
    cloud, limits = report.cloud, report.unusual.limits
    order = np.arange(1.0, len(cloud.t2) + 1)
    points = np.column_stack([cloud.t2 if limits.t2 else order, cloud.q if limits.q else order])
    worst = np.argsort(-cloud.excess, kind="stable")[: len(report.unusual.worst)]
    labels = [Label(cloud.labels[row], points[row], needed=True) for row in worst]
    names = (
        "T²: how far out along the components" if limits.t2 else "Order in the table",
        ("Q: how far off them" if limits.components else "Q: squared distance from the average")
        if limits.q
        else "Order in the table",
    )
    return specs.Distances(points, cloud.excess > 1, (limits.t2, limits.q), names, labels)
