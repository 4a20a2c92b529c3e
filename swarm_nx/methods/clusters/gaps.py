"""Whether the rows thin out between neighbouring clusters, or one cloud was merely cut up."""

from functools import cached_property
from math import erfc, sqrt

import numpy as np

from swarm_nx.centres import means_and_sse, read_only
from swarm_nx.kernels.clusters import gaps
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.run import Run, Stream

# The chance of seeing some gap in a cloud that has none. It is low, since k-means seeks out dips.
FALSE_ALARM = 0.002
# The chances below which one link has a gap, and a clear one.
GAP, CLEAR_GAP = 0.05, 0.005
# A column with no more values than this, in so many rows, moves in steps.
MOST_LEVELS, JUDGED_ROWS = 30, 200
# Of a large table, enough rows to show a gap: in all, and for each cluster.
MOST_ROWS, ROWS_A_CLUSTER = 20_000, 200
# Smaller clusters are stray rows, which lie apart in any long tail.
FEWEST_ROWS = 3
# Gaps lie along the longest links, and each link costs a pass over the rows.
MOST_LINKS = 150
# Smaller clusters settle on chance clumps, and the dips between those would add up.
POOLED_ROWS = 30


class Links:
    """The shortest tree through the centres, longest link first, and the rows along each link.

    A tube of even width holds no fewer rows in its middle than at both ends, in any convex cloud.
    """

    def __init__(self, values: Floats, labels: Indices, run: Run) -> None:
        labels = renumbered(labels)
        centres = means_and_sse(values, labels)[0]
        rng, k = run.rng(Stream.CLUSTER_COUNT, 2), len(centres)
        self.centres, self.sizes = centres, np.bincount(labels, minlength=k).astype(float)
        if len(values) > (most := max(MOST_ROWS, ROWS_A_CLUSTER * k)):
            sample = np.sort(rng.choice(len(values), most, replace=False))
            values, labels = values[sample], labels[sample]
        self.values, self.labels = read_only(_unrounded(values, rng)), labels
        ends, squares = np.empty((k - 1, 2), np.uint32), np.empty(k - 1)
        gaps.shortest_tree(centres, ends, squares)
        order = np.argsort(-squares, kind="stable")
        tested = (squares > 0) & (self.sizes[ends].min(axis=1) >= FEWEST_ROWS)
        self.ends = ends[order[tested[order]]]

    def measure(self, part: slice) -> tuple[list[float], float, float]:
        """Each link's chance of its gap; and all rows in their middles, and at the emptier ends."""
        ends = self.ends[part]
        figures = np.zeros((len(ends), gaps.FIGURES))
        gaps.count_along(self.values, self.labels, self.centres, self.sizes, ends, figures)
        chances, middles, emptier = [], 0.0, 0.0
        for (start, middle, end, *extents), (a, b) in zip(figures.tolist(), ends, strict=True):
            void = _chance_of_void(extents, 2 * min(self.sizes[a], self.sizes[b]))
            chances.append(min(_chance_of_dip(middle, min(start, end)), void))
            middles, emptier = middles + middle, emptier + min(start, end)
        return chances, middles, emptier

    @cached_property
    def chances(self) -> list[float]:
        return self.measure(slice(None))[0]

    def all_have_gaps(self, nearly: bool = False) -> bool:
        """Whether all neighbours have a clear gap; or `nearly` all, some gap."""
        chances, strays = np.array(self.chances), len(self.centres) - 1 - len(self.ends)
        if not nearly:
            return not strays and bool((chances < CLEAR_GAP).all())
        touching = int(np.count_nonzero(chances >= GAP))
        few = max(1, len(chances) // 10)
        return touching <= few and 2 * (touching + strays) <= len(chances) + strays

    def show_a_gap(self) -> bool:
        """Whether one link has a clear gap, or all together have a slight one."""
        middles = emptier = 0.0
        for part in slice(1), slice(1, MOST_LINKS):  # The longest link usually settles it.
            chances, middle, end = self.measure(part)
            if min(chances, default=1) * max(len(self.ends), 1) < FALSE_ALARM:
                return True
            middles, emptier = middles + middle, emptier + end
        pooled = self.sizes.mean() >= POOLED_ROWS
        return bool(pooled and _chance_of_dip(middles, emptier) < FALSE_ALARM)


def renumbered(labels: np.ndarray) -> Indices:
    """In the same order, without skipping a number."""
    return (np.cumsum(np.bincount(labels) > 0) - 1).astype(np.uint32)[labels]


def _chance_of_dip(middle: float, end: float) -> float:
    """Of so few rows in the middle, if the density were level."""
    return erfc((end - middle) / sqrt(2 * max(end + middle, 1))) / 2


def _chance_of_void(extents: list[float], rows: float) -> float:
    """Of so long an empty stretch among evenly scattered rows. It needs fewer than a dip does."""
    low, inner_low, inner_high, high = extents
    if not low <= inner_low < inner_high <= high:
        return 1.0
    return float((rows - 1) * (1 - (inner_high - inner_low) / (high - low)) ** (rows - 2))


def _unrounded(values: Floats, rng: np.random.Generator) -> Floats:
    """Spread yes or no, ratings and other coarse columns over their steps, which are no gaps."""
    sample = values[:: max(1, len(values) // JUDGED_ROWS)]
    steps = np.diff(np.sort(sample, axis=0), axis=0)
    levels = (steps > 0).sum(axis=0) + 1
    coarse = np.flatnonzero((levels > 1) & (levels <= min(MOST_LEVELS, len(sample) // 3)))
    if not len(coarse):
        return values
    step = np.where(steps[:, coarse] > 0, steps[:, coarse], np.inf).min(axis=0)
    count = np.ptp(sample[:, coarse], axis=0) / step
    step[np.abs(count - np.rint(count)) > 0.01] = 0  # A few values, but on no even scale.
    spread = values.copy()
    spread[:, coarse] += step * rng.uniform(-0.5, 0.5, (len(values), len(coarse)))
    return spread
