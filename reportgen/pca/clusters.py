"""Clusters of rows on the kept components."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Floats, Ints

MOST_ROWS = 1500
_MOST_TRIED = 8


@dataclass(frozen=True)
class Clusters:
    """`centres` are ordered along the first component. `silhouette` is the mean width, from −1 to 1.

    `by_chance` is the largest width in a few normal clouds of the same spread, cut likewise.
    """

    centres: Floats
    silhouette: float
    by_chance: float = 0.0

    def assign(self, scores: Floats) -> Ints:
        from scipy.cluster.vq import vq

        return np.asarray(vq(scores[:, : self.centres.shape[1]], self.centres, check_finite=False)[0])


def find_clusters(scores: Floats, count: int | None, rng: np.random.Generator) -> Clusters:
    found = _best_cut(scores, count)
    clouds = rng.normal(size=(9, min(len(scores), 300), scores.shape[1])) * scores.std(axis=0)
    return replace(found, by_chance=max(_best_cut(cloud, count).silhouette for cloud in clouds))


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
        return Clusters(centres[used][np.argsort(centres[used, 0])], _silhouette(distances, renumbered))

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
