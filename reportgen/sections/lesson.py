"""How PCA works, shown on the most correlated pair."""

from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.figures import specs
from reportgen.randomness import generator
from reportgen.sections.content import Content
from reportgen.sections.correlations import Pair
from reportgen.sections.report import Report

# Few enough to follow each point's line.
_MOST_POINTS = 60
_SIMULATED_POINTS = 30
# In standard deviations: enough to part equal points, and too little to change the cloud's shape.
_JITTER = 0.13


class Lesson(NamedTuple):
    """`share` is what the pair's first axis keeps. `strongest` is False if a more correlated pair draws only a line."""

    pair: Pair
    strongest: bool
    share: float
    points: int
    simulated: bool
    jittered: bool


def build(report: Report) -> Content:
    pair, individuals = report.correlations.example, report.result.individuals
    rng = generator(report.provenance.seed, "figures")
    jittered = False
    if individuals is None:
        points = _simulated(pair.r, rng)
    else:
        points = individuals.standardised_sample(pair.indices, _MOST_POINTS, rng)
        # Votes and ratings would pile up on a few spots.
        if jittered := len(np.unique(points, axis=0)) < len(points) / 2:
            points = points + rng.normal(scale=_JITTER, size=points.shape)
    lesson = Lesson(
        pair=pair,
        strongest=pair == report.correlations.pairs[0],
        share=(1 + abs(pair.r)) / 2,
        points=len(points),
        simulated=individuals is None,
        jittered=jittered,
    )
    words = report.words("figures")
    figure = specs.Steps(points, pair.r, (pair.first, pair.second), words["lesson_panels"], words["lesson_arrows"])
    return Content(lesson, {"steps": figure})


def _simulated(r: float, rng: np.random.Generator) -> Floats:
    first, second = rng.normal(size=(2, _SIMULATED_POINTS))
    return np.column_stack([first, r * first + np.sqrt(1 - r**2) * second])
