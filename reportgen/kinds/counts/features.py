"""A heat map of the features that lead the first components."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.figures import palette
from reportgen.figures.sample_specs import FeatureHeat
from reportgen.figures.specs import Series
from reportgen.sections.content import Content
from reportgen.sections.plots.colouring import by_category
from reportgen.sections.plots.score_map import along_the_first
from reportgen.sections.report import Report

# The map has this many rows, shared among up to this many components.
_FEATURES, _FEATURES_IN_SHORT, _MOST_COMPONENTS = 36, 24, 3
_MOST_STRIPS = 2
# More columns than this would be narrower than print shows.
_MOST_SAMPLES = 400
# One extreme cell must not bleach the rest.
_COLOURED_PERCENTILE = 95


class HeatMap(NamedTuple):
    """`last_step` says what the values are."""

    components: list[str]
    samples: int
    last_step: str | None


def build(report: Report) -> Content | None:
    individuals, components = report.result.individuals, report.components
    if individuals is None or report.contents.length_of("features") == "brief":
        return None
    in_full = report.contents.length_of("features") == "full"
    count = min(max(report.kept, 2 if in_full else 1), _MOST_COMPONENTS, report.plotted.scores.shape[1])
    blocks = _leading(components.weights[:, :count], _FEATURES if in_full else _FEATURES_IN_SHORT)
    chosen = np.concatenate(blocks)
    order = along_the_first(report.plotted, _MOST_SAMPLES)
    values = individuals.transformed(order)[:, chosen]
    values -= np.nanmean(values, axis=0)
    heat = FeatureHeat(
        values=values.T,
        reach=float(f"{np.nanpercentile(np.abs(values), _COLOURED_PERCENTILE):.1g}") or 1,
        features=[report.result.variables().names[index] for index in chosen],
        samples=[individuals.details().labels[row] for row in order],
        blocks=[(components.name(index), len(block)) for index, block in enumerate(blocks)],
        strips=_strips(report, order),
    )
    last_step = next((step.name for step in reversed(report.settings.steps)), None)
    return Content(HeatMap(components.names(len(blocks)), len(order), last_step), {"features": heat})


def _strips(report: Report, order: Ints) -> list[tuple[str, Sequence[Series], Ints]]:
    """The second category takes up the colours where the first left off, so that they are not taken for each other."""
    strips: list[tuple[str, Sequence[Series], Ints]] = []
    for group in range(min(len(report.plotted.groups), _MOST_STRIPS)):
        title, series, members, _ = by_category(report, group)
        used = sum(len(strip[1]) for strip in strips)
        if used and used + len(series) <= len(palette.GROUPS):
            series = [each._replace(color=color) for each, color in zip(series, palette.GROUPS[used:], strict=False)]
        strips.append((title, series, members[order]))
    return strips


def _leading(weights: Floats, most: int) -> list[Ints]:
    """For each component, its heaviest variables that no earlier one has taken, from most positive to most negative."""
    blocks: list[Ints] = []
    free = np.ones(len(weights), bool)
    for column in weights.T:
        order = np.argsort(-np.abs(column), kind="stable")
        if len(block := order[free[order]][: most // weights.shape[1]]):
            blocks.append(block[np.argsort(-column[block], kind="stable")])
            free[block] = False
    return blocks
