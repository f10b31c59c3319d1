"""The rows and variables on a map."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from reportgen.figures import specs
from reportgen.figures.specs import Label
from reportgen.sections.content import Content
from reportgen.sections.contents import on_first_page
from reportgen.sections.plots.colouring import colouring_of
from reportgen.sections.plots.labels import ALL_LABELLED, MOST_NAMED, variable_labels
from reportgen.sections.plots.score_map import UNTHINNED_MAPS, axis_name, hub_of, score_map
from reportgen.sections.report import Report

# What the score plot's title tells of PC1.
Story = Literal["groups", "ends", "nothing"]

_MOST_PLOTTED = 100
# With this much of the variation on the map, nearness there is nearness in the table.
_FAITHFUL = 0.9
# Up to this many variables the circle has them all. Of more, it has fewer, since their arrows crowd together.
_FEW_VARIABLES = 30
_CIRCLE_ARROWS_OF_MANY = 16
_BIPLOT_ARROWS, _BIPLOT_ARROWS_OF_MANY = 12, 8
_MOST_SUPPLEMENTARY = 8
# The longest arrow ends just inside the cloud, whatever its few farthest points.
_CLOUD_PERCENTILE, _ARROW_REACH = 98, 0.9
# Those points set the frame, though, so it reaches at least this share of the way to them.
_LEAST_REACH = 0.4


class Further(NamedTuple):
    """A map of later components. One that has PC1 across `adds` only its other one."""

    figure: str
    across: str
    up: str
    adds: Sequence[str]
    share: float


class Maps(NamedTuple):
    """`best_shown` is the variable of which the circle shows most. `shows_chance` says that an axis is noise."""

    story: Story
    on_first_page: bool
    outlined: bool
    faithful: bool
    shows_chance: bool
    best_shown: str
    best_share: float
    further: Sequence[Further]
    thinned: bool
    most_plotted: int


def build(report: Report) -> Content | None:
    if not report.kept:
        return None
    plotted, in_full = report.plotted, report.contents.length_of("maps") == "full"
    further_axes = _further_axes(report.kept) if in_full else []
    figures: dict[str, specs.Spec] = {}
    # Weights that are read in bands are curves, and as arrows they would be a tangle.
    has_arrows = not plotted.flat and not report.kind.bands
    is_told = on_first_page(report, specs.Map) is not None
    if in_full:
        names_more = plotted.own_labels and ALL_LABELLED < report.rows <= MOST_NAMED
        has_scores = bool(report.groups) or names_more or not is_told
    else:
        has_scores = not has_arrows and not is_told
    if has_scores:
        figures["scores"] = score_map(report, labels=60, ellipses=True)
    if has_arrows:
        # Uncentred and obliquely rotated scores are correlated, so the circle's geometry would not hold.
        oblique = report.result.rotated is not None and report.result.rotated.oblique
        if in_full and report.settings.center and not oblique and not report.kind.by_weight:
            figures["circle"] = _circle(report)
        figures["biplot"] = score_map(report, labels=8, arrows=_biplot_arrows(report), tallest=215)
    if not figures and not report.contents.insists_on("maps"):
        return None
    further = [_further(report, axes) for axes in further_axes]
    for each, axes in zip(further, further_axes, strict=True):
        if len(further) == 1:
            figures[each.figure] = score_map(report, axes, labels=25, tallest=210)
        else:
            figures[each.figure] = score_map(report, axes, labels=6, width=236, tallest=170, one_of=len(further))
    drawn = max(report.kept, 2) if in_full else 2
    on_the_map = np.sum(plotted.arrows.correlations[:, :2] ** 2, axis=1)
    maps = Maps(
        story=_story(report),
        on_first_page=is_told,
        outlined=isinstance(scores := figures.get("scores"), specs.Map) and bool(scores.ellipses),
        faithful=plotted.flat or report.components.shares[:2].sum() >= _FAITHFUL,
        shows_chance=report.recommended < (1 if report.rotation else drawn) and not plotted.flat,
        best_shown=plotted.arrows.names[on_the_map.argmax()],
        best_share=float(on_the_map.max()),
        further=further,
        thinned=len(further) > UNTHINNED_MAPS,
        most_plotted=_MOST_PLOTTED,
    )
    return Content(maps, figures)


def _story(report: Report) -> Story:
    if not report.themes:
        return "nothing"
    first = report.themes[0]
    if first.separates and first.separates.high and first.separates.group == colouring_of(report, (0, 1)).title:
        return "groups"
    return "ends" if first.ends and report.plotted.own_labels else "nothing"


def _further_axes(kept: int) -> list[tuple[int, int]]:
    """Pairs of components from the third on. One that is left over goes against the first."""
    return [(first, first + 1) if first + 1 < kept else (0, first) for first in range(2, min(kept, _MOST_PLOTTED), 2)]


def _further(report: Report, axes: tuple[int, int]) -> Further:
    components, (across, up) = report.components, axes
    added = [index for index in axes if index > 0]
    return Further(
        figure=f"further-{across + 1}-{up + 1}",
        across=components.name(across),
        up=components.name(up),
        adds=[components.name(index) for index in added],
        share=float(components.shares[added].sum()),
    )


def _circle(report: Report) -> specs.Circle:
    arrows = report.plotted.arrows
    most = _FEW_VARIABLES if report.variables <= _FEW_VARIABLES else _CIRCLE_ARROWS_OF_MANY
    extras = report.supplementary[:_MOST_SUPPLEMENTARY]
    return specs.Circle(
        arrows=variable_labels(arrows, arrows.correlations[:, :2], most),
        extras=[Label(extra.name, extra.correlations[:2], needed=True) for extra in extras],
        axis_names=(axis_name(report, 0), axis_name(report, 1)),
    )


def _biplot_arrows(report: Report) -> list[Label]:
    """Arrows of weights, all stretched alike to the scale of the cloud."""
    plotted = report.plotted
    tips, hub = plotted.arrows.tips[:, :2], np.array(hub_of(report))
    distances = np.linalg.norm(plotted.scores[:, :2] - hub, axis=1)
    reach = max(_ARROW_REACH * np.percentile(distances, _CLOUD_PERCENTILE), _LEAST_REACH * distances.max())
    most = _BIPLOT_ARROWS if report.variables <= _FEW_VARIABLES else _BIPLOT_ARROWS_OF_MANY
    labels = variable_labels(plotted.arrows, tips * (reach / np.linalg.norm(tips, axis=1).max()), most)
    return [label._replace(at=hub + label.at, strong=True) for label in labels]
