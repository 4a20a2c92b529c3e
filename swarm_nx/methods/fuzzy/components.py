"""A whole graph, searched one connected component at a time."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import block_diag, csr_array, vstack
from scipy.sparse.csgraph import connected_components

from swarm_nx.blas import one_blas_thread
from swarm_nx.embedding import count_modes
from swarm_nx.graph import Graph
from swarm_nx.methods.communities import search as bats
from swarm_nx.methods.communities.objective import Objective
from swarm_nx.methods.communities.problem import Problem
from swarm_nx.methods.fuzzy.finer import divided_by_overlap
from swarm_nx.methods.fuzzy.overlap import Fuzzy, crisp, read_overlap
from swarm_nx.methods.fuzzy.published import search_published
from swarm_nx.methods.fuzzy.search import (
    BAT_PASSES,
    TINY_NODES,
    are_near_cliques,
    telling_triangles,
)
from swarm_nx.methods.fuzzy.search import search as search_refined
from swarm_nx.methods.fuzzy.settings import ChemotaxisSettings
from swarm_nx.metrics.covers import strongest
from swarm_nx.run import Run

Found = tuple[Fuzzy, dict[int, float]]
Search = Callable[[Graph, int | None, Run], Found]

# Two triangles that share a node are the least that can be divided.
LEAST_NODES = 5
# A search of its own takes milliseconds, so more tiny components than this share one.
MANY_TINY = 50
STACK_CELLS = 1_000_000  # of their dense matrices, held at once


def search_graph(
    graph: Graph, k: int | None, settings: ChemotaxisSettings | None, run: Run
) -> Found:
    """Loops are ignored. Without k, the scores are those of the largest component searched."""
    search: Search = partial(search_published, settings) if settings else search_refined
    rounded = Objective.of(graph, "modularity", 1.0).standardised().level.weights
    adjacency = graph.adjacency(rounded)
    with one_blas_thread():
        if k:
            return _at_once(adjacency, k, search, run)
        return _by_component(adjacency, search, settings is None, run)


def _by_component(adjacency: Any, search: Search, batch_tiny: bool, run: Run) -> Found:
    component = connected_components(adjacency, directed=False)[1]
    sizes, arcs = np.bincount(component), np.bincount(component, np.diff(adjacency.indptr))
    # Neither a star nor a clique of equal weights has parts.
    hub, heaviest = np.zeros((2, len(sizes)))
    np.maximum.at(hub, component, np.diff(adjacency.indptr))
    np.maximum.at(heaviest, np.repeat(component, np.diff(adjacency.indptr)), adjacency.data)
    full = np.bincount(component, adjacency.sum(axis=1)) >= heaviest * sizes * (sizes - 1 - 1e-6)
    divisible = (sizes >= LEAST_NODES) & ~full & (arcs > 2 * hub)
    numbers = np.flatnonzero(divisible)[np.argsort(-sizes[divisible], kind="stable")]
    place = np.full(len(sizes), len(numbers))
    place[numbers] = np.arange(len(numbers))
    order = np.argsort(place[component], kind="stable")
    adjacency = adjacency[order][:, order]
    parts: list[Found] = []
    start, total = 0, int(sizes[numbers].sum())
    tiny = np.count_nonzero(sizes[numbers[1:]] <= TINY_NODES)
    alone = len(numbers) - (tiny if batch_tiny and tiny > MANY_TINY else 0)
    for stop in np.cumsum(sizes[numbers[:alone]]).tolist():
        if parts and run.out_of_time():
            break
        with run.stage(start / total, stop / total, scored=not parts):
            parts.append(search(_as_graph(adjacency[start:stop, start:stop]), None, run))
        run.poll()
        start = stop
    blocks = [part for part, _ in parts]
    if start < total and not run.out_of_time():
        with run.stage(start / total, 1, scored=False):
            rest = _as_graph(adjacency[start:total, start:total])
            blocks.append(_all_tiny(rest, sizes[numbers[alone:]], run))
        start = total
    if start < len(order) or not blocks:
        blocks.append(crisp(np.unique(component[order[start:]], return_inverse=True)[1]))
    joined = (block_diag(side, format="csr")[order.argsort()] for side in zip(*blocks, strict=True))
    return Fuzzy(*joined), parts[0][1] if parts else {}


def _all_tiny(graph: Graph, sizes: np.ndarray, run: Run) -> Fuzzy:
    """Components of these falling sizes, divided by one bat swarm where each bears it out."""
    parts, firsts = np.repeat(np.arange(len(sizes)), sizes), np.append(0, sizes.cumsum())
    adjacency = graph.adjacency()
    # The swarm has one temperature, so every component gets the same mean weight.
    of_arc = parts[graph.arc_sources()]
    adjacency.data = (
        adjacency.data / (np.bincount(of_arc, adjacency.data) / np.bincount(of_arc))[of_arc]
    )
    graph = _as_graph(adjacency)
    labels = bats.search(
        Problem(Objective.of_parts(graph, parts)), run, passes=BAT_PASSES[run.effort]
    )
    batch = np.cumsum(sizes**2) // STACK_CELLS
    changes = np.flatnonzero((np.diff(sizes) != 0) | (np.diff(batch) != 0)) + 1
    for first, last in pairwise([0, *changes, len(sizes)]):
        nodes, n = slice(firsts[first], firsts[last]), sizes[first]
        arcs, stack = adjacency[nodes, nodes].tocoo(), np.zeros((last - first, n, n))
        stack[arcs.row // n, arcs.row % n, arcs.col % n] = arcs.data
        own, linked = labels[nodes].reshape(-1, n), np.sign(stack)
        triangles = (linked @ linked * linked).sum(axis=(1, 2)) / 6
        divided = (count_modes(stack) > 1) | are_near_cliques(stack, own)
        divided |= triangles >= telling_triangles(linked.sum(axis=2))
        labels[nodes] = np.where(divided[:, None], own, own[:, :1]).ravel()
        run.poll()
    _, example, homes = np.unique(labels, return_index=True, return_inverse=True)
    found = read_overlap(graph, homes.astype(np.uint32), run, parts=parts[example])
    return divided_by_overlap(graph, found, run, parts)


def _at_once(adjacency: Any, k: int, search: Search, run: Run) -> Found:
    """Isolates belong equally to all, and are listed in the first."""
    n, linked = adjacency.shape[0], np.diff(adjacency.indptr) > 0
    if k == 1:
        return crisp(np.zeros(n, np.intp)), {}
    order = np.argsort(~linked, kind="stable")
    if linked.sum() <= k:
        return crisp(np.minimum(order.argsort(), k - 1)), {}
    found, scores = search(_as_graph(adjacency[linked][:, linked]), k, run)
    even = np.ones(((~linked).sum(), found.cover.shape[1]))
    extra = even / even.shape[1], even * (np.arange(even.shape[1]) == 0)
    sides = zip(found, map(csr_array, extra), strict=True)
    return Fuzzy(*(vstack(side, format="csr")[order.argsort()] for side in sides)), scores


def _as_graph(adjacency: Any) -> Graph:
    adjacency.sort_indices()
    indptr, indices = adjacency.indptr.astype(np.uint32), adjacency.indices.astype(np.uint32)
    strength = adjacency.sum(axis=1)
    return Graph(indptr, indices, adjacency.data, strength, strength, False)


def central_nodes(graph: Graph, found: Fuzzy) -> np.ndarray:
    """For each community, the member with the most weight inside it, times its membership."""
    weights = graph.weights / graph.weights.max(initial=1e-300)
    ties = found.shares * (graph.adjacency(weights) @ found.shares)
    # Rounded, so that the scale of the weights cannot break a tie.
    return strongest((found.cover + ties).T.astype(np.float32), found.cover.T)
