"""The rows and variables as they may be drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.sampling import generator, sample_positions
from reportgen.analysis.study import MOST_DESCRIBED, Study
from reportgen.arrays import Flags, Floats, Ints
from reportgen.findings.groups import Group
from reportgen.findings.naming import Names
from reportgen.findings.themes import Theme
from reportgen.findings.variables import Pair, strongest_in_turn
from reportgen.preparing.prepare import LEAST_ANONYMOUS

_ARROWS = 30
_LESSON_ROWS = 60


@dataclass(frozen=True)
class Arrows:
    """Variables for the plots. `tips` are their biplot arrows; `named` marks those that the text names."""

    names: Sequence[str]
    correlations: Floats
    tips: Floats
    named: Flags


@dataclass(frozen=True)
class Cloud:
    """The rows that are drawn: all, or a sample (`sampled`) plus those that stand out.

    `codes` has a column for each of `groups`. `own_labels` is False if rows only have numbers.
    """

    scores: Floats
    sd: Floats
    labels: Sequence[str]
    own_labels: bool
    sampled: Flags
    highlighted: Flags
    t2: Floats
    q: Floats
    excess: Floats
    groups: Sequence[Group]
    codes: Ints
    colors: Mapping[str, str]
    arrows: Arrows


@dataclass(frozen=True)
class Lesson:
    """Standardised values of the most correlated pair. In an anonymous report they are simulated."""

    pair: Pair
    points: Floats
    simulated: bool = False
    jittered: bool = False


def cloud_of(study: Study, names: Names, groups: Sequence[Group], themes: Sequence[Theme]) -> Cloud:
    model, points = study.model, study.scan.points
    sd = np.sqrt(model.fit.eigenvalues[: points.scores.shape[1]])
    scores, codes = points.scores, points.codes[:, [group.slot for group in groups]]
    highlighted = np.isin(points.positions, model.prepared.highlights)
    sampled, distances = points.sampled, np.array([points.t2, points.q, points.excess])
    if model.options.anonymous:
        sd = sd[: max(model.kept + model.kept % 2, 2)]
        rng = generator(model.options.seed, "figures")
        order, scores = _disguised(scores[:, : len(sd)], rng)
        codes, sampled = codes[order], sampled[order]
        highlighted, distances = np.zeros_like(highlighted), np.zeros_like(distances)
    if model.options.whiten:
        scores, sd = scores / sd, np.ones_like(sd)
    t2, q, excess = distances
    own_labels = model.prepared.label is not None and not model.options.anonymous
    arrows = _arrows(study, names, themes, sd)
    return Cloud(
        scores,
        sd,
        names.points,
        own_labels,
        sampled,
        highlighted,
        t2,
        q,
        excess,
        groups,
        codes,
        study.loaded.dataset.colors,
        arrows,
    )


def _disguised(scores: Floats, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Scores and weights would give a row's values back, so each row is redrawn from a clump of similar ones.

    Clumps are halved along their widest component for as long as both halves stay large enough.
    """
    waiting, orders, redrawn = [np.arange(len(scores))], [], []
    while waiting:
        rows = waiting.pop()
        own = scores[rows]
        if len(rows) >= 2 * LEAST_ANONYMOUS:
            waiting += np.array_split(rows[np.argsort(own[:, own.var(axis=0).argmax()])], 2)
        else:
            orders.append(rng.permutation(rows))
            redrawn.append(rng.normal(own.mean(axis=0), own.std(axis=0), own.shape))
    return np.concatenate(orders), np.concatenate(redrawn)


def _arrows(study: Study, names: Names, themes: Sequence[Theme], sd: Floats) -> Arrows:
    axes, depth = study.model.axes, len(sd)
    correlations = axes.correlations[:, :depth]
    # The top of each direction, so that both ends of every component have arrows.
    leading = correlations[:, : max(min(study.model.kept, MOST_DESCRIBED), 2)]
    chosen = strongest_in_turn(np.maximum(np.column_stack([leading, -leading]), 0), max(_ARROWS, 10 * leading.shape[1]))
    shown = [names.variable(index) for index in chosen]
    told = {name for theme in themes for bundle in theme.bundles for name in (*bundle.high.names, *bundle.low.names)}
    # Whitened scores pair with weights times deviations, so that projections still reproduce the table.
    tips = axes.weights[chosen, :depth] * np.sqrt(study.model.fit.eigenvalues[:depth]) / sd
    return Arrows(shown, correlations[chosen], tips, np.array([name in told for name in shown]))


def lesson_of(study: Study, pair: Pair) -> Lesson:
    model, both = study.model, list(pair.indices)
    rng = generator(model.options.seed, "figures")
    if model.options.anonymous:
        first, second = rng.normal(size=(2, _LESSON_ROWS // 2))
        return Lesson(pair, np.column_stack([first, pair.r * first + np.sqrt(1 - pair.r**2) * second]), True)
    values = model.filled_sample[:, both][sample_positions(len(model.filled_sample), _LESSON_ROWS, rng)]
    points = (values - model.fit.moments.mean[both]) / model.fit.moments.sd_divisor[both]
    # Votes and ratings would pile up on a few spots.
    tied = len(set(map(tuple, values.tolist()))) < len(values) / 2
    return Lesson(pair, points + tied * rng.normal(scale=0.13, size=points.shape), jittered=tied)
