"""The graph that searches see: nodes 0..n-1 in compressed sparse rows."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from swarm_nx.kernels.csr import add_strengths, count_arcs, scatter_arcs, sort_buckets
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.team import ALONE, Team, even_cuts

BUCKET_ARCS = 16_384  # are sorted within the second-level cache
MAX_BUCKETS = 2048  # writing to more at once would miss the cache again
BUILDING_STEPS = 10  # of work, for each edge


@dataclass(frozen=True)
class Graph:
    """Symmetric rows, sorted, with parallel edges summed and neither loops nor zero weights.

    A directed graph holds the sum of both directions; what direction means for a score is in
    the two strengths. In an undirected graph they are equal and count a loop twice.
    """

    indptr: Indices
    indices: Indices
    weights: Floats
    out_strength: Floats
    in_strength: Floats
    directed: bool
    loop_weight: float = 0.0

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1

    def arc_sources(self) -> Indices:
        """The node that each arc leaves, beside `indices`, the node that it enters."""
        return np.repeat(np.arange(self.n_nodes, dtype=np.uint32), np.diff(self.indptr))

    def adjacency(self, weights: Floats | None = None) -> Any:
        """The rows as a sparse matrix, perhaps with other weights."""
        from scipy.sparse import csr_array  # Slow to import, and most searches need none of it.

        data = self.weights if weights is None else weights
        return csr_array((data, self.indices, self.indptr), (self.n_nodes,) * 2)

    @classmethod
    def from_edges(
        cls,
        n_nodes: int,
        sources: Indices,
        targets: Indices,
        amounts: Floats,
        directed: bool = False,
        team: Team = ALONE,
    ) -> "Graph":
        """Build from checked edge arrays, with each undirected edge listed once."""
        team = team.for_work(BUILDING_STEPS * len(sources))
        leaving, entering = np.zeros(n_nodes), np.zeros(n_nodes)
        team.each(add_strengths, [(sources, amounts, leaving), (targets, amounts, entering)])
        if not directed:
            leaving = entering = leaving + entering
        loops = float(amounts[sources == targets].sum())
        rows = _sorted_rows(n_nodes, sources, targets, amounts, team)
        return cls(*rows, leaving, entering, directed, loops)


def _sorted_rows(
    n_nodes: int, sources: Indices, targets: Indices, amounts: Floats, team: Team
) -> tuple[Indices, Indices, Floats]:
    bucket_share = max(BUCKET_ARCS / (2 * len(sources) + 1), 1 / MAX_BUCKETS)
    shift = min(int(n_nodes * min(bucket_share, 1)).bit_length(), 16)
    spans = pairwise(np.linspace(0, len(sources), team.size + 1).astype(int))
    slices = [(sources[a:b], targets[a:b], amounts[a:b], shift) for a, b in spans]
    counts = np.zeros((team.size, (n_nodes >> shift) + 1), np.uint32)
    team.each(count_arcs, [(*edges, own) for edges, own in zip(slices, counts, strict=True)])

    # Within a bucket the slices follow each other, so arcs keep their order however it is cut.
    starts = np.insert(counts.sum(axis=0).cumsum(dtype=np.uint32), 0, 0)
    cursors = starts[:-1] + counts.cumsum(axis=0, dtype=np.uint32) - counts
    rows, indices, weights = (np.empty(starts[-1], kind) for kind in (np.uint16, np.uint32, float))
    arcs = rows, indices, weights
    team.each(scatter_arcs, [(*x, own, *arcs) for x, own in zip(slices, cursors, strict=True)])

    indptr, bits = np.zeros(n_nodes + 1, np.uint32), max(n_nodes.bit_length(), 1)
    cuts = even_cuts(starts, team.size)
    team.each(
        sort_buckets,
        [(starts[a : b + 1], shift, bits, *arcs, indptr[1 + (a << shift) :]) for a, b in cuts],
    )
    np.cumsum(indptr, out=indptr)
    if indptr[-1] < starts[-1]:  # Repeated arcs have left gaps.
        places = np.append(indptr[:: 1 << shift], indptr[-1])
        close_gaps((indices, weights), starts, places)
    return indptr, indices[: indptr[-1]], weights[: indptr[-1]]


def close_gaps(arrays: tuple[np.ndarray, ...], old_starts: Any, new_starts: Any) -> None:
    """Move stretches of the arrays down to their new starts, the last of which is the end."""
    for old, (start, end) in zip(old_starts, pairwise(new_starts), strict=False):
        for array in arrays if old != start else ():
            array[start:end] = array[old : old + (end - start)]
