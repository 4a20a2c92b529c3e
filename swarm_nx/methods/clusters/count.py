"""The number of round clusters, where none is given."""

from functools import cache
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

import numpy as np

from swarm_nx.centres import Points, kmeans, merge, scatter, seed_centres
from swarm_nx.kernels.clusters.descent import Clustering
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.clusters.gaps import Links
from swarm_nx.methods.clusters.search import MANY_COLUMNS, check_precision, with_enough_precision
from swarm_nx.methods.clusters.silhouettes import Silhouettes
from swarm_nx.run import Run, Stream

MOST_CLUSTERS = 150  # the chain of merges costs the square of it
MOST_ROWS = 30_000  # a sample with 200 rows for each of those clusters
# Every k up to here gets a silhouette. Above, only those where the sum of squares bends most do.
ALWAYS_SCORED, BENDS = 30, 4
# In many columns, k falls by strides up there, and singly only where the sum of squares steepens.
STRIDE, STEEPER = 0.88, 1.25
# Silhouettes within this share of each other differ by no more than two samples do.
TIE = 0.02
# Over the root of the number of rows, this is about the relative error of their silhouette.
SCATTER = 0.7
# A smaller second cluster holds outliers, whose silhouette is high whatever the other rows do.
FEWEST_ROWS = 10
# More clusters than this must have some gap.
CLOUD_PIECES = 10


class Choice(NamedTuple):
    k: int
    scores: dict[int, float]
    """The silhouette of each k that was scored."""
    silhouettes: Silhouettes | None = None
    """For scoring the final clustering too, unless k was chosen on a sample."""
    links: Links | None = None
    """Between the k clusters, as the choice saw them."""

    def scores_with(self, labels: Indices) -> dict[int, float]:
        """The scores, with that of the final clustering in the place of its k."""
        k = int(labels.max()) + 1
        if self.silhouettes is None or not labels.any():
            return self.scores
        return dict(sorted((self.scores | {k: self.silhouettes.mean(labels)}).items()))


def distinct_rows(values: Floats, enough: int) -> list[int]:
    """The positions of the first rows that differ from each other, `enough` of them at most."""
    seen: dict[bytes, int] = {}
    for position, row in enumerate(values):
        seen.setdefault((row + 0.0).tobytes(), position)  # the sum turns -0.0 into 0.0
        if len(seen) == enough:
            break
    return list(seen.values())


def most_clusters(n_rows: int) -> int:
    """A small table may hold triplicates."""
    return min(MOST_CLUSTERS, max(2, isqrt(n_rows), n_rows // 10, min(10, n_rows // 3)))


def choose_count(values: Floats, run: Run) -> Choice:
    """The k with the highest silhouette along one chain of merges, unless gaps show more."""
    rng, most = run.rng(Stream.CLUSTER_COUNT), most_clusters(len(values))
    if (distinct := len(distinct_rows(values, most + 1))) <= most:
        return Choice(distinct, {})
    if sampled := len(values) > MOST_ROWS:
        values = values[np.sort(rng.choice(len(values), MOST_ROWS, replace=False))]
    run.report(0.0)
    choice = with_enough_precision(values, lambda p: run.offload(_choose, values, p, most, run))
    return choice._replace(silhouettes=None) if sampled else choice


def _choose(values: Floats, points: Points, most: int, run: Run) -> Choice:
    chain, within = _merge_down(points, most, run)
    compact, bends = _most_compact(points, within), _sharpest_bends(within)
    check_precision(points, within[compact])
    if run.halt[0]:
        return Choice(compact, {})
    silhouettes = Silhouettes(points, run.rng(Stream.CLUSTER_COUNT, 3))
    scored = [k for k in sorted(chain) if k <= ALWAYS_SCORED or k in (compact, *bends)]
    scores = {k: silhouettes.mean(chain[k].labels) for k in scored}
    enough = max(2, min(FEWEST_ROWS, len(points) // 20))
    sound = {k: scores[k] for k in scored if np.sort(chain[k].counts)[-2] >= enough} or scores
    links = cache(lambda k: Links(values, chain[k].labels, run))
    best = _first_high_peak(sound, len(points))
    if sound.get(compact, -1) >= scores[best] * (1 - TIE):
        best = compact
    few = {k: score for k, score in sound.items() if k <= CLOUD_PIECES}
    if few and best > CLOUD_PIECES and not links(best).show_a_gap():
        best = _first_high_peak(few, len(points))
    # The silhouette favours a few distant families over the clusters within them.
    for k in sorted({compact, *bends}, reverse=True):
        if k > best and links(k).all_have_gaps(nearly=k == compact):
            return Choice(k, scores, silhouettes, links(k))
    return Choice(best, scores, silhouettes, links(best))


def _first_high_peak(scores: dict[int, float], n_rows: int) -> int:
    """The fewest clusters at which the silhouette peaks about as high as it ever does."""
    highest = max(scores.values())
    bar = highest - abs(highest) * max(2 * TIE, SCATTER / n_rows**0.5)
    following = [*list(scores.values())[1:], -np.inf]
    return next(
        k for k, after in zip(scores, following, strict=True) if scores[k] >= max(bar, after)
    )


def _merge_down(
    points: Points, most: int, run: Run
) -> tuple[dict[int, Clustering], dict[int, float]]:
    """Clusterings from `most` down to 2, and their sums of squares down to k = 1."""
    n, width = points.coordinates.shape
    seeds = seed_centres(points, min(2 * most, n), run.rng(Stream.CLUSTER_COUNT, 1), run.halt)
    chain: dict[int, Clustering] = {}
    within = {1: float(scatter(points, kmeans(points, np.zeros((1, width)), 0)).sum())}

    def add(found: Clustering, k: int) -> None:
        # Large clusters have farther to move after a merge.
        steps, transfer_rounds = (0, 0) if k > ALWAYS_SCORED else (4, 1)
        chain[k] = kmeans(points, merge(found, k), steps, transfer_rounds, halt=run.halt)
        within[k] = float(scatter(points, chain[k]).sum())

    add(kmeans(points, seeds, 2, halt=run.halt), most)
    top, usual_loss = most, 0.0
    while top > 2 and not run.halt[0]:
        low = top - 1
        if width >= MANY_COLUMNS and top > ALWAYS_SCORED + 2:
            low = max(int(top * STRIDE), ALWAYS_SCORED + 1)
        add(chain[top], low)
        loss = (within[low] - within[top]) / (top - low)
        if low < top - 1 and loss > STEEPER * usual_loss:
            for k in range(top - 1, low - 1, -1):
                add(chain[k + 1], k)
        top, usual_loss = low, loss
    return chain, within


def _most_compact(points: Points, within: dict[int, float]) -> int:
    """The k with the highest Calinski-Harabasz index."""
    n, width = points.coordinates.shape

    def index(k: int) -> float:
        # On a line, cutting even noise into k pieces divides the sum of squares by k squared.
        by_chance = (k if width > 1 else k * k) - 1
        return (within[1] - within[k]) * (n - k) / (within[k] * by_chance) if within[k] else np.inf

    return max(sorted(within)[1:], key=index)


def _sharpest_bends(within: dict[int, float]) -> list[int]:
    """The k after which one more cluster gains least, beside what the last one gained."""
    gains = {
        k: max((within[fewer] - within[k]) / (k - fewer), 1e-3 * within[k])
        for fewer, k in pairwise(sorted(within))
    }
    bends = {k: gains[k] / gains[more] for k, more in pairwise(gains) if gains[more]}
    return sorted(bends, key=bends.__getitem__, reverse=True)[:BENDS]
