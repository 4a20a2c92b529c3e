"""Look for communities that a partition merges because they share many nodes.

No partition can part such communities without cutting many edges, but a cover can. So each
community is partitioned on its own, and the pieces grow by the nodes that they share. The new
cover wins if it has more evidence and holds nearly all the edges that were held. Without that
rule, any graph whose edges are merely local would be cut ever finer.
"""

from contextlib import suppress
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import entr, gammaln

from swarm_nx.graph import Graph
from swarm_nx.kernels.evidence.terms import binomial_fit
from swarm_nx.kernels.fuzzy import shared_arcs
from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.communities.climb import climb
from swarm_nx.methods.communities.objective import Objective
from swarm_nx.methods.communities.problem import Problem
from swarm_nx.methods.fuzzy.overlap import Fuzzy, as_rows, one_hot, read_overlap
from swarm_nx.metrics.covers import strongest
from swarm_nx.run import HaltedError, Run

ROUNDS = 5  # each at least halves the communities that it divides
KEPT = 0.98  # of the weight inside communities; dividing overlapping ones loses only noise
JOINING = 0.7  # of a member's ties; with less, the nodes beyond the shared ones would join too
ROWS = 2000  # of distinct memberships, compared with all others at once; it bounds the memory


def divided_by_overlap(
    graph: Graph, found: Fuzzy, run: Run, components: np.ndarray | None = None
) -> Fuzzy:
    """`found`, or a finer cover. Unless the graph is connected, give each node's component."""
    components = np.zeros(graph.n_nodes, np.intp) if components is None else components
    least = KEPT * _held_weight(graph, found.cover)
    with suppress(HaltedError):
        for _ in range(ROUNDS):
            start = None if run.out_of_time() else _divided(graph, found.cover, run)
            if start is None or _held_weight(graph, start) < least:
                break
            homes = strongest(start + graph.adjacency() @ start, start).astype(np.uint32)
            parts = components[start.argmax(axis=0)]
            finer = read_overlap(graph, homes, run, parts=parts, start=start)
            before, after = (_evidence(graph, x.cover, components).sum() for x in (found, finer))
            more = finer.cover.shape[1] > found.cover.shape[1]
            if not (more and after > before and _held_weight(graph, finer.cover) >= least):
                break
            found = finer
    return found


def _divided(graph: Graph, cover: Any, run: Run) -> Any:
    """The cover, with each community that has evidence of parts replaced by them. None if none."""
    inside, nodes, parts = _side_by_side(graph, cover)
    if not len(inside.indices):
        return None
    with run.stage(0.85, 0.85, scored=False):
        labels = climb(Problem(Objective.of_parts(inside, parts).standardised()), run)
    _, examples, homes = np.unique(labels, return_index=True, return_inverse=True)
    pieces = _grown(inside, one_hot(homes))
    gains = _evidence(inside, pieces, parts) > 0
    if not gains.any():
        return None
    new = one_hot(nodes).T @ pieces[:, np.flatnonzero(gains[parts[examples]])]
    # A community that the earlier cover had cut in two grows whole again from either half.
    return _without_contained(
        hstack([cover[:, np.flatnonzero(~gains)], _grown(graph, new.tocsr())])
    )


def _grown(graph: Graph, cover: Any) -> Any:
    """With each node that is tied to a community nearly as densely as its members are."""
    ties, sizes = graph.adjacency() @ cover, cover.sum(axis=0)
    needed = np.where(sizes > 2, JOINING * (ties * cover).sum(axis=0) / (sizes - 1).clip(1), np.inf)
    ties.data = 1.0 * (ties.data >= needed[ties.indices])
    return cover.maximum(ties)


def _without_contained(cover: Any) -> Any:
    """Without the communities that lie wholly in another. Of equal ones, the first stays."""
    common, sizes = (cover.T @ cover).tocoo(), cover.sum(axis=0)
    own, other = common.coords
    contained = (common.data == sizes[own]) & ((sizes[other] > sizes[own]) | (other < own))
    return cover.tocsr()[:, np.setdiff1d(np.arange(len(sizes)), own[contained])]


def _side_by_side(graph: Graph, cover: Any) -> tuple[Graph, np.ndarray, np.ndarray]:
    """The communities' own subgraphs as one graph; and each copy's node and community."""
    nodes, parts = np.repeat(np.arange(graph.n_nodes), np.diff(cover.indptr)), cover.indices
    copies = csr_array((np.arange(1.0, len(nodes) + 1), parts, cover.indptr), cover.shape)
    once = np.flatnonzero(graph.arc_sources() < graph.indices)
    ends = graph.arc_sources()[once], graph.indices[once]
    first, second = (copies[one] * cover[other] for one, other in (ends, ends[::-1]))
    first.sort_indices()
    second.sort_indices()
    weights = np.repeat(graph.weights[once], np.diff(first.indptr))
    sources, targets = ((side.data - 1).astype(np.uint32) for side in (first, second))
    return Graph.from_edges(len(nodes), sources, targets, weights), nodes, parts.astype(np.intp)


def _held(graph: Graph, cover: Any) -> np.ndarray:
    return shared_arcs(graph.indptr, graph.indices, as_rows(cover))


def _held_weight(graph: Graph, cover: Any) -> float:
    return float(graph.weights[_held(graph, cover)].sum())


def _evidence(graph: Graph, cover: Any, parts: np.ndarray) -> Floats:
    """In nats, for each of the graph's separate parts, by its bare edges.

    All pairs that share a community have one density, and the others another.
    """

    def total(per_node: Any) -> Any:
        return one_hot(parts).T @ per_node

    degrees, counts = np.diff(graph.indptr).astype(float), np.diff(cover.indptr)
    n, edges, squares = total(np.ones(len(parts))), total(degrees) / 2, total(degrees**2)
    seen = total(np.bincount(graph.arc_sources(), _held(graph, cover), len(parts))) / 2
    values = np.column_stack([np.ones(len(parts)), degrees])
    pairs, products = total(values * (_sums_over_sharing(cover, values) - values)).T / 2
    expected = 2 * edges * products / np.maximum(4 * edges**2 - squares, 1)
    fit = list(map(binomial_fit, seen, expected, pairs, edges, n * (n - 1) / 2))
    # Stating how many communities each node has, which they are, and their sizes.
    sizes, of_part = cover.sum(axis=0), (total(cover) > 0).astype(float)
    cost = n * entr(total(one_hot(counts)).toarray() / n.clip(1)[:, None]).sum(axis=1)
    cost += gammaln(total(counts) + 1) - of_part @ gammaln(sizes + 1) - total(gammaln(counts + 1))
    return fit - cost - of_part.sum(axis=1) * np.log(n.clip(2))


def _sums_over_sharing(cover: Any, values: Floats) -> Floats:
    """For each node, the sum of the rows of all nodes with which it shares a community."""
    # Nodes with the same memberships get the same sum of these, and others almost never.
    marks = cover.astype(np.int64) @ np.random.default_rng(0).integers(2**56, size=cover.shape[1])
    _, examples, kinds = np.unique(marks, return_index=True, return_inverse=True)
    distinct, sums = cover[examples], one_hot(kinds).T @ values
    batches = (distinct[first : first + ROWS] for first in range(0, len(examples), ROWS))
    return np.vstack([((batch @ distinct.T) > 0) @ sums for batch in batches])[kinds]
