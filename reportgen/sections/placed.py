"""The report of `project`: new rows on an earlier map. It stands by itself, and is no part of an analysis's report."""

from typing import Literal, NamedTuple

import numpy as np

from reportgen.arrays import Floats, largest
from reportgen.figures import palette, specs
from reportgen.figures.specs import Label, Series
from reportgen.pca.outliers.new_rows import FALSE_ALARMS
from reportgen.result.placement import Placement
from reportgen.sections.content import Content
from reportgen.sections.plots.labels import ALL_LABELLED
from reportgen.wording.formatting import localised
from reportgen.wording.words import Words

# `by_chance` is as many flags as rows like the earlier ones can get, and `most` is over half of several rows.
Outcome = Literal["unscored", "unjudged", "none", "by_chance", "some", "most"]

_MOST_OLD_POINTS = 1500
_FLAGS_NAMED = 10
# The flags are put down to chance if it would give as many in this share of batches.
_LIKELY_ENOUGH = 0.2
_LEAST_FOR_MOST = 5
# The new rows' average is mentioned if it is this many standard deviations off, and this many standard errors.
_LEAST_DRIFT, _DRIFT_ERRORS = 0.5, 3.5
_INSIDE_OUTLINE, _OUTLINE_CORNERS = 0.95, 61
# A direction on the map is told by the variables with at least this part of its largest weight.
_LEADING_PART, _LEADERS = 0.6, 2
_OLD, _NEW, _FLAGGED = range(3)


class Facts(NamedTuple):
    """`drifts` has a component and the new rows' average on it. `old_drawn` counts the earlier points."""

    outcome: Outcome
    drifts: list[tuple[int, float]]
    one_in: int
    old_drawn: int
    inside_outline: float


def build(placement: Placement, words: Words) -> Content:
    earlier, drawn = placement.earlier, placement.drawn
    old: Floats = np.empty((0, 2))
    if (scores := earlier.components.points) is not None:
        old = _in_a_plane(scores[:: (len(scores) - 1) // _MOST_OLD_POINTS + 1])
    figures: dict[str, specs.Spec] = {"map": _map(placement, old, words)}
    if drawn.labels and placement.limits.t2 and placement.limits.q:
        points = np.column_stack([drawn.t2, drawn.q])
        figures["distances"] = specs.Distances(
            points=points,
            flagged=drawn.excess > 1,
            limits=(placement.limits.t2, placement.limits.q),
            axis_names=(words["t2_axis"], words["q_axis"]),
            labels=_labels(placement, points, everyone=False),
        )
    facts = Facts(_outcome(placement), _drifts(placement), round(1 / FALSE_ALARMS), len(old), _INSIDE_OUTLINE)
    return Content(facts, figures)


def _outcome(placement: Placement) -> Outcome:
    from scipy.special import bdtrc

    if not placement.rows:
        return "unscored"
    if not placement.limits.t2 and not placement.limits.q:
        return "unjudged"
    if not placement.flagged:
        return "none"
    if placement.flagged >= _LEAST_FOR_MOST and 2 * placement.flagged > placement.rows:
        return "most"
    return "by_chance" if bdtrc(placement.flagged - 1, placement.rows, FALSE_ALARMS) > _LIKELY_ENOUGH else "some"


def _drifts(placement: Placement) -> list[tuple[int, float]]:
    if placement.rows < _LEAST_FOR_MOST:
        return []
    errors = np.sqrt(np.maximum(placement.spreads, 1) ** 2 / placement.rows + 1 / placement.earlier.rows)
    least = np.maximum(_LEAST_DRIFT, _DRIFT_ERRORS * errors)
    order = np.argsort(-np.abs(placement.averages))[:_LEADERS].tolist()
    return [
        (index, float(placement.averages[index])) for index in order if abs(placement.averages[index]) > least[index]
    ]


def _in_a_plane(scores: Floats) -> Floats:
    return scores[:, :2] if scores.shape[1] > 1 else np.column_stack([scores, np.zeros(len(scores))])


def _map(placement: Placement, old: Floats, words: Words) -> specs.Map:
    shown, drawn = placement.earlier.components, placement.drawn
    new, strip = _in_a_plane(drawn.scores), shown.scorer.shape[1] == 1
    series = [
        Series(words["earlier_rows"], palette.GREY, "o"),
        Series(words["new_rows"], palette.POSITIVE, "s"),
        Series(words["misfit_rows"], palette.NEGATIVE, "D"),
    ]
    flagged = drawn.excess > 1
    axis_names = [words("axis", name, share) for name, share in zip(shown.names[:2], shown.shares, strict=False)]
    return specs.Map(
        points=np.concatenate([old, new]),
        members=np.concatenate([np.full(len(old), _OLD), np.where(flagged, _FLAGGED, _NEW)]),
        series=series if flagged.any() else series[:_FLAGGED],
        axis_names=(axis_names[0], "" if strip else axis_names[1]),
        labels=_labels(placement, new, everyone=len(new) <= ALL_LABELLED),
        ellipses=[] if len(old) else [(_OLD, _outline(placement))],
        ends=[_end(placement, axis, sign, words) for axis in range(2) for sign in (-1, 1)],
        strip=strip,
    )


def _labels(placement: Placement, points: Floats, everyone: bool) -> list[Label]:
    drawn = placement.drawn
    if drawn.labels is None:
        return []
    named = min(placement.flagged, _FLAGS_NAMED)
    order = largest(drawn.excess, len(points) if everyone else named)
    return [Label(localised(drawn.labels[row]), points[row], needed=place < named) for place, row in enumerate(order)]


def _outline(placement: Placement) -> Floats:
    """Where most normally spread rows would lie."""
    shown = placement.earlier.components
    angles = np.linspace(0, 2 * np.pi, _OUTLINE_CORNERS)
    circle = np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(-2 * np.log(1 - _INSIDE_OUTLINE))
    variances, axes = np.linalg.eigh(shown.covariance[:2, :2])
    return _in_a_plane(shown.means[:2] + circle[:, : len(axes)] * np.sqrt(variances.clip(0)) @ axes.T)


def _end(placement: Placement, axis: int, sign: int, words: Words) -> str:
    earlier = placement.earlier
    if axis >= earlier.kept:
        return ""
    weights = earlier.components.loadings[:, axis] * sign
    leaders = [
        index for index in np.argsort(-weights)[:_LEADERS] if weights[index] > _LEADING_PART * np.abs(weights).max()
    ]
    return words("high_in", ", ".join(earlier.shown_variables[index] for index in leaders)) if leaders else ""
