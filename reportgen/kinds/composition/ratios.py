"""Which parts keep their proportions. It stands for the correlations, which a constant sum distorts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.figures.sample_specs import Ternary
from reportgen.kinds.composition.reading import has_log_ratios
from reportgen.result.rows import Individuals
from reportgen.sections.content import Content
from reportgen.sections.contents import on_first_page
from reportgen.sections.plots.colouring import colouring_of
from reportgen.sections.report import Report
from reportgen.sections.shared.variables import strongest_in_turn

# The parts that a page has room for side by side, and those among which pairs are searched.
_MOST_TABULATED, _MOST_SEARCHED = 12, 300
# So many parts can be drawn whole, with the first component to this many standard deviations either way.
_TERNARY, _PATH_REACH = 3, 3


class Pair(NamedTuple):
    """A standard deviation of the logarithm of their ratio is a `factor`."""

    names: tuple[str, str]
    factor: float


class Ratios(NamedTuple):
    """`variation` has the variance of the log-ratio of each two of `names`, or NaN if they never met."""

    names: Sequence[str]
    variation: Floats
    largest: float
    searched: int
    steadiest: Pair
    loosest: Pair


def build(report: Report) -> Content | None:
    if not has_log_ratios(report.result):
        return None
    weights = report.components.weights[:, : report.components.tabulated]
    searched = strongest_in_turn(weights, _MOST_SEARCHED)
    names = [report.result.variables().names[index] for index in searched]
    covariance = report.result.fitted_covariance(searched)
    variation = np.maximum(np.diag(covariance)[:, None] + np.diag(covariance) - 2 * covariance, 0)
    first, second = np.triu_indices(len(names), 1)

    def pair(place: np.intp) -> Pair:
        one, other = first[place], second[place]
        return Pair((names[one], names[other]), float(np.exp(np.sqrt(variation[one, other]))))

    shown = strongest_in_turn(weights[searched], _MOST_TABULATED)
    ratios = Ratios(
        names=[names[index] for index in shown],
        variation=variation[np.ix_(shown, shown)],
        largest=float(np.nanmax(variation[np.ix_(shown, shown)])),
        searched=len(names),
        steadiest=pair(np.nanargmin(variation[first, second])),
        loosest=pair(np.nanargmax(variation[first, second])),
    )
    is_told = report.contents.length_of("ratios") != "full" and on_first_page(report, Ternary)
    ternary = None if is_told else picture(report)
    return Content(ratios, {"ternary": ternary} if ternary else {})


def picture(report: Report) -> Ternary | None:
    individuals = report.result.individuals
    can_be_drawn = report.variables == _TERNARY and has_log_ratios(report.result)
    return _ternary(report, individuals) if can_be_drawn and individuals else None


def _ternary(report: Report, individuals: Individuals) -> Ternary:
    """With the first component, which is a straight line among log-ratios and so a curve here."""
    logs = individuals.transformed(np.arange(len(report.plotted.scores)))
    complete = ~np.isnan(logs).any(axis=1)
    sd = np.sqrt(np.diag(report.result.fitted_covariance(np.arange(_TERNARY))))
    steps = np.linspace(-_PATH_REACH, _PATH_REACH, 60)
    path = np.nanmean(logs, axis=0) + np.outer(steps, report.components.correlations[:, 0] * sd)
    shares, path = (np.exp(each) / np.exp(each).sum(axis=1, keepdims=True) for each in (logs[complete], path))
    colouring = colouring_of(report, (0, 1))
    names = report.result.variables().names
    return Ternary(names, shares, path, colouring.members[complete], colouring.series, colouring.title)
