"""How well a set of items measures one thing, and how many such sets a questionnaire has."""

from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.pca.fit.decomposition import Fit
from reportgen.pca.rotation.rotating import SALIENT, rotate
from reportgen.pca.rotation.simple_structure import LEAST_MEMBERS

# The usual bar for comparing groups by a scale.
ADEQUATE_ALPHA = 0.7
# Rotating more components than this, again and again, would be slow.
_MOST_COMPONENTS = 30


class Reliability(NamedTuple):
    """Of the sum of the items. `with_rest` correlates each item with the sum of the others, and `without` is α with
    that item left out, or NaN if one item would remain."""

    alpha: float
    interval: tuple[float, float]
    mean_r: float
    with_rest: Floats
    without: Floats


def reliability(covariance: Floats, rows: float) -> Reliability:
    """Cronbach's (1951) α of two or more keyed items, with the 95% interval of Feldt, Woodruff and Salih (1987)."""
    from scipy.special import fdtri

    items, variances, total = len(covariance), np.diag(covariance), covariance.sum()
    alpha = items / (items - 1) * (1 - variances.sum() / total)
    freedom = max(rows - 1, 1)
    low, high = 1 - (1 - alpha) * fdtri(freedom, freedom * (items - 1), [0.975, 0.025])
    with_sum = covariance.sum(axis=1)
    rest = total - 2 * with_sum + variances
    without = (
        (items - 1) / (items - 2) * (1 - (variances.sum() - variances) / rest) if items > 2 else np.full(2, np.nan)
    )
    correlation = covariance / np.sqrt(np.outer(variances, variances))
    return Reliability(
        alpha=float(alpha),
        interval=(float(low), float(high)),
        mean_r=float((correlation.sum() - items) / (items * (items - 1))),
        with_rest=(with_sum - variances) / np.sqrt(variances * rest),
        without=without,
    )


def count_scales(fit: Fit, recommended: int) -> int:
    """The most components, of those that beat chance, with which every rotated one has items enough for a scale.

    In a large sample, a shared wording or a habit of agreeing beats chance too. If no count down to half will do, the
    questionnaire has short scales, and all are kept.
    """
    if recommended <= _MOST_COMPONENTS:
        for count in range(recommended, (recommended - 1) // 2, -1):
            if count <= 1 or _all_are_scales(np.abs(rotate(fit, count, "oblimin").pattern)):
                return count
    return recommended


def _all_are_scales(sizes: Floats) -> bool:
    """Where the items are too few to give every scale more than three, a pair will do."""
    least = LEAST_MEMBERS if len(sizes) > LEAST_MEMBERS * sizes.shape[1] else 2
    own = np.where(sizes == sizes.max(axis=1, keepdims=True), sizes, 0)
    return bool(np.sum(own >= SALIENT, axis=0).min() >= least)
