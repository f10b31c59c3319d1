"""Clusters of rows on the kept components."""

import warnings

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.frozen import frozen
from reportgen.pca import shapes
from reportgen.pca.count.factor_model import rows_like
from reportgen.pca.count.tested_forms import MODELLED_VARIABLES
from reportgen.pca.dependence.design import Design
from reportgen.pca.fit.decomposition import Fit

MOST_ROWS = 1500
_MOST_TRIED = 8
# So many single clouds are cut for comparison, each of up to so many rows. One in fifty would lie this many of their
# standard deviations above their mean.
_CLOUDS, _CLOUD_ROWS, _LEAST_CLOUD_ROWS, _DEVIATIONS = 9, 300, 12, 2.6
# Rows are counted this near to places on the line from one centre, at 0, to the other, at 1.
_WINDOW, _VALLEYS = 1 / 6, (0.35, 0.5, 0.65)
_VALLEY_LEVEL = 0.02


@frozen
class Clusters:
    """`silhouette` is the mean width, from −1 to 1.

    `by_chance` is the width that cutting a single cloud of the same spread could give. The clusters are `distinct` if
    they beat that and, where rows are skewed or depend on each other, also have a valley between them.
    """

    centres: Floats
    silhouette: float
    by_chance: float = 0.0
    distinct: bool = False

    def assign(self, scores: Floats) -> Ints:
        from scipy.cluster.vq import vq

        return np.asarray(vq(scores[:, : self.centres.shape[1]], self.centres, check_finite=False)[0])


def find_clusters(
    design: Design, fit: Fit, scaled: Floats, scorer: Floats, count: int | None, rng: np.random.Generator
) -> Clusters:
    """Sort the design's rows, which `scaled` gives as `fit` sees them, by the scores that `scorer` gives them.

    They are numbered along the first principal component as it was found, so that no turn renumbers them.
    """
    kept = scorer.shape[1]
    # Equal rows stand together in that order, so the first ones alone would lack whole kinds of row.
    rows = design.fair[np.linspace(0, len(design.fair) - 1, min(len(design.fair), MOST_ROWS)).round().astype(int)]
    if count is not None and count >= len(rows):
        rows = np.argsort(design.originals, kind="stable")[:MOST_ROWS]
    scores = scaled[rows] @ scorer
    found = _best_cut(scores, count)
    independent = min(len(rows), len(design.rows) / design.effect)
    size = round(max(min(independent, _CLOUD_ROWS), min(len(rows), _LEAST_CLOUD_ROWS), (count or 0) + 1))
    stepped = design.discrete & (len(rows) >= shapes.LEAST_ROWS)
    if stepped.any() and len(stepped) <= MODELLED_VARIABLES:
        order = design.order
        like = rows_like(design.values[rows][:, order], stepped[order], kept, _CLOUDS * size, rng)
        clouds = (like @ (scorer * np.sqrt(fit.variances)[:, None])[order]).reshape(_CLOUDS, size, kept)
    else:
        clouds = rng.normal(size=(_CLOUDS, size, kept)) * scores.std(axis=0)
    widths = np.array([_best_cut(cloud, count).silhouette for cloud in clouds])
    by_chance = float(min(widths.mean() + _DEVIATIONS * widths.std(ddof=1), 1))
    # The long tail of one cloud makes a cluster with a wide silhouette, but with no valley before it.
    lopsided = design.dependent or shapes.not_bell_shaped(scores).any() or design.misshapen(design.values[rows]).any()
    parted = not lopsided or _has_valley(scores, found, independent / len(rows))
    along_first = found.centres @ np.linalg.lstsq(scorer, fit.axes(1).weights[:, 0])[0]
    distinct = found.silhouette > by_chance and parted
    return Clusters(found.centres[np.argsort(along_first)], found.silhouette, by_chance, distinct)


def _has_valley(scores: Floats, clusters: Clusters, worth_per_row: float) -> bool:
    """Whether, between some cluster and its nearest, rows are clearly scarcer than at the centre of either."""
    from scipy.special import betainc

    members, centres = clusters.assign(scores), clusters.centres
    apart = np.linalg.norm(centres[:, None] - centres, axis=2) + np.diag(np.full(len(centres), np.inf))
    pairs = {tuple(sorted(pair)) for pair in enumerate(apart.argmin(axis=1).tolist())} if len(centres) > 1 else set()
    for one, other in pairs:
        along = (scores[np.isin(members, (one, other))] - centres[one]) @ (centres[other] - centres[one])
        along /= apart[one, other] ** 2
        first, second, *between = (
            np.sum(np.abs(along - place) < _WINDOW) * worth_per_row for place in (0, 1, *_VALLEYS)
        )
        # A binomial tail: without a valley, the windows between hold at least as many rows as the lesser end.
        if betainc(max(min(first, second), 1e-9), min(between) + 1, 0.5) < _VALLEY_LEVEL / len(pairs):
            return True
    return False


def _best_cut(scores: Floats, count: int | None) -> Clusters:
    """Cut Ward's tree and refine by k-means. With no `count`, take the one with the widest silhouette."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.cluster.vq import kmeans2
    from scipy.spatial.distance import pdist, squareform

    condensed = pdist(scores)
    tree, distances = linkage(condensed, "ward"), np.asarray(squareform(condensed), float)

    def cut(into: int) -> Clusters:
        members = fcluster(tree, into, "maxclust")
        starts = np.array([scores[members == member].mean(axis=0) for member in np.unique(members)])
        with warnings.catch_warnings():
            # A cluster that empties is dropped below.
            warnings.simplefilter("ignore", UserWarning)
            centres, members = kmeans2(scores, starts, iter=30, minit="matrix")
        used, renumbered = np.unique(members, return_inverse=True)
        return Clusters(centres[used], _silhouette(distances, renumbered))

    tried = [count] if count else range(2, max(3, min(_MOST_TRIED, len(scores) // 3) + 1))
    return max(map(cut, tried), key=lambda clusters: clusters.silhouette)


def _silhouette(distances: Floats, members: Ints) -> float:
    """Rousseeuw (1987). A row alone in its cluster counts as 0."""
    belongs = members[:, None] == np.arange(members.max() + 1)
    sizes, sums = belongs.sum(axis=0), distances @ belongs
    if len(sizes) < 2:
        return 0.0
    within = sums[belongs] / np.maximum(sizes[members] - 1, 1)
    nearest = np.where(belongs, np.inf, sums / sizes).min(axis=1)
    return float(np.mean((sizes[members] > 1) * (nearest - within) / np.maximum(np.maximum(nearest, within), 1e-300)))
